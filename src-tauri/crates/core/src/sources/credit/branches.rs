//! What the branches of a repository's clones say of peers' work: landed, copied or dropped.

use wakeline_git::{Holders, Repository};

use super::credited::{CreditedCommit, accounts_for, credited_commits};
use super::evidence::Evidence;
use super::{acts, traced};
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::sources::commits;
use crate::sources::worktrees::{self, Pace};

/// How many of a branch's newest commits are compared with peers' work.
pub(super) const COMPARED: usize = 300;
/// How many of a base branch's newest commits are searched for commits that landed as they are.
pub(super) const SEARCHED: usize = 5000;

/// One work tree of each clone, and any tree whose `HEAD` is compared as well.
pub struct Clones(Vec<Checkout>);

struct Checkout {
    tree: Repository,
    with_head: bool,
    /// Whether a ref has moved, or a commit was made, since the last trace.
    has_news: bool,
    /// The commits that are recent enough to compare.
    recent: Vec<String>,
    /// The row of `traced` that says that its refs have been read.
    mark: Option<(String, String)>,
    folders: RefFolders,
}

/// The quick way to tell that no ref of a clone has moved since the last trace.
pub enum RefFolders {
    Traced,
    /// With the row of `traced` that says that they have been read as they are now.
    Changed {
        key: String,
        mark: String,
    },
    Unknown,
}

impl RefFolders {
    pub fn of(call: &Call, id: &RepositoryId, clone: &Repository) -> Result<RefFolders> {
        let Some(stamp) = clone.ref_folders_stamp() else { return Ok(RefFolders::Unknown) };
        // The config may name another base branch.
        let config = call.config()?;
        call.read(|reader| {
            let place = reader.keyed("ref folders", &[&clone.common_dir.to_string_lossy()]);
            let key = traced::refs_key(id, &place);
            let mark = reader.keyed("ref folders", &[&stamp, config.text.as_str()]);
            if traced::mark(reader, &key)?.as_ref() == Some(&mark) {
                return Ok(RefFolders::Traced);
            }
            Ok(RefFolders::Changed { key, mark })
        })
    }
}

impl Clones {
    pub fn new(with_head: &[Repository]) -> Clones {
        Clones(with_head.iter().map(|tree| Checkout::of(tree.clone(), true)).collect())
    }

    pub fn add(&mut self, tree: Repository, has_news: bool) {
        let known = self.0.iter().position(|clone| clone.tree.common_dir == tree.common_dir);
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push(Checkout::of(tree, false));
        }
        self.0[index].has_news |= has_news;
    }

    /// Notes what the base branches hold, in the clones where anything has happened.
    pub fn read_branches(
        &mut self,
        call: &Call,
        id: &RepositoryId,
        evidence: &mut Evidence,
        pace: Pace,
    ) -> Result<()> {
        self.0.retain(|clone| clone.tree.common_dir.exists());
        for clone in &mut self.0 {
            clone.tree.git.deadline = Some(pace.deadline);
            if pace.tolerate(clone.read_branches(call, id, evidence))?.is_none() {
                clone.has_news = false;
                clone.folders = RefFolders::Unknown;
            }
        }
        Ok(())
    }

    /// Finds the commits that may hold peers' work, and the work that no branch holds. A commit is
    /// compared only once, unless the evidence is not `is_complete` because some of it has to wait.
    pub fn read_outcomes(
        self,
        call: &Call,
        id: &RepositoryId,
        evidence: &mut Evidence,
        is_complete: bool,
        pace: Pace,
    ) -> Result<()> {
        for clone in &self.0 {
            if is_complete && let RefFolders::Changed { key, mark } = &clone.folders {
                evidence.traced.insert(key.clone(), Some(mark.clone()));
            }
        }
        if self.0.iter().all(|clone| !clone.has_news) {
            return Ok(());
        }
        let credited = call.read(|reader| credited_commits(reader, id))?;
        for clone in self.0.iter().filter(|clone| clone.has_news) {
            let unseen = unseen(call, &clone.recent, evidence)?;
            let ids: Vec<String> = unseen.iter().map(|commit| commit.id.clone()).collect();
            read_arrivals(call, &clone.tree, &ids, &credited, evidence)?;
            if is_complete {
                evidence.traced.extend(unseen.into_iter().map(|commit| (commit.key, None)));
                evidence.traced.extend(clone.mark.clone().map(|(key, mark)| (key, Some(mark))));
            }
        }
        pace.tolerate(self.read_reach(&credited, evidence))?;
        Ok(())
    }

    /// A commit that one clone has dropped may live on in another, so those are asked too.
    fn read_reach(&self, credited: &[CreditedCommit], evidence: &mut Evidence) -> Result<()> {
        let mut held: Vec<String> = evidence.commits.keys().cloned().collect();
        held.extend(credited.iter().flat_map(|credited| credited.held_by.clone()));
        let mut reach = std::collections::HashMap::new();
        for clone in self.0.iter().filter(|clone| clone.has_news) {
            for (commit, is_reached) in clone.tree.git.reach(&held, Holders::All)? {
                *reach.entry(commit).or_default() |= is_reached;
            }
        }
        for clone in self.0.iter().filter(|clone| !clone.has_news) {
            held.retain(|commit| reach.get(commit) == Some(&false));
            reach.extend(clone.tree.git.reach(&held, Holders::All)?);
        }
        evidence.reach = reach;
        Ok(())
    }
}

