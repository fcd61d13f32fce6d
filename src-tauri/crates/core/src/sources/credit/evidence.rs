//! Reads from Git, outside any transaction, all that it takes to decide on credit.

use std::collections::HashMap;

use wakeline_git::{Repository, Step, steps};

use super::credited::{accounts_for, credited_commits};
use super::matching::Candidate;
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::record::deeds::PatchFingerprint;
use crate::sources::commits::{self, Credit};
use crate::sources::worktrees::{self, Pace, TreeSession};

/// How many moves of a reflog, and how many commits of a rebase, are read.
const MOVES: usize = 1000;
/// How many of a branch's newest commits are compared with peers' work.
const COMPARED: usize = 300;
/// How many of a base branch's newest commits are searched for commits that landed as they are.
const SEARCHED: usize = 5000;

/// A commit as it was read.
pub struct Read {
    pub credit: Credit,
    pub fingerprint: PatchFingerprint,
}

impl Read {
    pub fn id(&self) -> &str {
        &self.credit.body.commit
    }

    pub fn candidate(&self) -> Candidate<'_> {
        Candidate { body: &self.credit.body, fingerprint: &self.fingerprint }
    }
}

/// What happened in a work tree. `awake` holds the peers that were awake in it, with their wakes.
pub enum Act {
    Made { commit: String, awake: Vec<(PeerId, WakeId)> },
    Amended { old: String, commit: String, awake: Vec<(PeerId, WakeId)> },
    Rebased { old: Vec<String>, new: Vec<String>, squashed: bool },
}

#[derive(Default)]
pub struct Evidence {
    /// In order of their times, since one tree may squash what another made. Within one second,
    /// what reached a base branch comes last.
    pub acts: Vec<((i64, bool), Act)>,
    /// Commits from elsewhere that touch files of a peer's work, oldest first.
    pub arrivals: Vec<String>,
    pub commits: HashMap<String, Read>,
    /// The name of the base branch that holds each commit.
    pub on_base: HashMap<String, String>,
    /// Rows for `traced`.
    pub traced: Vec<(String, Option<String>)>,
    any_landed: bool,
}

pub fn gather(call: &Call, id: &RepositoryId, also: &[Repository], pace: Pace) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let sessions = call.read(|reader| worktrees::latest_in_each_tree(reader, id))?;
    if sessions.is_empty() {
        return Ok(evidence);
    }
    let (mut clones, mut unread) = (also.to_vec(), Vec::new());
    for session in &sessions {
        let Some(repository) = session.open(pace) else { continue };
        if clones.iter().all(|clone| clone.common_dir != repository.common_dir) {
            clones.push(repository.clone());
        }
        let last_move = repository.last_move();
        let (position, last) = call.read(|reader| {
            let last = last_move.map(|moved| worktrees::position(reader, &moved));
            Ok((read_up_to(reader, session)?, last))
        })?;
        if position.is_none() || position != last {
            unread.push((session, repository, position));
        }
    }
    // Branches before reflogs, so that no commit is seen to arrive before it is seen to be made.
    let mut recent = Vec::new();
    for (index, clone) in clones.iter().enumerate() {
        recent.push(
            pace.tolerate(evidence.read_branches(call, id, clone, index < also.len()))?
                .unwrap_or_default(),
        );
    }
    for (session, repository, position) in unread {
        pace.tolerate(evidence.read_reflog(call, session, &repository, position))?;
    }
    evidence.acts.sort_by_key(|(at, _)| *at);
    for (clone, recent) in clones.iter().zip(recent) {
        evidence.read_arrivals(call, id, clone, recent)?;
    }
    Ok(evidence)
}

fn read_up_to(reader: &Reader, session: &TreeSession) -> Result<Option<String>> {
    reader.value("SELECT mark FROM traced WHERE key = ?1", [&session.tree])
}

/// The commits, with their fingerprints.
pub fn read(call: &Call, repository: &Repository, ids: &[String]) -> Result<Vec<Read>> {
    with_fingerprints(repository, commits::read_commits(call, repository, ids)?)
}

