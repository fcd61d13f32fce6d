//! Taking, keeping and releasing a peer's lease by command, for runs that send no hooks.

use std::path::PathBuf;

use wakeline_git::{Git, Repository};

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::packs::{self, PackChoice, WakePack};
use crate::record::{deeds, eras};
use crate::team::leases::{
    self, EndCause, Lease, Place, Terms, end, grant, hold, issue_token, renew,
};
use crate::team::peers;
use crate::views::wakes::{WakeReport, wake_report};

pub struct Waking;

impl Concept for Waking {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![WakePeer, Renew, Sleep, EndWake]
    }
}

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
    /// ProcessId the lease to this process: its death frees the lease at once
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
    pub wake: WakeId,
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
        let process = self.pid.map(running).transpose()?;
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            let register = |tree| deeds::register_repository(writer, tree, &history, false);
            let repository = tree.as_ref().map(register).transpose()?;
            leases::expect_free(writer, &peer)?;
            let pack = packs::bind(writer, &self.pack)?;
            let lease =
                grant(writer, &peer, Terms { ttl: self.ttl, process, repository, place, pack })?;
            self.model.iter().try_for_each(|model| eras::observe(writer, &peer, model))?;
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
