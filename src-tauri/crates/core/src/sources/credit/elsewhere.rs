//! Credit for a run on another machine. Its hooks keep the same lookout, and what they saved is sent here.
//! For the rest, the server says which work has yet to land, and the machine looks for that in its clone.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use wakeline_git::{Git, Holders, Repository};

use super::acts::{self, Read};
use super::branches::{COMPARED, SEARCHED};
use super::credited::credited_commits;
use super::evidence::Evidence;
use super::fits::Testimony;
use super::ledger;
use super::lookout::{self, SavedSighting, SeenAct};
use super::runs::{Maker, RunKey};
use crate::kernel::prelude::*;
use crate::sources::commits::{self, Marks};
use crate::sources::worktrees::{Pace, configured_base};
use crate::team::repositories::RemoteClone;

const ARRIVALS_PER_REPORT: usize = 20;
/// How many paths a report has in all, once it has been abridged.
const ABRIDGED_PATHS: usize = 5000;

/// What one hook saw in one work tree, or what one look found on a clone's branches.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SeenCommits {
    clone: RemoteClone,
    acts: Vec<SeenAct>,
    commits: Vec<Read>,
    /// This and the next two are as in [`Evidence`].
    on_base: HashMap<String, String>,
    arrivals: Vec<String>,
    reach: HashMap<String, bool>,
}

/// What the server wants to know of a clone.
#[derive(Default, Serialize, Deserialize)]
pub struct CloneQuery {
    /// The base branch, if the operator named one.
    base: Option<String>,
    unlanded: Vec<Unlanded>,
}

/// A credited commit that no base branch is known to hold.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Unlanded {
    /// Every commit that has held this work.
    held_by: Vec<String>,
    paths: Vec<String>,
    authored_at: i64,
    /// Whether it is the asking peer's. Another's may live on in a clone that this machine cannot see.
    is_own: bool,
}

impl CloneQuery {
    /// On the server, for a run of `peer`.
    pub fn of(reader: &Reader, repository: &RepositoryId, peer: &PeerId) -> Result<CloneQuery> {
        let mut unlanded = Vec::new();
        for credited in credited_commits(reader, repository)? {
            if !credited.landed {
                unlanded.push(Unlanded {
                    held_by: credited.held_by,
                    paths: credited.body.paths,
                    authored_at: credited.fingerprint.authored_at,
                    is_own: credited.peer == *peer,
                });
            }
        }
        Ok(CloneQuery { base: configured_base(reader, repository)?, unlanded })
    }

    fn commits(&self) -> impl Iterator<Item = &String> {
        self.unlanded.iter().flat_map(|work| &work.held_by)
    }

    /// Only ids, since they are passed to Git.
    fn own_commits(&self) -> Vec<String> {
        let mut own = Vec::new();
        for work in self.unlanded.iter().filter(|work| work.is_own) {
            own.extend_from_slice(&work.held_by);
        }
        own.retain(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit()));
        own
    }

    /// Only a commit that touches a file of a peer's earlier work can hold it.
    fn may_be_in(&self, commit: &commits::Credit) -> bool {
        self.unlanded.iter().any(|work| {
            work.authored_at <= commit.committed_at
                && work.paths.iter().any(|path| commit.body.paths.contains(path))
        })
    }
}

/// The newest commits of a clone's base branches.
#[derive(Default)]
struct BaseCommits {
    /// The name of the branch that holds each.
    names: HashMap<String, String>,
    /// Those that are recent enough to compare, oldest first.
    recent: Vec<String>,
}

impl BaseCommits {
    fn read(tree: &Repository, query: &CloneQuery) -> Result<BaseCommits> {
        let mut found = BaseCommits::default();
        for base in tree.git.branches()?.bases(query.base.as_deref()) {
            let commits = tree.git.commits_beyond(&[], &[&base.commit], SEARCHED)?;
            let first_recent = commits.len().saturating_sub(COMPARED);
            for (index, commit) in commits.into_iter().enumerate() {
                if found.names.contains_key(&commit) {
                    continue;
                }
                if index >= first_recent {
                    found.recent.push(commit.clone());
                }
                found.names.insert(commit, base.name.clone());
            }
        }
        Ok(found)
    }
}

/// A sighting on this machine that the server does not have yet.
pub struct UnsentCommits {
    pub run: RunKey,
    /// To be removed once the server has it.
    pub file: PathBuf,
    tree: Repository,
    acts: Vec<SeenAct>,
    commits: Vec<Read>,
}

/// Oldest first. `folder` is the one that the lookout was given as its home.
pub fn unsent_commits(folder: &Path) -> Vec<UnsentCommits> {
    let mut unsent = Vec::new();
    for SavedSighting { file, sighting } in lookout::sightings(folder) {
        let tree = sighting.main_tree();
        let (run, acts, commits) = (sighting.run, sighting.acts, sighting.commits);
        unsent.push(UnsentCommits { run, file, tree, acts, commits });
    }
    unsent
}

impl UnsentCommits {
    pub fn observe_clone(&self) -> RemoteClone {
        RemoteClone::observe(&self.tree)
    }

    /// Adds which of its commits are on a base branch, since one there may merge what others made.
    pub fn into_seen(mut self, clone: RemoteClone, query: &CloneQuery) -> SeenCommits {
        self.tree.git.deadline = Some(Pace::patient().deadline);
        // The clone may be gone by now, and its commits count all the same.
        let bases = BaseCommits::read(&self.tree, query).unwrap_or_default();
        SeenCommits { acts: self.acts, ..SeenCommits::of(clone, self.commits, &bases, query) }
    }
}

