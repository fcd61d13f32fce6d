//! Imported commits count once too. An import has no reflog to go by, so it compares the commits
//! that have left the history with those that have newly entered it.

use std::collections::{BTreeMap, HashMap, HashSet};

use wakeline_git::{Holders, Repository};

use super::acts::{self, Read};
use super::credited::{self, CreditedCommit, is_carrier};
use super::matching::{self, Likeness};
use super::{Basis, entries, traced};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted};
use crate::sources::commits::Marks;

/// How many of the commits that left, and of those that entered, are compared.
const COMPARED: usize = 1000;

/// What the trail has of a repository's commits, set against one of its histories.
struct Difference {
    /// Imported commits that the history lacks, oldest first. They have no fingerprints yet.
    absent: Vec<CreditedCommit>,
    /// Commits of the history that have not been compared with those, oldest first.
    entered: Vec<CreditedCommit>,
    /// Dropped deeds whose commits are in the history again.
    returned: Vec<Seq>,
    mark_key: String,
    /// The last deed that was looked at, unless the mark is there already.
    new_mark: Option<Seq>,
}

/// Runs after an import. `history` holds the keys of the commits that lead to the imported `HEAD`.
pub fn follow_rewrites(
    call: &Call,
    id: &RepositoryId,
    repository: &Repository,
    history: &HashSet<String>,
) -> Result<()> {
    let Difference { mut absent, entered, returned, mark_key, new_mark } =
        call.read(|reader| Difference::read(reader, id, history))?;
    let mut replacements = Vec::new();
    if !entered.is_empty() {
        replacements = find_replacements(call, repository, &mut absent, &entered)?;
    }
    let mut held: Vec<String> = absent.iter().flat_map(|old| old.held_by.clone()).collect();
    // No branch of a shallow clone leads to its older history either.
    if repository.common_dir.join("shallow").exists() {
        held.clear();
    }
    let reach = repository.git.reach(&held, Holders::All)?;
    if absent.is_empty() && returned.is_empty() && new_mark.is_none() {
        return Ok(());
    }
    call.write(|writer| {
        for Replacement { old, new } in &replacements {
            for old in old {
                replace(writer, old, new)?;
                absent.retain(|absent| absent.carrier != old.carrier);
            }
        }
        entries::follow_reach(writer, &absent, &reach)?;
        entries::set_dropped(writer, &returned, false)?;
        match new_mark {
            Some(seq) => traced::set(writer, &mark_key, Some(&seq.to_string())),
            None => Ok(()),
        }
    })
}

impl Difference {
    fn read(reader: &Reader, id: &RepositoryId, history: &HashSet<String>) -> Result<Difference> {
        let mark_key = format!("imported {id}");
        let compared_to: Seq = match traced::mark(reader, &mark_key)? {
            Some(mark) => mark.parse().unwrap_or_default(),
            None => 0,
        };
        let standing = deeds::commit_deeds(reader, id)?;
        let new_mark = standing.first().map(|last| last.seq).filter(|seq| *seq > compared_to);

        let mut absent = BTreeMap::new();
        let mut returned = Vec::new();
        for deed in &standing {
            if history.contains(&deed.commit_key) {
                if deed.was_ever_dropped {
                    returned.push(deed.seq);
                }
            } else if absent.len() < COMPARED && !is_carrier(reader, &deed.commit_key)? {
                absent.insert(&deed.commit_key, deed.seq);
            }
        }
        let after = absent.values().min().map_or(Seq::MAX, |first| compared_to.max(*first));
        let mut entered = BTreeMap::new();
        for deed in standing.iter().take_while(|deed| deed.seq > after) {
            if entered.len() < COMPARED && history.contains(&deed.commit_key) {
                entered.insert(&deed.commit_key, deed.seq);
            }
        }
        let absent = commits_of(reader, absent.into_keys())?;
        let entered = commits_of(reader, entered.into_keys())?;
        Ok(Difference { absent, entered, returned, mark_key, new_mark })
    }
}

/// Each commit with all of its deeds, oldest first. Erased ones are left out.
fn commits_of<'k>(
    reader: &Reader,
    keys: impl Iterator<Item = &'k String>,
) -> Result<Vec<CreditedCommit>> {
    let mut commits = Vec::new();
    for key in keys {
        let deeds = deeds::of_commit(reader, key)?;
        let Some(&first) = deeds.first() else { continue };
        let Entry { subject, at, body: Some(body), .. } = reader.entry::<DeedCommitted>(first)?
        else {
            continue;
        };
        let mut commit = CreditedCommit::new(subject, first, body, Default::default());
        commit.fingerprint.authored_at = at.millis() / 1000;
        commit.hold_in(credited::holders(reader, first)?);
        commit.deeds = deeds;
        commits.push(commit);
    }
    commits.sort_by_key(|commit| commit.carrier);
    Ok(commits)
}

struct Replacement {
    old: Vec<CreditedCommit>,
    new: Read,
}

/// The same change is the same work wherever it is. A changed commit replaces only one by the same
/// author that has left the local branches.
fn find_replacements(
    call: &Call,
    repository: &Repository,
    absent: &mut [CreditedCommit],
    entered: &[CreditedCommit],
) -> Result<Vec<Replacement>> {
    let ids = |commits: &[CreditedCommit]| -> Vec<String> {
        commits.iter().map(|commit| commit.commit.clone()).collect()
    };
    for read in acts::read(repository, &ids(absent), Marks::new(call.setting()?)?)? {
        if let Some(old) = absent.iter_mut().find(|old| old.commit == read.id()) {
            old.fingerprint = read.fingerprint.sampled();
        }
    }
    let is_on_a_branch = repository.git.reach(&ids(absent), Holders::Local)?;
    let new = acts::read(repository, &ids(entered), Marks::new(call.setting()?)?)?;
    let authors: HashMap<&str, &PeerId> =
        entered.iter().map(|commit| (commit.commit.as_str(), &commit.peer)).collect();

    let candidates: Vec<_> = new.iter().map(Read::candidate).collect();
    let parts = matching::pair_up(absent.to_vec(), &candidates, |index, old| {
        if authors.get(new[index].id()) != Some(&&old.peer) {
            return None;
        }
        let candidate = candidates[index];
        match is_on_a_branch.get(&old.commit) {
            Some(false) => candidate.likeness(old),
            // Git has pruned it, or it is another clone's.
            None if candidate.is_copy_of(old) && candidate.body.paths == old.body.paths => {
                Some(Likeness::Copy)
            }
            _ => None,
        }
    });
    Ok(parts.into_iter().zip(new).map(|(old, new)| Replacement { old, new }).collect())
}

/// Each peer's deed gives way to its deed for the new commit. One that has none there keeps its own.
fn replace(writer: &Writer, old: &CreditedCommit, new: &Read) -> Result<()> {
    let mut new_deeds = HashMap::<PeerId, Seq>::new();
    for deed in deeds::of_commit(writer, &deeds::commit_key(writer, new.id()))? {
        new_deeds.insert(writer.event(deed)?.subject(), deed);
    }
    // Another import may have been first.
    for deed in deeds::of_commit(writer, &deeds::commit_key(writer, &old.commit))? {
        let peer: PeerId = writer.event(deed)?.subject();
        if let Some(by) = new_deeds.get(&peer) {
            entries::supersede(writer, deed, *by)?;
        } else {
            entries::carry_beside(writer, &peer, vec![deed], new.carrier(), Basis::SameChange)?;
            entries::set_dropped(writer, &[deed], false)?;
        }
    }
    Ok(())
}
