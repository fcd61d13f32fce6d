//! Runs on other machines. Such a machine observes its own processes, work trees and logs, and sends a
//! [`Report`]. The server only applies it: every path and process in one is text, and is never opened.
//!
//! `report` is what crosses the network. `placing` finds a report's run, and gives a new one its peer
//! and its lease. `hearing` applies the report, and `claimant` places a command or an MCP call.
//! `signs` follows a run between its hooks. `queued` is what a machine answers while the server cannot.

mod claimant;
mod hearing;
mod placing;
mod queued;
mod report;
mod signs;

pub use claimant::Claimant;
pub use queued::QueuedReceipt;
pub use report::{Answer, Folder, News, RemoteRun, Report};
pub use signs::RunWatch;

use crate::kernel::prelude::*;
use crate::kernel::{AccessKey, KeyScope};

/// What the server keeps of a remote run, beside what it keeps of any.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RemoteState {
    /// By its own clock, when the last hook fired that must not be heard twice.
    last_hook: Option<Time>,
    /// The last event before that hook, if its answer told the agent anything.
    told_after: Option<Seq>,
    /// The same, once it turns out that the answer never arrived.
    lost_after: Option<Seq>,
    /// Its latest wake, which its commits, usage and last report belong to even when that is over.
    wake: Option<WakeId>,
    was_reported_fenced: bool,
}

impl RemoteState {
    pub(super) fn is_unused(&self) -> bool {
        *self == RemoteState::default()
    }
}

/// What a run did while it was cut off arrived after another had taken its peer, and was not recorded.
#[derive(Serialize, Deserialize)]
pub struct ReportsFenced {
    pub fence: Option<i64>,
}

impl Kind for ReportsFenced {
    const NAME: &str = "reports.fenced";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        let text = "Its run had been ended or replaced meanwhile. Only its commits and usage count";
        Told::new("had late reports refused", text)
    }
}

/// The key that stands for the reporting machine.
fn machine<'c>(call: &'c Call) -> Result<&'c AccessKey> {
    let key = call.key().filter(|key| key.scope == KeyScope::Agent);
    key.ok_or_else(|| {
        let error = Code::Denied.because("a run reports with a key of the scope agent");
        error.hint("On the server, `wakeline access add NAME --scope agent` makes one.")
    })
}
