//! The `worktree.left` events of version 0.1.0, which hold the subjects of unmerged commits.
//!
//! They name a commit only by the start of its id, and an erased deed has lost its id. So one stays
//! only if each commit that it lists is on record in a deed that stays.

use std::collections::{BTreeSet, HashSet};

use super::scope::of_kind;
use crate::kernel::prelude::*;
use crate::record::deeds::DeedCommitted;
use crate::sources::credit::DeedsCarried;
use crate::sources::survey::{SHORT_ID, TreeLeft};
use crate::team::leases::WakeBegan;

const EVENTS_PER_STEP: Seq = 4096;

struct Stop {
    seq: Seq,
    /// The short ids of the commits whose subjects it holds.
    commits: Vec<String>,
}

/// The part of a deed's or a carrier's body that names its commit.
#[derive(Deserialize)]
struct OfCommit {
    commit: String,
}

pub fn add(trail: &Unfiltered, scope: &mut BTreeSet<Seq>) -> Result<()> {
    let stops = in_doubt(trail, scope)?;
    if stops.is_empty() {
        return Ok(());
    }
    let staying = commits_that_stay(trail, scope)?;
    for stop in stops {
        if !stop.commits.iter().all(|commit| staying.contains(commit)) {
            scope.insert(stop.seq);
        }
    }
    Ok(())
}

/// The stops that hold subjects, in a repository where a commit is being erased.
fn in_doubt(trail: &Unfiltered, scope: &BTreeSet<Seq>) -> Result<Vec<Stop>> {
    let mut repositories = HashSet::new();
    for deed in of_kind::<DeedCommitted>(trail, scope)? {
        repositories.insert(deed.refs.repository);
    }
    let mut stops = Vec::new();
    if repositories.is_empty() {
        return Ok(stops);
    }
    for event in trail.events(Filter::of::<TreeLeft>())? {
        let Entry { seq, refs, body: Some(left), .. } = event.entry::<TreeLeft>()? else {
            continue;
        };
        let commits = left.commits_with_subjects();
        if commits.is_empty() || scope.contains(&seq) {
            continue;
        }
        let repository = trail.entry::<WakeBegan>(refs.wake.seq())?.refs.repository;
        if repository.is_none_or(|repository| repositories.contains(&repository)) {
            stops.push(Stop { seq, commits });
        }
    }
    Ok(stops)
}

fn commits_that_stay(trail: &Unfiltered, scope: &BTreeSet<Seq>) -> Result<HashSet<String>> {
    let mut staying = HashSet::new();
    for after in (0..trail.last_seq()).step_by(EVENTS_PER_STEP as usize) {
        let step = Filter::of::<DeedCommitted>().after(after).before(after + EVENTS_PER_STEP + 1);
        for (seq, body) in trail.shared_bodies(step)? {
            if !scope.contains(&seq)
                && let Ok(OfCommit { commit }) = serde_json::from_str(&body)
            {
                staying.insert(format!("{commit:.SHORT_ID$}"));
            }
        }
    }
    // A commit that was amended or rebased has the deeds of its earlier form.
    for event in trail.events(Filter::of::<DeedsCarried>())? {
        let Entry { refs, body: Some(carrier), .. } = event.entry::<DeedsCarried>()? else {
            continue;
        };
        if !refs.deeds.iter().any(|deed| scope.contains(deed)) {
            staying.insert(format!("{:.SHORT_ID$}", carrier.commit));
        }
    }
    Ok(staying)
}
