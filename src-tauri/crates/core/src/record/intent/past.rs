//! Stores excerpts of a run that is over, from its agent's log.

use wakeline_harness::{own_words, typed_prompt};

use super::events::{ExcerptKept, ExcerptKind, Origin, draft};
use super::keeping::{excerpt, text_of};
use super::questions::closing_question;
use super::view::{self, Scope};
use super::wording::{self, Situation};
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PastKind {
    Prompt,
    /// An earlier answer, which is kept only if it ends in a question.
    Question,
    Answer,
}

/// A text as the log has it.
#[derive(Clone, Debug)]
pub struct PastText {
    pub at: Time,
    pub kind: PastKind,
    pub text: String,
    /// A fork has copied it from another session, with which it is stored, or was erased.
    pub is_inherited: bool,
}

/// Stores what is new of `said`, which is oldest first, and counts it. A session that hooks have
/// told of is left as it is. The caller has made sure that the home keeps text.
pub fn keep_past(
    writer: &Writer,
    peer: &PeerId,
    session_key: &str,
    said: &[PastText],
) -> Result<usize> {
    if view::was_heard_live(writer, session_key)? {
        return Ok(0);
    }
    let origin = Origin { wake: None, session: Some(session_key.to_owned()) };
    let mut talk = Talk::so_far(writer, peer, session_key)?;
    let mut count = 0;
    for past in said {
        let Some((kind, text)) = excerpt_of(past, talk.situation()) else { continue };
        let mut seq = stored(writer, peer, session_key, kind, past.at, &text)?;
        if seq.is_none() && !past.is_inherited {
            let mut refs = ExcerptKept::new(kind, origin.clone());
            if kind == ExcerptKind::FollowUp {
                refs.replies_to = talk.question.as_ref().and_then(|question| question.seq);
            }
            count += 1;
            seq = Some(writer.append(draft(peer, refs, Text { text: text.clone() }).at(past.at))?);
        }
        talk.hear(kind, seq, text);
    }
    Ok(count)
}

/// What a session's next prompt may refer to.
#[derive(Default)]
struct Talk {
    task: Option<String>,
    question: Option<Question>,
}

struct Question {
    /// The answer that ends in it, if that is known to be stored.
    seq: Option<Seq>,
    text: String,
}

impl Talk {
    /// As earlier imports left it.
    fn so_far(writer: &Writer, peer: &PeerId, session_key: &str) -> Result<Talk> {
        let scope = Scope::Session(session_key);
        let mut talk = Talk::default();
        let mut task = scope.latest(writer, ExcerptKind::Task)?;
        let follow_up = scope.latest(writer, ExcerptKind::FollowUp)?;
        let last_prompt = follow_up.max(task);
        if task.is_none() && follow_up.is_some() {
            // A fork's task is stored with its parent.
            task = Scope::Card(peers::group(writer, peer)?).latest(writer, ExcerptKind::Task)?;
        }
        let Some(task) = task else { return Ok(talk) };
        talk.task = Some(text_of(writer, task.seq)?);
        if let Some(answer) = scope.latest_after(writer, ExcerptKind::Answer, last_prompt)? {
            talk.hear(ExcerptKind::Answer, Some(answer.seq), text_of(writer, answer.seq)?);
        }
        Ok(talk)
    }

    fn hear(&mut self, kind: ExcerptKind, seq: Option<Seq>, text: String) {
        self.question = None;
        if kind == ExcerptKind::Task {
            self.task = Some(text);
        } else if kind == ExcerptKind::Answer
            && let Some(question) = closing_question(&text)
        {
            self.question = Some(Question { seq, text: question.to_owned() });
        }
    }

    fn situation(&self) -> Situation<'_> {
        let question = self.question.as_ref().map(|question| question.text.as_str());
        Situation { task: self.task.as_deref(), question }
    }
}

fn excerpt_of(past: &PastText, situation: Situation) -> Option<(ExcerptKind, String)> {
    if past.kind == PastKind::Prompt {
        let prompt = excerpt(&typed_prompt(&past.text)?);
        return Some((wording::kind_of_prompt(&prompt, situation)?, prompt));
    }
    let answer = own_words(&past.text)?;
    if past.kind == PastKind::Question && closing_question(&answer).is_none() {
        return None;
    }
    Some((ExcerptKind::Answer, excerpt(&answer)))
}

/// The event that has this text, or had it until it was erased.
fn stored(
    writer: &Writer,
    peer: &PeerId,
    session: &str,
    kind: ExcerptKind,
    at: Time,
    text: &str,
) -> Result<Option<Seq>> {
    // A prompt that is read again, with more known of its session, may be taken for the other kind.
    let kinds: &[ExcerptKind] = match kind {
        ExcerptKind::Answer => &[ExcerptKind::Answer],
        _ => &[ExcerptKind::Task, ExcerptKind::FollowUp],
    };
    for &kind in kinds {
        if let Some(seq) = view::excerpt_at(writer, session, kind, at)? {
            return Ok(Some(seq));
        }
        // A parent's last prompt may have had no response, and then only its time shows the copy.
        for seq in view::past_excerpts_at(writer, peer, kind, at)? {
            let original = text_of(writer, seq)?;
            if original.is_empty() || original == text {
                return Ok(Some(seq));
            }
        }
    }
    Ok(None)
}
