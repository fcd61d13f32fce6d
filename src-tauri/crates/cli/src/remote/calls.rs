//! The tool calls of an MCP server on this machine, on their way to the server.

use std::sync::OnceLock;
use std::time::Instant;

use serde_json::Value;
use wakeline_core::runs::agents::{Arrival, Claimant, Folder, News, RemoteRun};
use wakeline_core::{Code, Receipt, Result, Time};
use wakeline_harness::Harness;
use wakeline_host::{Host, System};

use super::client::{Client, identity_header};
use super::outbox::{Known, Outbox};
use super::station::Station;
use super::{backlog, courier, records, sources};

pub struct RemoteCalls {
    station: Station,
    client: Client,
    arrival: Arrival,
    /// Looked at by the first call, since a client may only be listing the tools.
    folder: OnceLock<Folder>,
    /// When that call was made. No call overtakes what the machine had queued by then.
    began_at: OnceLock<Time>,
}

impl RemoteCalls {
    pub fn new(station: Station, arrival: Arrival) -> Result<RemoteCalls> {
        let client = Client::new(station.target.clone(), station.target.patience())?;
        Ok(RemoteCalls {
            station,
            client,
            arrival,
            folder: OnceLock::new(),
            began_at: OnceLock::new(),
        })
    }

    /// `session` is the conversation that Codex names with each call. None means that it was queued.
    pub fn call(
        &self,
        session: Option<String>,
        operation: &str,
        mut request: Value,
    ) -> Result<Option<Receipt>> {
        if !self.station.is_connected() {
            let error = Code::Denied.because("this folder has been disconnected from its server");
            return Err(error.hint("If it has been connected again, restart the agent."));
        }
        let began_at = *self.began_at.get_or_init(|| {
            backlog::note_exits(&self.station);
            System.now().into()
        });
        let folder = self.folder.get_or_init(|| Folder::observe(&self.arrival.dir));
        let mut run = RemoteRun::new(&self.arrival, Folder { siblings: None, ..folder.clone() });
        if session.is_some() {
            run.harness = Some(Harness::Codex);
            run.session = session;
        }
        let outbox = Outbox::of(&self.station, &run.process)?;
        if outbox.all_known().is_empty() {
            // No hook has told of this run, so its lease and its work tree rest on this.
            outbox.remember(&Known {
                run: run.clone(),
                log: None,
                terminal: None,
                is_over: false,
                entrance: self.station.entrance.clone(),
            })?;
        }
        courier::provide(&self.station, &outbox);
        let token = self.arrival.token.as_deref();
        let caller = [identity_header(token, &Claimant::Mcp(Box::new(run.clone())))];
        let mut client = self.client.clone();
        let asked_at = Instant::now();
        let deadline = asked_at + self.station.target.patience();
        let caught_up = backlog::catch_up(&self.station, began_at, deadline);
        client.count_wait(asked_at);
        if caught_up.is_ok() {
            sources::read_for(&mut client, &caller, operation, &mut request)?;
        }
        let own_run = || if token.is_none() { Some(run) } else { None };
        records::send_or_queue(&self.station, operation, request, own_run, |request| {
            caught_up?;
            let receipt = client.json(&format!("/api/{operation}"), &caller, request)?;
            serde_json::from_value(receipt)
                .map_err(|_| Code::Unavailable.because("the server's answer is no receipt"))
        })
    }

    /// The client has closed the connection.
    pub fn leave(&self) -> Result<()> {
        // A harness that has crashed closes it too, and that is no leaving.
        if !self.arrival.process.is_in_sight(&System) || !self.station.is_connected() {
            return Ok(());
        }
        let outbox = Outbox::of(&self.station, &self.arrival.process)?;
        let run = RemoteRun::of_process(self.arrival.process.clone());
        let (queued, _) = outbox.add(run, News::Leaving, false)?;
        queued.leave_to_courier()?;
        courier::provide(&self.station, &outbox);
        Ok(())
    }
}