/// How far this machine has read a clone's branches. Losing it costs only time.
#[derive(Clone, Default)]
pub struct BranchesRead {
    refs: Option<String>,
    /// The commits that were sent to be compared.
    sent: HashSet<String>,
}

impl BranchesRead {
    /// The clone, if any of its refs has moved since the last call. It runs no Git.
    pub fn moved(&mut self, root: &str, clone: &RemoteClone) -> Option<Repository> {
        let open =
            |folder: &str| Repository::at_root(Git::at(folder).until(Pace::patient().deadline));
        // A work tree is often removed once its branch is merged.
        let tree = open(root).or_else(|| open(&clone.folder))?;
        let refs = Some(tree.refs_stamp());
        if refs == self.refs {
            return None;
        }
        self.refs = refs;
        Some(tree)
    }

    pub fn forget_refs(&mut self) {
        self.refs = None;
    }

    /// What the clone's branches say of the work in `query`: landed, copied or dropped.
    pub fn read_on(
        &mut self,
        tree: &Repository,
        clone: &RemoteClone,
        query: &CloneQuery,
    ) -> Result<Vec<SeenCommits>> {
        if query.unlanded.is_empty() {
            return Ok(Vec::new());
        }
        let bases = BaseCommits::read(tree, query)?;
        let credited: HashSet<&String> = query.commits().collect();
        let mut unseen = bases.recent.clone();
        unseen.retain(|id| !self.sent.contains(id) && !credited.contains(id));
        let mut arrivals = Vec::new();
        if !unseen.is_empty() {
            for commit in commits::stream(tree, &unseen, Marks::new(Default::default())?)? {
                arrivals.extend(Some(commit?).filter(|commit| query.may_be_in(commit)));
            }
        }

        let mut reports = Vec::new();
        while !arrivals.is_empty() {
            let batch = arrivals.drain(..arrivals.len().min(ARRIVALS_PER_REPORT)).collect();
            let commits = acts::with_fingerprints(tree, batch)?;
            let ids: Vec<String> = commits.iter().map(|commit| commit.id().to_owned()).collect();
            self.sent.extend(ids.iter().cloned());
            let seen = SeenCommits::of(clone.clone(), commits, &bases, query);
            reports.push(SeenCommits { arrivals: ids, ..seen });
        }
        // Last, since work that was squashed has not been dropped.
        let reach = tree.git.reach(&query.own_commits(), Holders::All)?;
        reports
            .push(SeenCommits { reach, ..SeenCommits::of(clone.clone(), vec![], &bases, query) });
        Ok(reports)
    }
}

impl SeenCommits {
    fn of(clone: RemoteClone, commits: Vec<Read>, bases: &BaseCommits, query: &CloneQuery) -> Self {
        let mut on_base = HashMap::new();
        for id in query.commits().map(String::as_str).chain(commits.iter().map(Read::id)) {
            if let Some(name) = bases.names.get(id) {
                on_base.insert(id.to_owned(), name.clone());
            }
        }
        let (acts, arrivals, reach) = Default::default();
        SeenCommits { clone, acts, commits, on_base, arrivals, reach }
    }

    /// Keeps every commit, with only a sample of its lines and the first of its paths.
    pub fn abridge(&mut self) {
        let paths_each = ABRIDGED_PATHS / self.commits.len().max(1);
        for commit in &mut self.commits {
            commit.fingerprint = commit.fingerprint.sampled();
            commit.credit.body.paths.truncate(paths_each);
        }
    }

    /// Entering the same again adds nothing. Returns the repository.
    pub fn enter(
        self,
        writer: &Writer,
        machine: &str,
        run: &RunKey,
        peer: &PeerId,
        wake: Option<WakeId>,
    ) -> Result<RepositoryId> {
        if self.commits.iter().any(|commit| !commit.credit.is_sound()) {
            return Err(Code::Invalid.because("a commit has no author, or its id is none of Git's"));
        }
        let repository = self.clone.register(writer, machine)?;
        let maker = Maker { peer: peer.clone(), wake };
        let mut evidence = Evidence::default();
        evidence.keep(self.commits);
        for SeenAct { act, fit } in self.acts {
            if let Some(commit) = act.change.handmade() {
                let (commit, seen_by) = (commit.clone(), run.as_str().to_owned());
                evidence.testimonies.push(Testimony { commit, seen_by, maker: maker.clone(), fit });
            }
            evidence.acts.push(act);
        }
        for (commit, base) in self.on_base {
            evidence.on_base.insert(commit, text::label("the base branch", &base)?);
        }
        evidence.arrivals = self.arrivals;
        if !self.reach.is_empty() {
            let own = CloneQuery::of(writer, &repository, peer)?.own_commits();
            evidence.reach = self.reach;
            evidence.reach.retain(|commit, _| own.contains(commit));
        }
        ledger::enter(writer, &repository, &evidence)?;
        Ok(repository)
    }
}

/// Every commit that has held work which is now on a base branch.
pub fn landed_commits(reader: &Reader, repository: &RepositoryId) -> Result<Vec<String>> {
    let mut landed = Vec::new();
    for credited in credited_commits(reader, repository)? {
        if credited.landed {
            landed.extend(credited.held_by);
        }
    }
    Ok(landed)
}
