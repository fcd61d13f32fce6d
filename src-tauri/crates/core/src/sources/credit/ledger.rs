//! Turns evidence into events, in one transaction. Entering the same evidence again adds nothing.

use std::collections::{BTreeMap, HashMap};

use super::entries::{carry, land, supersede};
use super::evidence::{Act, Evidence, Read};
use super::works::{CreditedCommit, accounts_for, works};
use super::{Basis, Carrier, CreditSuggested, Doubt, RULES, Suggested};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted};
use crate::team::peers;

pub struct Ledger<'a> {
    writer: &'a Writer<'a>,
    repository: &'a RepositoryId,
    on_base: &'a HashMap<String, String>,
    works: Vec<CreditedCommit>,
}

impl<'a> Ledger<'a> {
    pub fn open(
        writer: &'a Writer<'a>,
        repository: &'a RepositoryId,
        on_base: &'a HashMap<String, String>,
    ) -> Result<Ledger<'a>> {
        Ok(Ledger { writer, repository, on_base, works: works(writer, repository)? })
    }

    pub fn enter(mut self, evidence: &Evidence) -> Result<()> {
        let writer = self.writer;
        // Git was read before one of these peers was erased. The next trace reads it again.
        for (_, act) in &evidence.acts {
            let (Act::Made { awake, .. } | Act::Amended { awake, .. }) = act else { continue };
            for (peer, _) in awake {
                if peers::is_erased(writer, peer)? {
                    return Ok(());
                }
            }
        }
        let unaccounted = |id: &String| {
            Ok::<_, Error>(if accounts_for(writer, id)? { None } else { evidence.commits.get(id) })
        };
        for (_, act) in &evidence.acts {
            match act {
                Act::Made { commit, awake } => {
                    unaccounted(commit)?.map_or(Ok(()), |commit| self.made(commit, awake))?
                }
                Act::Amended { old, commit, awake } => {
                    unaccounted(commit)?
                        .map_or(Ok(()), |commit| self.amended(old, commit, awake))?;
                }
                Act::Rebased { old, new, squashed } => {
                    let new: Vec<&Read> = new
                        .iter()
                        .filter_map(|id| unaccounted(id).transpose())
                        .collect::<Result<_>>()?;
                    self.rebased(old, &new, *squashed)?;
                }
            }
        }
        self.land()?;
        for id in &evidence.arrivals {
            unaccounted(id)?.map_or(Ok(()), |commit| self.arrived(commit))?;
        }
        self.land()?;
        for (key, mark) in &evidence.traced {
            writer.execute(
                "INSERT OR REPLACE INTO traced (key, mark) VALUES (?1, ?2)",
                (key, mark),
            )?;
        }
        Ok(())
    }

    /// A commit by hand is new work, unless it squashes the peer's own or merges anyone's into a base branch.
    fn made(&mut self, commit: &Read, awake: &[(PeerId, WakeId)]) -> Result<()> {
        let merges = self.on_base.contains_key(commit.id());
        let eligible = |work: &&CreditedCommit| {
            !work.landed
                && !self.on_base.contains_key(&work.commit)
                && (merges || awake.iter().any(|(peer, _)| *peer == work.peer))
        };
        let earlier: Vec<&CreditedCommit> = self.works.iter().filter(eligible).collect();
        let redoes_a_revert =
            earlier.iter().any(|work| work.print.sum == commit.print.sum.wrapping_neg());
        let squashed = owned(commit.candidate().made_of(&earlier));
        if !squashed.is_empty() && !redoes_a_revert {
            return self.carry(&squashed, commit, Basis::SameChange);
        }
        if merges {
            self.suggest_resembling(commit, &earlier)?;
        }
        match awake {
            [(peer, wake)] => self.credit(commit, peer, *wake).map(drop),
            _ => self.suggest_to_each(commit, awake, Doubt::SharedTree),
        }
    }

    /// Work stays its maker's, whoever amends it.
    fn amended(&mut self, old: &str, commit: &Read, awake: &[(PeerId, WakeId)]) -> Result<()> {
        let before = owned(self.works.iter().filter(|work| work.commit == old).collect());
        if before.is_empty() {
            self.suggest_to_each(commit, awake, Doubt::AmendsAnother)
        } else {
            self.rewrite(&before, commit)
        }
    }

    fn rebased(&mut self, old: &[String], new: &[&Read], squashed: bool) -> Result<()> {
        let mut left = owned(self.works.iter().filter(|work| old.contains(&work.commit)).collect());
        let mut pairs: Vec<(&Read, Vec<CreditedCommit>)> = Vec::new();
        let mut changed = Vec::new();
        for commit in new {
            let same = owned(commit.candidate().made_of(&left.iter().collect::<Vec<_>>()));
            left.retain(|work| same.iter().all(|taken| taken.carrier != work.carrier));
            if same.is_empty() { changed.push((*commit, same)) } else { pairs.push((commit, same)) }
        }
        // What is left met a conflict or an edit. Such a commit keeps its author date, and a squash keeps its files.
        for work in left {
            let rank = |commit: &Read| {
                let (candidate, same_date) =
                    (commit.candidate(), commit.print.authored_at == work.print.authored_at);
                (
                    candidate.is_copy_of(&work),
                    (same_date || squashed) && candidate.shares_a_path(&work),
                )
            };
            let likely =
                changed.iter_mut().rev().filter(|(commit, _)| rank(commit) != (false, false));
            if let Some((_, works)) =
                likely.max_by_key(|(commit, works)| (rank(commit), works.is_empty()))
            {
                works.push(work);
            }
        }
        pairs
            .into_iter()
            .chain(changed)
            .try_for_each(|(commit, works)| self.rewrite(&works, commit))
    }

    /// A commit that no wake is known to have made.
    fn arrived(&mut self, commit: &Read) -> Result<()> {
        let works: Vec<&CreditedCommit> = self.works.iter().collect();
        match owned(commit.candidate().made_of(&works)) {
            same if same.is_empty() => self.suggest_resembling(commit, &works),
            same => self.carry(&same, commit, Basis::SameChange),
        }
    }

    /// A deed whose message or files changed is replaced, so that it reads as the commit does.
    fn rewrite(&mut self, works: &[CreditedCommit], commit: &Read) -> Result<()> {
        let now = &commit.credit.body;
        match works {
            [work]
                if work.deeds.len() == 1
                    && (&work.body.message, &work.body.paths) != (&now.message, &now.paths) =>
            {
                let old = self.writer.entry::<DeedCommitted>(work.deeds[0])?;
                let by = self.credit(
                    commit,
                    &work.peer,
                    old.refs.wake.expect("only a deed of a wake is credited work"),
                )?;
                self.works.retain(|kept| kept.carrier != work.carrier);
                deeds::of_commit(self.writer, &old.refs.commit)?
                    .into_iter()
                    .try_for_each(|deed| supersede(self.writer, deed, by))
            }
            _ => self.carry(works, commit, Basis::Reflog),
        }
    }

    /// Gives the peer the author's deed, and takes it from the author if an import came first.
    pub fn credit(&mut self, commit: &Read, peer: &PeerId, wake: WakeId) -> Result<Seq> {
        let author = deeds::of_commit(self.writer, &deeds::commit_key(self.writer, commit.id()))?
            .into_iter()
            .next();
        let print = commit.print.sampled();
        let deed =
            commit.credit.write_for(self.writer, self.repository, peer, wake, print.clone())?;
        author.map_or(Ok(()), |author| supersede(self.writer, author, deed))?;
        let (peer, body) = (peer.clone(), self.writer.entry::<DeedCommitted>(deed)?.body);
        let work = |body| CreditedCommit {
            peer,
            deeds: vec![deed],
            carrier: deed,
            commit: commit.id().into(),
            print,
            body,
            landed: false,
        };
        self.works.extend(body.map(work));
        Ok(deed)
    }

    fn carry(&mut self, carried: &[CreditedCommit], commit: &Read, basis: Basis) -> Result<()> {
        let carrier = Carrier { commit: commit.id().into(), print: commit.print.sampled() };
        for (peer, deeds) in by_peer(carried) {
            carry(self.writer, peer, deeds, carrier.clone(), basis)?;
        }
        if !carried.is_empty() {
            self.works = works(self.writer, self.repository)?;
        }
        Ok(())
    }

    fn land(&mut self) -> Result<()> {
        let mut landed = BTreeMap::<(&PeerId, &String), Vec<Seq>>::new();
        for work in self.works.iter_mut().filter(|work| !work.landed) {
            if let Some(base) = self.on_base.get(&work.commit) {
                work.landed = true;
                landed.entry((&work.peer, base)).or_default().extend(&work.deeds);
            }
        }
        landed
            .into_iter()
            .try_for_each(|((peer, base), deeds)| land(self.writer, peer, deeds, base))
    }

    fn suggest_resembling(&self, commit: &Read, works: &[&CreditedCommit]) -> Result<()> {
        let resembling = owned(commit.candidate().resembles(works));
        by_peer(&resembling)
            .into_iter()
            .try_for_each(|(peer, deeds)| self.suggest(commit, peer, Doubt::Resembles, deeds, None))
    }

    fn suggest_to_each(
        &self,
        commit: &Read,
        awake: &[(PeerId, WakeId)],
        doubt: Doubt,
    ) -> Result<()> {
        awake
            .iter()
            .try_for_each(|(peer, wake)| self.suggest(commit, peer, doubt, Vec::new(), Some(*wake)))
    }

    fn suggest(
        &self,
        commit: &Read,
        peer: &PeerId,
        doubt: Doubt,
        deeds: Vec<Seq>,
        wake: Option<WakeId>,
    ) -> Result<()> {
        let key = deeds::commit_key(self.writer, commit.id());
        if self.writer.exists(
            "SELECT 1 FROM view.credit_suggestions WHERE commit_key = ?1 AND peer = ?2",
            (&key, peer),
        )? {
            return Ok(());
        }
        let refs = CreditSuggested {
            commit: key,
            repository: self.repository.clone(),
            doubt,
            deeds,
            wake,
            rules: RULES,
        };
        let carrier = Carrier { commit: commit.id().into(), print: commit.print.sampled() };
        let body = Suggested { carrier, base: self.on_base.get(commit.id()).cloned() };
        self.writer.append(Draft::new(peer, refs, body).by(Id::wakeline())).map(drop)
    }
}

fn owned(works: Vec<&CreditedCommit>) -> Vec<CreditedCommit> {
    works.into_iter().cloned().collect()
}

fn by_peer(works: &[CreditedCommit]) -> BTreeMap<&PeerId, Vec<Seq>> {
    let mut deeds = BTreeMap::<&PeerId, Vec<Seq>>::new();
    works.iter().for_each(|work| deeds.entry(&work.peer).or_default().extend(&work.deeds));
    deeds
}
