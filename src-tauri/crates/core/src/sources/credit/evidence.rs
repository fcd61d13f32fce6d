//! Reads from Git, outside any transaction, all that it takes to decide on credit.

use std::collections::HashMap;

use wakeline_git::{Repository, Step, steps};

use super::matching::Candidate;
use super::works::{accounts_for, works};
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
    pub print: PatchFingerprint,
}

impl Read {
    pub fn id(&self) -> &str {
        &self.credit.body.commit
    }

    pub fn candidate(&self) -> Candidate<'_> {
        Candidate { body: &self.credit.body, print: &self.print }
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
    let stays = call.read(|reader| worktrees::latest_in_each_tree(reader, id))?;
    if stays.is_empty() {
        return Ok(evidence);
    }
    let (mut clones, mut unread) = (also.to_vec(), Vec::new());
    for stay in &stays {
        let Some(repository) = stay.open(pace) else { continue };
        if clones.iter().all(|clone| clone.common_dir != repository.common_dir) {
            clones.push(repository.clone());
        }
        let (mark, last) = call.read(|reader| {
            Ok((read_up_to(reader, stay)?, worktrees::last_mark(reader, &stay.root)))
        })?;
        if mark.is_none() || mark != last {
            unread.push((stay, repository, mark));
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
    for (stay, repository, mark) in unread {
        pace.tolerate(evidence.read_reflog(call, stay, &repository, mark))?;
    }
    evidence.acts.sort_by_key(|(at, _)| *at);
    for (clone, recent) in clones.iter().zip(recent) {
        evidence.read_arrivals(call, id, clone, recent)?;
    }
    Ok(evidence)
}

fn read_up_to(reader: &Reader, stay: &TreeSession) -> Result<Option<String>> {
    reader.value("SELECT mark FROM traced WHERE key = ?1", [&stay.tree])
}

/// The commits, with their prints.
pub fn read(call: &Call, repository: &Repository, ids: &[String]) -> Result<Vec<Read>> {
    with_prints(repository, commits::read_commits(call, repository, ids)?)
}

fn with_prints(repository: &Repository, credits: Vec<Credit>) -> Result<Vec<Read>> {
    if credits.is_empty() {
        return Ok(Vec::new());
    }
    let patches = repository
        .git
        .patches(&credits.iter().map(|credit| credit.body.commit.clone()).collect::<Vec<_>>())?;
    let mut prints = PatchFingerprint::of_each(&patches);
    let read = |credit: Credit| {
        let mut print = prints.remove(credit.body.commit.as_str()).unwrap_or_default();
        (print.authored_at, print.committed_at) = (credit.at.millis() / 1000, credit.committed_at);
        Read { credit, print }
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
        stay: &TreeSession,
        repository: &Repository,
        mark: Option<String>,
    ) -> Result<()> {
        let moves = repository.moves(MOVES)?;
        let (marks, spans) = call.read(|reader| {
            let marks: Vec<String> =
                moves.iter().map(|moved| worktrees::mark(reader, moved)).collect();
            let spans = stay
                .all_in_its_tree(reader)?
                .into_iter()
                .map(|stay| (stay.span(&moves, &marks), stay));
            let spans: Vec<_> = spans.collect();
            Ok((marks, spans))
        })?;
        let first = match marks.iter().position(|known| Some(known) == mark.as_ref()) {
            Some(read) => read + 1,
            None => spans.iter().map(|(span, _)| span.start).min().unwrap_or(moves.len()),
        };
        let (mut wanted, mut at) = (Vec::new(), (i64::MIN, false));
        for (index, step) in steps(&moves).into_iter().filter(|(index, _)| *index >= first) {
            let present = spans.iter().filter(|(span, _)| span.contains(&index));
            let mut awake: Vec<(PeerId, WakeId)> =
                present.map(|(_, stay)| (stay.peer.clone(), stay.wake)).collect();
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
        if marks.last() != mark.as_ref() {
            self.traced.push((stay.tree.clone(), marks.last().cloned()));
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
        let (works, unseen) = call.read(|reader| {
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
            Ok((works(reader, id)?, unseen))
        })?;
        self.any_landed |=
            works.iter().any(|work| !work.landed && self.on_base.contains_key(&work.commit));
        let own = self.commits.values().map(|read| (&read.credit.body, &read.print));
        let own: Vec<_> = works.iter().map(|work| (&work.body, &work.print)).chain(own).collect();
        if own.is_empty() {
            return Ok(());
        }
        let mut credits = commits::read_commits(call, clone, &unseen)?;
        credits.retain(|credit| {
            let touches =
                |paths: &[String]| paths.iter().any(|path| credit.body.paths.contains(path));
            own.iter().any(|(body, print)| {
                print.authored_at <= credit.committed_at && touches(&body.paths)
            })
        });
        self.arrivals.extend(credits.iter().map(|credit| credit.body.commit.clone()));
        self.keep(with_prints(clone, credits)?);
        Ok(())
    }
}
