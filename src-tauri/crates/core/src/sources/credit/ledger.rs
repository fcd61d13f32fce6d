//! Turns evidence into events, in one transaction. Entering the same evidence again adds nothing.

use std::collections::{BTreeMap, HashMap};

use super::acts::{Change, Read};
use super::credited::{CreditedCommit, accounts_for, credited_commits};
use super::evidence::Evidence;
use super::fits::{self, Verdict};
use super::runs::Maker;
use super::suggestions::{Suggester, was_accepted};
use super::{Basis, Doubt, entries, matching, traced};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted};
use crate::sources::worktrees::{TreeVisited, Visit};
use crate::team::{access, peers};

pub fn enter(writer: &Writer, repository: &RepositoryId, evidence: &Evidence) -> Result<()> {
    for testimony in &evidence.testimonies {
        fits::keep(writer, testimony)?;
    }
    let credited = credited_commits(writer, repository)?;
    let mut ledger = Ledger { writer, repository, evidence, credited };
    for act in &evidence.acts {
        ledger.enter(&act.change)?;
    }
    ledger.land()?;
    for id in &evidence.arrivals {
        if let Some(commit) = ledger.unaccounted(id)? {
            ledger.arrived(commit)?;
        }
    }
    ledger.land()?;
    entries::follow_reach(writer, &ledger.credited, &evidence.reach)?;
    for (Maker { peer, wake }, root) in &evidence.visits {
        if let Some(wake) = *wake
            && !peers::is_erased(writer, peer)?
        {
            Visit::begin(writer, peer, TreeVisited { wake, repository: repository.clone() }, root)?;
        }
    }
    for (key, mark) in &evidence.traced {
        traced::set(writer, key, mark.as_deref())?;
    }
    Ok(())
}

struct Ledger<'a> {
    writer: &'a Writer<'a>,
    repository: &'a RepositoryId,
    evidence: &'a Evidence,
    credited: Vec<CreditedCommit>,
}

impl<'a> Ledger<'a> {
    fn enter(&mut self, change: &Change) -> Result<()> {
        let mut new = Vec::new();
        for id in change.new_commits() {
            new.extend(self.unaccounted(id)?);
        }
        match (change, new.first()) {
            (Change::Made { commit, .. }, None) => self.reconsider(commit),
            (_, None) => Ok(()),
            (Change::Made { undone, follows_reset, .. }, Some(commit)) => {
                let undone = self.select(|credited| undone.contains(&credited.commit));
                let verdict = self.verdict(commit)?;
                let redone = commit.candidate().redoes(&undone, *follows_reset, verdict.makers());
                if redone.is_empty() { self.made(commit) } else { self.rewrite(&redone, commit) }
            }
            // Work stays its maker's, whoever amends it.
            (Change::Amended { old, .. }, Some(commit)) => {
                let before = self.held_in(std::slice::from_ref(old));
                if before.is_empty() {
                    let verdict = self.verdict(commit)?;
                    return self.suggester(commit).to_each(verdict.makers(), Doubt::AmendsAnother);
                }
                self.rewrite(&before, commit)
            }
            (Change::Evolved { old, .. }, Some(commit)) => self.rewrite(&self.held_in(old), commit),
            (Change::Rebased { old, squashed, .. }, _) => self.rebased(old, &new, *squashed),
        }
    }

    /// A commit by hand is new work, unless it squashes the peer's own or merges anyone's into a base branch.
    fn made(&mut self, commit: &Read) -> Result<()> {
        let verdict = self.verdict(commit)?;
        if verdict == Verdict::Nobody {
            return Ok(());
        }
        let merges = self.on_base().contains_key(commit.id());
        let earlier = self.select(|credited| {
            let is_own = verdict.makers().iter().any(|maker| maker.peer == credited.peer);
            let has_landed = credited.landed || self.on_base().contains_key(&credited.commit);
            !has_landed && (merges || is_own)
        });
        let opposite = commit.fingerprint.sum.wrapping_neg();
        let redoes_a_revert = earlier.iter().any(|credited| credited.fingerprint.sum == opposite);
        let squashed = commit.candidate().made_of(&earlier);
        if !squashed.is_empty() && !redoes_a_revert {
            return self.carry(&squashed, commit, Basis::SameChange);
        }
        if merges {
            self.suggester(commit).resembling(&earlier)?;
        }
        match verdict {
            Verdict::One(maker) => {
                let deed = entries::credit(self.writer, self.repository, commit, &maker)?;
                self.credited.extend(CreditedCommit::of_deed(self.writer, deed)?);
                Ok(())
            }
            _ => self.suggester(commit).to_each(verdict.makers(), Doubt::SharedTree),
        }
    }

