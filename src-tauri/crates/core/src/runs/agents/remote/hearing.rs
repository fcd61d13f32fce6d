//! Applies one report. A report that arrives twice counts once.

use wakeline_harness::Moment;

use super::super::holding::{Hold, Reach};
use super::super::hook::Outcome;
use super::super::recognition::Opening;
use super::super::run::Run;
use super::super::{Arrival, Hook, doorbell, upkeep};
use super::ReportsFenced;
use super::claimant::attend;
use super::placing::{Visiting, after_last_wake};
use super::report::{Answer, News, RemoteRun, Report};
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Progress, Wakeline};
use crate::record::deeds::Record;
use crate::record::usage::Owner;
use crate::record::{intent, messages};
use crate::sources::credit::CloneQuery;
use crate::sources::worktrees::{WorkTree, configured_base};
use crate::sources::{claiming, survey};
use crate::team::leases::{self, Lease};
use crate::team::peers;
use crate::team::repositories::RemoteClone;

/// A report that says it is older than this comes from a clock that was changed.
const OLDEST: Span = Span::days(30);

/// How many of the commands that a run's shell is running are kept.
const COMMANDS_LIMIT: usize = 64;

/// When a hook fired, by both clocks.
#[derive(Clone, Copy)]
struct Timing {
    theirs: Time,
    ours: Time,
    is_late: bool,
}

impl Report {
    /// `app` must be under an agent's key. Once `progress` is withdrawn, nothing is written.
    pub fn hear(self, app: &Wakeline, progress: &Progress) -> Result<Answer> {
        let Report { run: told, at, resent_at, news } = self;
        let age = resent_at.map(|now| now.since(at)).unwrap_or_default().min(OLDEST.duration());
        let timing = Timing { theirs: at, ours: app.now() - age, is_late: resent_at.is_some() };
        let mut answer = Answer::default();
        if let News::Record(record) = news {
            hear_record(app, progress, &told, record, timing.ours)?;
            return Ok(answer);
        }
        let outcome = app.unattended(progress, |call| {
            let visiting = Visiting::new(call, &told)?;
            match news {
                News::Hook(hook) => {
                    let visiting = visiting.prepare(call)?;
                    return call.write(|writer| hear_hook(writer, &visiting, *hook, timing));
                }
                News::Doorbell => answer.ring = should_ring(call, &visiting)?,
                News::Sign(sign) => call.write(|writer| sign.hear(writer, &visiting))?,
                News::Clone(clone) => {
                    answer.wanted = call.read(|reader| wanted_of(reader, &visiting, &clone))?;
                }
                News::TerminalClosed => {
                    call.write(|writer| close(writer, &visiting, timing.ours))?
                }
                News::Sources(found) => {
                    answer.sources = call.write(|writer| {
                        let Some(run) = visiting.find_even_if_over(writer)? else {
                            return Ok(Vec::new());
                        };
                        if let Some(repository) = repository_of(writer, &run)? {
                            answer.base = configured_base(writer, &repository)?;
                        }
                        claiming::follow_sources(writer, &visiting.machine.name, &run.peer, &found)
                    })?;
                }
                News::Alive | News::Leaving | News::Exited => {
                    call.write(|writer| hear_of_process(writer, &visiting, &news, timing.ours))?;
                }
                findings => {
                    answer.untried =
                        call.write(|writer| hear_findings(writer, &visiting, findings))?;
                }
            }
            Ok(Outcome::default())
        })?;
        let mut context = outcome.mail;
        if let Some(delivery) = outcome.delivery {
            let view = delivery.text(app)?;
            context = Some(Vec::from_iter([view].into_iter().chain(context)).join("\n"));
        }
        Ok(Answer { context, ..answer })
    }
}

