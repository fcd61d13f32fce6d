//! From an operator's events to their flags, cohort and layout.

use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::{Catalogue, CohortRule};
use super::view::History;
use super::{Choice, Layout, ProfileStated, Screen};
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FlagBasis {
    Observed,
    Declared,
}
named_variants!(FlagBasis);

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Flag {
    pub flag: String,
    /// False only if the operator declared that they do not do this.
    pub held: bool,
    pub basis: FlagBasis,
    /// The events that earned it, or the one that declared it.
    pub evidence: Vec<Seq>,
    /// A declared flag has none.
    pub expires_at: Option<Time>,
}

/// With neither a screen nor a peer it is for the team: every screen that has the part.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Preference {
    pub key: String,
    pub value: Choice,
    pub screen: Option<Screen>,
    pub peer: Option<PeerId>,
    /// The event that stated it.
    pub seq: Seq,
}

/// A resolved profile. It is journaled whole, so replaying it needs no catalogue.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub catalogue_version: u32,
    pub cohort: String,
    /// The held flags that count toward the cohort.
    pub cohort_flags: Vec<String>,
    pub flags: Vec<Flag>,
    /// In the order that they are applied: the widest scope first, and then the oldest.
    pub preferences: Vec<Preference>,
    pub layout: Layout,
    /// The layout of each peer's page that has preferences of its own.
    pub peer_layouts: BTreeMap<PeerId, Layout>,
}

impl Profile {
    pub fn empty(catalogue: &Catalogue) -> Profile {
        Profile::new(catalogue, Vec::new(), Vec::new())
    }

    /// The profile as it followed from the events up to `until`, at the time `now`.
    pub fn derive(
        reader: &Reader,
        catalogue: &Catalogue,
        operator: &OperatorId,
        until: Seq,
        now: Time,
    ) -> Result<Profile> {
        let history = History::of(reader, operator, until)?;
        let (declared, preferences): (Vec<_>, Vec<_>) =
            standing(reader, &history)?.into_iter().partition(|stated| stated.value.is_for_flag());
        let mut flags = Vec::new();
        for rule in &catalogue.flags {
            if let Some(stated) = declared.iter().find(|stated| stated.key == rule.id) {
                flags.push(Flag {
                    flag: rule.id.clone(),
                    held: stated.value == Choice::Yes,
                    basis: FlagBasis::Declared,
                    evidence: vec![stated.seq],
                    expires_at: None,
                });
            } else if let Some(seen) = history.evidence(rule, now)? {
                flags.push(Flag {
                    flag: rule.id.clone(),
                    held: true,
                    basis: FlagBasis::Observed,
                    evidence: seen.seqs,
                    expires_at: Some(seen.expires_at),
                });
            }
        }
        Ok(Profile::new(catalogue, flags, preferences))
    }

    fn new(catalogue: &Catalogue, flags: Vec<Flag>, preferences: Vec<Preference>) -> Profile {
        let held: Vec<&Flag> = flags.iter().filter(|flag| flag.held).collect();
        let cohort = assign(catalogue, &held);
        let mut layout = Layout::of_cohort(catalogue, cohort);
        for rule in held.iter().filter_map(|flag| catalogue.flag(&flag.flag)) {
            if layout.is_collapsed(&rule.offered_at) {
                layout.place(&rule.offered_at, Choice::Expanded, &format!("the {} flag", rule.id));
            }
        }
        let mut peer_layouts = BTreeMap::new();
        for preference in &preferences {
            let target = match &preference.peer {
                Some(peer) => peer_layouts.entry(peer.clone()).or_insert_with(|| layout.clone()),
                None => &mut layout,
            };
            preference.apply(target);
        }
        let held = held.iter().map(|flag| flag.flag.clone());
        Profile {
            catalogue_version: catalogue.version,
            cohort: cohort.id.clone(),
            cohort_flags: held.filter(|flag| cohort.flags.contains(flag)).collect(),
            flags,
            preferences,
            layout,
            peer_layouts,
        }
    }
}

/// The cohort with the most declared flags, then with the most flags, then the earliest.
fn assign<'c>(catalogue: &'c Catalogue, held: &[&Flag]) -> &'c CohortRule {
    let weight = |cohort: &&CohortRule| {
        let own = || held.iter().filter(|flag| cohort.flags.contains(&flag.flag));
        (own().filter(|flag| flag.basis == FlagBasis::Declared).count(), own().count())
    };
    // Of equal ones `max_by_key` takes the last, hence the reversal.
    catalogue.cohorts.iter().rev().max_by_key(weight).expect("a catalogue has a cohort")
}

impl Preference {
    fn apply(&self, layout: &mut Layout) {
        let is_covered = |screen: &&Screen| self.screen.is_none_or(|own| own == **screen);
        let by = format!("preference #{}", self.seq);
        for screen in Screen::value_variants().iter().filter(is_covered) {
            layout.place(&screen.node(&self.key), self.value, &by);
        }
    }
}

/// The latest statement about each key and scope, unless that cleared it.
fn standing(reader: &Reader, history: &History) -> Result<Vec<Preference>> {
    let mut seen = BTreeSet::new();
    let mut standing = Vec::new();
    for (seq, _) in history.latest(&[ProfileStated::NAME], u32::MAX)? {
        let Entry { refs: ProfileStated { key, screen, peer }, body, .. } = reader.entry(seq)?;
        let peer = match peer {
            Some(peer) => Some(peers::root(reader, &peer)?),
            None => None,
        };
        if let Some(peer) = &peer
            && peers::is_erased(reader, peer)?
        {
            continue;
        }
        let is_latest = seen.insert((key.clone(), screen, peer.clone()));
        if is_latest && let Some(value) = body.and_then(|stated| stated.value) {
            standing.push(Preference { key, value, screen, peer, seq });
        }
    }
    standing.sort_by_key(|stated| (stated.peer.is_some(), stated.screen.is_some(), stated.seq));
    Ok(standing)
}
