//! A hook on a machine that reports to a server. The server never holds it up for a whole second.

use std::thread::sleep;
use std::time::{Duration, Instant};

use wakeline_core::runs::agents::{Folder, Hook, News, RemoteRun, Report};
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Error, Result};
use wakeline_harness::{Moment, Payload, codex};
use wakeline_host::{Host, System};

use super::client::Client;
use super::outbox::{Known, Outbox, Queued};
use super::station::Station;
use super::{backlog, courier};

/// With less time left than this, a hook stops waiting for those ahead of it.
const TIME_TO_SEND: Duration = Duration::from_millis(200);
const DOORBELL_POLL: Duration = Duration::from_secs(2);

pub struct Reported {
    pub run: RemoteRun,
    /// What the agent is told.
    pub context: Option<String>,
    /// When the hook's patience with the server runs out.
    pub deadline: Instant,
}

/// It fails if the server has not heard the hook yet, or never will.
pub fn report(station: &Station, payload: &Payload, mut hook: Hook) -> Result<Reported> {
    let outbox = Outbox::of(station, &hook.arrival.process)?;
    let known = outbox.known(hook.arrival.session.as_deref());
    let is_new = known.as_ref().is_none_or(|known| known.is_over);
    if is_new {
        backlog::note_exits(station);
    }
    let (run, mut now_known) = observe(station, known.as_ref(), &hook);
    hook.note_signs(&System);
    hook.save_commits(payload, &outbox.folder, None);
    let mut replaced = None;
    if now_known.terminal.is_none() && matches!(hook.moment, Moment::Started | Moment::TurnStarted)
    {
        (now_known.terminal, replaced) = find_terminal(&outbox, &hook);
    }

    // For the hooks ahead of this one, and for the server, together.
    let deadline = Instant::now() + station.target.patience();
    if let Some(replaced) = replaced
        && let Err(error) =
            outbox.close(replaced).and_then(|it| send(station, &outbox, it, is_new, deadline))
    {
        tracing::debug!("the end of the conversation before this one has not arrived: {error}");
    }

    let is_worth_a_look = hook.has_edited
        || matches!(hook.moment, Moment::Started | Moment::TurnEnded | Moment::Ended);
    let (is_routine, injects) = (hook.is_within_turn(), hook.injects);
    let news = News::Hook(Box::new(hook.for_server(station.sends_text)));
    let added = outbox.add(run.clone(), news, is_routine);
    // Only now, so that the courier knows of no run or end whose report and commits it cannot find.
    if known.as_ref() != Some(&now_known) {
        outbox.remember(&now_known)?;
    }
    if is_worth_a_look {
        outbox.ask_for_look(&run)?;
    }
    courier::provide(station, &outbox);

    let context = send(station, &outbox, added?, is_new, deadline)?;
    let notice = if injects { outbox.take_notice() } else { None };
    let told = Vec::from_iter(notice.into_iter().chain(context));
    let context = if told.is_empty() { None } else { Some(told.join("\n\n")) };
    Ok(Reported { run, context, deadline })
}

/// Where a run works stays where it started, however its agent changes folder.
fn observe(station: &Station, known: Option<&Known>, hook: &Hook) -> (RemoteRun, Known) {
    let folder = match known.and_then(|known| known.run.folder.clone()) {
        Some(folder) if hook.moment != Moment::Started => folder.revisit(),
        _ => Folder::observe(&hook.arrival.dir),
    };
    let run = RemoteRun::new(&hook.arrival, folder.clone());
    let mut log = known.and_then(|known| known.log.clone());
    if hook.log.is_some() && hook.details.subagent.is_none() {
        log.clone_from(&hook.log);
    }
    let has_ended = known.is_some_and(|known| known.is_over);
    let now_known = Known {
        run: RemoteRun::new(&hook.arrival, Folder { siblings: None, ..folder }),
        log,
        terminal: known.and_then(|known| known.terminal.clone()),
        is_over: hook.moment == Moment::Ended || (has_ended && hook.moment != Moment::Started),
        entrance: station.entrance.clone(),
    };
    (run, now_known)
}

