//! What the runs of one agent's process have yet to tell the server, as files in a folder of its station.
//!
//! A hook puts its report at the end of the queue before it sends it, so order holds among hooks that
//! fire together, and a hook that is killed loses nothing. What it cannot send it leaves to the courier.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use wakeline_core::kernel::text::printable;
use wakeline_core::runs::agents::{News, RemoteRun, Report, RunWatch};
use wakeline_core::runs::connections::Entrance;
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Error, Result, Time};
use wakeline_host::{
    FileLock, FileMode, Host, System, create_private_dir, create_private_file, is_out_of_sight,
    replace_file,
};

use super::station::Station;

/// Past this, hooks from within a turn are left out.
const ROUTINE_LIMIT: usize = 1000;
/// Past this, any report is, but the exit that frees the peer for the next run.
const QUEUE_LIMIT: usize = 2000;
/// How many refused reports a station keeps. The oldest go first.
const REFUSED_LIMIT: usize = 200;

/// The file that says that the exit of the process has been queued.
const EXIT_NOTED: &str = "exited";

/// A report that its own hook is still sending has this extension.
const IN_HAND: &str = "sending";
/// So long after its patience has run out, that hook has been killed.
const HAND_GRACE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Outbox {
    pub folder: PathBuf,
}

/// A run, as its last hook saw it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Known {
    pub run: RemoteRun,
    pub log: Option<PathBuf>,
    /// The terminal UI that shows it, where a daemon hosts it.
    pub terminal: Option<ProcessId>,
    pub is_over: bool,
    /// The connection that let it in, if one did.
    pub entrance: Option<Entrance>,
}

impl Known {
    fn is_connected(&self) -> bool {
        self.entrance.as_ref().is_none_or(Entrance::is_open)
    }
}

/// A report's place in the queue.
#[derive(PartialEq)]
pub struct Queued(PathBuf);

impl Queued {
    /// When its report was made, which is its name.
    pub fn at(&self) -> Time {
        let name = self.0.file_stem().unwrap_or_default().to_string_lossy();
        Time::from_millis(name.parse().unwrap_or_default())
    }

    pub fn is_in_hand(&self, station: &Station) -> bool {
        let limit = station.target.patience() + HAND_GRACE;
        let age =
            self.0.metadata().and_then(|file| file.modified()).map(|written| written.elapsed());
        let is_abandoned = matches!(age, Ok(Ok(age)) if age > limit) || matches!(age, Ok(Err(_)));
        self.0.extension().is_some_and(|extension| extension == IN_HAND) && !is_abandoned
    }

    /// None if it is gone, or was cut short by a power failure.
    pub fn read(&self) -> Option<Report> {
        read(&self.0)
    }

    pub fn remove(&self) {
        let _another_was_first = fs::remove_file(&self.0);
    }

    /// It may now have long to wait, so it is synced.
    pub fn leave_to_courier(self) -> Result<()> {
        let synced = fs::File::options().write(true).open(&self.0).and_then(|file| file.sync_all());
        synced
            .and_then(|()| fs::rename(&self.0, self.0.with_extension("json")))
            .map_err(Error::file(&self.0))
    }
}

impl Outbox {
    pub fn of(station: &Station, process: &ProcessId) -> Result<Outbox> {
        let name = format!("{}-{}", process.pid, digest(&process.started));
        let outbox = Outbox { folder: Outbox::parent(station).join(name) };
        let process_file = outbox.folder.join("process.json");
        if !process_file.exists() {
            for part in ["queue", "runs", "watches", "due"] {
                let folder = outbox.folder.join(part);
                create_private_dir(&folder).map_err(Error::file(&folder))?;
            }
            write(&process_file, process)?;
        }
        Ok(outbox)
    }

    /// Reports are sent with the key that they were made under, or not at all.
    fn parent(station: &Station) -> PathBuf {
        station.folder.join("outbox").join(digest(&station.target.key))
    }

    pub fn all(station: &Station) -> Vec<Outbox> {
        files_in(&Outbox::parent(station)).into_iter().map(|folder| Outbox { folder }).collect()
    }

