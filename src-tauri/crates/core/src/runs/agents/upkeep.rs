//! What an MCP server does between calls: renews the leases of its runs, and gives them up when it leaves.

use super::run::Run;
use super::server::Server;
use crate::kernel::Caller;
use crate::kernel::prelude::*;
use crate::sources::worktrees::observe_wake;
use crate::team::leases::{self, EndCause, Lease};

impl Server {
    pub(super) fn serves(&self, run: &Run) -> bool {
        run.state.server.as_ref() == Some(&self.process)
    }

    /// Its runs, but for those where a newer server has taken its place.
    fn runs(&self, db: &Db) -> Result<Vec<Run>> {
        let mut runs = Run::all(db)?;
        runs.retain(|run| self.serves(run));
        Ok(runs)
    }

    fn leases(&self, db: &Db) -> Result<Vec<Lease>> {
        let mut leases = Vec::new();
        for run in self.runs(db)? {
            leases.extend(run.lease(db)?);
        }
        Ok(leases)
    }

    pub fn is_orphan(&self) -> bool {
        !self.arrival.process.is_in_sight(self.app.host().as_ref())
    }

    /// The TTL of the lease that runs out first, and whether a third of that has passed.
    pub fn upkeep(&self) -> Result<Option<(Span, bool)>> {
        let leases =
            self.app.call(&Caller::Guest, |call| call.read(|reader| self.leases(reader)))?;
        let Some(lease) = leases.iter().min_by_key(|lease| lease.expires_at) else {
            return Ok(None);
        };
        let is_due = lease.expires_at.since(self.app.now()) <= lease.ttl.duration() * 2 / 3;
        Ok(Some((lease.ttl, is_due)))
    }

    pub fn renew(&self) -> Result<()> {
        self.app.call(&Caller::Guest, |call| {
            call.write(|writer| {
                for lease in self.leases(writer)? {
                    leases::renew(writer, leases::hold(writer, &lease.peer, lease.fence)?)?;
                }
                Ok(())
            })
        })
    }

    /// The client has closed the connection.
    pub fn leave(&self) -> Result<()> {
        self.app.call(&Caller::Guest, |call| {
            // On a home that takes no write, it never had a run.
            if call.read(|reader| self.runs(reader))?.is_empty() {
                return Ok(());
            }
            for lease in call.read(|reader| self.leases(reader))? {
                observe_wake(call, lease.wake)?;
            }
            call.write(|writer| {
                for run in self.runs(writer)? {
                    release(writer, run)?;
                }
                Ok(())
            })
        })
    }
}

pub(super) fn release(writer: &Writer, mut run: Run) -> Result<()> {
    match run.own_lease(writer)? {
        // The harness may only be reconnecting. If it exits next, that is no crash.
        Some(lease) if run.sends_hooks() => {
            leases::store(writer, &Lease { leaving: true, ..lease })?
        }
        Some(lease) => {
            leases::end(writer, &lease, EndCause::Slept, "")?;
            run.state.fence = None;
        }
        None => {}
    }
    // With neither hooks nor a server, nothing is left of it.
    if !run.sends_hooks() {
        run.end(writer)?;
    }
    run.state.server = None;
    run.save(writer)
}
