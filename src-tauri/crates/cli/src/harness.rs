//! What `hook` and `mcp` share: how they learn which run started them.

use clap::Args;
use wakeline_core::record::packs::PackChoice;
use wakeline_core::runs::agents::Arrival;
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Result, Span};
use wakeline_host::{Host, Process, System, ancestors};

use crate::context::Context;

#[derive(Args)]
pub struct RunOptions {
    /// The peer to wake. WAKELINE_PEER overrides it, and without either the work tree decides
    #[arg(long)]
    pub peer: Option<String>,
    /// How long the lease lasts after the last sign of life [default: with hooks, as long as the harness runs; else 15m]
    #[arg(long, value_name = "D")]
    ttl: Option<Span>,
    /// The harness's process [default: the nearest ancestor that is no shell or launcher]
    #[arg(long, value_name = "N")]
    pid: Option<u32>,
    #[command(flatten)]
    pack: PackChoice,
}

impl RunOptions {
    pub fn arrival(mut self, context: &Context) -> Result<Arrival> {
        let process = match self.pid {
            Some(pid) => System.process(pid),
            None => wakeline_host::starter(&System, std::process::id()),
        };
        let process = process
            .ok_or_else(|| Code::NotFound.because("the harness's process is not running"))?;
        let dir = std::env::current_dir().unwrap_or_default();
        // A hook's follow-up runs in another folder.
        self.pack.folder.packs = self.pack.folder.packs.map(|packs| dir.join(packs));
        let bypassed = if self.pid.is_some() { bypassed_by(&process) } else { Vec::new() };
        Ok(Arrival {
            bypassed,
            peer: self.peer,
            peer_variable: wakeline_host::variable("WAKELINE_PEER"),
            ttl: self.ttl,
            pack: self.pack,
            token: context.token.clone(),
            ..Arrival::new(process.into(), dir)
        })
    }
}

/// The ancestors of this process, up to the first that is `harness` or one of its ancestors.
fn bypassed_by(harness: &Process) -> Vec<ProcessId> {
    let mut its_line = vec![harness.pid];
    its_line.extend(ancestors(&System, harness.pid).map(|process| process.pid));
    let own_line = ancestors(&System, std::process::id());
    own_line.take_while(|process| !its_line.contains(&process.pid)).map(ProcessId::from).collect()
}
