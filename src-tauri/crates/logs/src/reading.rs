//! What a log holds, in a form that is the same for every agent.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::{Cursor, Landmark, Story};

/// No request comes near this, so a larger count is damage.
const MOST_TOKENS: u64 = 1_000_000_000;

/// No kind contains another, except as noted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour, which costs more.
    pub cache_write_hour: u64,
    /// With reasoning.
    pub output: u64,
}

/// One answer of a model, as it is billed.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    /// The same in each copy, in any log of this agent. A later copy may have more output.
    pub key: String,
    pub at: Timestamp,
    pub model: Option<String>,
    pub branch: Option<String>,
    pub tokens: Tokens,
    /// It was served in a faster tier, at a higher price.
    pub is_fast: bool,
    /// A subagent or an advisor gave it, and not the session's own model.
    pub is_helper: bool,
}

/// A conversation, with the work of its subagents.
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    /// The id that the agent also gives its hooks.
    pub id: String,
    /// Where it began.
    pub folder: Option<PathBuf>,
    pub responses: Vec<Response>,
    pub story: Story,
}

impl Session {
    pub(crate) fn new(id: String, folder: Option<PathBuf>) -> Session {
        Session { id, folder, responses: Vec::new(), story: Story::default() }
    }

    pub fn has_news(&self) -> bool {
        !self.responses.is_empty() || self.story != Story::default()
    }
}

/// What was new in a log.
#[derive(Debug)]
pub struct Reading {
    pub sessions: Vec<Session>,
    /// Where to go on next time.
    pub cursor: Cursor,
}

impl Reading {
    pub(crate) fn unchanged(cursor: &Cursor) -> Reading {
        Reading { sessions: Vec::new(), cursor: cursor.clone() }
    }
}

/// A record that should hold counts, and cannot be understood.
pub(crate) struct Unreadable;

impl From<serde_json::Error> for Unreadable {
    fn from(_: serde_json::Error) -> Unreadable {
        Unreadable
    }
}

pub(crate) fn timestamp(text: Option<&str>) -> Result<Timestamp, Unreadable> {
    text.ok_or(Unreadable)?.parse().map_err(|_| Unreadable)
}

/// Gathers the story of one session, and each of its responses once.
#[derive(Default)]
pub(crate) struct Findings {
    pub story: Story,
    list: Vec<Response>,
    index_of_key: HashMap<String, usize>,
}

impl Findings {
    pub fn add(&mut self, response: Response) -> Result<(), Unreadable> {
        let Tokens { input, cache_read, cache_write, output, .. } = response.tokens;
        let largest = input.max(cache_read).max(cache_write).max(output);
        if largest > MOST_TOKENS {
            return Err(Unreadable);
        }
        if largest == 0 {
            return Ok(());
        }
        match self.index_of_key.get(&response.key) {
            Some(&index) if output >= self.list[index].tokens.output => {
                self.list[index].tokens = response.tokens;
            }
            Some(_) => {}
            None => {
                self.index_of_key.insert(response.key.clone(), self.list.len());
                self.list.push(response);
            }
        }
        Ok(())
    }

    pub fn fill(mut self, session: Session) -> Session {
        for response in self.list.iter().filter(|response| !response.is_helper) {
            self.story.responses.push(Landmark { at: response.at, key: response.key.clone() });
        }
        self.story.responses.sort_by_key(|response| response.at);
        Session { responses: self.list, story: self.story, ..session }
    }
}
