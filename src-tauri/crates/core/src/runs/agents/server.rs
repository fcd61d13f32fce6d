//! An MCP server's hold on its peer's lease, whatever protocol library speaks for it.

use serde_json::Value;

use super::arrival::{Arrival, Reach};
use super::delivery::read_only;
use super::runs::Run;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Wakeline};
use crate::record::names;
use crate::sources::worktrees::observe_wake;
use crate::team::leases::{self, EndCause, Lease, ProcessId};
use crate::team::peers;
use crate::views::self_view::ShowSelf;

pub struct Server {
    app: Wakeline,
    arrival: Arrival,
    /// The server's own process.
    process: ProcessId,
    /// Empty until the trail could be written.
    standing: Option<Standing>,
}

struct Standing {
    peer: PeerId,
    /// Its fence and token, or why it can only read.
    hold: Result<(i64, String)>,
}

impl Server {
    /// Takes the lease if it can. A server that cannot still starts, and tries again at each call.
    pub fn start(app: Wakeline, arrival: Arrival, process: ProcessId) -> Server {
        let mut server = Server { app, arrival, process, standing: None };
        if let Err(error) = server.acquire_lease() {
            tracing::warn!("no peer was woken: {error}");
        }
        server
    }

    /// Says why this run can only read, if that is so.
    pub fn notice(&self) -> Option<String> {
        self.standing.as_ref()?.hold.as_ref().err().map(read_only)
    }

    /// The names that wait for its peer's answer, which would otherwise go unseen until the next boot.
    /// They come with another call's result, so failing to read them must not fail that.
    pub fn open_sketches(&self) -> Vec<String> {
        let Some(Standing { peer, hold: Ok(_) }) = &self.standing else { return Vec::new() };
        let open =
            self.app.peek(|reader| names::open_sketches(reader, &peers::root(reader, peer)?));
        open.into_iter().flatten().map(|sketch| format!("Wakeline: {}", sketch.text)).collect()
    }

    pub fn app(&self) -> &Wakeline {
        &self.app
    }

    /// Who a tool call acts as, on this connection or another. It completes the request, where that
    /// leaves out the run's peer. `_meta` is what the client sent beside the arguments.
    pub fn caller_for(
        &mut self,
        operation: &OperationInfo,
        request: &mut Value,
        _meta: &Value,
    ) -> Result<Caller> {
        let asked = if self.holds_lease()? { Ok(()) } else { self.acquire_lease() };
        let Some(Standing { peer, hold }) = &self.standing else {
            return Err(asked.expect_err("a server that asked for the lease has a standing"));
        };
        if let (Err(refusal), true) = (hold, operation.access != Access::Read) {
            return Err(refusal.clone());
        }
        if operation.name == ShowSelf::NAME && request["peer"].is_null() {
            request["peer"] = peer.as_str().into();
        }
        let token = hold.as_ref().ok().map(|(_, token)| token.clone());
        Ok(Caller::Guest.or_token(token))
    }

    fn holds_lease(&self) -> Result<bool> {
        let Some(Standing { peer, hold: Ok((fence, _)) }) = &self.standing else {
            return Ok(false);
        };
        let lease = self.app.peek(|reader| Lease::of(reader, peer))?;
        Ok(lease.is_some_and(|lease| {
            lease.fence == *fence && !lease.lapsed && self.app.now() < lease.expires_at
        }))
    }

    fn acquire_lease(&mut self) -> Result<()> {
        let starting = self.standing.is_none();
        // The work tree may have adopted another peer since, which this run has not become.
        let peer = self
            .standing
            .as_ref()
            .map(|standing| standing.peer.to_string())
            .or(self.arrival.peer.clone());
        let arrival = Arrival { peer, ..self.arrival.clone() };
        let standing = arrival.call(&self.app, |call| {
            let tree = arrival.tree(call)?;
            let plan = arrival.plan_wake(call, &tree)?;
            call.write(|writer| {
                let mut run = arrival.run(writer, &tree)?;
                let reach = if starting { Reach::Anew } else { Reach::IfNeverOusted };
                let acquired =
                    arrival.acquire_lease(writer, &mut run, &tree, reach, Some(&plan))?;
                if starting
                    || run.state.server.as_ref().is_none_or(|server| server.has_exited(writer))
                {
                    run.state.server = Some(self.process.clone());
                }
                if let Some(lease) = run.own_lease(writer)? {
                    // Without hooks, this server is all that holds the lease.
                    let server = run.state.server.clone().filter(|_| run.state.heard_at.is_none());
                    leases::renew(writer, Lease { server, leaving: false, ..lease })?;
                }
                run.save(writer)?;
                let hold = match acquired {
                    Ok(lease) => Ok((lease.fence, leases::issue_token(writer, &lease)?)),
                    Err(refusal) => Err(refusal),
                };
                Ok(Standing { peer: run.peer, hold })
            })
        })?;
        self.standing = Some(standing);
        Ok(())
    }

    /// Its run, unless a newer server has taken its place.
    fn run(&self, reader: &Reader) -> Result<Option<Run>> {
        let runs = Run::of_process(reader, &self.arrival.process)?;
        Ok(runs.into_iter().find(|run| run.state.server.as_ref() == Some(&self.process)))
    }

    fn lease(&self, reader: &Reader) -> Result<Option<Lease>> {
        match self.run(reader)? {
            Some(run) => run.lease(reader),
            None => Ok(None),
        }
    }

    pub fn is_orphan(&self) -> bool {
        !self.arrival.process.is_running(&**self.app.host())
    }

    /// The TTL of the lease that it keeps, and whether a third of that has passed.
    pub fn upkeep(&self) -> Result<Option<(Span, bool)>> {
        let lease = self.arrival.call(&self.app, |call| call.read(|reader| self.lease(reader)))?;
        let is_due =
            |lease: &Lease| lease.expires_at.since(self.app.now()) <= lease.ttl.duration() * 2 / 3;
        Ok(lease.map(|lease| (lease.ttl, is_due(&lease))))
    }

    pub fn renew(&self) -> Result<()> {
        self.arrival.call(&self.app, |call| {
            call.write(|writer| {
                if let Some(lease) = self.lease(writer)? {
                    leases::renew(writer, leases::hold(writer, &lease.peer, lease.fence)?)?;
                }
                Ok(())
            })
        })
    }

    /// The client has closed the connection.
    pub fn leave(&self) -> Result<()> {
        self.arrival.call(&self.app, |call| {
            if let Some(lease) = call.read(|reader| self.lease(reader))? {
                observe_wake(call, lease.wake)?;
            }
            call.write(|writer| self.release(writer))
        })
    }

    fn release(&self, writer: &Writer) -> Result<()> {
        let Some(mut run) = self.run(writer)? else { return Ok(()) };
        match run.own_lease(writer)? {
            // The harness may only be reconnecting. If it exits next, that is no crash.
            Some(lease) if run.state.heard_at.is_some() => {
                leases::store(writer, &Lease { leaving: true, ..lease })?;
            }
            Some(lease) => {
                leases::end(writer, &lease, EndCause::Slept, "")?;
                run.state.fence = None;
            }
            None => {}
        }
        run.state.server = None;
        run.save(writer)
    }
}
