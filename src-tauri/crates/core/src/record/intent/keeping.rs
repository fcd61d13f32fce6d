//! Stores excerpts of what a live run says.

use wakeline_harness::{Logged, Said};

use super::consent::keeps_text;
use super::detours::Cause;
use super::events::{ExcerptKept, ExcerptKind, Origin, draft};
use super::reading::detail_of;
use super::view::Scope;
use super::wording::{self, Situation};
use super::{plans, steps, stopping};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::team::leases::Lease;
use crate::team::peers;

/// The most bytes that are kept of a prompt, an answer or a request.
const EXCERPT_LIMIT: usize = 1200;
/// The same for a title, a step of a plan, or what an agent is doing.
const LINE_LIMIT: usize = 200;
const GAP: &str = " … ";

/// Masks a text, and then keeps its start and its end, where a request or a question tends to be.
pub fn excerpt(text: &str) -> String {
    // Masked before the cut, which could split a secret.
    let masked = mask_secrets(text.replace("\r\n", "\n").trim());
    if masked.len() <= EXCERPT_LIMIT {
        return masked;
    }
    let end_bytes = EXCERPT_LIMIT / 3;
    let start = &masked[..masked.floor_char_boundary(EXCERPT_LIMIT - end_bytes - GAP.len())];
    let end = &masked[masked.ceil_char_boundary(masked.len() - end_bytes)..];
    format!("{start}{GAP}{end}")
}

/// The first line of an excerpt, and of a heredoc or a script no more than that.
pub(super) fn one_line(text: &str) -> String {
    match text.split_once('\n') {
        Some((first, _)) => text::clip(&format!("{} …", first.trim_end()), LINE_LIMIT),
        None => text::clip(text, LINE_LIMIT),
    }
}

/// An excerpt, whoever is calling, to judge the next prompt by. It is empty if it was erased.
pub(super) fn text_of(writer: &Writer, seq: Seq) -> Result<String> {
    let kept = writer.unfiltered().entry::<ExcerptKept>(seq)?;
    Ok(kept.body.map(|body| body.text).unwrap_or_default())
}

/// Keeps the texts of one wake, each of which has been through [`excerpt`]. It keeps none in a home
/// that has text turned off.
pub struct Keeper<'a> {
    writer: &'a Writer<'a>,
    peer: &'a PeerId,
    wake: WakeId,
    origin: Origin,
    is_on: bool,
}

