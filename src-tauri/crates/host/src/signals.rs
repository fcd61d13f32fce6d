//! Notices that the process is asked to stop.

/// Listens from now on, and resolves when the process is asked to stop. It needs a Tokio runtime.
///
/// Tokio's own handler writes to a socket. Where a sandbox forbids that, the signal would be lost.
#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use std::io::Read;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let (mut reading_end, writing_end) = std::io::pipe()?;
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, writing_end.try_clone()?)?;
    }
    let (sender, stopped) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(reading_end.read_exact(&mut [0])));
    Ok(async move {
        let _signal = stopped.await;
    })
}

/// The same for Ctrl+C, Ctrl+Break and a console that closes. Windows sends nothing before it kills.
#[cfg(windows)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let (mut interrupted, mut broken, mut closed) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupted.recv() => {}
            _ = broken.recv() => {}
            _ = closed.recv() => {}
        }
    })
}
