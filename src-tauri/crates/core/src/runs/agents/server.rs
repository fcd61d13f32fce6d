//! An MCP server's hold on the leases of the runs that call it, whatever protocol library speaks for it.
//!
//! Most servers have one run. Codex shares one between conversations, and names the conversation in each call.

use std::collections::HashMap;

use serde_json::Value;
use wakeline_harness::{Harness, codex};
use wakeline_host::Witness;

use super::arrival::Arrival;
use super::briefing::read_only;
use super::conversations;
use super::holding::{self, Reach, WakePlan};
use super::placement::peer_was_erased;
use super::recognition::{Situation, own_run};
use super::run::Run;
use super::surroundings::Surroundings;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Wakeline};
use crate::record::names;
use crate::sources::worktrees::WorkTree;
use crate::team::leases::{self, Lease, ProcessId};
use crate::team::peers;
use crate::views::self_view::ShowSelf;

pub struct Server {
    pub(super) app: Wakeline,
    pub(super) arrival: Arrival,
    /// The server's own process.
    pub(super) process: ProcessId,
    /// Shows outside a container that this process runs.
    _witness: Option<Witness>,
    /// That of the last call. Empty until a run was found and the trail could be written.
    standing: Option<Standing>,
    /// By peer, the latest that this server was issued.
    grants: HashMap<PeerId, Grant>,
}

struct Standing {
    peer: PeerId,
    /// Its token, or why it can only read.
    token: Result<String>,
}

struct Grant {
    fence: i64,
    token: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Start,
    Call,
}

impl Server {
    /// Takes the lease if it can. A server that cannot still starts, and tries again at each call.
    pub fn start(app: Wakeline, arrival: Arrival, process: ProcessId) -> Server {
        let mut witness = None;
        if wakeline_host::is_contained() {
            witness = Witness::try_become(&process.witness_file(app.home())).unwrap_or_default();
        }
        let grants = HashMap::new();
        let mut server =
            Server { app, arrival, process, _witness: witness, standing: None, grants };
        // Codex starts it before it has a conversation, and perhaps for another than the one that calls.
        if !codex::is_codex(server.arrival.process.pid)
            && let Err(error) = server.join_run(&server.arrival.clone(), Occasion::Start)
        {
            tracing::warn!("no peer was woken: {error}");
        }
        server
    }

    /// Says why the last call's run can only read, if that is so.
    pub fn notice(&self) -> Option<String> {
        self.standing.as_ref()?.token.as_ref().err().map(read_only)
    }

    /// The names that wait for its peer's answer, which would otherwise go unseen until the next boot.
    /// They come with another call's result, so failing to read them must not fail that.
    pub fn open_sketches(&self) -> Vec<String> {
        let Some(Standing { peer, token: Ok(_) }) = &self.standing else { return Vec::new() };
        let open =
            self.app.peek(|reader| names::open_sketches(reader, &peers::root(reader, peer)?));
        open.into_iter().flatten().map(|sketch| format!("Wakeline: {}", sketch.text)).collect()
    }

    pub fn app(&self) -> &Wakeline {
        &self.app
    }

    /// Who a tool call acts as, on this connection or another. It completes the request, where that
    /// leaves out the run's peer. `meta` is what the client sent beside the arguments.
    pub fn caller_for(
        &mut self,
        operation: &OperationInfo,
        request: &mut Value,
        meta: &Value,
    ) -> Result<Caller> {
        let mut arrival = self.arrival.clone();
        if let Some(session) = codex::session_of_call(meta) {
            arrival.harness = Some(Harness::Codex);
            arrival.session = Some(session.to_owned());
        }
        self.standing = self.app.peek(|reader| self.known_standing(reader, &arrival))?;
        if self.standing.is_none()
            && let Err(error) = self.join_run(&arrival, Occasion::Call)
        {
            let can_be_read = error.is_unwritable() && operation.access == Access::Read;
            return if can_be_read { Ok(Caller::Guest) } else { Err(error) };
        }
        let Some(Standing { peer, token }) = &self.standing else {
            return Err(Code::Unavailable.because("this server has no run"));
        };
        if let Err(refusal) = token
            && operation.access != Access::Read
        {
            return Err(refusal.clone());
        }
        if operation.name == ShowSelf::NAME && request["peer"].is_null() {
            request["peer"] = peer.as_str().into();
        }
        Ok(Caller::Guest.or_token(token.clone().ok()))
    }