fn hear_hook(writer: &Writer, visiting: &Visiting, hook: Hook, timing: Timing) -> Result<Outcome> {
    let hook = as_heard_here(hook, visiting, timing)?;
    let runs = visiting.runs(writer)?;
    if runs.iter().any(|run| run.state.remote.last_hook >= Some(timing.theirs)) {
        let answered =
            runs.into_iter().find(|run| run.state.remote.last_hook == Some(timing.theirs));
        if let Some(run) = answered.filter(|_| timing.is_late) {
            owe_answer_again(writer, run)?;
        }
        return Ok(Outcome::default());
    }

    let is_start = hook.moment == Moment::Started;
    let reach = Reach::of(hook.moment);
    let has_ended = runs.iter().any(|run| run.session == visiting.told.session);
    let mut run = match visiting.find(writer, is_start)? {
        Some(mut run) if is_start => {
            visiting.restart(writer, &mut run)?;
            run
        }
        Some(run) => run,
        None if reach == Reach::Never || (has_ended && hook.opening() == Opening::None) => {
            return Ok(Outcome::default());
        }
        None => writer.backdated(timing.ours, || visiting.begin(writer))?,
    };
    run.harness = visiting.told.harness;

    let head = writer.last_seq();
    let hold = visiting.hold(writer, &mut run, reach, timing.ours)?;
    if timing.is_late {
        report_if_fenced(writer, &mut run, &hold)?;
    }
    let mut lost_mail = None;
    let mut told_after = head;
    if hook.injects
        && hold.is_ok()
        && let Some(since) = run.state.remote.lost_after.take()
    {
        lost_mail = messages::repeat_mail(writer, &run.peer, since)?;
        told_after = since;
    }
    let at = match hook.moment {
        Moment::Ended => after_last_wake(writer, &run.peer, timing.ours)?,
        _ => timing.ours,
    };
    let id = run.id;
    let tree = WorkTree::elsewhere(visiting.told.branch());
    let mut outcome = writer.backdated(at, || hook.apply(writer, run, hold, &tree))?;
    if let Some(lost) = lost_mail {
        outcome.mail = Some(Vec::from_iter([lost].into_iter().chain(outcome.mail)).join("\n"));
    }

    // Most hooks change nothing, and may as well be heard twice. They are spared a write to disk.
    let tells = outcome.delivery.is_some() || outcome.mail.is_some();
    if (tells || timing.is_late || writer.last_seq() != head)
        && let Some(mut run) = Run::by_id(writer, id)?
    {
        run.state.remote.last_hook = Some(timing.theirs);
        run.state.remote.told_after = if tells { Some(told_after) } else { None };
        run.save(writer)?;
    }
    Ok(outcome)
}

/// Once for each wake, or for a run that never got one. The caller saves the run.
fn report_if_fenced(writer: &Writer, run: &mut Run, hold: &Hold) -> Result<()> {
    let is_fenced =
        hold.as_ref().is_err_and(|refusal| matches!(refusal.code, Code::Fenced | Code::LeaseHeld));
    if is_fenced && !run.state.remote.was_reported_fenced {
        run.state.remote.was_reported_fenced = true;
        let fenced = ReportsFenced { fence: run.state.fence };
        writer.append(Draft::new(&run.peer, fenced, Empty {}).by(Id::wakeline()))?;
    }
    Ok(())
}

/// Stores it as the run's own call would have. A refusal goes back to its machine, which keeps it.
fn hear_record(
    app: &Wakeline,
    progress: &Progress,
    told: &RemoteRun,
    record: Record,
    at: Time,
) -> Result<()> {
    if !record.can_wait() || record.key.is_none() {
        return Err(Code::Invalid.because("only a note or a deed with a retry key can come late"));
    }
    let (peer, hold, was_stored) = app.unattended(progress, |call| {
        let visiting = Visiting::new(call, told)?.prepare(call)?;
        call.write(|writer| {
            let (mut run, hold) = attend(writer, &visiting, at)?;
            let was_stored = record.was_stored(writer, &run.peer)?;
            if hold.is_err() && !was_stored {
                report_if_fenced(writer, &mut run, &hold)?;
                run.save(writer)?;
            }
            Ok((run.peer, hold, was_stored))
        })
    })?;
    if hold.is_err() && was_stored {
        return Ok(());
    }
    let holder = Caller::Holder { peer, fence: hold?.fence };
    app.call(&holder, |call| record.store(call, Some(at)))?;
    Ok(())
}

/// Whatever its sender put there, no path or process in it is looked up here, and its text is bounded.
fn as_heard_here(mut hook: Hook, visiting: &Visiting, timing: Timing) -> Result<Hook> {
    hook.arrival = Arrival {
        harness: visiting.told.harness,
        session: visiting.told.session.clone(),
        ttl: Some(visiting.ttl()),
        ..Arrival::new(visiting.process.clone(), Default::default())
    };
    hook.log = None;
    if let Some(commands) = &mut hook.commands {
        commands.truncate(COMMANDS_LIMIT);
    }
    hook.fired_at = timing.ours;
    hook.said = hook.said.map_texts(intent::excerpt);
    for label in hook.event.iter().chain(&hook.details.subagent) {
        text::label("a hook's event or subagent", label)?;
    }
    if timing.is_late {
        hook.injects = false;
        hook.prolongs = false;
    }
    Ok(hook)
}

