//! What the trail says of a peer, in the terms that an attestation uses.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;

use wakeline_wording::{Likeness, Statement};

use super::matching::comparable;
use super::{Aspect, Diverged};
use crate::contract::Topic;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Held, RecordAdded, RecordKind};
use crate::team::peers;
use crate::views::drift::{self, Lane};
use crate::views::probe;

/// How far back retired commitments and habits, and private texts, are recognised.
const LOOK_BACK: usize = 1000;
/// How many earlier beliefs are recognised in other words.
const BELIEFS_COMPARED: i64 = 200;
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
    /// Most facts are attested word for word, and never need it.
    pub(super) statement: OnceCell<Statement>,
}

impl Fact {
    pub fn shared(text: String, vouched_by: Vec<Seq>) -> Fact {
        let statement = OnceCell::new();
        Fact { text, tier: Tier::Shared, seq: None, vouched_by, ended_by: None, statement }
    }

    pub fn statement(&self) -> &Statement {
        self.statement.get_or_init(|| Statement::new(&self.text))
    }
}

pub fn of(reader: &Reader, peer: &PeerId, aspect: Aspect) -> Result<Vec<Fact>> {
    let mut facts = match aspect {
        Aspect::Name => names(reader, peer)?,
        Aspect::Commitment => held_records(reader, peer, RecordKind::Commitment)?,
        Aspect::Habit => held_records(reader, peer, RecordKind::Habit)?,
        Aspect::Lane => lanes(reader, peer)?,
    };
    if aspect == Aspect::Habit {
        facts.extend(held_records(reader, peer, RecordKind::Ritual)?);
    }
    // Listing these as lost would show the peer what its self-view keeps from it.
    let topic = match aspect {
        Aspect::Habit => Topic::Habits,
        Aspect::Lane => Topic::Lanes,
        Aspect::Name | Aspect::Commitment => return Ok(facts),
    };
    if probe::withheld_topics(reader, peer)?.contains(&topic) {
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
    let outgrown = format!(
        "SELECT about FROM view.divergences WHERE peer IN (SELECT value FROM json_each(?1))
         AND about NOT NULL AND grown_at < {FOREVER}"
    );
    let outgrown: Vec<Seq> = reader.values(&outgrown, [peers::group(reader, peer)?])?;
    let mut facts = Vec::new();
    for Held { seq, closed_seq: ended_by } in deeds::held_lately(reader, peer, kind, LOOK_BACK)? {
        let Entry { body, tier, refs, .. } = reader.entry::<RecordAdded>(seq)?;
        let Some(recorded) = body else { continue };
        // A ritual may be attested among the habits, and need not be.
        let is_expected =
            ended_by.is_none() && kind != RecordKind::Ritual && !outgrown.contains(&seq);
        let vouched_by = if is_expected { vec![seq] } else { Vec::new() };
        let text = match refs.adopts {
            Some(begun) => deeds::text_at(reader, begun)?,
            None => recorded.text,
        };
        facts.push(Fact { tier, seq: Some(seq), ended_by, ..Fact::shared(text, vouched_by) });
    }
    Ok(facts)
}

/// Any direction that the peer has served may be attested. Only the live lanes that its self-view names are expected.
fn lanes(reader: &Reader, peer: &PeerId) -> Result<Vec<Fact>> {
    let leading = drift::leading_lanes(reader, peer)?.into_iter();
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

/// The peer's habits or commitments that diverged and still show, each with the key that it is known by.
pub fn earlier_beliefs(
    reader: &Reader,
    peer: &PeerId,
    aspect: Aspect,
) -> Result<Vec<(String, Statement)>> {
    let showing = format!(
        "SELECT seq FROM view.divergences WHERE peer = ?1 AND aspect = ?2 AND class != 'LOSS'
         AND aspect IN ('habit', 'commitment') AND (grown_at < {FOREVER} OR cleared_at = {FOREVER})
         ORDER BY seq DESC LIMIT ?3"
    );
    let mut beliefs = Vec::new();
    for seq in reader.values(&showing, (peer, aspect, BELIEFS_COMPARED))? {
        if let Entry { refs, body: Some(belief), .. } = reader.entry::<Diverged>(seq)? {
            beliefs.push((refs.key, Statement::new(&belief.text)));
        }
    }
    Ok(beliefs)
}

/// A peer's latest private records, and their directions.
#[derive(Default)]
pub struct PrivateTexts {
    words: HashSet<String>,
    statements: Vec<Statement>,
}

impl PrivateTexts {
    /// A belief that repeats one, or comes close to it, is private too.
    pub fn are_echoed_by(&self, text: &str, statement: &Statement) -> bool {
        self.words.contains(&comparable(text))
            || self.statements.iter().any(|own| own.likeness(statement) != Likeness::Unrelated)
    }
}

pub fn private_texts(reader: &Reader, peer: &PeerId) -> Result<Rc<PrivateTexts>> {
    reader.call_memo(|| {
        let private = Filter::of::<RecordAdded>().about(std::slice::from_ref(peer)).private();
        let mut texts = PrivateTexts::default();
        for seq in reader.seqs(private.newest_first().limit(LOOK_BACK))? {
            if let Some(recorded) = reader.entry::<RecordAdded>(seq)?.body {
                texts.words.insert(comparable(&recorded.text));
                texts.words.extend(recorded.directions.iter().map(|name| comparable(name)));
                texts.statements.push(Statement::new(&recorded.text));
            }
        }
        Ok(texts)
    })
}