    pub fn process(&self) -> Option<ProcessId> {
        read(&self.folder.join("process.json"))
    }

    /// Oldest first.
    pub fn queue(&self) -> Vec<Queued> {
        files_in(&self.folder.join("queue")).into_iter().map(Queued).collect()
    }

    /// Adds a report, which is in its caller's hand until that leaves it to the courier.
    pub fn add(&self, run: RemoteRun, news: News, is_routine: bool) -> Result<(Queued, Report)> {
        let clock = self.folder.join("clock");
        let _turn = FileLock::take(&self.folder.join("queue.lock")).map_err(Error::file(&clock))?;
        let limit = if is_routine { ROUTINE_LIMIT } else { QUEUE_LIMIT };
        if self.queue().len() >= limit && !matches!(news, News::Exited) {
            let error =
                Code::TooLarge.because(format!("{limit} reports already wait for the server"));
            self.note(&error)?;
            return Err(error);
        }
        let last: i64 = read(&clock).unwrap_or_default();
        let at = Time::from_millis(Time::from(System.now()).millis().max(last + 1));
        fs::write(&clock, at.millis().to_string()).map_err(Error::file(&clock))?;

        let report = Report { run, at, resent_at: None, news };
        let file = self.folder.join(format!("queue/{:016}.{IN_HAND}", at.millis()));
        self.write_unsynced(&file, &report)?;
        if let News::Hook(hook) = &report.news {
            let mut watch = self.watch(&report.run);
            watch.follow(hook, at);
            self.write_unsynced(&self.file_of("watches", report.run.session.as_deref()), &watch)?;
        }
        Ok((Queued(file), report))
    }

    /// The caller holds the queue's lock.
    fn write_unsynced(&self, file: &Path, value: &impl Serialize) -> Result<()> {
        let draft = self.folder.join("draft");
        let _left_by_a_kill = fs::remove_file(&draft);
        let json = json!(value).to_string();
        let written = create_private_file(&draft).and_then(|mut it| it.write_all(json.as_bytes()));
        written.and_then(|()| fs::rename(&draft, file)).map_err(Error::file(file))
    }

    fn file_of(&self, part: &str, session: Option<&str>) -> PathBuf {
        self.folder.join(part).join(digest(session.unwrap_or_default()))
    }

    /// Where the run's hooks have left it.
    pub fn watch(&self, run: &RemoteRun) -> RunWatch {
        read(&self.file_of("watches", run.session.as_deref())).unwrap_or_default()
    }

    /// Ends a run that no terminal shows any more. The report is in the caller's hand.
    pub fn close(&self, known: Known) -> Result<(Queued, Report)> {
        let added = self.add(known.run.clone(), News::TerminalClosed, false)?;
        self.remember(&Known { terminal: None, is_over: true, ..known })?;
        self.ask_for_look(&added.1.run)?;
        Ok(added)
    }

    /// Queues the end of its process, once, if that has come.
    pub fn note_exit(&self) -> Result<()> {
        if self.unnoted_exit().is_none() {
            return Ok(());
        }
        let lock = self.folder.join("exit.lock");
        let _turn = FileLock::take(&lock).map_err(Error::file(&lock))?;
        let Some(process) = self.unnoted_exit() else { return Ok(()) };
        let (queued, _) = self.add(RemoteRun::of_process(process), News::Exited, false)?;
        queued.leave_to_courier()?;
        write(&self.folder.join(EXIT_NOTED), &true)
    }

    fn unnoted_exit(&self) -> Option<ProcessId> {
        if self.folder.join(EXIT_NOTED).exists() {
            return None;
        }
        let process = self.process()?;
        // Nothing is known of one in another container. Its lease runs out by itself.
        let may_live = process.is_in_sight(&System) || is_out_of_sight(&process.started);
        if may_live || self.is_disconnected() { None } else { Some(process) }
    }

    /// Its process is forgotten first, so that nobody notes the exit again meanwhile.
    pub fn remove(&self) -> Result<()> {
        fs::remove_file(self.folder.join("process.json"))
            .and_then(|()| fs::remove_dir_all(&self.folder))
            .map_err(Error::file(&self.folder))
    }

