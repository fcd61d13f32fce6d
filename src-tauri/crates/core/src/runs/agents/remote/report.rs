//! What a machine tells the server of a run, and how it observes that.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wakeline_git::{Git, Repository};
use wakeline_harness::{Harness, Said, Stop};

use super::super::conversations::Conversation;
use super::super::{Arrival, Hook};
use super::signs::SeenSign;
use crate::kernel::prelude::*;
use crate::record::deeds::Record;
use crate::sources::claiming::SourceToWatch;
use crate::sources::credit::{CloneQuery, RunKey, SeenCommits};
use crate::sources::session_logs::SeenUsage;
use crate::sources::survey::{TreeReport, Trials};
use crate::team::leases::ProcessId;
use crate::team::repositories::RemoteClone;

/// Inside the time that a harness gives a hook, with the server's second.
const GIT_LIMIT: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub run: RemoteRun,
    /// By the machine's clock. Each hook of a process is later than the one before, so this names it.
    pub at: Time,
    /// By the same clock, if it has waited in the queue. Nobody then waits for its answer.
    pub resent_at: Option<Time>,
    pub news: News,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    Hook(Box<Hook>),
    Sign(SeenSign),
    /// It is about to report commits of this clone, and asks what to look for there.
    Clone(RemoteClone),
    Commits(Box<SeenCommits>),
    /// None once the tree is gone.
    Tree(Option<Box<TreeReport>>),
    /// The same tree again, with the trial merges that the last answer asked for.
    Tried(Box<TreeReport>, Trials),
    Usage(SeenUsage),
    /// A note or a deed that could not be sent when it was made.
    Record(Record),
    /// What it found of the sources in the last answer, which may be none.
    Sources(Vec<SourceToWatch>),
    /// Something waits to wake the agent, and asks whether it should.
    Doorbell,
    /// A daemon hosts the run, and the terminal UI that showed it has quit or begun another.
    TerminalClosed,
    /// This and the next two are about every run of the process.
    Alive,
    /// Its MCP server has been closed.
    Leaving,
    Exited,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// For the agent's context.
    pub context: Option<String>,
    /// Whether a doorbell is to wake its agent now.
    pub ring: bool,
    /// The sources of its peer's own claims that this machine is to watch.
    pub sources: Vec<SourceToWatch>,
    /// With those: the base branch of its work tree, if the operator named one.
    pub base: Option<String>,
    /// What to look for in the clone that it asked about.
    pub wanted: Option<CloneQuery>,
    /// The commits of its clone that the reported tree is to have a trial merge with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untried: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RemoteRun {
    /// The harness's process, as its own machine knows it.
    pub process: ProcessId,
    pub harness: Option<Harness>,
    pub session: Option<String>,
    /// The peer that it asks to be. A new handle makes one.
    pub peer: Option<String>,
    pub ttl: Option<Span>,
    /// None for a client that has no folder, or does not say.
    pub folder: Option<Folder>,
}

/// A work tree, or a folder outside Git that stands for one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub root: String,
    pub branch: Option<String>,
    pub clone: Option<RemoteClone>,
    /// The roots of all the clone's work trees. Only a run's first report needs them.
    pub siblings: Option<Vec<String>>,
}

impl Report {
    /// One that is sent as it is made.
    pub fn now(run: RemoteRun, at: Time, news: News) -> Report {
        Report { run, at, resent_at: None, news }
    }

    /// Leaves out what is needed least, of one that is too large to send.
    pub fn abridge(&mut self) {
        match &mut self.news {
            News::Commits(seen) => seen.abridge(),
            News::Tree(Some(report)) => report.abridge(),
            News::Tried(report, trials) => {
                report.abridge();
                trials.clear();
            }
            _ => {}
        }
    }
}

impl RemoteRun {
    pub fn of_process(process: ProcessId) -> RemoteRun {
        RemoteRun { process, harness: None, session: None, peer: None, ttl: None, folder: None }
    }

    pub fn new(arrival: &Arrival, folder: Folder) -> RemoteRun {
        RemoteRun {
            process: arrival.process.clone(),
            harness: arrival.harness,
            session: arrival.session.clone(),
            peer: arrival.peer_variable.clone().or(arrival.peer.clone()),
            ttl: arrival.ttl,
            folder: Some(folder),
        }
    }

    /// As the lookout of its hooks names it.
    pub fn key(&self) -> RunKey {
        RunKey::of_run(self.harness, self.session.as_deref(), &self.process)
    }

    pub(super) fn conversation(&self) -> Option<Conversation> {
        Conversation::of(self.harness, self.session.as_deref())
    }

    pub(super) fn branch(&self) -> Option<String> {
        text::label("the branch", self.folder.as_ref()?.branch.as_ref()?).ok()
    }
}

impl Folder {
    /// The work tree that holds `dir`. It runs Git.
    pub fn observe(dir: &Path) -> Folder {
        let as_text = |path: &Path| path.to_string_lossy().into_owned();
        let Ok(repository) = Repository::find(Git::at(dir).until(Instant::now() + GIT_LIMIT))
        else {
            let root = wakeline_host::real_path(dir).unwrap_or_else(|_| dir.to_owned());
            return Folder { root: as_text(&root), branch: None, clone: None, siblings: None };
        };
        let mut siblings = None;
        if let Ok(trees) = repository.worktrees() {
            let present = trees.into_iter().filter(|tree| tree.path.is_dir());
            siblings = Some(present.map(|tree| as_text(&tree.path)).collect());
        }
        Folder {
            root: as_text(repository.root()),
            branch: repository.branch().unwrap_or_default(),
            clone: Some(RemoteClone::observe(&repository)),
            siblings,
        }
    }

    /// The same tree, at a later hook. It runs no Git.
    pub fn revisit(self) -> Folder {
        let branch = match Repository::at_root(Git::at(&self.root)) {
            Some(repository) => repository.branch().unwrap_or_default(),
            None => self.branch,
        };
        Folder { branch, siblings: None, ..self }
    }
}

impl Hook {
    /// Without what only this machine can use. With `sends_text` off, it has no excerpt either.
    pub fn for_server(mut self, sends_text: bool) -> Hook {
        self.arrival = Arrival::new(self.arrival.process, PathBuf::new());
        self.log = None;
        if !sends_text {
            let stop = match self.said.stop {
                Some(Stop::Permission(_)) => Some(Stop::Permission(None)),
                Some(Stop::Question(_)) => Some(Stop::Question(None)),
                Some(Stop::Error(_)) => Some(Stop::Error(None)),
                wordless => wordless,
            };
            self.said = Said { stop, ..Said::default() };
        }
        self
    }
}
