//! A note or a deed needs no answer, so in an outage it waits in its run's outbox.

use serde::Deserialize;
use serde_json::Value;
use wakeline_core::record::deeds::Record;
use wakeline_core::runs::agents::{Claimant, News, RemoteRun};
use wakeline_core::{Code, Error, Operation, Result};
use wakeline_host::{Host, System, is_out_of_sight};

use super::outbox::Outbox;
use super::station::Station;

/// Sends any request. None means that it was queued instead.
/// `own_run` is the run that makes it, if that is one of this machine's.
pub fn send_or_queue<T>(
    station: &Station,
    operation: &str,
    mut request: Value,
    own_run: impl FnOnce() -> Option<RemoteRun>,
    send: impl FnOnce(&Value) -> Result<T>,
) -> Result<Option<T>> {
    if operation == Record::NAME
        && request.is_object()
        && let Ok(mut record) = Record::deserialize(&request)
        && record.can_wait()
        && let Some(run) = own_run()
    {
        // The server may store it, and its answer be lost.
        request["key"] = record.key.get_or_insert_with(new_key).as_str().into();
        let outbox = Outbox::of(station, &run.process)?;
        // It must not overtake what waits there already.
        let is_behind = outbox.queue().iter().any(|queued| !queued.is_in_hand(station));
        let mut outage = station.behind();
        if !is_behind {
            match send(&request) {
                Err(error) if error.code == Code::Unavailable => outage = error,
                answered => return answered.map(Some),
            }
        }
        return match outbox.add(run, News::Record(record.masked()?), false) {
            Ok((queued, _)) => queued.leave_to_courier().map(|()| None),
            Err(cause) => {
                let message = format!("{outage}, and the record could not be queued: {cause}");
                Err(Error { message, ..outage })
            }
        };
    }
    send(&request).map(Some)
}

fn new_key() -> String {
    let mut random = [0; 16];
    System.fill_random(&mut random);
    hex::encode(random)
}

/// The run that a command was started in, by the signs that the server goes by. It does not guess.
pub fn enclosing_run(station: &Station, command: &Claimant) -> Option<RemoteRun> {
    let mut runs = runs_around(station, command);
    if runs.len() == 1 { runs.pop() } else { None }
}

/// The station's runs that a command may have been started in.
pub fn runs_around(station: &Station, command: &Claimant) -> Vec<RemoteRun> {
    let Claimant::Command { ancestors, conversations, .. } = command else { return Vec::new() };
    let mut live = Vec::new();
    for known in Outbox::all(station).iter().flat_map(Outbox::connected_runs) {
        let process = &known.run.process;
        if !known.is_over && (process.is_in_sight(&System) || is_out_of_sight(&process.started)) {
            live.push(known.run);
        }
    }
    let is_named = |run: &RemoteRun| {
        let own = run.harness.zip(run.session.clone());
        own.is_some_and(|own| conversations.contains(&own))
    };
    if live.iter().any(is_named) {
        live.retain(is_named);
    } else {
        let host = ancestors.iter().find(|above| live.iter().any(|run| run.process == **above));
        live.retain(|run| Some(&run.process) == host);
    }
    live
}