impl Checkout {
    fn of(tree: Repository, with_head: bool) -> Checkout {
        Checkout {
            tree,
            with_head,
            has_news: false,
            recent: Vec::new(),
            mark: None,
            folders: RefFolders::Unknown,
        }
    }

    fn read_branches(
        &mut self,
        call: &Call,
        id: &RepositoryId,
        evidence: &mut Evidence,
    ) -> Result<()> {
        self.folders = RefFolders::of(call, id, &self.tree)?;
        let place = if self.with_head { self.tree.root() } else { &self.tree.common_dir };
        // The config may name another base branch.
        let state = [&self.tree.refs_stamp(), call.config()?.text.as_str()].concat();
        self.mark = call.read(|reader| {
            let key = traced::refs_key(id, &reader.keyed("refs", &[&place.to_string_lossy()]));
            let mark = reader.keyed("refs", &[&state]);
            let has_moved = traced::mark(reader, &key)?.as_ref() != Some(&mark);
            Ok(if has_moved { Some((key, mark)) } else { None })
        })?;
        self.has_news |= self.mark.is_some();
        if !self.has_news {
            return Ok(());
        }
        let git = &self.tree.git;
        for base in worktrees::bases(call, id, &self.tree)? {
            let commits = git.commits_beyond(&[], &[&base.commit], SEARCHED)?;
            self.recent.extend_from_slice(&commits[commits.len().saturating_sub(COMPARED)..]);
            for commit in commits {
                evidence.on_base.entry(commit).or_insert_with(|| base.name.clone());
            }
        }
        if self.with_head
            && let Some(head) = git.head()?
        {
            self.recent.extend(git.commits_beyond(&[], &[&head], COMPARED)?);
        }
        Ok(())
    }
}

struct Unseen {
    id: String,
    key: String,
}

fn unseen(call: &Call, recent: &[String], evidence: &Evidence) -> Result<Vec<Unseen>> {
    call.read(|reader| {
        let mut unseen: Vec<Unseen> = Vec::new();
        for id in recent {
            let key = deeds::commit_key(reader, id);
            let is_seen = evidence.traced.contains_key(&key)
                || unseen.iter().any(|commit| commit.key == key)
                || traced::has(reader, &key)?;
            if !is_seen && !accounts_for(reader, id)? {
                unseen.push(Unseen { id: id.clone(), key });
            }
        }
        Ok(unseen)
    })
}

/// Only a commit that touches a file of a peer's earlier work can hold it.
fn read_arrivals(
    call: &Call,
    clone: &Repository,
    ids: &[String],
    credited: &[CreditedCommit],
    evidence: &mut Evidence,
) -> Result<()> {
    let mut works: Vec<_> = credited.iter().map(CreditedCommit::candidate).collect();
    works.extend(evidence.commits.values().map(acts::Read::candidate));
    if works.is_empty() {
        return Ok(());
    }
    let mut credits = commits::read_commits(call, clone, ids)?;
    credits.retain(|credit| {
        works.iter().any(|work| {
            work.fingerprint.authored_at <= credit.committed_at
                && work.body.paths.iter().any(|path| credit.body.paths.contains(path))
        })
    });
    evidence.arrivals.extend(credits.iter().map(|credit| credit.body.commit.clone()));
    evidence.keep(acts::with_fingerprints(clone, credits)?);
    Ok(())
}
