//! A run is one harness process working as one peer. Its hooks and its MCP server find each other
//! here, by that process. Runs are runtime state, not events.

use std::path::Path;

use wakeline_host::Process;

use crate::kernel::Identity;
use crate::kernel::prelude::*;
use crate::sources::worktrees::tree_key;
use crate::team::leases::{self, Lease, ProcessId};

#[derive(Clone)]
pub(super) struct Run {
    pub harness: ProcessId,
    pub peer: PeerId,
    pub state: RunState,
}

/// Stored as JSON, so that a field can be added without a migration.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunState {
    /// HMACs of the work tree's path and of the conversation's id.
    pub tree: String,
    pub session: Option<String>,
    /// The fence that it was granted, until it releases the lease itself.
    pub fence: Option<i64>,
    /// When its latest hook fired. A run with an MCP server alone has none.
    pub heard_at: Option<Time>,
    /// Its end hook has arrived.
    pub over: bool,
    /// The MCP server that renews and releases the lease, which is the newest.
    pub server: Option<ProcessId>,
    /// What the agent's context holds.
    pub briefed: Option<Briefing>,
    /// When a compaction that may not have happened was last taken for one.
    pub rebriefed_at: Option<Time>,
    pub model: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Briefing {
    Holder { fence: i64 },
    ReadOnly,
}

impl Run {
    pub fn of_process(db: &Db, harness: &ProcessId) -> Result<Vec<Run>> {
        let mut runs = all(db)?;
        runs.retain(|run| run.harness == *harness);
        Ok(runs)
    }

    /// The lease that it holds or may resume.
    pub fn lease(&self, db: &Db) -> Result<Option<Lease>> {
        Ok(Lease::of(db, &self.peer)?.filter(|lease| Some(lease.fence) == self.state.fence))
    }

    /// Like [`Run::lease`], but not one that was lent to it by a token, which is its lender's to end.
    pub fn own_lease(&self, db: &Db) -> Result<Option<Lease>> {
        Ok(self.lease(db)?.filter(|lease| lease.process.as_ref() == Some(&self.harness)))
    }

    pub fn save(&self, writer: &Writer) -> Result<()> {
        let state = serde_json::to_string(&self.state).expect("a run's state is plain data");
        let row = (self.harness.pid, &self.harness.started, &self.peer, state);
        writer.execute(
            "INSERT OR REPLACE INTO runs (pid, started, peer, state) VALUES (?1, ?2, ?3, ?4)",
            row,
        )?;
        Ok(())
    }
}

struct RunRow {
    pid: u32,
    started: String,
    peer: PeerId,
    state: String,
}
from_row!(RunRow { pid, started, peer, state });

fn all(db: &Db) -> Result<Vec<Run>> {
    let rows: Vec<RunRow> = db.rows("SELECT pid, started, peer, state FROM runs", [])?;
    let mut runs = Vec::new();
    for RunRow { pid, started, peer, state } in rows {
        let state = serde_json::from_str(&state).unwrap_or_default();
        runs.push(Run { harness: ProcessId { pid, started }, peer, state });
    }
    Ok(runs)
}

pub(super) fn sweep(writer: &Writer) -> Result<()> {
    for Run { harness, .. } in all(writer)?.into_iter().filter(|run| run.harness.has_exited(writer))
    {
        writer.execute(
            "DELETE FROM runs WHERE pid = ?1 AND started = ?2",
            (harness.pid, harness.started),
        )?;
    }
    Ok(())
}

/// Owes the self-view once more to the run that holds this wake.
pub(super) fn brief_again(writer: &Writer, wake: WakeId) -> Result<()> {
    let leases::Wake { peer, fence, .. } = leases::wake(writer, wake)?;
    let forget = "UPDATE runs SET state = json_remove(state, '$.briefed') WHERE peer = ?1 AND state ->> 'fence' = ?2";
    writer.execute(forget, (peer, fence))?;
    Ok(())
}

/// An erased peer's runs stay, so that they are not taken for the operator, but keep no text.
pub(super) fn forget(writer: &Writer, peer: &PeerId) -> Result<()> {
    writer
        .execute("UPDATE runs SET state = json_remove(state, '$.model') WHERE peer = ?1", [peer])?;
    Ok(())
}

/// Who a process is by the harness that it descends from, if it descends from one that sends hooks.
pub fn identify(reader: &Reader, pid: u32, dir: Option<&Path>) -> Result<Option<Identity>> {
    let mut runs = all(reader)?;
    runs.retain(|run| run.state.heard_at.is_some() && !run.state.over);
    if runs.is_empty() {
        return Ok(None);
    }
    let runs_of = |process: Process| {
        let process_id = ProcessId::from(process);
        Some(runs.iter().filter(|run| run.harness == process_id).collect::<Vec<_>>())
            .filter(|runs| !runs.is_empty())
    };
    let Some(mut runs) = wakeline_host::ancestors(reader.host(), pid).find_map(runs_of) else {
        return Ok(None);
    };
    // An editor is one process for several work trees, and the folder tells them apart.
    if runs.len() > 1 {
        let mut trees =
            dir.into_iter().flat_map(Path::ancestors).map(|folder| tree_key(reader, folder));
        let tree = trees.find(|tree| runs.iter().any(|run| run.state.tree == *tree));
        runs.retain(|run| Some(&run.state.tree) == tree.as_ref());
    }
    Ok(Some(match runs.as_slice() {
        [Run { peer, state: RunState { fence: Some(fence), .. }, .. }] => {
            Identity::Peer { peer: peer.clone(), fence: *fence }
        }
        _ => Identity::Guest,
    }))
}
