//! Stores excerpts of a run that is over, from its agent's log.

use wakeline_harness::{own_words, typed_prompt};

use super::events::{ExcerptKept, ExcerptKind, Origin, draft};
use super::keeping::{excerpt, one_line};
use super::view::{self, Scope};
use super::wording::{self, Situation, closing_question};
use crate::kernel::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PastKind {
    Prompt,
    Answer,
    Title,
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
    let mut has_task = Scope::Session(session_key).latest(writer, ExcerptKind::Task)?.is_some();
    let mut asked: Option<String> = None;
    let mut count = 0;
    for past in said {
        let situation = match (has_task, &asked) {
            (false, _) => Situation::NoTask,
            (true, None) => Situation::HasTask,
            (true, Some(question)) => Situation::Asked(question),
        };
        let Some((kind, text)) = excerpt_of(past, situation) else { continue };
        has_task |= kind == ExcerptKind::Task;
        asked = closing_question(&text).filter(|_| kind == ExcerptKind::Answer).map(str::to_owned);
        if !is_stored(writer, session_key, kind, past.at)? {
            let refs = ExcerptKept::new(kind, origin.clone());
            writer.append(draft(peer, refs, Text { text }).at(past.at))?;
            count += 1;
        }
    }
    Ok(count)
}

fn excerpt_of(past: &PastText, situation: Situation) -> Option<(ExcerptKind, String)> {
    match past.kind {
        PastKind::Prompt => {
            let prompt = excerpt(&typed_prompt(&past.text)?);
            Some((wording::kind_of_prompt(&prompt, situation)?, prompt))
        }
        PastKind::Answer => Some((ExcerptKind::Answer, excerpt(&own_words(&past.text)?))),
        PastKind::Title => Some((ExcerptKind::Title, one_line(&excerpt(&own_words(&past.text)?)))),
    }
}

/// A prompt that is read again, with more known of its session, may be taken for the other kind.
fn is_stored(db: &Db, session: &str, kind: ExcerptKind, at: Time) -> Result<bool> {
    if !matches!(kind, ExcerptKind::Task | ExcerptKind::FollowUp) {
        return view::has_excerpt(db, session, kind, at);
    }
    Ok(view::has_excerpt(db, session, ExcerptKind::Task, at)?
        || view::has_excerpt(db, session, ExcerptKind::FollowUp, at)?)
}
