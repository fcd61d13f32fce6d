//! Runs programs, and times them in turns.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn wakeline(home: &Path) -> Command {
    build_of_wakeline(Path::new(env!("CARGO_BIN_EXE_wakeline")), home)
}

pub fn build_of_wakeline(program: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.arg("--home").arg(home).env_clear();
    // No more, so that it is the operator even if a coding agent started the benchmark.
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home.with_file_name("user"));
    command
}

/// Runs a program that must succeed, and throws its output away.
pub fn run(command: &mut Command) {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}: {status}");
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The median time of each. They take turns, so that a noisy moment hits all alike.
pub fn side_by_side<const N: usize>(rounds: usize, rivals: [&mut dyn FnMut(); N]) -> [Duration; N] {
    in_turns_of(1, rounds, rivals)
}

/// Likewise, with several `calls` in each turn.
pub fn in_turns_of<const N: usize>(
    calls: usize,
    rounds: usize,
    mut rivals: [&mut dyn FnMut(); N],
) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            times.extend((0..calls).map(|_| time(&mut *rival)));
        }
    }
    times.map(median)
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Runs a program, and returns its peak resident memory in MB, as Linux reports it.
pub fn peak_memory(command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let mut kilobytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok());
        kilobytes = peak.unwrap_or(kilobytes);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    kilobytes / 1000.0
}
