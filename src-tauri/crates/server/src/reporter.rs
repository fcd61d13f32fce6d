//! The one thread that hears runs' reports, in the order in which they came.
//!
//! Reports take turns at the write lock in any case. Here the next begins as the last ends, and on a
//! connection whose cache stays warm: SQLite drops a connection's pages whenever another one commits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use tokio::sync::oneshot;
use wakeline_core::kernel::{AccessKey, Fault};
use wakeline_core::runs::agents::{Answer, Report};
use wakeline_core::{Progress, Result, Wakeline};
use wakeline_live::Team;

/// Its thread ends when it is dropped.
pub struct Reporter {
    queue: mpsc::Sender<Queued>,
}

struct Queued {
    key: AccessKey,
    report: Report,
    progress: Progress,
    answer: oneshot::Sender<Result<Answer>>,
}

impl Reporter {
    pub fn start(team: Arc<Team>) -> Reporter {
        let (queue, queued) = mpsc::channel();
        std::thread::spawn(move || hear_all(&team, queued));
        Reporter { queue }
    }

    pub async fn hear(&self, key: AccessKey, report: Report, progress: Progress) -> Result<Answer> {
        let (answer, answered) = oneshot::channel();
        let _fails_below = self.queue.send(Queued { key, report, progress, answer });
        answered.await.map_err(|_| Fault::Rejected.because("the server failed at this report"))?
    }
}

fn hear_all(team: &Team, queue: mpsc::Receiver<Queued>) {
    let mut connection = None;
    for Queued { key, report, progress, answer } in queue {
        // Its machine has stopped waiting, and will send it again.
        if answer.is_closed() {
            continue;
        }
        let hear = |app: &Wakeline| app.under_key(&key, || report.hear(app, &progress));
        let heard = catch_unwind(AssertUnwindSafe(|| {
            let app = match connection.take() {
                Some(app) => app,
                None => team.connect()?,
            };
            hear(connection.insert(app))
        }));
        match heard {
            Ok(heard) => drop(answer.send(heard)),
            Err(_panic) => connection = None,
        }
    }
}
