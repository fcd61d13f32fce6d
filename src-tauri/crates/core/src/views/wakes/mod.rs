//! Wakes as receipts show them: with their pack, their score, and any work that a lapse left open.

mod operations;
mod stalls;

pub use operations::{ListWakes, ShowWake, WakeList};
pub use stalls::{Stall, stall};

use crate::contract::{AttentionItem, Contributor, Who};
use crate::kernel::prelude::*;
use crate::record::intent::{self, Intent, Waiting};
use crate::record::packs::{self, WakePack, WakeResult};
use crate::sources::survey;
use crate::team::leases::{self, Wake};
use crate::team::peers;

pub struct Wakes;

impl Concept for Wakes {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListWakes, ShowWake]
    }
}

impl Contributor for Wakes {
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        stalls::attention(reader)
    }
}

/// One stretch of being a peer's primary.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Wake")]
pub struct WakeView {
    #[serde(flatten)]
    pub wake: Wake,
    /// The identity pack that its work is checked against.
    pub pack: WakePack,
}

impl WakeView {
    pub fn of(reader: &Reader, wake: Wake) -> Result<WakeView> {
        Ok(WakeView { pack: packs::wake_pack(reader, wake.pack)?, wake })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct WakeReport {
    #[serde(flatten)]
    pub view: WakeView,
    pub who: Who,
    /// Null while the wake lasts.
    pub result: Option<WakeResult>,
    /// Null until it has stopped and its work tree has been read.
    pub left: Option<WorkLeft>,
    /// The error or the question that it had stopped on when it ended.
    pub unanswered: Option<Waiting>,
    /// What it was asked, and its last answer. Null for a reader who may not see them.
    pub task: Option<String>,
    #[serde(rename = "lastSaid")]
    pub last_said: Option<String>,
}

/// What a work tree held when its wake stopped.
#[derive(Serialize, JsonSchema)]
pub struct WorkLeft {
    pub seq: Seq,
    /// Such as "1 unmerged commit and 2 unsaved files". Null if nothing was left open.
    pub summary: Option<String>,
    /// The first few of the files that were not committed.
    pub files: Vec<String>,
}

fn work_left(reader: &Reader, wake: &Wake) -> Result<Option<WorkLeft>> {
    if wake.ended_at.is_none() {
        return Ok(None);
    }
    let Some(left) = survey::left_at(reader, &wake.peer, wake.id, wake.state_seq)? else {
        return Ok(None);
    };
    let files = left.body.map(|body| body.dirty).unwrap_or_default();
    Ok(Some(WorkLeft { seq: left.seq, summary: left.refs.leftovers(), files }))
}

pub fn wake_report(reader: &Reader, id: WakeId) -> Result<WakeReport> {
    let wake = leases::wake(reader, id)?;
    let Intent { task, last_said, .. } = intent::of_wake(reader, id)?;
    Ok(WakeReport {
        task: task.map(|task| task.text),
        last_said: last_said.map(|said| said.text),
        who: peers::who(reader, &wake.peer)?,
        result: packs::result_of(reader, &wake)?,
        unanswered: intent::left_unanswered(reader, &wake)?,
        left: work_left(reader, &wake)?,
        view: WakeView::of(reader, wake)?,
    })
}
