//! A run is one conversation of an agent, working as one peer. Its process is evidence that it lives,
//! and may host other runs too. Runs are runtime state, not events.

use std::path::PathBuf;

use rusqlite::Params;
use wakeline_harness::Harness;

use super::briefing::Memory;
use super::conversations::Conversation;
use super::phase::Phase;
use super::remote::RemoteState;
use super::typed_ahead::TypedAhead;
use crate::kernel::prelude::*;
use crate::record::activity::{self, Seen, Wait};
use crate::team::leases::{self, Lease, ProcessId};

/// How long a run that has ended is kept while its process lives, so that its late hooks wake nobody.
const STRAGGLERS: Span = Span::days(1);

/// Takes the text out of the runs of the peer `?1`. Their next hooks bring what they still need.
pub(super) const SCRUB: &str =
    "UPDATE runs SET state = json_remove(state, '$.model', '$.log') WHERE peer = ?1";

#[derive(Clone, PartialEq)]
pub(super) struct Run {
    pub id: i64,
    /// An MCP server that arrives before the first hook may know neither the harness nor the session.
    pub harness: Option<Harness>,
    pub session: Option<String>,
    /// The process that starts its hooks.
    pub process: ProcessId,
    pub peer: PeerId,
    pub state: RunState,
}

/// Stored as JSON, so that a field can be added without a migration.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunState {
    /// The HMAC of its work tree's path.
    pub tree: String,
    /// The harness's own log of the conversation.
    pub log: Option<PathBuf>,
    /// The terminal UI that shows it, where a daemon hosts it.
    pub terminal: Option<ProcessId>,
    /// Another run started it, and not the operator.
    pub is_nested: bool,
    /// The fence that it was granted, until it releases the lease itself.
    pub fence: Option<i64>,
    /// When the last hook fired that was worth storing. A run with an MCP server alone has none.
    pub heard_at: Option<Time>,
    /// Its end hook has arrived.
    pub over: bool,
    /// The MCP server that renews and releases the lease, which is the newest.
    pub server: Option<ProcessId>,
    /// The background hook that can wake its agent.
    pub doorbell: Option<ProcessId>,
    pub phase: Phase,
    /// Why it waits, or will once its background work is over.
    pub wait: Option<Wait>,
    pub typed_ahead: TypedAhead,
    pub memory: Memory,
    pub model: Option<String>,
    #[serde(skip_serializing_if = "RemoteState::is_unused")]
    pub remote: RemoteState,
}

impl Run {
    pub fn add(writer: &Writer, process: &ProcessId, peer: PeerId, state: RunState) -> Result<Run> {
        sweep(writer)?;
        writer.execute(
            "INSERT INTO runs (pid, started, peer, state) VALUES (?1, ?2, ?3, ?4)",
            (process.pid, &process.started, &peer, Json(&state)),
        )?;
        let id = writer.count("SELECT max(id) FROM runs", [])?;
        Ok(Run { id, harness: None, session: None, process: process.clone(), peer, state })
    }

    /// Oldest first, with those that have ended.
    pub fn all(db: &Db) -> Result<Vec<Run>> {
        select(db, "TRUE", [])
    }

    pub fn live(reader: &Reader) -> Result<Vec<Run>> {
        let mut runs = Run::all(reader)?;
        runs.retain(|run| run.is_live(reader));
        Ok(runs)
    }

    /// The live runs of this machine. A server may have hundreds of others.
    pub fn live_here(reader: &Reader) -> Result<Vec<Run>> {
        let mut runs = select(reader, "started NOT GLOB ?1", [ProcessId::pattern_elsewhere()])?;
        runs.retain(|run| run.is_live(reader));
        Ok(runs)
    }

    /// Oldest first, with those that have ended.
    pub fn of_process(db: &Db, process: &ProcessId) -> Result<Vec<Run>> {
        select(db, "started = ?1 AND pid = ?2", (&process.started, process.pid))
    }

    /// Likewise.
    pub fn of_conversation(db: &Db, conversation: &Conversation) -> Result<Vec<Run>> {
        let Conversation { harness, session } = conversation;
        select(db, "session = ?1 AND harness = ?2", (session, harness.id()))
    }

    pub fn by_id(db: &Db, id: i64) -> Result<Option<Run>> {
        Ok(select(db, "id = ?1", [id])?.pop())
    }

    pub fn is_live(&self, reader: &Reader) -> bool {
        let is_closed = self.state.terminal.as_ref().is_some_and(|ui| ui.has_exited(reader));
        !self.state.over && !self.process.has_exited(reader) && !is_closed
    }

