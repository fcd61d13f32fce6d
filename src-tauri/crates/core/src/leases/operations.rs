use std::path::PathBuf;

use wakeline_git::{Git, Repository};

use super::{EndCause, Lease, Place, Terms, Wake, end, grant, hold, issue_token, renew, wake};
use crate::kernel::prelude::*;
use crate::packs::{PackChoice, WakePack, WakeReport, wake_report};
use crate::peers::{self, GROUP, Who};
use crate::{eras, repositories};

/// Take a peer's lease, and get the token that acts as it
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WakePeer {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The engine that it runs on
    #[arg(long, value_name = "M")]
    pub model: Option<String>,
    /// How long the lease lasts without a renewal [default: 15m]
    #[arg(long, value_name = "D")]
    pub ttl: Option<Span>,
    /// Tie the lease to this process: its death frees the lease at once
    #[arg(long, value_name = "N")]
    pub pid: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pack: PackChoice,
    /// The Git work tree that it works in. Commits made there during the wake are its deeds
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
    pub wake: Seq,
    pub peer: Who,
    pub pack: WakePack,
}

impl Operation for WakePeer {
    const NAME: &str = "wake";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "wake heron --model claude-opus-4-6 --pid $$";
    type Data = Granted;

    fn run(self, call: &Call) -> Result<Granted> {
        let running = |pid| {
            call.app
                .host()
                .process(pid)
                .map(Into::into)
                .ok_or_else(|| Code::NotFound.because(format!("no process {pid} is running")))
        };
        let tree = self.worktree.map(|dir| Repository::find(Git::at(dir))).transpose()?;
        let (place, history) = tree.as_ref().map(place_in).transpose()?.unwrap_or_default();
        let mut terms = Terms {
            place,
            ttl: self.ttl,
            process: self.pid.map(running).transpose()?,
            pack: self.pack,
            ..Terms::default()
        };
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            let register = |tree| repositories::register(writer, tree, &history, false);
            terms.repository = tree.as_ref().map(register).transpose()?;
            let lease = grant(writer, &peer, terms)?;
            self.model.iter().try_for_each(|model| eras::observe(writer, &peer, model))?;
            let Lease { fence, expires_at, wake, .. } = lease;
            Ok(Granted {
                token: issue_token(writer, &lease)?,
                fence,
                expires_at,
                wake,
                peer: peers::who(writer, &peer)?,
                pack: super::wake(writer, wake)?.pack,
            })
        })
    }
}

/// The place, and the history by which its repository is recognised.
fn place_in(tree: &Repository) -> Result<(Place, Vec<String>)> {
    let status = tree.git.status()?;
    let history = status.head.map(|tip| tree.history(&tip)).transpose()?.unwrap_or_default();
    Ok((
        Place { harness: None, worktree: Some(tree.root().into()), branch: status.branch },
        history,
    ))
}

/// Keep the lease alive
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Renew {
    /// A new TTL, from now on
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

/// Release the lease, and go dormant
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
        call.write(|writer| {
            let lease = hold(writer, peer, fence)?;
            end(writer, &lease, EndCause::Slept, "")?;
            wake_report(writer, lease.wake)
        })
    }
}

/// End a peer's wake. Its tokens stop working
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
        call.write(|writer| {
            let lease = Lease::of_group(writer, &peers::resolve(writer, &self.peer)?)?;
            let lease = lease
                .ok_or_else(|| Code::Conflict.because(format!("{:?} holds no lease", self.peer)))?;
            end(writer, &lease, EndCause::Ended, &reason)?;
            wake_report(writer, lease.wake)
        })
    }
}

/// List a peer's wakes, newest first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListWakes {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// How many to list [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct WakeList {
    pub wakes: Vec<Wake>,
    /// Whether older ones were left out.
    pub more: bool,
}

impl Operation for ListWakes {
    const NAME: &str = "wake.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "wake list heron";
    type Data = WakeList;

    fn run(self, call: &Call) -> Result<WakeList> {
        let limit = page_size(self.limit, 20)?;
        call.read_as_of(self.as_of, |reader| {
            let newest = format!(
                "SELECT seq FROM view.wakes WHERE peer IN {GROUP} AND at <= ?2 AND seq = wake ORDER BY at DESC, seq DESC LIMIT ?3"
            );
            let seqs = reader.values(&newest, (peers::resolve(reader, &self.peer)?, reader.moment, limit as i64 + 1))?;
            let wakes = seqs.iter().take(limit).map(|seq| wake(reader, *seq)).collect::<Result<_>>()?;
            Ok(WakeList { wakes, more: seqs.len() > limit })
        })
    }
}
