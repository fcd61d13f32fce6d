//! Gathers, outside any transaction, all that it takes to decide on credit.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;

use wakeline_git::{Git, Move, Repository, StepKind, steps};

use super::acts::{self, Act, MOVES, Read};
use super::branches::{Clones, RefFolders};
use super::fits::{Fit, Testimony};
use super::lookout::Watch;
use super::runs::{self, Maker, RunKey};
use super::saved::{self, Saved};
use super::{credited, traced};
use crate::kernel::prelude::*;
use crate::sources::commits::Marks;
use crate::sources::worktrees::{self, Pace, TreeSession, Visit};
use crate::team::repositories;

#[derive(Default)]
pub struct Evidence {
    /// In the order in which they are entered.
    pub acts: Vec<Act>,
    pub testimonies: Vec<Testimony>,
    /// Commits from elsewhere that touch files of a peer's work, oldest first.
    pub arrivals: Vec<String>,
    pub commits: HashMap<String, Read>,
    /// The name of the base branch that holds each commit.
    pub on_base: HashMap<String, String>,
    /// Whether a branch leads to each commit that holds a peer's work, where Git could tell.
    pub reach: HashMap<String, bool>,
    /// The roots of the work trees in which these makers' hooks saw them commit.
    pub visits: Vec<(Maker, PathBuf)>,
    /// Rows for `traced`.
    pub traced: HashMap<String, Option<String>>,
    /// The sightings that are done with once this is entered.
    pub files: Vec<PathBuf>,
    /// By the root of their work tree, until they are put in order.
    acts_by_tree: BTreeMap<PathBuf, Vec<Act>>,
}

/// A work tree whose reflog has changed since the last trace.
struct Unread {
    key: String,
    tree: Repository,
    stamp_key: String,
    stamp: String,
    position: Option<String>,
}

/// The moves of a reflog during which a wake was at work there, as far as no sighting covers them.
struct Presence {
    seen_by: String,
    maker: Maker,
    moves: Range<usize>,
}

/// The order matters. Branches come before reflogs, so that no commit is seen to arrive before it is
/// seen to be made. Sightings come last, because a hook saves one before it moves its cursor.
pub fn gather(call: &Call, id: &RepositoryId, also: &[Repository], pace: Pace) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let roots = call.read(|reader| roots_by_key(reader, id))?;
    let saved = saved::of_repository(call, id)?;
    if roots.is_empty() && saved.is_empty() && !call.read(|db| credited::any_in(db, id))? {
        return Ok(evidence);
    }

    let mut clones = Clones::new(also);
    let mut unread = Vec::new();
    for (key, root) in roots {
        let Some(tree) = Repository::at_root(Git::at(root).until(pace.deadline)) else { continue };
        let changed = Unread::of(call, key, &tree)?;
        clones.add(tree, changed.is_some());
        unread.extend(changed);
    }
    for Saved { sighting, .. } in saved {
        clones.add(sighting.main_tree(), true);
    }
    for tree in known_clones(call, id)? {
        clones.add(tree, false);
    }

    clones.read_branches(call, id, &mut evidence, pace)?;
    for unread in unread {
        pace.tolerate(evidence.read_reflog(call, unread))?;
    }
    let mut is_complete = true;
    for saved in saved::of_repository(call, id)? {
        is_complete &= saved.maker.is_some();
        pace.tolerate(evidence.add_sighting(call, saved))?;
    }
    evidence.put_acts_in_order();
    clones.read_outcomes(call, id, &mut evidence, is_complete, pace)?;
    Ok(evidence)
}

