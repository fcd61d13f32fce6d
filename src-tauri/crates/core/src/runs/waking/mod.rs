//! Taking, keeping and releasing a peer's lease by command, for runs that send no hooks.

use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository};

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::packs::{self, PackChoice, WakePack};
use crate::record::{deeds, eras};
use crate::sources::worktrees;
use crate::team::leases::{
    self, EndCause, Lease, Place, ProcessId, Terms, end, grant, hold, issue_token, renew,
};
use crate::team::peers;
use crate::views::wakes::{WakeReport, wake_report};

pub struct Waking;

impl Concept for Waking {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![WakePeer, Renew, Sleep, EndWake]
    }
}

/// Start a run as a peer, and get the token that acts as it
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WakePeer {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The model that it runs on
    #[arg(long, value_name = "M")]
    pub model: Option<String>,
    /// How long the run lasts without a renewal [default: 15m]
    #[arg(long, value_name = "D")]
    pub ttl: Option<Span>,
    /// Tie the run to this process: if it dies, the run has crashed
    #[arg(long, value_name = "N")]
    pub pid: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pack: PackChoice,
    /// The Git work tree that it works in. Commits made there during the run count as its work
    #[arg(long, value_name = "DIR")]
    pub worktree: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Granted {
    /// Shown only this once.
    pub token: String,
    pub fence: i64,
    pub expires_at: Time,
    pub wake: WakeId,
    pub peer: Who,
    pub pack: WakePack,
}

impl Operation for WakePeer {
    const NAME: &str = "wake";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "wake heron --model claude-opus-4-6 --pid $$";
    const FOR_AGENTS_KEY: bool = true;
    type Data = Granted;

    fn run(self, call: &Call) -> Result<Granted> {
        let tree = match &self.worktree {
            Some(dir) => Some(NamedTree::read(dir)?),
            None => None,
        };
        let process = match self.pid {
            Some(pid) => Some(running_process(call, pid)?),
            None => None,
        };
        let _admitted = leases::admit_wake(call)?;
        // A refusal of the pack comes after those of the peer and its lease.
        let found_pack = self.pack.admit(call);
        if let Some(tree) = &tree {
            worktrees::observe_tree(call, tree.repository.root());
        }
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            let mut repository = None;
            let mut place = Place::default();
            if let Some(tree) = tree {
                repository = Some(deeds::register_repository(
                    writer,
                    &tree.repository,
                    &tree.history,
                    false,
                )?);
                place = tree.place;
            }
            leases::expect_free(writer, &peer)?;
            let pack = packs::bind(writer, &found_pack?)?;
            let lease =
                grant(writer, &peer, Terms { ttl: self.ttl, process, repository, place, pack })?;
            if let Some(model) = &self.model {
                eras::observe(writer, &peer, model)?;
            }
            let Lease { fence, expires_at, wake, .. } = lease;
            Ok(Granted {
                token: issue_token(writer, &lease)?,
                fence,
                expires_at,
                wake,
                peer: peers::who(writer, &peer)?,
                pack: packs::wake_pack(writer, pack)?,
            })
        })
    }
}

fn running_process(call: &Call, pid: u32) -> Result<ProcessId> {
    match call.app.host().process(pid) {
        Some(process) => Ok(process.into()),
        None => Err(Code::NotFound.because(format!("no process {pid} is running"))),
    }
}

/// The work tree that `--worktree` names.
struct NamedTree {
    repository: Repository,
    place: Place,
    /// The commits by which its repository is recognised.
    history: Vec<String>,
}

impl NamedTree {
    fn read(dir: &Path) -> Result<NamedTree> {
        let repository = Repository::find(Git::at(dir))?;
        let status = repository.git.status()?;
        let history = match &status.head {
            Some(tip) => repository.history(tip)?,
            None => Vec::new(),
        };
        let worktree = Some(repository.root().to_owned());
        let place = Place { worktree, branch: status.branch, ..Place::default() };
        Ok(NamedTree { repository, place, history })
    }
}

/// Keep this run alive
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Renew {
    /// How long it lasts from now on
    #[arg(long, value_name = "D")]
    pub ttl: Option<Span>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Renewed {
    pub fence: i64,
    pub expires_at: Time,
}

impl Operation for Renew {
    const NAME: &str = "renew";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "renew --token \"$TOKEN\"";
    type Data = Renewed;

    fn run(self, call: &Call) -> Result<Renewed> {
        let (peer, fence) = call.holder()?;
        call.write(|writer| {
            let lease = hold(writer, peer, fence)?;
            let lease = renew(writer, Lease { ttl: self.ttl.unwrap_or(lease.ttl), ..lease })?;
            Ok(Renewed { fence, expires_at: lease.expires_at })
        })
    }
}

/// End this run
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sleep {}

impl Operation for Sleep {
    const NAME: &str = "sleep";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "sleep --token \"$TOKEN\"";
    type Data = WakeReport;

    fn run(self, call: &Call) -> Result<WakeReport> {
        let (peer, fence) = call.holder()?;
        if let Some(lease) = call.read(|reader| Lease::of(reader, peer))? {
            worktrees::observe_wake(call, lease.wake)?;
        }
        call.write(|writer| {
            let lease = hold(writer, peer, fence)?;
            end(writer, &lease, EndCause::Slept, "")?;
            wake_report(writer, lease.wake)
        })
    }
}

/// End a peer's run. Its tokens stop working
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EndWake {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Why, for the trail
    #[arg(long, value_name = "TEXT")]
    pub reason: String,
}

impl Operation for EndWake {
    const NAME: &str = "wake.end";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "wake end heron --reason \"Stuck in a loop\"";
    type Data = WakeReport;

    fn run(self, call: &Call) -> Result<WakeReport> {
        let reason = text::prose("the reason", &self.reason)?;
        let lease = call.read(|reader| lease_of(reader, &self.peer))?;
        worktrees::observe_wake(call, lease.wake)?;
        call.write(|writer| {
            let lease = lease_of(writer, &self.peer)?;
            end(writer, &lease, EndCause::Ended, &reason)?;
            wake_report(writer, lease.wake)
        })
    }
}

fn lease_of(reader: &Reader, typed: &str) -> Result<Lease> {
    match Lease::of_group(reader, &peers::resolve(reader, typed)?)? {
        Some(lease) => Ok(lease),
        None => Err(Code::Conflict.because(format!("{typed:?} holds no lease"))),
    }
}
