//! Turns evidence into events, in one transaction. Entering the same evidence again adds nothing.

use std::collections::{BTreeMap, HashMap};

use super::credited::{CreditedCommit, accounts_for, credited_commits};
use super::entries::{carry, land, supersede};
use super::evidence::{Act, Evidence, Read};
use super::{Basis, Carrier, CreditSuggested, Doubt, RULES, Suggested};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted};
use crate::team::peers;

pub struct Ledger<'a> {
    writer: &'a Writer<'a>,
    repository: &'a RepositoryId,
    on_base: &'a HashMap<String, String>,
    credited_commits: Vec<CreditedCommit>,
}

impl<'a> Ledger<'a> {
    pub fn open(
        writer: &'a Writer<'a>,
        repository: &'a RepositoryId,
        on_base: &'a HashMap<String, String>,
    ) -> Result<Ledger<'a>> {
        Ok(Ledger {
            writer,
            repository,
            on_base,
            credited_commits: credited_commits(writer, repository)?,
        })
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
                    if let Some(commit) = unaccounted(commit)? {
                        self.made(commit, awake)?;
                    }
                }
                Act::Amended { old, commit, awake } => {
                    if let Some(commit) = unaccounted(commit)? {
                        self.amended(old, commit, awake)?;
                    }
                }
                Act::Rebased { old, new, squashed } => {
                    let mut commits = Vec::new();
                    for id in new {
                        commits.extend(unaccounted(id)?);
                    }
                    self.rebased(old, &commits, *squashed)?;
                }
            }
        }
        self.land()?;
        for id in &evidence.arrivals {
            if let Some(commit) = unaccounted(id)? {
                self.arrived(commit)?;
            }
        }
        self.land()?;
        for (key, position) in &evidence.traced {
            writer.execute(
                "INSERT OR REPLACE INTO traced (key, mark) VALUES (?1, ?2)",
                (key, position),
            )?;
        }
        Ok(())
    }

    /// A commit by hand is new work, unless it squashes the peer's own or merges anyone's into a base branch.
    fn made(&mut self, commit: &Read, awake: &[(PeerId, WakeId)]) -> Result<()> {
        let merges = self.on_base.contains_key(commit.id());
        let eligible = |credited: &&CreditedCommit| {
            !credited.landed
                && !self.on_base.contains_key(&credited.commit)
                && (merges || awake.iter().any(|(peer, _)| *peer == credited.peer))
        };
        let earlier: Vec<&CreditedCommit> = self.credited_commits.iter().filter(eligible).collect();
        let redoes_a_revert = earlier
            .iter()
            .any(|credited| credited.fingerprint.sum == commit.fingerprint.sum.wrapping_neg());
        let squashed = owned(commit.candidate().made_of(&earlier));
        if !squashed.is_empty() && !redoes_a_revert {
            return self.carry(&squashed, commit, Basis::SameChange);
        }
        if merges {
            self.suggest_resembling(commit, &earlier)?;
        }
        match awake {
            [(peer, wake)] => {
                self.credit(commit, peer, *wake)?;
                Ok(())
            }
            _ => self.suggest_to_each(commit, awake, Doubt::SharedTree),
        }
    }

    /// Work stays its maker's, whoever amends it.
    fn amended(&mut self, old: &str, commit: &Read, awake: &[(PeerId, WakeId)]) -> Result<()> {
        let before =
            owned(self.credited_commits.iter().filter(|credited| credited.commit == old).collect());
        if before.is_empty() {
            self.suggest_to_each(commit, awake, Doubt::AmendsAnother)
        } else {
            self.rewrite(&before, commit)
        }
    }

    fn rebased(&mut self, old: &[String], new: &[&Read], squashed: bool) -> Result<()> {
        let mut left = owned(
            self.credited_commits
                .iter()
                .filter(|credited| old.contains(&credited.commit))
                .collect(),
        );
        let mut pairs: Vec<(&Read, Vec<CreditedCommit>)> = Vec::new();
        let mut changed = Vec::new();
        for commit in new {
            let same = owned(commit.candidate().made_of(&left.iter().collect::<Vec<_>>()));
            left.retain(|credited| same.iter().all(|taken| taken.carrier != credited.carrier));
            if same.is_empty() { changed.push((*commit, same)) } else { pairs.push((commit, same)) }
        }
        // What is left met a conflict or an edit. Such a commit keeps its author date, and a squash keeps its files.
        for credited in left {
            let rank = |commit: &Read| {
                let (candidate, same_date) = (
                    commit.candidate(),
                    commit.fingerprint.authored_at == credited.fingerprint.authored_at,
                );
                (
                    candidate.is_copy_of(&credited),
                    (same_date || squashed) && candidate.shares_a_path(&credited),
                )
            };
            let likely =
                changed.iter_mut().rev().filter(|(commit, _)| rank(commit) != (false, false));
            if let Some((_, credited_commits)) = likely.max_by_key(|(commit, credited_commits)| {
                (rank(commit), credited_commits.is_empty())
            }) {
                credited_commits.push(credited);
            }
        }
        for (commit, parts) in pairs.into_iter().chain(changed) {
            self.rewrite(&parts, commit)?;
        }
        Ok(())
    }

    /// A commit that no wake is known to have made.
    fn arrived(&mut self, commit: &Read) -> Result<()> {
        let credited_commits: Vec<&CreditedCommit> = self.credited_commits.iter().collect();
        match owned(commit.candidate().made_of(&credited_commits)) {
            same if same.is_empty() => self.suggest_resembling(commit, &credited_commits),
            same => self.carry(&same, commit, Basis::SameChange),
        }
    }

    /// A deed whose message or files changed is replaced, so that it reads as the commit does.
    fn rewrite(&mut self, credited_commits: &[CreditedCommit], commit: &Read) -> Result<()> {
        let now = &commit.credit.body;
        match credited_commits {
            [credited]
                if credited.deeds.len() == 1
                    && (&credited.body.message, &credited.body.paths)
                        != (&now.message, &now.paths) =>
            {
                let old = self.writer.entry::<DeedCommitted>(credited.deeds[0])?;
                let by = self.credit(
                    commit,
                    &credited.peer,
                    old.refs.wake.expect("only a deed of a wake is credited work"),
                )?;
                self.credited_commits.retain(|kept| kept.carrier != credited.carrier);
                for deed in deeds::of_commit(self.writer, &old.refs.commit)? {
                    supersede(self.writer, deed, by)?;
                }
                Ok(())
            }
            _ => self.carry(credited_commits, commit, Basis::Reflog),
        }
    }

    /// Gives the peer the author's deed, and takes it from the author if an import came first.
    pub fn credit(&mut self, commit: &Read, peer: &PeerId, wake: WakeId) -> Result<Seq> {
        let author = deeds::of_commit(self.writer, &deeds::commit_key(self.writer, commit.id()))?
            .into_iter()
            .next();
        let fingerprint = commit.fingerprint.sampled();
        let deed = commit.credit.write_for(
            self.writer,
            self.repository,
            peer,
            wake,
            fingerprint.clone(),
        )?;
        if let Some(author) = author {
            supersede(self.writer, author, deed)?;
        }
        let (peer, body) = (peer.clone(), self.writer.entry::<DeedCommitted>(deed)?.body);
        let credited = |body| CreditedCommit {
            peer,
            deeds: vec![deed],
            carrier: deed,
            commit: commit.id().into(),
            fingerprint,
            body,
            landed: false,
        };
        self.credited_commits.extend(body.map(credited));
        Ok(deed)
    }

    fn carry(&mut self, carried: &[CreditedCommit], commit: &Read, basis: Basis) -> Result<()> {
        let carrier = Carrier { commit: commit.id().into(), print: commit.fingerprint.sampled() };
        for (peer, deeds) in by_peer(carried) {
            carry(self.writer, peer, deeds, carrier.clone(), basis)?;
        }
        if !carried.is_empty() {
            self.credited_commits = credited_commits(self.writer, self.repository)?;
        }
        Ok(())
    }

    fn land(&mut self) -> Result<()> {
        let mut landed = BTreeMap::<(&PeerId, &String), Vec<Seq>>::new();
        for credited in self.credited_commits.iter_mut().filter(|credited| !credited.landed) {
            if let Some(base) = self.on_base.get(&credited.commit) {
                credited.landed = true;
                landed.entry((&credited.peer, base)).or_default().extend(&credited.deeds);
            }
        }
        for ((peer, base), deeds) in landed {
            land(self.writer, peer, deeds, base)?;
        }
        Ok(())
    }

    fn suggest_resembling(
        &self,
        commit: &Read,
        credited_commits: &[&CreditedCommit],
    ) -> Result<()> {
        let resembling = owned(commit.candidate().resembles(credited_commits));
        for (peer, deeds) in by_peer(&resembling) {
            self.suggest(commit, peer, Doubt::Resembles, deeds, None)?;
        }
        Ok(())
    }

    fn suggest_to_each(
        &self,
        commit: &Read,
        awake: &[(PeerId, WakeId)],
        doubt: Doubt,
    ) -> Result<()> {
        for (peer, wake) in awake {
            self.suggest(commit, peer, doubt, Vec::new(), Some(*wake))?;
        }
        Ok(())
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
        let carrier = Carrier { commit: commit.id().into(), print: commit.fingerprint.sampled() };
        let body = Suggested { carrier, base: self.on_base.get(commit.id()).cloned() };
        self.writer.append(Draft::new(peer, refs, body).by(Id::wakeline()))?;
        Ok(())
    }
}

fn owned(credited_commits: Vec<&CreditedCommit>) -> Vec<CreditedCommit> {
    credited_commits.into_iter().cloned().collect()
}

fn by_peer(credited_commits: &[CreditedCommit]) -> BTreeMap<&PeerId, Vec<Seq>> {
    let mut deeds = BTreeMap::<&PeerId, Vec<Seq>>::new();
    credited_commits
        .iter()
        .for_each(|credited| deeds.entry(&credited.peer).or_default().extend(&credited.deeds));
    deeds
}