    pub fn known(&self, session: Option<&str>) -> Option<Known> {
        read(&self.file_of("runs", session))
    }

    pub fn all_known(&self) -> Vec<Known> {
        files_in(&self.folder.join("runs")).iter().filter_map(|file| read(file)).collect()
    }

    /// Those whose connection has not been undone. Nothing is sent of the others.
    pub fn connected_runs(&self) -> Vec<Known> {
        self.all_known().into_iter().filter(Known::is_connected).collect()
    }

    /// Whether that goes for all of its runs, and so for their process.
    pub fn is_disconnected(&self) -> bool {
        let runs = self.all_known();
        !runs.is_empty() && !runs.iter().any(Known::is_connected)
    }

    /// Takes the reports of disconnected runs out of the queue, and counts them.
    pub fn hold_back_disconnected(&self, station: &Station) -> Result<usize> {
        let mut runs = self.all_known();
        runs.retain(|known| !known.is_connected());
        let is_all = self.is_disconnected();
        let error = Code::Cancelled.because("its folder was disconnected from the server");
        let mut count = 0;
        for queued in self.queue() {
            let Some(report) = queued.read() else { continue };
            if is_all || runs.iter().any(|known| known.run.session == report.run.session) {
                self.keep_refused(station, &report, &error)?;
                queued.remove();
                count += 1;
            }
        }
        Ok(count)
    }

    pub fn remember(&self, known: &Known) -> Result<()> {
        write(&self.file_of("runs", known.run.session.as_deref()), known)
    }

    pub fn forget(&self, run: &RemoteRun) {
        for part in ["runs", "watches"] {
            let _already_gone = fs::remove_file(self.file_of(part, run.session.as_deref()));
        }
    }

    /// Has the courier look at the run's work tree and logs.
    pub fn ask_for_look(&self, run: &RemoteRun) -> Result<()> {
        let file = self.file_of("due", run.session.as_deref());
        fs::write(&file, "").map_err(Error::file(&file))
    }

    pub fn take_wish_for_look(&self, run: &RemoteRun) -> bool {
        fs::remove_file(self.file_of("due", run.session.as_deref())).is_ok()
    }

    /// Takes the server's answer to what happened once. It fails only if that should be sent again.
    pub fn settle(&self, station: &Station, answered: Result<()>, report: &Report) -> Result<()> {
        match answered {
            Err(refusal) if refusal.code != Code::Unavailable => {
                self.keep_refused(station, report, &refusal)
            }
            answered => answered,
        }
    }

    /// Keeps a report that the server will never take, and has the agent told.
    pub fn keep_refused(&self, station: &Station, report: &Report, error: &Error) -> Result<()> {
        let folder = station.refused_folder();
        create_private_dir(&folder).map_err(Error::file(&folder))?;
        for old in files_in(&folder).iter().rev().skip(REFUSED_LIMIT - 1) {
            let _another_was_first = fs::remove_file(old);
        }
        let name = format!("{:016}-{}.json", report.at.millis(), report.run.process.pid);
        write(&folder.join(name), &json!({"error": error, "report": report}))?;
        self.note(error)
    }

    fn note(&self, error: &Error) -> Result<()> {
        let file = self.folder.join("notice");
        let notice = format!(
            "Wakeline: some of what this run did was not recorded, because {}.",
            printable(&error.message)
        );
        fs::write(&file, notice).map_err(Error::file(&file))
    }

    pub fn take_notice(&self) -> Option<String> {
        let file = self.folder.join("notice");
        let notice = fs::read_to_string(&file).ok()?;
        fs::remove_file(file).ok()?;
        Some(notice)
    }
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    let mut files = Vec::from_iter(listing.flatten().map(|entry| entry.path()));
    files.sort();
    files
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write(file: &Path, value: &impl Serialize) -> Result<()> {
    let json =
        serde_json::to_vec(value).map_err(|cause| Code::Invalid.because(cause.to_string()))?;
    replace_file(file, &json, FileMode::Private).map_err(Error::file(file))
}
