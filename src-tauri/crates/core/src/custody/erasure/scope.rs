//! Which bodies an order covers: what it names, and whatever repeats that.
//!
//! Bodies are blanked newest first. So a copy goes before its source, and an erasure that was cut
//! short finds the rest again.

use std::collections::BTreeSet;

use super::{BodiesErased, ErasureCompleted, ErasureOrdered, quotes, repeats};
use crate::kernel::Refs;
use crate::kernel::prelude::*;
use crate::sources::survey::TreeLeft;

/// The events that an order names, with those that hold the same text.
pub fn named(trail: &Unfiltered, order: &ErasureOrdered) -> Result<Vec<Seq>> {
    repeats::with_alike(trail, order.events_in(trail)?)
}

/// The events that an order would blank, oldest first.
pub fn planned(trail: &Unfiltered, order: &ErasureOrdered) -> Result<Vec<Seq>> {
    covered(trail, order, BTreeSet::new())
}

/// The events that a journaled order has yet to blank, oldest first.
pub fn remaining(trail: &Unfiltered, order: &Entry<ErasureOrdered>) -> Result<Vec<Seq>> {
    // A write that was under way may have quoted one of these since.
    let mut blanked = BTreeSet::new();
    for Refs { refs, .. } in trail.refs::<BodiesErased>(Filter::of::<BodiesErased>())? {
        if refs.erasure == order.seq {
            blanked.extend(refs.seqs);
        }
    }
    let going = covered(trail, &order.refs, blanked)?;

    let completions = trail.refs::<ErasureCompleted>(Filter::of::<ErasureCompleted>())?;
    match completions.iter().find(|completion| completion.refs.erasure == order.seq) {
        Some(completion) => missed(trail, &going, completion.seq),
        None => Ok(going),
    }
}

fn covered(
    trail: &Unfiltered,
    order: &ErasureOrdered,
    mut scope: BTreeSet<Seq>,
) -> Result<Vec<Seq>> {
    let named = named(trail, order)?;
    scope.extend(&named);
    scope.extend(trail.seqs(Filter::all().about(&order.subjects))?);
    let in_own_words = kinds_where(trail, |kind| kind.actors_words);
    scope.extend(trail.seqs(Filter::all().kinds(&in_own_words).by(&order.subjects))?);

    repeats::add(trail, &named, &mut scope)?;
    quotes::add(trail, &mut scope)?;
    with_text(trail, scope)
}

/// What an erasure that was once `completed` left behind. A later event that cites an erased one had
/// no text to repeat, unless it took that from Git again, or from a copy that was left.
fn missed(trail: &Unfiltered, going: &[Seq], completed: Seq) -> Result<Vec<Seq>> {
    let mut scope = BTreeSet::from_iter(trail.seqs(Filter::among(going).before(completed))?);
    scope.extend(trail.seqs(Filter::among(going).kind(TreeLeft::NAME))?);
    quotes::add(trail, &mut scope)?;
    with_text(trail, scope)
}

fn with_text(db: &Db, scope: BTreeSet<Seq>) -> Result<Vec<Seq>> {
    db.seqs(Filter::among(&Vec::from_iter(scope)).with_text())
}

pub fn kinds_where(db: &Db, holds: fn(&KindInfo) -> bool) -> Vec<&'static str> {
    db.product().kinds().values().filter(|kind| holds(kind)).map(|kind| kind.name).collect()
}

/// The refs of the scope's events of one kind.
pub fn of_kind<K: Kind>(db: &Db, scope: &BTreeSet<Seq>) -> Result<Vec<Refs<K>>> {
    let seqs = Vec::from_iter(scope.iter().copied());
    db.refs(Filter::among(&seqs).kind(K::NAME))
}
