//! The commits and files that peers have in common. Only each peer's latest deeds are compared, so
//! the cost does not grow with the trail.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::TieKind;
use super::edges::Link;
use super::selection::Candidate;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, LatestCommit};
use crate::team::peers;

pub const DEEDS_COMPARED: usize = 200;
/// Two changes of a file that lie further apart say nothing of working together.
const CLOSE_IN_TIME: Span = Span::days(14);
/// A commit of more files is a sweep, such as a rename or a reformatting.
const SWEEP: usize = 100;

/// A card's commit. The card is known by its place among those that are shown.
#[derive(Clone, Copy)]
struct Change<'c> {
    card: usize,
    commit: &'c LatestCommit,
}

/// The shared commits and files of these cards, from `since` on.
pub fn between(reader: &Reader, cards: &[Candidate], since: Time) -> Result<Vec<Link>> {
    let mut place_of = HashMap::new();
    let mut latest = Vec::new();
    for (place, card) in cards.iter().enumerate() {
        let group = peers::group(reader, &card.id)?;
        for member in group.iter() {
            place_of.insert(member.clone(), place);
        }
        latest.push(deeds::latest_commits(reader, &group, since, DEEDS_COMPARED)?);
    }
    let mut changes = BTreeMap::new();
    for (card, commits) in latest.iter().enumerate() {
        for commit in commits {
            changes.insert(commit.seq, Change { card, commit });
        }
    }
    let seqs: Vec<Seq> = changes.keys().copied().collect();

    let mut links = Vec::new();
    let mut counted = HashSet::new();
    for (seq, other) in deeds::co_credited(reader, &seqs)? {
        let Change { card, commit } = changes[&seq];
        let Some(&other) = place_of.get(&other) else { continue };
        if card != other && counted.insert((card.min(other), card.max(other), &commit.commit_key)) {
            let (from, to) = (cards[card].id.clone(), cards[other].id.clone());
            links.push(Link::new(TieKind::Commits, from, to, seq, commit.at));
        }
    }

    let mut by_file: BTreeMap<(&RepositoryId, String), Vec<Change>> = BTreeMap::new();
    for (seq, paths) in paths_of(reader, &seqs)? {
        let change = changes[&seq];
        for path in paths {
            by_file.entry((&change.commit.repository, path)).or_default().push(change);
        }
    }
    for ((_, path), changes) in by_file {
        links.extend(links_through_file(cards, &path, changes));
    }
    Ok(links)
}

/// The paths of those deeds that are neither erased nor sweeps.
fn paths_of(db: &Db, deeds: &[Seq]) -> Result<Vec<(Seq, Vec<String>)>> {
    #[derive(Deserialize)]
    struct Body {
        paths: Vec<String>,
    }
    let mut found = Vec::new();
    for (seq, json) in db.shared_bodies(Filter::among(deeds))? {
        if let Ok(Body { paths }) = serde_json::from_str(&json)
            && paths.len() <= SWEEP
        {
            found.push((seq, paths));
        }
    }
    Ok(found)
}

/// One link for each pair of cards that changed the file close in time, citing their latest such changes.
fn links_through_file(cards: &[Candidate], path: &str, mut changes: Vec<Change>) -> Vec<Link> {
    let changers: BTreeSet<usize> = changes.iter().map(|change| change.card).collect();
    if changers.len() < 2 {
        return Vec::new();
    }
    changes.sort_by_key(|change| (change.commit.at, change.commit.seq));
    let mut last_of_card: BTreeMap<usize, Change> = BTreeMap::new();
    let mut last_of_pair = BTreeMap::new();
    for later in changes {
        for earlier in last_of_card.values() {
            if earlier.card != later.card
                && later.commit.at <= earlier.commit.at + CLOSE_IN_TIME
                && earlier.commit.commit_key != later.commit.commit_key
            {
                let pair = (earlier.card.min(later.card), earlier.card.max(later.card));
                last_of_pair.insert(pair, (*earlier, later));
            }
        }
        last_of_card.insert(later.card, later);
    }

    let mut links = Vec::new();
    for (earlier, later) in last_of_pair.into_values() {
        links.push(Link {
            kind: TieKind::Files,
            from: cards[earlier.card].id.clone(),
            to: cards[later.card].id.clone(),
            at: later.commit.at,
            events: vec![later.commit.seq, earlier.commit.seq],
            file: Some(path.to_owned()),
            // Everyone changes the changelog, which says little about any two of them.
            weight: 1.0 / changers.len() as f64,
        });
    }
    links
}