/// The machine sends a hook again only if it got no answer, so the agent was told nothing.
fn owe_answer_again(writer: &Writer, mut run: Run) -> Result<()> {
    let Some(since) = run.state.remote.told_after.take() else { return Ok(()) };
    run.state.remote.lost_after = Some(since);
    run.state.memory.lose_view();
    run.save(writer)
}

/// What was found in Git or in a log is so, whether or not the run still holds its lease.
/// Returns [`Answer::untried`].
fn hear_findings(writer: &Writer, visiting: &Visiting, news: News) -> Result<Vec<String>> {
    let Some(run) = visiting.find_even_if_over(writer)? else {
        return Err(Code::NotFound.because("the server has no such run"));
    };
    if peers::is_erased(writer, &run.peer)? {
        return Ok(Vec::new());
    }
    let machine = &visiting.machine.name;
    let wake = run.state.remote.wake;
    match (news, wake) {
        (News::Commits(seen), _) => {
            let head = writer.last_seq();
            let repository = seen.enter(writer, machine, &visiting.told.key(), &run.peer, wake)?;
            if writer.last_seq() != head {
                survey::settle_landed(writer, &repository)?;
            }
        }
        (News::Tree(report), Some(wake)) => {
            return survey::apply_from(writer, machine, &run.peer, wake, report.as_deref(), None);
        }
        (News::Tried(report, trials), Some(wake)) => {
            survey::apply_from(writer, machine, &run.peer, wake, Some(&report), Some(&trials))?;
        }
        (News::Usage(seen), _) => {
            let Some(conversation) = visiting.told.conversation() else { return Ok(Vec::new()) };
            let owner = Owner { repository: repository_of(writer, &run)?, peer: run.peer };
            seen.store(writer, &owner, conversation.harness.id(), &conversation.session)?;
        }
        _ => {}
    }
    Ok(Vec::new())
}

fn repository_of(reader: &Reader, run: &Run) -> Result<Option<RepositoryId>> {
    match run.state.remote.wake {
        Some(wake) => Ok(leases::wake(reader, wake)?.repository),
        None => Ok(None),
    }
}

fn wanted_of(
    reader: &Reader,
    visiting: &Visiting,
    clone: &RemoteClone,
) -> Result<Option<CloneQuery>> {
    let repository = clone.known(reader, &visiting.machine.name)?;
    match (repository, visiting.find_even_if_over(reader)?) {
        (Some(repository), Some(run)) => CloneQuery::of(reader, &repository, &run.peer).map(Some),
        _ => Ok(None),
    }
}

/// A UI that goes between turns has quit, and one that goes in a turn has crashed.
fn close(writer: &Writer, visiting: &Visiting, at: Time) -> Result<()> {
    let Some(mut run) = visiting.find_exactly(writer)? else { return Ok(()) };
    if let Some(lease) = run.own_lease(writer)? {
        exited(writer, Lease { leaving: !run.state.phase.is_in_turn(), ..lease }, at)?;
    }
    run.end(writer)?;
    run.save(writer)
}

/// Dated when it happened, or the wakes that are queued behind it could not have their own times.
fn exited(writer: &Writer, lease: Lease, at: Time) -> Result<()> {
    let at = after_last_wake(writer, &lease.peer, at)?;
    let lease = Lease { expires_at: lease.expires_at.min(at), ..lease };
    writer.backdated(at, || leases::holder_exited(writer, lease))
}

fn hear_of_process(writer: &Writer, visiting: &Visiting, news: &News, at: Time) -> Result<()> {
    for mut run in visiting.runs(writer)?.into_iter().filter(|run| !run.state.over) {
        let lease = run.own_lease(writer)?;
        match (news, lease) {
            (News::Alive, Some(lease)) => {
                let held = leases::hold(writer, &run.peer, lease.fence)?;
                leases::renew(writer, held)?;
            }
            (News::Leaving, _) => {
                let at = after_last_wake(writer, &run.peer, at)?;
                writer.backdated(at, || upkeep::release(writer, run))?;
            }
            (News::Exited, lease) => {
                if let Some(lease) = lease {
                    exited(writer, lease, at)?;
                }
                run.end(writer)?;
                run.save(writer)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn should_ring(call: &Call, visiting: &Visiting) -> Result<bool> {
    let Some(run) = call.read(|reader| visiting.find(reader, false))? else { return Ok(false) };
    if run.state.doorbell.is_none() {
        call.write(|writer| {
            let Some(mut run) = Run::by_id(writer, run.id)? else { return Ok(()) };
            run.state.doorbell = Some(run.process.clone());
            run.save(writer)
        })?;
    }
    call.read(|reader| doorbell::is_due(reader, &run))
}