    /// A commit was credited on weaker evidence than has come since. Once its work has been rewritten,
    /// or the operator has decided, it stays where it is.
    fn reconsider(&mut self, id: &str) -> Result<()> {
        let as_made = self.select(|credited| credited.held_by == [id] && credited.deeds.len() == 1);
        let ([credited], Some(commit)) = (&as_made[..], self.evidence.commits.get(id)) else {
            return Ok(());
        };
        let testimonies = fits::about(self.writer, id)?;
        let rests_on_fits = testimonies.iter().any(|seen| seen.maker.peer == credited.peer);
        if !rests_on_fits || was_accepted(self.writer, id)? {
            return Ok(());
        }
        let verdict = fits::verdict(&testimonies);
        let by = match &verdict {
            Verdict::One(maker) if maker.peer == credited.peer => None,
            Verdict::One(maker) => {
                Some(entries::credit(self.writer, self.repository, commit, maker)?)
            }
            _ => commit.credit.write_for_author(self.writer, self.repository)?,
        };
        let Some(by) = by.filter(|by| *by != credited.deeds[0]) else { return Ok(()) };
        entries::supersede(self.writer, credited.deeds[0], by)?;
        if let Verdict::Several(makers) = &verdict {
            self.suggester(commit).to_each(makers, Doubt::SharedTree)?;
        }
        self.reload()
    }

    fn rebased(&mut self, old: &[String], new: &[&Read], squashed: bool) -> Result<()> {
        let candidates: Vec<_> = new.iter().map(|commit| commit.candidate()).collect();
        let parts = matching::pair_up(self.held_in(old), &candidates, |index, credited| {
            candidates[index].likeness_in_rebase(credited, squashed)
        });
        for (commit, parts) in new.iter().zip(parts) {
            self.rewrite(&parts, commit)?;
        }
        Ok(())
    }

    /// A commit that no run is known to have made.
    fn arrived(&mut self, commit: &Read) -> Result<()> {
        let same = commit.candidate().made_of(&self.credited);
        if same.is_empty() {
            return self.suggester(commit).resembling(&self.credited);
        }
        self.carry(&same, commit, Basis::SameChange)
    }

    /// A deed whose message or files changed is replaced, so that it reads as the commit does.
    /// Another machine rewords only those of its own peers.
    fn rewrite(&mut self, before: &[CreditedCommit], commit: &Read) -> Result<()> {
        let now = &commit.credit.body;
        if let [credited] = before
            && let [deed] = credited.deeds[..]
            && (credited.body.message != now.message || credited.body.paths != now.paths)
            && access::may_act_as(self.writer, &credited.peer)?
        {
            let old = self.writer.entry::<DeedCommitted>(deed)?.refs;
            let maker = Maker { peer: credited.peer.clone(), wake: old.wake };
            let by = entries::credit(self.writer, self.repository, commit, &maker)?;
            for deed in deeds::of_commit(self.writer, &old.commit)? {
                entries::supersede(self.writer, deed, by)?;
            }
            return self.reload();
        }
        self.carry(before, commit, Basis::Reflog)
    }

    fn carry(&mut self, carried: &[CreditedCommit], commit: &Read, basis: Basis) -> Result<()> {
        if carried.is_empty() {
            return Ok(());
        }
        for (peer, deeds) in entries::by_peer(carried) {
            entries::carry(self.writer, peer, deeds, commit.carrier(), basis)?;
        }
        self.reload()
    }

    fn land(&mut self) -> Result<()> {
        let mut landed = BTreeMap::<(&PeerId, &String), Vec<Seq>>::new();
        for credited in self.credited.iter_mut().filter(|credited| !credited.landed) {
            if let Some(base) = self.evidence.on_base.get(&credited.commit) {
                credited.landed = true;
                landed.entry((&credited.peer, base)).or_default().extend(&credited.deeds);
            }
        }
        for ((peer, base), deeds) in landed {
            entries::land(self.writer, peer, deeds, base)?;
        }
        Ok(())
    }

    /// The commit, unless it holds a peer's work already.
    fn unaccounted(&self, id: &str) -> Result<Option<&'a Read>> {
        Ok(if accounts_for(self.writer, id)? { None } else { self.evidence.commits.get(id) })
    }

    /// The work that lives in these commits. Until it lands, it also lives in those that it was copied from.
    fn held_in(&self, commits: &[String]) -> Vec<CreditedCommit> {
        self.select(|credited| {
            let was_there = credited.held_by.iter().any(|commit| commits.contains(commit));
            commits.contains(&credited.commit) || (was_there && !credited.landed)
        })
    }

    fn select(&self, is_wanted: impl Fn(&CreditedCommit) -> bool) -> Vec<CreditedCommit> {
        self.credited.iter().filter(|credited| is_wanted(credited)).cloned().collect()
    }

    fn verdict(&self, commit: &Read) -> Result<Verdict> {
        Ok(fits::verdict(&fits::about(self.writer, commit.id())?))
    }

    fn suggester<'s>(&'s self, commit: &'s Read) -> Suggester<'s> {
        let base = self.on_base().get(commit.id());
        Suggester { writer: self.writer, repository: self.repository, commit, base }
    }

    fn on_base(&self) -> &'a HashMap<String, String> {
        &self.evidence.on_base
    }

    fn reload(&mut self) -> Result<()> {
        self.credited = credited_commits(self.writer, self.repository)?;
        Ok(())
    }
}
