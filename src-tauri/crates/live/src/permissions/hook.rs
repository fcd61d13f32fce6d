//! The hook's end of the line to the window.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use wakeline_core::Wakeline;
use wakeline_core::runs::agents::Asker;
use wakeline_harness::{Answer, Permission};
use wakeline_host::Stream;

use super::{Asked, PASSED_ON, REQUEST_LIMIT, socket_of};

/// How often the hook looks whether its agent still asks.
const POLL: Duration = Duration::from_secs(1);

pub struct Line(Stream);

impl Line {
    /// None if no window is open on this home.
    pub fn dial(home: &Path) -> Option<Line> {
        wakeline_host::dial(&socket_of(home)).ok().map(Line)
    }

    /// Waits for the operator's answer. None if none came while it mattered.
    pub fn ask(
        &self,
        app: &Wakeline,
        asker: &Asker,
        permission: &Permission,
        patience: Duration,
    ) -> io::Result<Option<Answer>> {
        let asked = Asked { asker: asker.clone(), permission: permission.clone() };
        let request = serde_json::to_string(&asked)? + "\n";
        if request.len() > REQUEST_LIMIT {
            return Ok(None);
        }
        let mut stream = &self.0;
        stream.set_write_timeout(Some(POLL))?;
        stream.set_read_timeout(Some(POLL))?;
        stream.write_all(request.as_bytes())?;

        let deadline = Instant::now() + patience;
        let mut from_window = BufReader::new(stream);
        let mut answer = Vec::new();
        while Instant::now() < deadline {
            let read = from_window.read_until(b'\n', &mut answer);
            if !asker.is_asking(app).map_err(io::Error::other)? {
                break;
            }
            match read {
                Ok(_) if answer.ends_with(b"\n") => {
                    return Ok(Some(serde_json::from_slice(&answer)?));
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                // The window has closed, or has taken a newer request.
                _ => break,
            }
        }
        Ok(None)
    }

    /// Tells the window that its answer has been passed on to the agent.
    pub fn confirm(mut self) -> io::Result<()> {
        self.0.write_all(&PASSED_ON)
    }
}
