//! A process beside each agent's, which does what no hook has time for. It sends what is queued, says
//! that the agent lives or has exited, and reports its commits, work tree and usage.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use clap::Args;
use wakeline_core::runs::agents::{Answer, News, RemoteRun, Report};
use wakeline_core::sources::claiming::SourceToWatch;
use wakeline_core::sources::credit::unsent_commits;
use wakeline_core::sources::session_logs::LogsRead;
use wakeline_core::sources::survey::look_for_server;
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Error, Result};
use wakeline_host::{FileLock, Host, System};

use super::client::Client;
use super::outbox::{Known, Outbox};
use super::station::Station;
use crate::context::Context;

const LOCK: &str = "courier.lock";
const POLL: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(5);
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
    let client = Client::new(station.target.clone(), PATIENCE)?;
    let beat_at = Instant::now();
    Courier { station, outbox, client, process, beat_at, looks: HashMap::new() }.run()
}

struct Courier {
    station: Station,
    outbox: Outbox,
    client: Client,
    process: ProcessId,
    beat_at: Instant,
    /// By session.
    looks: HashMap<Option<String>, Looks>,
}

/// What the server has of one run's work tree and logs.
#[derive(Default)]
struct Looks {
    is_due: bool,
    tree: Option<String>,
    logs: LogsRead,
}

impl Courier {
    fn run(mut self) -> Result<()> {
        while self.process.is_in_sight(&System) {
            if !self.outbox.folder.exists() {
                return Ok(());
            }
            sleep(if self.deliver(true).is_ok() { POLL } else { RETRY });
        }
        // Nothing is known of one in another container. Its lease runs out by itself.
        if !wakeline_host::is_out_of_sight(&self.process.started) {
            let run = RemoteRun::of_process(self.process.clone());
            if let Ok((queued, _)) = self.outbox.add(run, News::Exited, false) {
                queued.leave_to_courier()?;
            }
        }
        let gone_at = Instant::now();
        while gone_at.elapsed() < RETRY_LIMIT && self.outbox.folder.exists() {
            match self.deliver(false) {
                Ok(true) => {
                    let folder = &self.outbox.folder;
                    return std::fs::remove_dir_all(folder).map_err(Error::file(folder));
                }
                Ok(false) => sleep(POLL),
                Err(_) => sleep(RETRY),
            }
        }
        Ok(())
    }

    /// Returns whether the server has everything. All else waits for the queue, which says what runs there are.
    fn deliver(&mut self, is_running: bool) -> Result<bool> {
        let runs = self.outbox.all_known();
        for known in &runs {
            let is_wished = self.outbox.take_wish_for_look(&known.run);
            self.looks.entry(known.run.session.clone()).or_default().is_due |=
                is_wished || !is_running;
        }
        for queued in self.outbox.queue() {
            if queued.is_in_hand() {
                return Ok(false);
            }
            if let Some(mut report) = queued.read() {
                report.resent_at = Some(System.now().into());
                self.send(&report)?;
            }
            queued.remove();
        }
        let ttl = runs.iter().filter_map(|known| known.run.ttl).map(|ttl| ttl.duration() / 3).min();
        if is_running && self.beat_at.elapsed() >= ttl.unwrap_or(HEARTBEAT).min(HEARTBEAT) {
            self.tell(RemoteRun::of_process(self.process.clone()), News::Alive)?;
            self.beat_at = Instant::now();
            for looks in self.looks.values_mut() {
                looks.is_due = true;
            }
        }
        self.send_commits(&runs)?;
        for known in &runs {
            self.look(known, is_running)?;
        }
        Ok(true)
    }

    fn send_commits(&self, runs: &[Known]) -> Result<()> {
        for unsent in unsent_commits(&self.outbox.folder) {
            // One that is not among them began just now, and is there in the next round.
            let Some(known) = runs.iter().find(|known| known.run.key() == unsent.run) else {
                continue;
            };
            self.send(&Report::now(
                known.run.clone(),
                System.now().into(),
                News::Commits(unsent.seen),
            ))?;
            std::fs::remove_file(&unsent.file).map_err(Error::file(&unsent.file))?;
        }
        Ok(())
    }

    fn look(&mut self, Known { run, log, is_over }: &Known, is_running: bool) -> Result<()> {
        let Some(looks) = self.looks.get(&run.session).filter(|looks| looks.is_due) else {
            return Ok(());
        };
        let mut logs = looks.logs.clone();
        // The last look is sent even if nothing has changed, since it says where the run stopped.
        let mut tree = looks.tree.clone().filter(|_| is_running && !is_over);
        if let (Some(harness), Some(session)) = (run.harness, &run.session) {
            for usage in logs.read_on(&System, harness.id(), session, log.as_deref()) {
                self.tell(run.clone(), News::Usage(usage))?;
            }
        }
        if let Some(folder) = run.folder.as_ref().filter(|folder| folder.clone.is_some())
            && let Ok(Some(news)) = look_for_server(Path::new(&folder.root), tree.as_deref())
        {
            self.tell(run.clone(), News::Tree(news.report.map(Box::new)))?;
            tree = Some(news.seen);
        }
        self.watch_sources(run)?;
        self.looks.insert(run.session.clone(), Looks { is_due: false, tree, logs });
        // Unless it has started again meanwhile.
        if *is_over && self.outbox.known(run.session.as_deref()).is_some_and(|now| now.is_over) {
            self.outbox.forget(run);
            self.looks.remove(&run.session);
        }
        Ok(())
    }

    fn watch_sources(&self, run: &RemoteRun) -> Result<()> {
        let mut sources = self.tell(run.clone(), News::Sources(Vec::new()))?.sources;
        if !sources.is_empty() {
            SourceToWatch::look_at_all(&mut sources);
            self.tell(run.clone(), News::Sources(sources))?;
        }
        Ok(())
    }

    /// For what happened once. It fails only if it should be sent again.
    fn send(&self, report: &Report) -> Result<()> {
        match self.client.report(report) {
            Err(error) if error.code == Code::Unavailable => Err(error),
            Err(refusal) => self.outbox.keep_refused(&self.station, report, &refusal),
            Ok(_) => Ok(()),
        }
    }

    /// For what can be read again here, so that a refusal loses nothing.
    fn tell(&self, run: RemoteRun, news: News) -> Result<Answer> {
        match self.client.report(&Report::now(run, System.now().into(), news)) {
            Err(error) if error.code == Code::Unavailable => Err(error),
            answered => Ok(answered.unwrap_or_default()),
        }
    }
}
