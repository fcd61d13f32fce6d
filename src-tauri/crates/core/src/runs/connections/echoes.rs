//! Lets a hook that is set in two places count once.
//!
//! A harness then runs both commands with the same input. Neither can simply give way, since the
//! other may not run: a project's settings are skipped in a subfolder, and a user's by some scripts.
//! So each counts the times that it has had an input, and only the one that gets ahead acts.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use wakeline_harness::Payload;
use wakeline_host::{FileLock, create_private_dir};

use crate::kernel::prelude::*;

/// Far longer than the two commands of one event are apart.
const REMEMBERED: Span = Span::minutes(1);

#[derive(Serialize, Deserialize)]
struct Heard {
    last_at: Time,
    /// By the place where the hook is set.
    counts: BTreeMap<String, u32>,
}

/// Whether a hook that is set in another `place` has already acted on this event.
pub fn is_echo(home: &Path, place: &str, payload: &Payload, now: Time) -> bool {
    // In doubt it acts: twice is better than never.
    count(&home.join("locks"), place, payload, now).unwrap_or(false)
}

fn count(folder: &Path, place: &str, payload: &Payload, now: Time) -> io::Result<bool> {
    create_private_dir(folder)?;
    let _turn = FileLock::take(&folder.join("hooks"))?;
    let path = folder.join("hooks.json");
    let stored = fs::read(&path).unwrap_or_default();
    let mut recent: BTreeMap<u64, Heard> = serde_json::from_slice(&stored).unwrap_or_default();
    recent.retain(|_, heard| now < heard.last_at + REMEMBERED);

    let mut digest = DefaultHasher::new();
    format!("{payload:?}").hash(&mut digest);
    let unheard = Heard { last_at: now, counts: BTreeMap::new() };
    let heard = recent.entry(digest.finish()).or_insert(unheard);
    let lead = heard.counts.values().copied().max().unwrap_or(0);
    let own = heard.counts.entry(place.to_owned()).or_default();
    *own += 1;
    let is_echo = *own <= lead;
    heard.last_at = now;

    fs::write(&path, serde_json::to_vec(&recent)?)?;
    Ok(is_echo)
}
