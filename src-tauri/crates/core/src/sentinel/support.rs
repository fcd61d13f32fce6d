//! What the trail says of a peer, in the terms that an attestation uses.

use std::collections::HashSet;
use std::rc::Rc;

use super::Aspect;
use super::compare::comparable;
use crate::deeds::{RecordAdded, RecordKind, UNATTRIBUTED};
use crate::drift::{self, Lane};
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};
use crate::probe;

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

pub fn of(reader: &Reader, peer: &Id, aspect: Aspect) -> Result<Vec<Fact>> {
    let mut facts = match aspect {
        Aspect::Name => names(reader, peer)?,
        Aspect::Commitment => pledges(reader, peer, RecordKind::Commitment)?,
        Aspect::Habit => pledges(reader, peer, RecordKind::Habit)?,
        Aspect::Lane => lanes(reader, peer)?,
    };
    // Listing these as lost would show the peer what its baseline period keeps from it.
    if matches!(aspect, Aspect::Habit | Aspect::Lane)
        && probe::baseline_until(reader, peer)?.is_some()
    {
        facts.iter_mut().for_each(|fact| fact.vouched_by.clear());
    }
    Ok(facts)
}

/// The card's name. A linked peer may also go by its own.
fn names(reader: &Reader, peer: &Id) -> Result<Vec<Fact>> {
    let root = peers::root(reader, peer)?;
    let mut facts = Vec::new();
    for member in peers::members(reader, peer)? {
        let name = peers::name(reader, &member)?;
        facts.extend(name.map(|name| {
            Fact::shared(name.text, if member == root { vec![name.seq] } else { Vec::new() })
        }));
    }
    Ok(facts)
}

/// Without those that the peer cannot read, because they are erased or private to a linked peer.
fn pledges(reader: &Reader, peer: &Id, kind: RecordKind) -> Result<Vec<Fact>> {
    let pledges = format!(
        "SELECT seq, closed_seq FROM view.pledges WHERE peer IN {GROUP} AND kind = ?2 AND closed_at = {FOREVER}
         UNION ALL SELECT * FROM (
             SELECT seq, closed_seq FROM view.pledges WHERE peer IN {GROUP} AND kind = ?2 AND closed_at < {FOREVER}
             ORDER BY closed_at DESC LIMIT {LOOK_BACK})
         ORDER BY seq DESC"
    );
    let mut facts = Vec::new();
    for (seq, ended_by) in reader.rows::<(Seq, Option<Seq>)>(&pledges, (peer, kind))? {
        let Entry { body, tier, .. } = reader.entry::<RecordAdded>(seq)?;
        let vouched_by = if ended_by.is_none() { vec![seq] } else { Vec::new() };
        facts.extend(body.map(|recorded| Fact {
            text: recorded.text,
            tier,
            seq: Some(seq),
            vouched_by,
            ended_by,
        }));
    }
    Ok(facts)
}

/// Any direction that the peer has served may be attested. Only the live lanes that its self-view names are expected.
fn lanes(reader: &Reader, peer: &Id) -> Result<Vec<Fact>> {
    let leading = drift::recent_directions(reader, peer)?.into_iter().take(drift::LANES_NAMED);
    let expected: HashSet<String> = leading
        .filter(|figures| matches!(figures.lane, Some(Lane::New | Lane::Steady)))
        .map(|figures| figures.direction)
        .collect();
    let served = format!(
        "SELECT DISTINCT direction FROM view.motion WHERE peer IN {GROUP} AND direction != '{UNATTRIBUTED}' ORDER BY 1"
    );
    let latest_deeds = format!(
        "SELECT seq FROM view.records WHERE peer IN {GROUP} AND counted AND +kind = 'deed'
         AND ?2 IN (SELECT value FROM json_each(directions)) ORDER BY at DESC, seq DESC LIMIT {DEEDS_CITED}"
    );
    let fact = |direction: String| {
        let deeds = if expected.contains(&direction) {
            reader.values(&latest_deeds, (peer, &direction))?
        } else {
            Vec::new()
        };
        Ok(Fact::shared(direction, deeds))
    };
    reader.values(&served, [peer])?.into_iter().map(fact).collect()
}

pub struct PrivateTexts(pub HashSet<String>);

/// The peer's latest private records, and their directions. A belief that repeats one is private too.
pub fn private_texts(reader: &Reader, peer: &Id) -> Result<Rc<PrivateTexts>> {
    reader.call.memo(|| {
        let private = format!(
            "SELECT seq FROM view.records r JOIN events USING (seq)
             WHERE peer = ?1 AND tier != 'shared' ORDER BY seq DESC LIMIT {LOOK_BACK}"
        );
        let mut texts = HashSet::new();
        for seq in reader.values(&private, [peer])? {
            if let Some(recorded) = reader.entry::<RecordAdded>(seq)?.body {
                texts.extend(
                    recorded.directions.iter().chain([&recorded.text]).map(|text| comparable(text)),
                );
            }
        }
        Ok(PrivateTexts(texts))
    })
}
