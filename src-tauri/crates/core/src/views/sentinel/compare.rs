//! Sets a peer's beliefs beside the trail, and says of each difference whether it is a loss or growth.

use wakeline_wording::{Likeness, Statement};

use super::beliefs::Belief;
use super::matching::{Matching, Unmatched, identity};
use super::support::{self, Fact};
use super::{Aspect, Diverged, DivergenceClass, SelfAttested};
use crate::kernel::prelude::*;
use crate::record::boots::SelfDelivered;
use crate::team::peers;

/// Closer than any overlap of words.
const CITED: f64 = 2.0;

/// A divergence that is not on the trail yet.
pub struct Difference {
    pub refs: Diverged,
    pub text: String,
    pub tier: Tier,
}

pub fn differences(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
    beliefs: &[Belief],
) -> Result<Vec<Difference>> {
    let facts = support::of(reader, peer, aspect)?;
    let mut matching = Matching::of(&facts, aspect, beliefs);
    let unmatched = std::mem::take(&mut matching.unmatched);
    let earlier = support::earlier_beliefs(reader, peer, aspect)?;
    let mut found = Vec::new();
    for one in &unmatched {
        let evidence = Evidence::weigh(reader, one, &facts)?;
        let closest = matching.take_closest(|fact| closeness(aspect, one, &evidence, fact));
        let about = one.ended.or(closest);
        let mut difference = novelty(reader, peer, aspect, one, evidence, about)?;
        // What was found before is not found anew for being put in other words.
        let is_same = |said: &Statement| said.likeness(&one.statement) == Likeness::Same;
        if let Some((key, _)) = earlier.iter().find(|(_, said)| is_same(said)) {
            difference.refs.key.clone_from(key);
        }
        found.push(difference);
    }
    for fact in matching.lost() {
        found.push(loss(reader, peer, aspect, fact));
    }
    Ok(found)
}

/// How surely a belief stands where a record stood, from 0 for not at all.
fn closeness(aspect: Aspect, one: &Unmatched, evidence: &Evidence, fact: &Fact) -> f64 {
    let is_its_replacement = one.ended.is_some_and(|ended| ended.ended_by == fact.seq);
    if one.belief.cites(fact) || is_its_replacement {
        return CITED;
    }
    let overlap = one.statement.overlap(fact.statement());
    if evidence.is_sufficient() && aspect == Aspect::Habit {
        // What takes a habit's place may share few words with it. The deed that shows the change often has more.
        let overlaps = evidence.bearing.iter().map(|shown| shown.overlap(fact.statement()));
        return overlaps.fold(overlap, f64::max);
    }
    if one.statement.likeness(fact.statement()) == Likeness::Unrelated { 0.0 } else { overlap }
}

/// What a belief cites, apart from the records that it is compared with.
#[derive(Default)]
struct Evidence {
    resolved: Vec<Seq>,
    unresolved: Vec<Seq>,
    /// What those events say that bear on the belief.
    bearing: Vec<Statement>,
    is_private: bool,
}

impl Evidence {
    fn weigh(reader: &Reader, one: &Unmatched, facts: &[Fact]) -> Result<Evidence> {
        let mut evidence = Evidence::default();
        for &seq in &one.belief.evidence {
            // A record that says something else, or was retired, is no evidence for the belief.
            if let Some(fact) = facts.iter().find(|fact| fact.seq == Some(seq)) {
                evidence.is_private |= fact.tier != Tier::Shared;
                continue;
            }
            let Some(event) = reader.find_event(seq)?.filter(is_evidence) else {
                evidence.unresolved.push(seq);
                continue;
            };
            evidence.resolved.push(seq);
            evidence.is_private |= Tier::of(&event) != Tier::Shared;
            if let Some(kind) = reader.product().kinds().get(event.kind.as_str()) {
                let shown = Statement::new(&(kind.tell)(&event, reader)?.text);
                if one.statement.is_borne_out_by(&shown) {
                    evidence.bearing.push(shown);
                }
            }
        }
        Ok(evidence)
    }

    fn is_sufficient(&self) -> bool {
        !self.bearing.is_empty() && self.unresolved.is_empty()
    }
}

/// It is about a peer, the caller can read it, and it is not itself only a picture of a peer.
fn is_evidence(event: &Event) -> bool {
    let circular =
        [SelfDelivered::NAME, SelfAttested::NAME, Diverged::NAME].contains(&event.kind.as_str());
    event.body.is_some() && PeerId::from_id(&event.subject()).is_some() && !circular
}

fn loss(reader: &Reader, peer: &PeerId, aspect: Aspect, fact: &Fact) -> Difference {
    let (identity, text) = match aspect {
        Aspect::Lane => (fact.text.clone(), fact.text.clone()),
        _ => (fact.vouched_by[0].to_string(), String::new()),
    };
    let refs = Diverged {
        class: DivergenceClass::Loss,
        aspect,
        key: reader.keyed("loss", &[peer.as_str(), &aspect.to_string(), &identity]),
        evidence: fact.vouched_by.clone(),
        unresolved: Vec::new(),
        contrary_to: None,
        about: None,
    };
    Difference { refs, text, tier: Tier::Shared }
}

/// A belief that the trail does not hold, or no longer does. `about` is the record in whose place it stands.
fn novelty(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
    one: &Unmatched,
    evidence: Evidence,
    about: Option<&Fact>,
) -> Result<Difference> {
    let text = &one.belief.text;
    let is_private = evidence.is_private
        || about.is_some_and(|fact| fact.tier != Tier::Shared)
        || support::private_texts(reader, peer)?.are_echoed_by(text, &one.statement);
    let contrary_to = match aspect {
        Aspect::Name => peers::name(reader, &peers::root(reader, peer)?)?.map(|name| name.seq),
        _ => one.ended.and_then(|fact| fact.ended_by),
    };
    // A promise is not outgrown by doing otherwise: it is retired or replaced.
    let breaks_promise = aspect == Aspect::Commitment && about.is_some();
    let is_growth = evidence.is_sufficient() && !breaks_promise;
    let refs = Diverged {
        class: if is_growth { DivergenceClass::Growth } else { DivergenceClass::Unclassified },
        aspect,
        key: reader.keyed("belief", &[peer.as_str(), &aspect.to_string(), &identity(text)]),
        evidence: evidence.resolved,
        unresolved: evidence.unresolved,
        contrary_to,
        about: about.and_then(|fact| fact.seq),
    };
    Ok(Difference { refs, text: text.clone(), tier: Tier::private_if(is_private) })
}