impl<'a> Keeper<'a> {
    /// `session` is the key of the run's session, as usage has it.
    pub fn new(writer: &'a Writer<'a>, lease: &'a Lease, session: Option<String>) -> Keeper<'a> {
        let origin = Origin { wake: Some(lease.wake), session };
        Keeper { writer, peer: &lease.peer, wake: lease.wake, origin, is_on: keeps_text(writer) }
    }

    /// What a person said, the title and the plan.
    pub fn keep_intent(&self, said: &Said) -> Result<()> {
        if !self.is_on {
            return Ok(());
        }
        if let Some(prompt) = &said.prompt {
            self.keep_prompt(prompt, false)?;
        }
        if let Some(choice) = &said.choice {
            self.keep_prompt(choice, true)?;
        }
        if let Some(title) = &said.title {
            self.keep(ExcerptKind::Title, &one_line(title))?;
        }
        if let Some(change) = &said.plan {
            plans::keep(self.writer, self.peer, &self.origin, change)?;
        }
        Ok(())
    }

    /// Returns the event that has the text.
    pub fn keep(&self, kind: ExcerptKind, text: &str) -> Result<Option<Seq>> {
        self.append(self.refs(kind), text)
    }

    /// The turn's last words, which take the place of any before them.
    pub fn keep_answer(&self, answer: &str, has_finished: bool) -> Result<Option<Seq>> {
        steps::drop_aside(self.writer, self.peer, self.wake)?;
        let mut refs = self.refs(ExcerptKind::Answer);
        if has_finished && let Some(cause) = steps::detour(self.writer, self.wake)? {
            refs.kind = ExcerptKind::Detour;
            refs.after = Some(cause.after());
        }
        self.append(refs, answer)
    }

    /// It comes before [`Keeper::keep_intent`], since the prompt shows what the turn is about.
    pub fn begin_turn(&self) -> Result<()> {
        steps::clear(self.writer, self.wake)?;
        self.take_step(steps::THINKING)
    }

    /// An agent that was only asked how the work stands may go on with it, or be told to.
    pub fn note_work(&self) -> Result<()> {
        if let Some(Cause::SmallTalk(_)) = steps::detour(self.writer, self.wake)? {
            steps::set_detour(self.writer, self.peer, self.wake, None)?;
        }
        Ok(())
    }

    pub fn take_step(&self, step: &str) -> Result<()> {
        if !self.is_on {
            return steps::clear(self.writer, self.wake);
        }
        steps::take(self.writer, self.peer, self.wake, one_line(step))
    }

    pub fn note_aside(&self, aside: &Logged) -> Result<()> {
        if !self.is_on {
            return Ok(());
        }
        steps::note_aside(self.writer, self.peer, self.wake, aside)
    }

    /// The last steps of a turn that was cut short, or ended on a question, are where the work stopped.
    pub fn end_turn(&self, has_finished: bool) -> Result<()> {
        if has_finished {
            steps::clear(self.writer, self.wake)
        } else {
            steps::journal(self.writer, self.peer, self.wake)
        }
    }

    /// Puts a turn's steps so far onto the trail, for the self-view that follows a compaction.
    pub fn mark_progress(&self) -> Result<()> {
        // They say nothing of a task that was handed to this peer meanwhile, or only asked about.
        if !steps::is_on_task(self.writer, self.wake)? {
            return Ok(());
        }
        steps::journal(self.writer, self.peer, self.wake)?;
        self.begin_turn()
    }

    fn keep_prompt(&self, prompt: &str, is_choice: bool) -> Result<()> {
        let scope = Scope::Card(peers::group(self.writer, self.peer)?);
        let standing = stopping::standing(self.writer, &scope)?;
        let question = standing.as_ref().and_then(|standing| standing.open_question());
        let mut asked = None;
        if let Some(seq) = question {
            asked = detail_of(self.writer.unfiltered().entry(seq)?);
        }
        let mut task = None;
        if let Some(standing) = &standing {
            task = Some(text_of(self.writer, standing.task.seq)?);
        }
        let situation = Situation { task: task.as_deref(), question: asked.as_deref() };
        let kind = if is_choice {
            Some(ExcerptKind::FollowUp)
        } else {
            wording::kind_of_prompt(prompt, situation)
        };
        if let Some(kind) = kind {
            let replies_to = if kind == ExcerptKind::FollowUp { question } else { None };
            self.append(ExcerptKept { replies_to, ..self.refs(kind) }, prompt)?;
            self.note_work()?;
        } else if wording::is_small_talk(prompt, situation) {
            let cause = Cause::SmallTalk(self.writer.last_seq());
            steps::set_detour(self.writer, self.peer, self.wake, Some(cause))?;
        }
        Ok(())
    }

    fn refs(&self, kind: ExcerptKind) -> ExcerptKept {
        ExcerptKept::new(kind, self.origin.clone())
    }

    fn append(&self, refs: ExcerptKept, text: &str) -> Result<Option<Seq>> {
        if !self.is_on || text.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.writer.append(draft(self.peer, refs, Text { text: text.to_owned() }))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_both_its_ends_and_is_not_cut_again() {
        let kept = excerpt(&format!("Fix this. {} Which one?", "é".repeat(5000)));
        assert!(kept.len() <= EXCERPT_LIMIT);
        assert!(kept.starts_with("Fix this.") && kept.ends_with("Which one?"));
        assert_eq!(excerpt(&kept), kept);
    }
}
