//! Sets a peer's beliefs beside the trail, by event reference or by normalised text.

use std::collections::{HashMap, HashSet};

use super::beliefs::Belief;
use super::{Aspect, Diverged, DivergenceClass, SelfAttested, support};
use crate::contract::quote;
use crate::kernel::prelude::*;
use crate::record::boots::SelfDelivered;

/// A divergence that is not on the trail yet.
pub struct Difference {
    pub refs: Diverged,
    pub text: String,
    pub tier: Tier,
}

/// Texts that differ only in case, accents, spacing or punctuation have the same one.
pub fn comparable(text: &str) -> String {
    Some(text::normalised(text))
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| text.to_owned())
}

pub fn differences(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
    beliefs: &[Belief],
) -> Result<Vec<Difference>> {
    let record = support::of(reader, peer, aspect)?;
    let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, fact) in record.iter().enumerate() {
        // A self-view cuts a long text short, and that may be all that the peer has read of it.
        for form in [comparable(&fact.text), comparable(&quote(&fact.text))] {
            by_text.entry(form).or_default().push(index);
        }
    }
    let by_event: HashMap<Seq, usize> =
        record.iter().enumerate().filter_map(|(index, fact)| Some((fact.seq?, index))).collect();

    let (mut held, mut found) = (HashSet::new(), Vec::new());
    for belief in beliefs {
        let worded = by_text.get(&comparable(&belief.text)).into_iter().flatten();
        let meant: Vec<usize> = worded
            .chain(belief.evidence.iter().filter_map(|seq| by_event.get(seq)))
            .copied()
            .collect();
        if meant.iter().all(|&index| record[index].ended_by.is_some()) {
            found.push(novelty(
                reader,
                peer,
                aspect,
                belief,
                meant.first().map(|&index| &record[index]),
            )?);
        }
        held.extend(meant);
    }
    // A peer has one name, so holding another is a contrary belief and no loss.
    if aspect != Aspect::Name || beliefs.is_empty() {
        let lost = record
            .iter()
            .enumerate()
            .filter(|(index, fact)| !fact.vouched_by.is_empty() && !held.contains(index));
        found.extend(lost.map(|(_, fact)| loss(reader, peer, aspect, fact)));
    }
    Ok(found)
}

fn loss(reader: &Reader, peer: &PeerId, aspect: Aspect, fact: &support::Fact) -> Difference {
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
    ended: Option<&support::Fact>,
) -> Result<Difference> {
    let (mut evidence, mut unresolved) = (Vec::new(), Vec::new());
    let words = comparable(&belief.text);
    let mut private = ended.is_some_and(|fact| fact.tier == Tier::Private)
        || support::private_texts(reader, peer)?.0.contains(&words);
    // What was retired is no evidence that it holds again.
    for &seq in
        belief.evidence.iter().filter(|&&seq| ended.is_none_or(|fact| fact.seq != Some(seq)))
    {
        match reader.find_event(seq)?.filter(is_evidence) {
            Some(event) => {
                private |= Tier::of(&event) == Tier::Private;
                evidence.push(seq);
            }
            None => unresolved.push(seq),
        }
    }
    let grown = !evidence.is_empty() && unresolved.is_empty();
    let tier = Tier::private_if(private);
    let refs = Diverged {
        class: if grown { DivergenceClass::Growth } else { DivergenceClass::Unclassified },
        aspect,
        key: reader.keyed("belief", &[peer.as_str(), &aspect.to_string(), &words]),
        evidence,
        unresolved,
        contrary_to: match aspect {
            Aspect::Name => {
                crate::team::peers::name(reader, &crate::team::peers::root(reader, peer)?)?
                    .map(|name| name.seq)
            }
            _ => ended.and_then(|fact| fact.ended_by),
        },
    };
    Ok(Difference { refs, text: belief.text.clone(), tier })
}

/// It is about a peer, the caller can read it, and it is not itself only a picture of a peer.
fn is_evidence(event: &Event) -> bool {
    let circular =
        [SelfDelivered::NAME, SelfAttested::NAME, Diverged::NAME].contains(&event.kind.as_str());
    event.body.is_some() && PeerId::from_id(&event.subject()).is_some() && !circular
}
