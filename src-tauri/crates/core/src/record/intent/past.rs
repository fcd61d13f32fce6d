//! Stores excerpts of a run that is over, from its agent's log.

use wakeline_harness::{own_words, typed_prompt};

use super::events::{ExcerptKept, ExcerptKind, Origin, draft};
use super::keeping::{excerpt, text_of};
use super::view::{self, Scope};
use super::wording::{self, Situation, closing_question};
use crate::kernel::prelude::*;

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
    let mut talk = Talk::so_far(writer, session_key)?;
    let mut count = 0;
    for past in said {
        let Some((kind, text)) = excerpt_of(past, talk.situation()) else { continue };
        let seq = match stored(writer, session_key, kind, past.at)? {
            Some(seq) => seq,
            None => {
                let mut refs = ExcerptKept::new(kind, origin.clone());
                if kind == ExcerptKind::FollowUp {
                    refs.replies_to = talk.question.as_ref().map(|question| question.seq);
                }
                count += 1;
                writer.append(draft(peer, refs, Text { text: text.clone() }).at(past.at))?
            }
        };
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
    /// The answer that ends in it.
    seq: Seq,
    text: String,
}

impl Talk {
    /// As earlier imports left it.
    fn so_far(writer: &Writer, session_key: &str) -> Result<Talk> {
        let scope = Scope::Session(session_key);
        let mut talk = Talk::default();
        let Some(task) = scope.latest(writer, ExcerptKind::Task)? else { return Ok(talk) };
        talk.hear(ExcerptKind::Task, task.seq, text_of(writer, task.seq)?);
        let last_prompt = scope.latest(writer, ExcerptKind::FollowUp)?.max(Some(task));
        if let Some(answer) = scope.latest_after(writer, ExcerptKind::Answer, last_prompt)? {
            talk.hear(ExcerptKind::Answer, answer.seq, text_of(writer, answer.seq)?);
        }
        Ok(talk)
    }

    fn hear(&mut self, kind: ExcerptKind, seq: Seq, text: String) {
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

/// A prompt that is read again, with more known of its session, may be taken for the other kind.
fn stored(db: &Db, session: &str, kind: ExcerptKind, at: Time) -> Result<Option<Seq>> {
    if kind == ExcerptKind::Answer {
        return view::excerpt_at(db, session, kind, at);
    }
    let as_task = view::excerpt_at(db, session, ExcerptKind::Task, at)?;
    Ok(as_task.or(view::excerpt_at(db, session, ExcerptKind::FollowUp, at)?))
}
