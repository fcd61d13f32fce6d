//! Waits for a child process, but only so long.
//!
//! It asks the system again and again. Being told would take a handler for `SIGCHLD`, which belongs
//! to the whole process, and the usual ones write to a socket, which agents' sandboxes forbid.

use std::io;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// Each pause is this fraction of the time waited so far, so a quick child's end is seen at once.
const PAUSE_DIVISOR: u32 = 16;
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// How the child ended, or `None` if it still ran when `should_stop` said so. It is not killed.
pub fn wait_unless(
    child: &mut Child,
    should_stop: impl Fn() -> bool,
) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if should_stop() {
            return Ok(None);
        }
        std::thread::sleep(LONGEST_PAUSE.min(started.elapsed() / PAUSE_DIVISOR));
    }
}
