//! A run that waits for a permission, and the journal of what the operator answered in the window.
//!
//! Nothing here grants one. The answer passes from the window to the waiting hook, and no operation,
//! event or row is ever read for it.

use wakeline_harness::{Answer, Harness};

use super::arrival::Arrival;
use super::phase::Phase;
use super::recognition::own_run;
use super::run::Run;
use super::watch;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Wakeline};
use crate::record::activity::{self, Seen};
use crate::team::peers;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PermissionSettings {
    /// Lets the window answer for Codex, whose own dialog is hidden meanwhile.
    codex: bool,
}

impl Setting for PermissionSettings {
    const KEY: &str = "permissions";
}

/// The operator's answer, which has reached the agent's hook.
#[derive(Serialize, Deserialize)]
pub struct PermissionAnswered {
    pub wake: WakeId,
    pub verdict: Verdict,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allowed,
    Denied,
    /// The request was a question. The hook after it tells what the reply was.
    Replied,
}

impl Kind for PermissionAnswered {
    const NAME: &str = "permission.answered";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.verdict {
            Verdict::Allowed => "was given permission",
            Verdict::Denied => "was refused permission",
            Verdict::Replied => "had its question answered",
        };
        Told::new(verb, "In the window")
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Asker {
    pub run: i64,
    /// Its card.
    pub peer: PeerId,
    wake: WakeId,
}

impl Asker {
    /// The run whose request has just been heard, if the window may answer for it.
    pub fn of(app: &Wakeline, arrival: &Arrival) -> Result<Option<Asker>> {
        app.peek(|reader| Asker::of_run(reader, own_run(reader, arrival)?))
    }

    pub(super) fn of_run(reader: &Reader, run: Option<Run>) -> Result<Option<Asker>> {
        let Some(run) = run else { return Ok(None) };
        if run.harness == Some(Harness::Codex) && !reader.setting::<PermissionSettings>()?.codex {
            return Ok(None);
        }
        // The card shows the run that holds the lease, and another's request would pass for its.
        let Some(lease) = run.lease(reader)? else { return Ok(None) };
        Ok(Some(Asker { run: run.id, peer: peers::root(reader, &run.peer)?, wake: lease.wake }))
    }

    /// False once the run has gone on, as after an answer in its own dialog. Claude Code leaves the
    /// hook running then.
    pub fn is_asking(&self, app: &Wakeline) -> Result<bool> {
        app.call(&Caller::Guest, |call| {
            watch::look(call, Some(&self.peer))?;
            call.read(|reader| {
                let Some(run) = Run::by_id(reader, self.run)? else { return Ok(false) };
                Ok(run.is_live(reader) && matches!(run.state.phase, Phase::Asking { .. }))
            })
        })
    }

    /// Notes the answer, which is to the run's newest request. Its hook does so just before it
    /// passes that on, so no later hook is overtaken.
    pub fn go_on(&self, app: &Wakeline) -> Result<()> {
        app.call(&Caller::Guest, |call| {
            call.write(|writer| {
                let Some(mut run) = Run::by_id(writer, self.run)? else { return Ok(()) };
                let Some(lease) = run.lease(writer)? else { return Ok(()) };
                let branch = activity::last_branch(writer, lease.wake)?;
                let seen = Seen { hook: "PermissionRequest".into(), branch, sign: None };
                run.state.heard_at = Some(writer.now());
                run.state.phase = run.state.phase.after_newest_is_answered();
                run.follow_requests();
                activity::observe(writer, &lease, run.state.phase.state(run.state.wait), seen)?;
                run.save(writer)
            })
        })
    }

    pub fn journal_answer(&self, app: &Wakeline, answer: &Answer) -> Result<()> {
        let verdict = match answer {
            Answer::Allow => Verdict::Allowed,
            Answer::Deny => Verdict::Denied,
            Answer::Reply(_) => Verdict::Replied,
        };
        let answered = PermissionAnswered { wake: self.wake, verdict };
        app.call(&Caller::Operator, |call| {
            call.write(|writer| writer.append(Draft::new(&self.peer, answered, Empty {})))
        })?;
        Ok(())
    }
}
