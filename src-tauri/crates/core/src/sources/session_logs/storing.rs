//! Turns a log's responses into usage on the trail, and its words into excerpts.

use std::collections::BTreeMap;

use wakeline_logs::{Agent, Landmark, Remark, Response, Story};

use crate::kernel::prelude::*;
use crate::record::engines;
use crate::record::eras::EngineObserved;
use crate::record::intent::{self, PastKind, PastText};
use crate::record::usage::{self, Count, Owner, Setup};
use crate::team::peers;

/// Responses of one session, few enough for one transaction.
pub struct Batch {
    pub agent: Agent,
    pub session: String,
    pub owner: Owner,
    pub responses: Vec<Response>,
}

impl Batch {
    /// Says whether any of it was new.
    pub fn store(&self, writer: &Writer) -> Result<bool> {
        if peers::is_erased(writer, &self.owner.peer)? {
            return Ok(false);
        }
        let now = writer.now();
        let mut by_model_and_branch = BTreeMap::new();
        for response in &self.responses {
            let alike: &mut BTreeMap<String, Count> =
                by_model_and_branch.entry((&response.model, &response.branch)).or_default();
            alike.insert(response.key.clone(), count_of(response, now));
        }
        let mut has_news = false;
        for ((model, branch), counts) in by_model_and_branch {
            let setup = Setup {
                owner: &self.owner,
                harness: self.agent.id(),
                session: &self.session,
                model: engine_of(model.as_deref()),
                branch: branch_of(branch.as_deref()),
            };
            has_news |= usage::record(writer, &setup, counts)?;
        }
        Ok(has_news)
    }

    /// Records the model that the session itself last ran on, as its hooks would have.
    pub fn note_engine(&self, writer: &Writer) -> Result<()> {
        if let Some(last) = self.responses.iter().rfind(|response| !response.is_helper)
            && let Some(text) = engine_of(last.model.as_deref())
        {
            let observed = Draft::new(&self.owner.peer, EngineObserved {}, Text { text });
            writer.append(observed.at(Time::from(last.at).min(writer.now())).by(Id::wakeline()))?;
        }
        Ok(())
    }
}

/// The prompts, the questions and the last answer of one session.
pub struct Words {
    pub agent: Agent,
    pub session: String,
    pub peer: PeerId,
    pub story: Story,
}

impl Words {
    /// Says whether any of it was new.
    pub fn store(&self, writer: &Writer) -> Result<bool> {
        if peers::is_erased(writer, &self.peer)? {
            return Ok(false);
        }
        let session = usage::session_key(writer, self.agent.id(), &self.session);
        let (inherited, own) = self.split_at_fork(writer, &session)?;
        let past = |remark: &Remark, kind: PastKind| {
            let at = Time::from(remark.at).min(writer.now());
            // A prompt goes with the response after it, and an answer with the one before.
            let is_inherited = match inherited.last() {
                None => false,
                Some(last) if kind == PastKind::Prompt => remark.at <= last.at,
                Some(_) => own.first().is_none_or(|first| remark.at < first.at),
            };
            PastText { at, kind, text: remark.text.clone(), is_inherited }
        };
        let mut said = Vec::new();
        said.extend(self.story.prompts.iter().map(|prompt| past(prompt, PastKind::Prompt)));
        said.extend(self.story.questions.iter().map(|answer| past(answer, PastKind::Question)));
        said.extend(self.story.last_answer.iter().map(|answer| past(answer, PastKind::Answer)));
        said.sort_by_key(|text| text.at);
        Ok(intent::keep_past(writer, &self.peer, &session, &said)? > 0)
    }

    /// The responses that a fork has copied from its parent's log, and its own, which follow them.
    fn split_at_fork(&self, writer: &Writer, session: &str) -> Result<(&[Landmark], &[Landmark])> {
        let responses = &self.story.responses;
        let (mut low, mut high) = (0, responses.len());
        // The first is tried first, because few sessions are forks.
        let mut tried = 0;
        while low < high {
            let Landmark { at, key } = &responses[tried];
            let at = Time::from(*at).min(writer.now());
            if usage::is_inherited(writer, self.agent.id(), session, key, at)? {
                low = tried + 1;
            } else {
                high = tried;
            }
            tried = low.midpoint(high);
        }
        Ok(responses.split_at(low))
    }
}

/// A value that is no model's name is no reason to lose the counts.
pub(super) fn engine_of(model: Option<&str>) -> Option<String> {
    engines::engine_name(model?).unwrap_or_default()
}

/// Nor is one that is no branch's name.
pub(super) fn branch_of(name: Option<&str>) -> Option<String> {
    text::label("the branch", name?).ok()
}

pub(super) fn count_of(response: &Response, now: Time) -> Count {
    let tokens = response.tokens;
    Count {
        // A clock that was ahead must not make this the peer's latest act for good.
        at: Time::from(response.at).min(now),
        prompt: (tokens.input + tokens.cache_read + tokens.cache_write).cast_signed(),
        input: tokens.input.cast_signed(),
        cache_read: tokens.cache_read.cast_signed(),
        cache_write: tokens.cache_write.cast_signed(),
        cache_write_hour: tokens.cache_write_hour.cast_signed(),
        output: tokens.output.cast_signed(),
        fast: response.is_fast,
    }
}
