//! What the trail says of a peer, in the terms that an attestation uses.

use std::collections::HashSet;
use std::rc::Rc;

use super::Aspect;
use super::compare::comparable;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Held, RecordAdded, RecordKind};
use crate::team::peers;
use crate::views::drift::{self, Lane};
use crate::views::probe;

/// How far back retired commitments and habits, and private texts, are recognised.
const LOOK_BACK: usize = 1000;
const DEEDS_CITED: usize = 3;

pub struct Fact {
    pub text: String,
    pub tier: Tier,
    /// The event by which a belief can refer to it.
    pub seq: Option<Seq>,
    /// If not attesting it is a loss, the events that support it.
    pub vouched_by: Vec<Seq>,
    /// The event that retired it.
    pub ended_by: Option<Seq>,
}

impl Fact {
    fn shared(text: String, vouched_by: Vec<Seq>) -> Fact {
        Fact { text, tier: Tier::Shared, seq: None, vouched_by, ended_by: None }
    }
}

pub fn of(reader: &Reader, peer: &PeerId, aspect: Aspect) -> Result<Vec<Fact>> {
    let mut facts = match aspect {
        Aspect::Name => names(reader, peer)?,
        Aspect::Commitment => held_records(reader, peer, RecordKind::Commitment)?,
        Aspect::Habit => held_records(reader, peer, RecordKind::Habit)?,
        Aspect::Lane => lanes(reader, peer)?,
    };
    // Listing these as lost would show the peer what its baseline period keeps from it.
    if matches!(aspect, Aspect::Habit | Aspect::Lane)
        && probe::baseline_until(reader, peer)?.is_some()
    {
        for fact in &mut facts {
            fact.vouched_by.clear();
        }
    }
    Ok(facts)
}

/// The card's name. A linked peer may also go by its own.
fn names(reader: &Reader, peer: &PeerId) -> Result<Vec<Fact>> {
    let root = peers::root(reader, peer)?;
    let mut facts = Vec::new();
    for member in peers::group(reader, peer)?.iter() {
        let Some(name) = peers::name(reader, member)? else { continue };
        let vouched_by = if *member == root { vec![name.seq] } else { Vec::new() };
        facts.push(Fact::shared(name.text, vouched_by));
    }
    Ok(facts)
}

/// Without those that the peer cannot read, because they are erased or private to a linked peer.
fn held_records(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for Held { seq, closed_seq: ended_by } in deeds::held_lately(reader, peer, kind, LOOK_BACK)? {
        let Entry { body, tier, .. } = reader.entry::<RecordAdded>(seq)?;
        let Some(recorded) = body else { continue };
        let vouched_by = if ended_by.is_none() { vec![seq] } else { Vec::new() };
        facts.push(Fact { text: recorded.text, tier, seq: Some(seq), vouched_by, ended_by });
    }
    Ok(facts)
}

/// Any direction that the peer has served may be attested. Only the live lanes that its self-view names are expected.
fn lanes(reader: &Reader, peer: &PeerId) -> Result<Vec<Fact>> {
    let leading = drift::recent_directions(reader, peer)?.into_iter().take(drift::LANES_NAMED);
    let expected: HashSet<String> = leading
        .filter(|figures| matches!(figures.lane, Some(Lane::New | Lane::Steady)))
        .map(|figures| figures.direction)
        .collect();
    let mut facts = Vec::new();
    for direction in deeds::directions_served(reader, peer)? {
        let deeds = if expected.contains(&direction) {
            deeds::latest_in_direction(reader, peer, &direction, DEEDS_CITED)?
        } else {
            Vec::new()
        };
        facts.push(Fact::shared(direction, deeds));
    }
    Ok(facts)
}

pub struct PrivateTexts(pub HashSet<String>);

/// The peer's latest private records, and their directions. A belief that repeats one is private too.
pub fn private_texts(reader: &Reader, peer: &PeerId) -> Result<Rc<PrivateTexts>> {
    reader.call_memo(|| {
        let private = Filter::of::<RecordAdded>().about(std::slice::from_ref(peer)).private();
        let mut texts = HashSet::new();
        for seq in reader.seqs(private.newest_first().limit(LOOK_BACK))? {
            if let Some(recorded) = reader.entry::<RecordAdded>(seq)?.body {
                texts.insert(comparable(&recorded.text));
                for direction in &recorded.directions {
                    texts.insert(comparable(direction));
                }
            }
        }
        Ok(PrivateTexts(texts))
    })
}
