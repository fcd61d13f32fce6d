//! What waits in all the outboxes of a station. It is sent in the order in which it happened, by one
//! process at a time, because one run's end frees the peer that the next one takes.

use std::thread::sleep;
use std::time::{Duration, Instant};

use wakeline_core::runs::agents::Report;
use wakeline_core::{Code, Error, Result, Time};
use wakeline_host::{FileLock, Host, System};

use super::client::Client;
use super::outbox::{Outbox, Queued};
use super::station::Station;

const POLL: Duration = Duration::from_millis(10);

/// Queues the exits that no courier has noticed yet, as after a reboot. A new run's reports go behind them.
pub fn note_exits(station: &Station) {
    for outbox in Outbox::all(station) {
        if let Err(error) = outbox.note_exit() {
            tracing::debug!("an agent's exit was not queued: {error}");
        }
    }
}

/// Sends as much as it can, unless another process is doing so. It fails in an outage.
pub fn send(station: &Station, client: &Client) -> Result<()> {
    send_up_to(station, None, |report| client.report_to_fit(report).map(drop))
}

/// Sends what waited when a run began, or sees another process do it. It fails unless that is done in time.
pub fn catch_up(station: &Station, began_at: Time, deadline: Instant) -> Result<()> {
    let is_behind =
        || queued_up_to(station, Some(began_at)).iter().any(|(_, it)| !it.is_in_hand(station));
    if !is_behind() {
        return Ok(());
    }
    let started_at = Instant::now();
    let patience = deadline.saturating_duration_since(started_at);
    let client = Client::new(station.target.clone(), patience)?;
    while is_behind() {
        if Instant::now() >= deadline {
            return Err(station.behind());
        }
        let sent = send_up_to(station, Some(began_at), |report| {
            let mut client = client.clone();
            client.count_wait(started_at);
            client.report_to_fit(report).map(drop)
        });
        // Whatever went wrong, it is no refusal of the caller's own report.
        sent.map_err(|error| Error { code: Code::Unavailable, ..error })?;
        sleep(POLL);
    }
    Ok(())
}

fn send_up_to(
    station: &Station,
    limit: Option<Time>,
    mut send: impl FnMut(&mut Report) -> Result<()>,
) -> Result<()> {
    let lock = station.folder.join("backlog.lock");
    let Some(_turn) = FileLock::try_take(&lock).map_err(Error::file(&lock))? else { return Ok(()) };
    for (outbox, queued) in queued_up_to(station, limit) {
        if queued.is_in_hand(station) {
            break;
        }
        if let Some(mut report) = queued.read() {
            report.resent_at = Some(System.now().into());
            outbox.settle(station, send(&mut report), &report)?;
        }
        queued.remove();
    }
    Ok(())
}

/// Oldest first.
fn queued_up_to(station: &Station, limit: Option<Time>) -> Vec<(Outbox, Queued)> {
    let mut all = Vec::new();
    for outbox in Outbox::all(station) {
        all.extend(outbox.queue().into_iter().map(|queued| (outbox.clone(), queued)));
    }
    all.retain(|(_, queued)| limit.is_none_or(|limit| queued.at() <= limit));
    all.sort_by_cached_key(|(_, queued)| queued.at());
    all
}
