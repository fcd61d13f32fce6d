//! A process beside each agent's, which does what no hook has time for. It sends what is queued, says
//! that the agent lives or has exited, sends its commits, and takes the looks at its runs that are due.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use clap::Args;
use wakeline_core::runs::agents::{News, RemoteRun, Report};
use wakeline_core::sources::credit::unsent_commits;
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Error, Result};
use wakeline_host::{FileLock, Host, System};

use super::backlog;
use super::client::Client;
use super::looks::Looks;
use super::outbox::{Known, Outbox};
use super::station::Station;
use crate::context::Context;

const LOCK: &str = "courier.lock";
const POLL: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(5);
/// How often it reads what no hook tells of.
const SIGNS: Duration = Duration::from_secs(2);
/// How often it says that the agent lives, and looks at its work tree unasked.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// How long it keeps trying once the agent has gone. The courier of a later run then takes over.
const RETRY_LIMIT: Duration = Duration::from_secs(60 * 60);

/// Starts the outbox's courier, unless it has one.
pub fn provide(station: &Station, outbox: &Outbox) {
    let start = || -> std::io::Result<()> {
        if FileLock::try_take(&outbox.folder.join(LOCK))?.is_none() {
            return Ok(());
        }
        let mut command = Command::new(std::env::current_exe()?);
        // Not in the work tree, which may be removed when the run ends.
        command.arg("courier").arg(&outbox.folder).current_dir(&station.folder);
        wakeline_host::spawn_detached_with(&mut command, &serde_json::to_vec(station)?)
    };
    if let Err(cause) = start() {
        tracing::warn!("the courier did not start: {cause}");
    }
}

/// Carry an agent's reports to the server that is described on standard input
#[derive(Args)]
#[command(hide = true)]
pub struct Carry {
    /// The folder that holds them
    outbox: PathBuf,
}

pub fn carry(request: Carry, _: &Context) -> Result<()> {
    let station: Station = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|_| Code::Invalid.because("standard input describes no server"))?;
    let outbox = Outbox { folder: request.outbox };
    let lock = outbox.folder.join(LOCK);
    let Some(_only_one) = FileLock::try_take(&lock).map_err(Error::file(&lock))? else {
        return Ok(());
    };
    let Some(process) = outbox.process() else { return Ok(()) };
    if process.is_in_sight(&System) {
        for left_behind in Outbox::all(&station) {
            provide(&station, &left_behind);
        }
    }
    let client = Client::new(station.target.clone(), PATIENCE.max(station.target.patience()))?;
    let (beat_at, signs_at) = (Instant::now(), Instant::now());
    Courier { station, outbox, client, process, beat_at, signs_at, looks: HashMap::new() }.run()
}

struct Courier {
    station: Station,
    outbox: Outbox,
    client: Client,
    process: ProcessId,
    beat_at: Instant,
    signs_at: Instant,
    /// By session.
    looks: HashMap<Option<String>, Looks>,
}

impl Courier {
    fn run(mut self) -> Result<()> {
        while self.process.is_in_sight(&System) {
            if !self.outbox.folder.exists() {
                return Ok(());
            }
            sleep(if self.deliver(true).is_ok() { POLL } else { RETRY });
        }
        if let Err(error) = self.outbox.note_exit() {
            tracing::warn!("the agent's exit was not queued: {error}");
        }
        let gone_at = Instant::now();
        while gone_at.elapsed() < RETRY_LIMIT && self.outbox.folder.exists() {
            match self.deliver(false) {
                Ok(true) => return self.outbox.remove(),
                Ok(false) => sleep(POLL),
                Err(_) => sleep(RETRY),
            }
        }
        Ok(())
    }

