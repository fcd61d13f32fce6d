//! When a long-running process looks at its sources again.
//!
//! A round runs Git several times in each work tree. So while nothing is recorded and no branch moves,
//! a team with many trees has its rounds further apart, and an idle window costs the same at any size.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use wakeline_git::{Git, Repository};

use super::follow::{Occasion, followed};
use super::refresh;
use crate::kernel::prelude::*;
use crate::team::peers;

/// How often it looks whether a round is due, and the shortest pause between two rounds.
const POLL: Span = Span::millis(5000);
const PAUSE_FOR_EACH_TREE: Span = Span::millis(5000);
const LONGEST_PAUSE: Span = Span::minutes(1);

/// What a round began with. It runs no Git to tell whether any of this has changed.
#[derive(PartialEq)]
struct Signs {
    last_event: Seq,
    config_saved_at: Option<SystemTime>,
    refs: Vec<String>,
}

struct Round {
    at: Time,
    pause: Span,
    /// One work tree of each repository.
    trees: Vec<PathBuf>,
    signs: Signs,
}

/// None if there was nothing to look at.
#[derive(Default)]
struct LastRound(Mutex<Option<Round>>);

/// Makes a round if one is due. Returns when to call this again, unless there is nothing to look at.
pub(super) fn tend(call: &Call) -> Result<Option<Time>> {
    let memory = call.app.shared().map(|shared| shared.memory::<LastRound>()).unwrap_or_default();
    let mut last = memory.0.lock().unwrap_or_else(PoisonError::into_inner);
    let is_due = match last.as_ref() {
        Some(round) => round.is_outdated(call)?,
        None => true,
    };
    if is_due {
        *last = None;
        let round = Round::begin(call)?;
        if !refresh::look(call, None, Occasion::Timer)? {
            return Ok(None);
        }
        *last = Some(round);
    }
    Ok(Some(call.app.now() + POLL))
}

impl Round {
    fn begin(call: &Call) -> Result<Round> {
        let sessions =
            call.read(|reader| followed(reader, &peers::group_or_team(reader, None)?, false))?;
        let mut repositories = BTreeSet::new();
        let mut trees = Vec::new();
        for session in &sessions {
            if session.root.exists() && repositories.insert(&session.repository) {
                trees.push(session.root.clone());
            }
        }
        let pause = PAUSE_FOR_EACH_TREE.as_millis() * sessions.len() as i64;
        let pause = pause.clamp(POLL.as_millis(), LONGEST_PAUSE.as_millis());
        let signs = Signs::read(call, &trees)?;
        Ok(Round { at: call.app.now(), pause: Span::millis(pause.unsigned_abs()), trees, signs })
    }

    fn is_outdated(&self, call: &Call) -> Result<bool> {
        let now = call.app.now();
        let is_over = now >= self.at + self.pause || now < self.at;
        Ok(is_over || Signs::read(call, &self.trees)? != self.signs)
    }
}

impl Signs {
    fn read(call: &Call, trees: &[PathBuf]) -> Result<Signs> {
        let mut refs = Vec::new();
        for tree in trees {
            refs.extend(Repository::at_root(Git::at(tree)).map(|found| found.refs_stamp()));
        }
        let config = call.app.home().join("config.toml");
        Ok(Signs {
            last_event: call.read(|reader| Ok(reader.last_seq()))?,
            config_saved_at: config.metadata().and_then(|file| file.modified()).ok(),
            refs,
        })
    }
}