/// The UI that shows a conversation of Codex's daemon, and the idle run that it showed until now.
fn find_terminal(outbox: &Outbox, hook: &Hook) -> (Option<ProcessId>, Option<Known>) {
    let arrival = &hook.arrival;
    if !codex::is_daemon(arrival.process.pid) {
        return (None, None);
    }
    let (session, now) = (arrival.session.as_deref(), hook.fired_at.millis());
    let mut terminals = Vec::new();
    for pid in codex::terminals(arrival.process.pid, &arrival.dir, session, now) {
        terminals.extend(System.process(pid).map(ProcessId::from));
    }
    let mut shown = outbox.all_known();
    shown.retain(|known| {
        !known.is_over && terminals.iter().any(|ui| known.terminal.as_ref() == Some(ui))
    });
    for terminal in terminals {
        if !shown.iter().any(|known| known.terminal.as_ref() == Some(&terminal)) {
            return (Some(terminal), None);
        }
    }
    // Of several that are idle, nothing says whose UI began the new conversation.
    shown.retain(|known| !outbox.watch(&known.run).is_in_turn());
    match shown.pop() {
        Some(only) if shown.is_empty() => (only.terminal.clone(), Some(only)),
        _ => (None, None),
    }
}

/// What the server does not hear in time is left to the courier. A new run gets its peer only after
/// the machine's backlog, which may hold the end of the run that had that peer.
fn send(
    station: &Station,
    outbox: &Outbox,
    (queued, report): (Queued, Report),
    is_new: bool,
    deadline: Instant,
) -> Result<Option<String>> {
    let caught_up = if is_new { backlog::catch_up(station, report.at, deadline) } else { Ok(()) };
    let answered =
        caught_up.and_then(|()| send_in_turn(station, outbox, &queued, &report, deadline));
    match &answered {
        Err(error) if error.code == Code::Unavailable => queued.leave_to_courier()?,
        Err(refusal) => {
            queued.remove();
            outbox.keep_refused(station, &report, refusal)?;
        }
        Ok(_) => queued.remove(),
    }
    answered
}

fn send_in_turn(
    station: &Station,
    outbox: &Outbox,
    own: &Queued,
    report: &Report,
    deadline: Instant,
) -> Result<Option<String>> {
    loop {
        let ahead = Vec::from_iter(outbox.queue().into_iter().take_while(|queued| queued != own));
        if ahead.is_empty() {
            break;
        }
        let is_moving = ahead.iter().all(|queued| queued.is_in_hand(station));
        if !is_moving || Instant::now() + TIME_TO_SEND > deadline {
            return Err(station.behind());
        }
        sleep(Duration::from_millis(2));
    }
    let patience = deadline.saturating_duration_since(Instant::now());
    Ok(Client::new(station.target.clone(), patience)?.report(report)?.context)
}

/// Waits for as long as the agent lives and is connected, and this is its newest doorbell. Returns whether to wake it.
pub fn wait_for_ring(station: &Station, hook: &Hook) -> Result<bool> {
    let process = &hook.arrival.process;
    let newest = Outbox::of(station, process)?.folder.join("doorbell");
    let own = std::process::id().to_string();
    std::fs::write(&newest, &own).map_err(Error::file(&newest))?;
    let client = Client::new(station.target.clone(), DOORBELL_POLL)?;
    let run = RemoteRun {
        harness: hook.arrival.harness,
        session: hook.arrival.session.clone(),
        ..RemoteRun::of_process(process.clone())
    };
    loop {
        sleep(DOORBELL_POLL);
        if !process.is_in_sight(&System)
            || !station.is_connected()
            || std::fs::read_to_string(&newest).ok() != Some(own.clone())
        {
            return Ok(false);
        }
        match client.report(&Report::now(run.clone(), System.now().into(), News::Doorbell)) {
            Ok(answer) if answer.ring => return Ok(true),
            Err(refusal) if refusal.code != Code::Unavailable => return Err(refusal),
            _ => {}
        }
    }
}