    /// Returns whether the server has everything. All else waits for the queue, which says what runs there are.
    fn deliver(&mut self, is_running: bool) -> Result<bool> {
        let runs = self.follow_hooks(is_running)?;
        if !self.outbox.queue().is_empty() && !self.outbox.is_disconnected() {
            backlog::send(&self.station, &self.client)?;
        }
        if !self.outbox.queue().is_empty() {
            return Ok(false);
        }
        if is_running {
            self.beat(&runs)?;
            self.read_signs(&runs)?;
        }
        self.send_commits(&runs)?;
        for known in &runs {
            self.look(known, is_running)?;
        }
        Ok(true)
    }

    /// Takes up what hooks have left here, and returns the runs that are still connected.
    fn follow_hooks(&mut self, is_running: bool) -> Result<Vec<Known>> {
        for known in self.outbox.connected_runs() {
            let is_wished = self.outbox.take_wish_for_look(&known.run);
            let looks = self.looks.entry(known.run.session.clone()).or_default();
            looks.is_due |= is_wished || !is_running;
            looks.follow_hooks(self.outbox.watch(&known.run));
            let is_closed = known.terminal.as_ref().is_some_and(|ui| !ui.is_in_sight(&System));
            // A full queue has to be sent first.
            if is_closed
                && !known.is_over
                && let Ok((queued, _)) = self.outbox.close(known)
            {
                queued.leave_to_courier()?;
            }
        }
        // Again, since a hook asks for a look only after it has noted the end of its run.
        Ok(self.outbox.connected_runs())
    }

    fn beat(&mut self, runs: &[Known]) -> Result<()> {
        let ttl = runs.iter().filter_map(|known| known.run.ttl).map(|ttl| ttl.duration() / 3).min();
        if runs.is_empty() || self.beat_at.elapsed() < ttl.unwrap_or(HEARTBEAT).min(HEARTBEAT) {
            return Ok(());
        }
        self.client.tell(&RemoteRun::of_process(self.process.clone()), News::Alive)?;
        self.beat_at = Instant::now();
        for looks in self.looks.values_mut() {
            looks.is_due = true;
        }
        Ok(())
    }

    fn read_signs(&mut self, runs: &[Known]) -> Result<()> {
        if self.signs_at.elapsed() < SIGNS {
            return Ok(());
        }
        self.signs_at = Instant::now();
        for known in runs.iter().filter(|known| !known.is_over) {
            if let Some(looks) = self.looks.get_mut(&known.run.session) {
                looks.read_signs(&self.client, known, self.station.sends_text)?;
                looks.answer_doorbell(&self.client, known)?;
            }
        }
        Ok(())
    }

    fn send_commits(&self, runs: &[Known]) -> Result<()> {
        for unsent in unsent_commits(&self.outbox.folder) {
            // One that is not among them began just now, and is there in the next round.
            let Some(Known { run, .. }) = runs.iter().find(|known| known.run.key() == unsent.run)
            else {
                continue;
            };
            let (file, clone) = (unsent.file.clone(), unsent.observe_clone());
            let wanted = self.client.tell(run, News::Clone(clone.clone()))?.wanted;
            let seen = unsent.into_seen(clone, &wanted.unwrap_or_default());
            self.send(Report::now(
                run.clone(),
                System.now().into(),
                News::Commits(Box::new(seen)),
            ))?;
            std::fs::remove_file(&file).map_err(Error::file(&file))?;
        }
        Ok(())
    }

    fn look(&mut self, known: &Known, is_running: bool) -> Result<()> {
        let session = &known.run.session;
        let Some(looks) = self.looks.get_mut(session).filter(|looks| looks.is_due) else {
            return Ok(());
        };
        looks.look(&self.client, known, known.is_over || !is_running)?;
        // Unless it has started again meanwhile.
        if known.is_over && self.outbox.known(session.as_deref()).is_some_and(|now| now.is_over) {
            self.outbox.forget(&known.run);
            self.looks.remove(session);
        }
        Ok(())
    }

    fn send(&self, mut report: Report) -> Result<()> {
        let answered = self.client.report_to_fit(&mut report).map(drop);
        self.outbox.settle(&self.station, answered, &report)
    }
}
