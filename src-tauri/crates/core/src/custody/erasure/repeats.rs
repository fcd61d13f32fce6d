//! The kinds of event whose body repeats the text of another. A stored body is never rewritten, so
//! each of these goes whole with its source.
//!
//! A new kind cites its source by seq instead, and needs no rule here.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::scope::of_kind;
use super::stops;
use crate::kernel::Refs;
use crate::kernel::prelude::*;
use crate::record::claims::{ClaimLapsed, ClaimObserved};
use crate::record::deeds::{self, DeedSuperseded, RecordRetired};
use crate::record::names::NameAssented;
use crate::record::packs;
use crate::sources::persona;
use crate::views::sentinel::{self, Diverged, DivergenceClass};

/// The named events, and those that hold the same text as one of them.
///
/// This does not hold for all that a subject wrote: a name that it sketched stays with its bearer.
pub fn with_alike(trail: &Unfiltered, named: Vec<Seq>) -> Result<Vec<Seq>> {
    if named.is_empty() {
        return Ok(named);
    }
    let mut groups = persona::events_alike(trail)?;
    for assent in trail.refs::<NameAssented>(Filter::of::<NameAssented>())? {
        groups.push(vec![assent.refs.round, assent.seq]);
    }
    let mut seqs = BTreeSet::from_iter(named);
    for group in groups {
        if group.iter().any(|seq| seqs.contains(seq)) {
            seqs.extend(group);
        }
    }
    Ok(Vec::from_iter(seqs))
}

/// Adds the events that repeat one in the scope. `named` are those that were asked for by number.
pub fn add(trail: &Unfiltered, named: &[Seq], scope: &mut BTreeSet<Seq>) -> Result<()> {
    add_other_deeds(trail, scope)?;
    stops::add(trail, scope)?;
    add_readings(trail, scope)?;
    add_beliefs(trail, named, scope)?;
    for kept in of_kind::<packs::PackKept>(trail, scope)? {
        // A score names the axes of its pack.
        scope.extend(packs::scores_by(trail, &kept.refs.digest)?);
    }
    Ok(())
}

fn add_other_deeds(db: &Db, scope: &mut BTreeSet<Seq>) -> Result<()> {
    // A deed that another replaced is the same work, under its Git author or before an amend.
    let superseded = Filter::of::<DeedSuperseded>().newest_first();
    for Refs { refs, .. } in db.refs::<DeedSuperseded>(superseded)? {
        if scope.contains(&refs.by) {
            scope.insert(refs.deed);
        }
    }
    let copies = deeds::co_authors_copies(db, scope)?;
    scope.extend(copies);
    Ok(())
}

/// What a claim's source said, and why the claim lapsed, both name that source.
fn add_readings(db: &Db, scope: &mut BTreeSet<Seq>) -> Result<()> {
    #[derive(Deserialize)]
    struct OfClaim {
        claim: Seq,
    }
    let later = Filter::all().kinds(&[ClaimObserved::NAME, ClaimLapsed::NAME]);
    for Refs { seq, refs } in db.refs::<OfClaim>(later)? {
        if scope.contains(&refs.claim) {
            scope.insert(seq);
        }
    }
    Ok(())
}

/// A peer attests what it read in its self-view, so a belief can be a record or a name word for word.
fn add_beliefs(trail: &Unfiltered, named: &[Seq], scope: &mut BTreeSet<Seq>) -> Result<()> {
    let mut retirements = HashSet::new();
    for Refs { seq, refs } in trail.refs::<RecordRetired>(Filter::of::<RecordRetired>())? {
        if scope.contains(&refs.record) {
            retirements.insert(seq);
        }
    }
    let mut texts = HashSet::new();
    for event in trail.events(Filter::among(named))? {
        let Some(json) = &event.body else { continue };
        collect_texts(&serde_json::from_str(json).unwrap_or_default(), &mut texts);
    }
    for event in trail.events(Filter::of::<Diverged>())? {
        let Entry { seq, refs, body: Some(belief), .. } = event.entry::<Diverged>()? else {
            continue;
        };
        // Of the losses, only a lane is stored by its name.
        if belief.text.is_empty() {
            continue;
        }
        let is_lost_lane = refs.class == DivergenceClass::Loss
            && refs.evidence.iter().any(|deed| scope.contains(deed));
        let was_retired = refs.contrary_to.is_some_and(|ended| retirements.contains(&ended));
        let is_rewording = refs.about.is_some_and(|record| scope.contains(&record));
        if is_lost_lane
            || was_retired
            || is_rewording
            || texts.contains(&sentinel::comparable(&belief.text))
        {
            scope.insert(seq);
        }
    }
    Ok(())
}

fn collect_texts(value: &Value, texts: &mut HashSet<String>) {
    match value {
        Value::String(text) => {
            texts.insert(sentinel::comparable(text));
        }
        Value::Array(items) => {
            for item in items {
                collect_texts(item, texts);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                collect_texts(field, texts);
            }
        }
        _ => {}
    }
}