    /// The standing of a call whose run is beyond doubt, and holds the lease that this server has a token for.
    fn known_standing(&self, reader: &Reader, arrival: &Arrival) -> Result<Option<Standing>> {
        let run = if arrival.session.is_some() {
            own_run(reader, arrival)?
        } else {
            let mut runs = Run::live(reader)?;
            runs.retain(|run| run.process == arrival.process || self.serves(run));
            if runs.len() == 1 { runs.pop() } else { None }
        };
        let Some(run) = run else { return Ok(None) };
        let (Some(lease), Some(grant)) = (run.lease(reader)?, self.grants.get(&run.peer)) else {
            return Ok(None);
        };
        if lease.fence != grant.fence || !lease.is_live(reader) {
            return Ok(None);
        }
        Ok(Some(Standing { peer: run.peer, token: Ok(grant.token.clone()) }))
    }

    /// Finds or begins the arrival's run, and takes its lease if it can.
    fn join_run(&mut self, arrival: &Arrival, occasion: Occasion) -> Result<()> {
        let joined = self.app.call(&Caller::Guest, |call| {
            let around = Surroundings::observe(call, arrival, WorkTree::find(call, &arrival.dir)?)?;
            let plan = WakePlan::observe(call, arrival, &around.tree)?;
            call.write(|writer| {
                let situation = Situation::read(writer, arrival, &around)?;
                let Some(mut run) = find_or_begin(writer, &situation, occasion)? else {
                    return Ok(None);
                };
                let reach =
                    if occasion == Occasion::Start { Reach::Anew } else { Reach::IfNeverOusted };
                let hold = holding::acquire(writer, &situation, &plan, &mut run, reach)?;
                self.attend(writer, &mut run, occasion)?;
                let grant = match hold {
                    Ok(lease) => Ok(self.grant_for(writer, &lease)?),
                    Err(refusal) => Err(refusal),
                };
                Ok(Some((run.peer, grant)))
            })
        })?;
        let Some((peer, grant)) = joined else { return Ok(()) };
        let token = match grant {
            Ok(grant) => {
                let token = grant.token.clone();
                self.grants.insert(peer.clone(), grant);
                Ok(token)
            }
            Err(refusal) => Err(refusal),
        };
        self.standing = Some(Standing { peer, token });
        Ok(())
    }

    fn grant_for(&self, writer: &Writer, lease: &Lease) -> Result<Grant> {
        let token = match self.grants.get(&lease.peer) {
            Some(grant) if grant.fence == lease.fence => grant.token.clone(),
            _ => leases::issue_token(writer, lease)?,
        };
        Ok(Grant { fence: lease.fence, token })
    }

    /// Becomes the run's server, unless a newer one is.
    fn attend(&self, writer: &Writer, run: &mut Run, occasion: Occasion) -> Result<()> {
        let has_no_server =
            run.state.server.as_ref().is_none_or(|server| server.has_exited(writer));
        if occasion == Occasion::Start || has_no_server {
            run.state.server = Some(self.process.clone());
        }
        if let Some(mut lease) = run.own_lease(writer)? {
            if !run.sends_hooks() {
                // Nothing else would tell that it has ended.
                lease.companion = run.state.terminal.clone().or(run.state.server.clone());
            }
            lease.leaving = run.state.terminal.is_some() && !run.state.phase.is_in_turn();
            leases::renew(writer, lease)?;
        }
        run.save(writer)
    }
}

/// A server that merely starts makes no second peer in a work tree: its client may only be listing tools.
fn find_or_begin(
    writer: &Writer,
    situation: &Situation,
    occasion: Occasion,
) -> Result<Option<Run>> {
    let conversation = situation.arrival.conversation();
    let found = match conversation {
        Some(_) => situation.run_of_call(writer)?,
        None => situation.run_without_session(writer)?,
    };
    let mut run = match found {
        Some(run) => run,
        None if occasion == Occasion::Start && situation.needs_extra_peer(writer)? => {
            return Ok(None);
        }
        None => situation.begin_run(writer)?,
    };
    if peers::is_erased(writer, &run.peer)? {
        return Err(peer_was_erased());
    }
    if let Some(conversation) = conversation
        && run.session.is_none()
    {
        conversations::remember(writer, &conversation, &run.peer, run.state.is_nested)?;
        run.harness = Some(conversation.harness);
        run.session = Some(conversation.session);
    }
    Ok(Some(run))
}
