//! Sets a peer's beliefs beside the trail, by event reference or by normalised text.

use std::collections::{HashMap, HashSet};

use super::beliefs::Belief;
use super::support::{self, Fact};
use super::{Aspect, Diverged, DivergenceClass, SelfAttested};
use crate::contract::quote;
use crate::kernel::prelude::*;
use crate::record::boots::SelfDelivered;
use crate::team::peers;

/// A divergence that is not on the trail yet.
pub struct Difference {
    pub refs: Diverged,
    pub text: String,
    pub tier: Tier,
}

/// Texts that differ only in case, accents, spacing or punctuation have the same one.
pub fn comparable(text: &str) -> String {
    let words = text::normalised(text);
    if words.is_empty() { text.to_owned() } else { words }
}

pub fn differences(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
    beliefs: &[Belief],
) -> Result<Vec<Difference>> {
    let facts = support::of(reader, peer, aspect)?;
    let Mismatches { unsupported, lost } = mismatches(&facts, aspect, beliefs);
    let mut found = Vec::new();
    for Unsupported { belief, ended } in unsupported {
        found.push(novelty(reader, peer, aspect, belief, ended)?);
    }
    for fact in lost {
        found.push(loss(reader, peer, aspect, fact));
    }
    Ok(found)
}

struct Mismatches<'a> {
    unsupported: Vec<Unsupported<'a>>,
    /// The facts that the peer should have attested, and did not.
    lost: Vec<&'a Fact>,
}

/// A belief that no standing fact bears out.
struct Unsupported<'a> {
    belief: &'a Belief,
    /// The retired fact that it means, if there is one.
    ended: Option<&'a Fact>,
}

fn mismatches<'a>(facts: &'a [Fact], aspect: Aspect, beliefs: &'a [Belief]) -> Mismatches<'a> {
    let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
    let mut by_event: HashMap<Seq, usize> = HashMap::new();
    for (index, fact) in facts.iter().enumerate() {
        // A self-view cuts a long text short, and that may be all that the peer has read of it.
        for form in [comparable(&fact.text), comparable(&quote(&fact.text))] {
            by_text.entry(form).or_default().push(index);
        }
        if let Some(seq) = fact.seq {
            by_event.insert(seq, index);
        }
    }

    let mut held = HashSet::new();
    let mut unsupported = Vec::new();
    for belief in beliefs {
        let mut meant = by_text.get(&comparable(&belief.text)).cloned().unwrap_or_default();
        for seq in &belief.evidence {
            if let Some(&index) = by_event.get(seq) {
                meant.push(index);
            }
        }
        let stands = meant.iter().any(|&index| facts[index].ended_by.is_none());
        if !stands {
            let ended = meant.first().map(|&index| &facts[index]);
            unsupported.push(Unsupported { belief, ended });
        }
        held.extend(meant);
    }

    let mut lost = Vec::new();
    // A peer has one name, so holding another is a contrary belief and no loss.
    if aspect != Aspect::Name || beliefs.is_empty() {
        for (index, fact) in facts.iter().enumerate() {
            if !fact.vouched_by.is_empty() && !held.contains(&index) {
                lost.push(fact);
            }
        }
    }
    Mismatches { unsupported, lost }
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
    };
    Difference { refs, text, tier: Tier::Shared }
}

/// A belief that the trail does not hold, or no longer does.
fn novelty(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
    belief: &Belief,
    ended: Option<&Fact>,
) -> Result<Difference> {
    let mut evidence = Vec::new();
    let mut unresolved = Vec::new();
    let words = comparable(&belief.text);
    let mut private = ended.is_some_and(|fact| fact.tier != Tier::Shared)
        || support::private_texts(reader, peer)?.0.contains(&words);
    for &seq in &belief.evidence {
        // What was retired is no evidence that it holds again.
        if ended.is_some_and(|fact| fact.seq == Some(seq)) {
            continue;
        }
        match reader.find_event(seq)?.filter(is_evidence) {
            Some(event) => {
                private |= Tier::of(&event) != Tier::Shared;
                evidence.push(seq);
            }
            None => unresolved.push(seq),
        }
    }
    let grown = !evidence.is_empty() && unresolved.is_empty();
    let tier = Tier::private_if(private);
    let contrary_to = match aspect {
        Aspect::Name => peers::name(reader, &peers::root(reader, peer)?)?.map(|name| name.seq),
        _ => ended.and_then(|fact| fact.ended_by),
    };
    let refs = Diverged {
        class: if grown { DivergenceClass::Growth } else { DivergenceClass::Unclassified },
        aspect,
        key: reader.keyed("belief", &[peer.as_str(), &aspect.to_string(), &words]),
        evidence,
        unresolved,
        contrary_to,
    };
    Ok(Difference { refs, text: belief.text.clone(), tier })
}

/// It is about a peer, the caller can read it, and it is not itself only a picture of a peer.
fn is_evidence(event: &Event) -> bool {
    let circular =
        [SelfDelivered::NAME, SelfAttested::NAME, Diverged::NAME].contains(&event.kind.as_str());
    event.body.is_some() && PeerId::from_id(&event.subject()).is_some() && !circular
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact(text: &str, seq: Seq) -> Fact {
        Fact {
            text: text.into(),
            tier: Tier::Shared,
            seq: Some(seq),
            vouched_by: vec![seq],
            ended_by: None,
        }
    }

    fn belief(text: &str, evidence: &[Seq]) -> Belief {
        Belief { text: text.into(), is_masked: false, evidence: evidence.to_vec() }
    }

    #[test]
    fn texts_without_words_are_compared_as_they_are() {
        assert_ne!(comparable("!!"), comparable("??"));
    }

    #[test]
    fn a_fact_is_held_by_its_words_or_its_event_and_is_otherwise_lost() {
        let facts = [fact("Fix the café.", 1), fact("Ship it", 2), fact("Write docs", 3)];
        let beliefs = [belief("fix the CAFE", &[]), belief("Release", &[2])];
        let found = mismatches(&facts, Aspect::Commitment, &beliefs);
        assert!(found.unsupported.is_empty());
        assert_eq!(found.lost.len(), 1);
        assert_eq!(found.lost[0].seq, Some(3));
    }

    #[test]
    fn a_retired_fact_supports_no_belief() {
        let facts = [Fact { vouched_by: Vec::new(), ended_by: Some(9), ..fact("Ship it", 2) }];
        let beliefs = [belief("Ship it", &[])];
        let found = mismatches(&facts, Aspect::Commitment, &beliefs);
        assert_eq!(found.unsupported[0].ended.unwrap().ended_by, Some(9));
        assert!(found.lost.is_empty());
    }

    #[test]
    fn another_name_is_no_loss_but_no_name_is() {
        let facts = [fact("Heron", 1)];
        let beliefs = [belief("Wren", &[])];
        let renamed = mismatches(&facts, Aspect::Name, &beliefs);
        assert_eq!(renamed.unsupported.len(), 1);
        assert!(renamed.lost.is_empty());
        assert_eq!(mismatches(&facts, Aspect::Name, &[]).lost.len(), 1);
    }
}
