//! The window's end: the requests that wait, and the operator's answers. They are kept in memory only.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use wakeline_core::runs::agents::Asker;
use wakeline_core::{Code, Error, PeerId, Result};
use wakeline_harness::{Answer, Permission};
use wakeline_host::{Host, Listener, Stream, System};

use super::{Asked, PASSED_ON, REQUEST_LIMIT, socket_of};
use crate::{OnChange, Team, locked};

/// The longest wait for a hook to confirm an answer.
const CONFIRMATION: Duration = Duration::from_secs(10);

/// A request as the agent made it, unmasked.
#[derive(Clone, Serialize)]
pub struct PermissionRequest {
    /// Random, and never used again.
    pub id: String,
    pub peer: PeerId,
    #[serde(flatten)]
    pub permission: Permission,
}

struct Waiting {
    request: PermissionRequest,
    asker: Asker,
    stream: Stream,
    confirmed: Receiver<()>,
}

struct Hall {
    waiting: Mutex<Vec<Waiting>>,
    on_change: OnChange,
}

/// Dropping it hangs up on every hook.
pub struct Desk {
    team: Team,
    hall: Arc<Hall>,
}

impl Desk {
    /// A home has one desk at a time, the newest. `on_change` hears of each request that comes or goes.
    pub fn open(team: Team, on_change: OnChange) -> Result<Desk> {
        let socket = socket_of(team.home());
        let listener = wakeline_host::listen(&socket).map_err(Error::file(&socket))?;
        let hall = Arc::new(Hall { waiting: Mutex::default(), on_change });
        let entrance = Arc::downgrade(&hall);
        thread::spawn(move || admit_hooks(&listener, &entrance));
        Ok(Desk { team, hall })
    }

    /// Oldest first.
    pub fn requests(&self) -> Vec<PermissionRequest> {
        locked(&self.hall.waiting).iter().map(|waiting| waiting.request.clone()).collect()
    }

    /// Passes the answer to the hook, and journals it once the hook has passed it on.
    pub fn answer(&self, id: &str, answer: &Answer) -> Result<()> {
        let too_late = || {
            Code::Conflict
                .because("this request no longer waits, so the answer did nothing")
                .hint("It may have been answered in its terminal.")
        };
        let mut waiting = self.hall.remove(id).ok_or_else(too_late)?;
        writeln!(waiting.stream, "{}", serde_json::json!(answer)).map_err(|_| too_late())?;
        waiting.confirmed.recv_timeout(CONFIRMATION).map_err(|_| too_late())?;
        self.team.with(|app| waiting.asker.journal_answer(app, answer))
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _hook_may_have_gone = self.stream.shutdown(Shutdown::Both);
    }
}

impl Hall {
    /// A run's new request takes the place of its last, which was probably answered in its dialog.
    fn add(&self, new: Waiting) {
        let mut waiting = locked(&self.waiting);
        waiting.retain(|earlier| earlier.asker.run != new.asker.run);
        waiting.push(new);
        drop(waiting);
        (self.on_change)();
    }

    fn remove(&self, id: &str) -> Option<Waiting> {
        let mut waiting = locked(&self.waiting);
        let index = waiting.iter().position(|waiting| waiting.request.id == id)?;
        let removed = waiting.remove(index);
        drop(waiting);
        (self.on_change)();
        Some(removed)
    }
}

fn admit_hooks(listener: &Listener, hall: &Weak<Hall>) {
    for stream in listener.incoming().flatten() {
        if hall.strong_count() == 0 {
            return;
        }
        let hall = hall.clone();
        thread::spawn(move || {
            if let Err(cause) = attend(&stream, &hall) {
                tracing::debug!("a hook's request was not read: {cause}");
            }
        });
    }
}

/// Keeps one hook's request in the hall, until it is answered or the hook hangs up.
fn attend(mut stream: &Stream, hall: &Weak<Hall>) -> io::Result<()> {
    let mut line = String::new();
    BufReader::new(stream.take(REQUEST_LIMIT as u64)).read_line(&mut line)?;
    let Asked { asker, permission } = serde_json::from_str(&line)?;
    let id = new_id();
    let request = PermissionRequest { id: id.clone(), peer: asker.peer.clone(), permission };
    let (confirm, confirmed) = mpsc::channel();
    let waiting = Waiting { request, asker, stream: stream.try_clone()?, confirmed };
    match hall.upgrade() {
        Some(hall) => hall.add(waiting),
        None => return Ok(()),
    }

    let mut reply = [0];
    if stream.read_exact(&mut reply).is_ok() && reply == PASSED_ON {
        let _nobody_may_wait = confirm.send(());
    }
    if let Some(hall) = hall.upgrade() {
        hall.remove(&id);
    }
    Ok(())
}

fn new_id() -> String {
    let mut bytes = [0; 16];
    System.fill_random(&mut bytes);
    format!("{:032x}", u128::from_le_bytes(bytes))
}