fn with_fingerprints(repository: &Repository, credits: Vec<Credit>) -> Result<Vec<Read>> {
    if credits.is_empty() {
        return Ok(Vec::new());
    }
    let patches = repository
        .git
        .patches(&credits.iter().map(|credit| credit.body.commit.clone()).collect::<Vec<_>>())?;
    let mut fingerprints = PatchFingerprint::of_each(&patches);
    let read = |credit: Credit| {
        let mut fingerprint = fingerprints.remove(credit.body.commit.as_str()).unwrap_or_default();
        (fingerprint.authored_at, fingerprint.committed_at) =
            (credit.at.millis() / 1000, credit.committed_at);
        Read { credit, fingerprint }
    };
    Ok(credits.into_iter().map(read).collect())
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        self.traced.is_empty() && !self.any_landed
    }

    fn keep(&mut self, commits: Vec<Read>) {
        self.commits.extend(commits.into_iter().map(|commit| (commit.id().to_owned(), commit)));
    }

    /// Notes what the base branches hold, and returns the commits that are recent enough to compare.
    fn read_branches(
        &mut self,
        call: &Call,
        id: &RepositoryId,
        clone: &Repository,
        with_head: bool,
    ) -> Result<Vec<String>> {
        let mut recent = Vec::new();
        for base in worktrees::bases(call, id, &clone.git.branches()?)? {
            let commits = clone.git.commits_beyond(&[], &[&base.commit], SEARCHED)?;
            recent.extend_from_slice(&commits[commits.len().saturating_sub(COMPARED)..]);
            for commit in commits {
                self.on_base.entry(commit).or_insert_with(|| base.name.clone());
            }
        }
        if with_head && let Some(head) = clone.git.head()? {
            recent.extend(clone.git.commits_beyond(&[], &[&head], COMPARED)?);
        }
        Ok(recent)
    }

    fn read_reflog(
        &mut self,
        call: &Call,
        session: &TreeSession,
        repository: &Repository,
        position: Option<String>,
    ) -> Result<()> {
        let moves = repository.moves(MOVES)?;
        let (positions, spans) = call.read(|reader| {
            let positions: Vec<String> =
                moves.iter().map(|moved| worktrees::position(reader, moved)).collect();
            let spans = session
                .all_in_its_tree(reader)?
                .into_iter()
                .map(|session| (session.span(&moves, &positions), session));
            let spans: Vec<_> = spans.collect();
            Ok((positions, spans))
        })?;
        let first = match positions.iter().position(|known| Some(known) == position.as_ref()) {
            Some(read) => read + 1,
            None => spans.iter().map(|(span, _)| span.start).min().unwrap_or(moves.len()),
        };
        let (mut wanted, mut at) = (Vec::new(), (i64::MIN, false));
        for (index, step) in steps(&moves).into_iter().filter(|(index, _)| *index >= first) {
            let present = spans.iter().filter(|(span, _)| span.contains(&index));
            let mut awake: Vec<(PeerId, WakeId)> =
                present.map(|(_, session)| (session.peer.clone(), session.wake)).collect();
            awake.dedup_by(|a, b| a.0 == b.0);
            let act = match step {
                Step::Made(_) if awake.is_empty() => continue,
                Step::Made(commit) => Act::Made { commit: commit.into(), awake },
                Step::Amended { old, new } => {
                    Act::Amended { old: old.into(), commit: new.into(), awake }
                }
                Step::Rebased { before, onto, after, squashed } => Act::Rebased {
                    old: repository.git.commits_beyond(&[after], &[before], MOVES)?,
                    new: repository.git.commits_beyond(&[onto, before], &[after], MOVES)?,
                    squashed,
                },
            };
            match &act {
                Act::Made { commit, .. } | Act::Amended { commit, .. } => {
                    wanted.push(commit.clone())
                }
                Act::Rebased { new, .. } => wanted.extend_from_slice(new),
            }
            // Within one tree the reflog's order holds, whatever the clock did.
            at = at.max((moves[index].at, self.on_base.contains_key(&moves[index].commit)));
            self.acts.push((at, act));
        }
        self.keep(read(call, repository, &wanted)?);
        if positions.last() != position.as_ref() {
            self.traced.push((session.tree.clone(), positions.last().cloned()));
        }
        Ok(())
    }

    fn read_arrivals(
        &mut self,
        call: &Call,
        id: &RepositoryId,
        clone: &Repository,
        recent: Vec<String>,
    ) -> Result<()> {
        let (credited_commits, unseen) = call.read(|reader| {
            let mut unseen = Vec::new();
            for commit in recent {
                let key = deeds::commit_key(reader, &commit);
                let seen = self.traced.iter().any(|(traced, _)| *traced == key)
                    || reader.exists("SELECT 1 FROM traced WHERE key = ?1", [&key])?;
                if !seen && !accounts_for(reader, &commit)? {
                    self.traced.push((key, None));
                    unseen.push(commit);
                }
            }
            Ok((credited_commits(reader, id)?, unseen))
        })?;
        self.any_landed |= credited_commits
            .iter()
            .any(|credited| !credited.landed && self.on_base.contains_key(&credited.commit));
        let own = self.commits.values().map(|read| (&read.credit.body, &read.fingerprint));
        let own: Vec<_> = credited_commits
            .iter()
            .map(|credited| (&credited.body, &credited.fingerprint))
            .chain(own)
            .collect();
        if own.is_empty() {
            return Ok(());
        }
        let mut credits = commits::read_commits(call, clone, &unseen)?;
        credits.retain(|credit| {
            let touches =
                |paths: &[String]| paths.iter().any(|path| credit.body.paths.contains(path));
            own.iter().any(|(body, fingerprint)| {
                fingerprint.authored_at <= credit.committed_at && touches(&body.paths)
            })
        });
        self.arrivals.extend(credits.iter().map(|credit| credit.body.commit.clone()));
        self.keep(with_fingerprints(clone, credits)?);
        Ok(())
    }
}