/// Whether a survey of this session needs a trace. It looks at no other work tree, so a commit there
/// that moves no branch waits for that tree's own hook or survey.
pub fn has_news_for(call: &Call, session: &TreeSession, pace: Pace) -> Result<bool> {
    let id = &session.repository;
    let Some(tree) = session.open(pace) else { return Ok(true) };
    if Unread::of(call, session.tree.clone(), &tree)?.is_some()
        || !saved::of_repository(call, id)?.is_empty()
    {
        return Ok(true);
    }
    let mut clones = known_clones(call, id)?;
    clones.retain(|clone| clone.common_dir != tree.common_dir);
    clones.push(tree);
    for clone in &clones {
        if !matches!(RefFolders::of(call, id, clone)?, RefFolders::Traced) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn known_clones(call: &Call, id: &RepositoryId) -> Result<Vec<Repository>> {
    let folders = call.read(|reader| repositories::folders_of(reader, id))?;
    Ok(folders.into_iter().filter_map(|folder| Repository::at_root(Git::at(folder))).collect())
}

/// The work trees of a repository that peers have woken in, or are visiting.
fn roots_by_key(reader: &Reader, id: &RepositoryId) -> Result<BTreeMap<String, PathBuf>> {
    let mut roots = BTreeMap::new();
    for session in worktrees::latest_in_each_tree(reader, id)? {
        roots.insert(session.tree, session.root);
    }
    for visit in Visit::open_in(reader, id)? {
        if let Some(root) = visit.root(reader)? {
            roots.insert(visit.tree, root);
        }
    }
    Ok(roots)
}

impl Unread {
    fn of(call: &Call, key: String, tree: &Repository) -> Result<Option<Unread>> {
        let stamp = tree.reflog_stamp();
        call.read(|reader| {
            let stamp_key = reader.keyed("reflog stamp", &[&key]);
            let stamp = reader.keyed("reflog stamp", &[&stamp]);
            let position = traced::mark(reader, &key)?;
            if position.is_some() && traced::mark(reader, &stamp_key)?.as_ref() == Some(&stamp) {
                return Ok(None);
            }
            Ok(Some(Unread { key, tree: tree.clone(), stamp_key, stamp, position }))
        })
    }
}

impl Evidence {
    pub fn is_empty(&self) -> bool {
        self.traced.is_empty() && self.files.is_empty()
    }

    pub fn keep(&mut self, commits: Vec<Read>) {
        for commit in commits {
            self.commits.entry(commit.id().to_owned()).or_insert(commit);
        }
    }

    fn read_reflog(&mut self, call: &Call, unread: Unread) -> Result<()> {
        let Unread { key, tree, stamp_key, stamp, position } = unread;
        let moves = tree.moves(MOVES)?;
        let positions: Vec<String> = call.read(|reader| {
            Ok(moves.iter().map(|moved| worktrees::position(reader, moved)).collect())
        })?;
        let sessions = call.read(|reader| worktrees::all_in_tree(reader, &key))?;
        let mut first = moves.len();
        let mut presences = Vec::new();
        for session in &sessions {
            let span = session.span(&moves, &positions);
            first = first.min(span.start);
            presences.extend(presence(call, session, span, &tree, &moves)?);
        }
        if let Some(read) = positions.iter().position(|known| Some(known) == position.as_ref()) {
            first = read + 1;
        }

        let mut acts = Vec::new();
        for step in steps(&moves).into_iter().filter(|step| step.last >= first) {
            let present: Vec<&Presence> =
                presences.iter().filter(|presence| presence.moves.contains(&step.last)).collect();
            let is_all_new =
                matches!(&step.kind, StepKind::Made { reset_from, .. } if reset_from.is_empty());
            if is_all_new && present.is_empty() {
                continue;
            }
            for act in acts::of_step(&tree.git, &moves, &step)? {
                for Presence { seen_by, maker, .. } in &present {
                    self.testify(&act, seen_by, maker, Fit::Present);
                }
                acts.push(act);
            }
        }
        self.add_acts(call, &tree, tree.root().to_owned(), acts)?;
        self.traced.insert(key, Some(positions.last().cloned().unwrap_or_default()));
        self.traced.insert(stamp_key, Some(stamp));
        Ok(())
    }

    /// A sighting waits until its run is known as a peer.
    fn add_sighting(&mut self, call: &Call, saved: Saved) -> Result<()> {
        let Saved { file, mut sighting, maker: Some(maker) } = saved else { return Ok(()) };
        self.keep(std::mem::take(&mut sighting.commits));
        let mut acts = Vec::new();
        for seen in &sighting.acts {
            self.testify(&seen.act, sighting.run.as_str(), &maker, seen.fit);
            acts.push(seen.act.clone());
        }
        let has_committed = sighting
            .acts
            .iter()
            .any(|seen| seen.fit != Fit::Waiting && seen.act.change.handmade().is_some());
        if has_committed && Repository::at_root(Git::at(&sighting.root)).is_some() {
            self.visits.push((maker, sighting.root.clone().into()));
        }
        self.add_acts(call, &sighting.main_tree(), sighting.root.into(), acts)?;
        self.files.push(file);
        Ok(())
    }

    fn testify(&mut self, act: &Act, seen_by: &str, maker: &Maker, fit: Fit) {
        if let Some(commit) = act.change.handmade() {
            let (commit, seen_by) = (commit.clone(), seen_by.to_owned());
            self.testimonies.push(Testimony { commit, seen_by, maker: maker.clone(), fit });
        }
    }

    fn add_acts(
        &mut self,
        call: &Call,
        repository: &Repository,
        root: PathBuf,
        acts: Vec<Act>,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for commit in acts.iter().flat_map(|act| act.change.new_commits()) {
            if !self.commits.contains_key(commit) {
                wanted.push(commit.clone());
            }
        }
        if !wanted.is_empty() && repository.common_dir.exists() {
            self.keep(acts::read(repository, &wanted, Marks::new(call.setting()?)?)?);
        }
        let known = self.acts_by_tree.entry(root).or_default();
        for act in acts {
            if !known.contains(&act) {
                known.push(act);
            }
        }
        Ok(())
    }

    /// By time, since one tree may squash what another made. Within one second, what reached a base
    /// branch comes last. Within one tree, the reflog's order holds.
    fn put_acts_in_order(&mut self) {
        let trees = std::mem::take(&mut self.acts_by_tree);
        let is_on_base = |act: &Act| {
            act.change.new_commits().iter().any(|commit| self.on_base.contains_key(commit))
        };
        let mut ordered = Vec::new();
        for mut acts in trees.into_values() {
            acts.sort_by_key(|act| (act.at, act.number));
            let is_all_on_base = acts.iter().all(is_on_base);
            let mut moment = (i64::MIN, false);
            for act in acts {
                moment = moment.max((act.at, is_on_base(&act)));
                ordered.push(((moment, is_all_on_base), act));
            }
        }
        ordered.sort_by_key(|(rank, _)| *rank);
        self.acts = ordered.into_iter().map(|(_, act)| act).collect();
    }
}

/// A wake without hooks is at work for as long as it lasts. With hooks, they speak for all that they
/// have seen, and what has happened since depends on whether the run is in a turn.
fn presence(
    call: &Call,
    session: &TreeSession,
    span: Range<usize>,
    tree: &Repository,
    moves: &[Move],
) -> Result<Option<Presence>> {
    let maker = Maker { peer: session.peer.clone(), wake: Some(session.wake) };
    let runs = call.read(|reader| runs::of_wake(reader, session.wake))?;
    if runs.is_empty() {
        return Ok(Some(Presence { seen_by: session.wake.seq().to_string(), maker, moves: span }));
    }
    let mut watches: Vec<(RunKey, Watch)> = Vec::new();
    for run in runs {
        if let Some(watch) = Watch::load(call.app.home(), &run) {
            watches.push((run, watch));
        }
    }
    let Some((run, watch)) = watches.into_iter().max_by_key(|(_, watch)| watch.looked_at) else {
        return Ok(None);
    };
    if !watch.is_at_work(tree, call.app.now()) {
        return Ok(None);
    }
    let unseen = span.start.max(watch.first_unseen(tree, moves))..span.end;
    Ok(Some(Presence { seen_by: run.as_str().to_owned(), maker, moves: unseen }))
}
