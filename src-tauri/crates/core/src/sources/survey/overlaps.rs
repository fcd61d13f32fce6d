//! Two work trees whose unmerged changes touch one file. It reads nothing but the trail.

use std::collections::{BTreeSet, HashMap};

use super::clashes;
use super::footprints::{self, Footprint};
use super::report::TreeReport;
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, CLASH, Derived, Reading, Source, Standing};
use crate::sources::readings;
use crate::sources::worktrees::TreeSession;
use crate::team::peers;

/// The work trees of one repository that are in use, each as it was last read.
pub struct Neighbours<'s>(Vec<Neighbour<'s>>);

struct Neighbour<'s> {
    session: &'s TreeSession,
    /// Linked peers share a card, and are not in each other's way.
    card: PeerId,
    footprint: Option<Footprint>,
}

pub struct Overlap<'s> {
    pub with: &'s TreeSession,
    files: Files,
    /// The other's commit, if the two branches may conflict and have had no trial merge as they are now.
    pub untried_tip: Option<String>,
    /// Whether the peer's claim says just this already.
    is_stated: bool,
    /// Whether the other tree was last read against another commit of the base branch.
    has_base_moved: bool,
}

#[derive(Default)]
struct Files {
    changed: BTreeSet<String>,
    /// Those in which the commits of the two conflict.
    conflicting: BTreeSet<String>,
}

impl Files {
    fn text(&self) -> String {
        let changed = readings::name_paths(&self.changed);
        if self.conflicting.is_empty() {
            return changed;
        }
        let conflicting = readings::name_paths(&self.conflicting);
        if self.conflicting == self.changed {
            return format!("{conflicting}, where the two branches conflict");
        }
        format!(
            "{conflicting}, where the two branches conflict, of {} that both change",
            text::counted(self.changed.len(), "file")
        )
    }

    fn reading(&self) -> Reading {
        if self.conflicting.is_empty() {
            return readings::of_overlap(&self.changed);
        }
        let files = text::counted(self.conflicting.len(), "file");
        let digests = [&self.conflicting, &self.changed].map(readings::paths_digest).concat();
        Reading::plain(
            format!("a merge of the two branches conflicts in {files}"),
            format!("{CLASH}{digests}"),
        )
    }
}

impl Overlap<'_> {
    /// Whether the other tree is worth a look before this is stated.
    pub fn is_in_doubt(&self) -> bool {
        !self.is_stated || self.has_base_moved
    }
}

impl<'s> Neighbours<'s> {
    pub fn of(reader: &Reader, in_use: &'s [TreeSession]) -> Result<Neighbours<'s>> {
        let mut neighbours = Vec::new();
        for session in in_use {
            let card = peers::root(reader, &session.peer)?;
            neighbours.push(Neighbour {
                session,
                card,
                footprint: Footprint::last(reader, session)?,
            });
        }
        Ok(Neighbours(neighbours))
    }

    fn find(&self, peer: &PeerId) -> Option<&Neighbour<'s>> {
        self.0.iter().find(|neighbour| neighbour.session.peer == *peer)
    }

    /// The overlaps of a peer whose tree was just read. Its report has the names of the paths.
    pub fn overlaps(
        &self,
        reader: &Reader,
        peer: &PeerId,
        report: Option<&TreeReport>,
    ) -> Result<Vec<Overlap<'s>>> {
        let mut overlaps = Vec::new();
        let Some(report) = report else { return Ok(overlaps) };
        let Some(Neighbour { card, footprint: Some(own), .. }) = self.find(peer) else {
            return Ok(overlaps);
        };
        let names = paths_by_key(reader, report);
        let standing = claims::standing(reader, peer)?;
        for other in &self.0 {
            let Some(theirs) = &other.footprint else { continue };
            let is_same_work = theirs.tree == own.tree && !theirs.is_visiting && !own.is_visiting;
            if other.card == *card || is_same_work {
                continue;
            }
            let shared = own.overlap(theirs);
            if shared.is_empty() {
                continue;
            }
            let conflicts = clashes::known(reader, own, theirs)?;
            let mut files = Files::default();
            for key in shared {
                let Some(path) = names.get(key) else { continue };
                files.changed.insert(path.to_string());
                if conflicts.as_ref().is_some_and(|conflicts| conflicts.contains(key)) {
                    files.conflicting.insert(path.to_string());
                }
            }
            if !files.changed.is_empty() {
                let is_untried = conflicts.is_none() && own.may_clash(theirs);
                overlaps.push(Overlap {
                    with: other.session,
                    untried_tip: if is_untried { theirs.tip.clone() } else { None },
                    is_stated: is_stated(&standing, &other.session.peer, &files),
                    has_base_moved: theirs.base != own.base,
                    files,
                });
            }
        }
        Ok(overlaps)
    }

    /// Gives both peers of each of the session's overlaps a claim of it, and closes those that are over.
    pub fn restate(
        &self,
        writer: &Writer,
        session: &TreeSession,
        report: Option<&TreeReport>,
    ) -> Result<()> {
        let peer = &session.peer;
        let overlaps = self.overlaps(writer, peer, report)?;
        for Overlap { with, files, is_stated, .. } in &overlaps {
            if !is_stated {
                claims::state(writer, peer, session.wake, claim_of(&with.peer, files))?;
                claims::state(writer, &with.peer, with.wake, claim_of(peer, files))?;
            }
        }
        for other in claims::peers_overlapping(writer, peer)? {
            let goes_on = overlaps.iter().any(|overlap| overlap.with.peer == other);
            let is_unread = self.find(&other).is_some_and(|other| other.footprint.is_none());
            let may_go_on = is_unread && report.is_some();
            if !goes_on && !may_go_on {
                close(writer, peer, &other)?;
                close(writer, &other, peer)?;
            }
        }
        Ok(())
    }
}

fn paths_by_key<'r>(db: &Db, report: &'r TreeReport) -> HashMap<String, &'r str> {
    let mut paths: BTreeSet<&String> = report.glance.dirty.iter().flatten().collect();
    if let Ok(Some(comparison)) = &report.comparison {
        paths.extend(comparison.ahead.iter().flat_map(|commit| &commit.paths));
    }
    paths.into_iter().map(|path| (footprints::key(db, path), path.as_str())).collect()
}

fn is_stated(standing: &[Standing], with: &PeerId, files: &Files) -> bool {
    let source = Source::Overlap { with: with.clone() };
    let reading = Some(files.reading());
    standing.iter().any(|claim| claim.source == source && !claim.lapsed && claim.reading == reading)
}

fn claim_of(with: &PeerId, files: &Files) -> Derived {
    Derived {
        aspect: Aspect::Overlap,
        text: files.text(),
        next: "Agree on who merges first",
        source: Source::Overlap { with: with.clone() },
        reading: files.reading(),
    }
}

fn close(writer: &Writer, peer: &PeerId, with: &PeerId) -> Result<()> {
    let source = Source::Overlap { with: with.clone() };
    claims::close_automatic(writer, peer, |claim| claim.source == source)
}