    pub fn sends_hooks(&self) -> bool {
        self.state.heard_at.is_some()
    }

    pub fn is(&self, conversation: &Conversation) -> bool {
        self.harness == Some(conversation.harness)
            && self.session.as_ref() == Some(&conversation.session)
    }

    /// Whether no other conversation can share its process.
    pub fn is_alone_in_process(&self) -> bool {
        self.sends_hooks() && self.harness.is_some_and(Harness::has_one_conversation)
    }

    /// The lease that it holds or may resume.
    pub fn lease(&self, db: &Db) -> Result<Option<Lease>> {
        Ok(Lease::of(db, &self.peer)?.filter(|lease| Some(lease.fence) == self.state.fence))
    }

    /// Like [`Run::lease`], but not one that was lent to it by a token, which is its lender's to end.
    pub fn own_lease(&self, db: &Db) -> Result<Option<Lease>> {
        Ok(self.lease(db)?.filter(|lease| lease.process.as_ref() == Some(&self.process)))
    }

    /// A hook's own answer lets the agent go on, which no later hook tells. The run is still to be saved.
    pub fn resume_turn(&mut self, writer: &Writer, lease: &Lease, seen: Seen) -> Result<()> {
        self.state.phase = Phase::Turn;
        self.state.wait = None;
        activity::observe(writer, lease, Phase::Turn.state(None), seen)
    }

    /// Within a turn, the run waits for the request that is left, or for nothing.
    pub fn follow_requests(&mut self) {
        match &self.state.phase {
            Phase::Turn => self.state.wait = None,
            Phase::Asking { requests, .. } => {
                self.state.wait = requests.shown().or(self.state.wait)
            }
            _ => {}
        }
    }

    /// It stays on record, to be saved, so that its late hooks are known for what they are.
    pub fn end(&mut self, writer: &Writer) -> Result<()> {
        self.state.over = true;
        leases::remove_onlooker(writer, self.id)
    }

    pub fn save(&self, writer: &Writer) -> Result<()> {
        writer.execute(
            "UPDATE runs SET harness = :harness, session = :session, pid = :pid, started = :started,
                             peer = :peer, state = :state WHERE id = :id",
            rusqlite::named_params! {
                ":id": self.id,
                ":harness": self.harness.map(Harness::id),
                ":session": self.session,
                ":pid": self.process.pid,
                ":started": self.process.started,
                ":peer": self.peer,
                ":state": Json(&self.state),
            },
        )?;
        Ok(())
    }
}

/// Oldest first.
fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<Run>> {
    let columns = "id, harness, session, pid, started, peer, state";
    let query = format!("SELECT {columns} FROM runs WHERE {condition} ORDER BY id");
    let rows: Vec<Row> = db.rows(&query, params)?;
    Ok(rows.into_iter().map(Run::from).collect())
}

struct Row {
    id: i64,
    harness: Option<String>,
    session: Option<String>,
    pid: u32,
    started: String,
    peer: PeerId,
    state: String,
}
from_row!(Row { id, harness, session, pid, started, peer, state });

impl From<Row> for Run {
    fn from(row: Row) -> Run {
        Run {
            id: row.id,
            harness: row.harness.and_then(|id| id.parse().ok()),
            session: row.session,
            process: ProcessId { pid: row.pid, started: row.started },
            peer: row.peer,
            state: serde_json::from_str(&row.state).unwrap_or_default(),
        }
    }
}

fn sweep(writer: &Writer) -> Result<()> {
    for run in Run::all(writer)? {
        let is_long_silent = run.state.heard_at.is_none_or(|at| at + STRAGGLERS < writer.now());
        if run.process.has_exited(writer) || (is_long_silent && !run.is_live(writer)) {
            writer.execute("DELETE FROM runs WHERE id = ?1", [run.id])?;
            leases::remove_onlooker(writer, run.id)?;
        }
    }
    Ok(())
}

/// Owes the self-view once more to the run that holds this wake.
pub(super) fn brief_again(writer: &Writer, wake: WakeId) -> Result<()> {
    let wake = leases::wake(writer, wake)?;
    for mut run in Run::all(writer)? {
        if run.peer == wake.peer && run.state.fence == Some(wake.fence) {
            run.state.memory.lose_view();
            run.save(writer)?;
        }
    }
    Ok(())
}

/// An erased peer's runs stay, so that they are not taken for the operator, but keep no text.
pub(super) fn forget(writer: &Writer, peer: &PeerId) -> Result<()> {
    writer.execute(SCRUB, [peer])?;
    Ok(())
}
