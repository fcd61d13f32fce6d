//! Which bodies an order covers. It follows from headers and refs, so it is the same halfway through.

use std::collections::BTreeSet;

use super::ErasureOrdered;
use crate::kernel::Refs;
use crate::kernel::prelude::*;
use crate::record::deeds::DeedSuperseded;

#[derive(Deserialize)]
struct Citing {
    #[serde(default)]
    cites: Vec<Seq>,
}

fn kinds_where(db: &Db, holds: fn(&KindInfo) -> bool) -> Vec<&'static str> {
    db.product().kinds().values().filter(|kind| holds(kind)).map(|kind| kind.name).collect()
}

/// The events in the order's scope that still have text, oldest first.
pub fn remaining(db: &Db, order: &ErasureOrdered) -> Result<Vec<Seq>> {
    let mut scope = BTreeSet::from_iter(order.events_in(db)?);
    scope.extend(db.seqs(Filter::all().about(&order.subjects))?);
    let in_own_words = kinds_where(db, |kind| kind.actors_words);
    scope.extend(db.seqs(Filter::all().kinds(&in_own_words).by(&order.subjects))?);

    // A deed that another replaced is the same work, under its Git author or before an amend.
    let superseded = Filter::of::<DeedSuperseded>().newest_first();
    for Refs { refs, .. } in db.refs::<DeedSuperseded>(superseded)? {
        if scope.contains(&refs.by) {
            scope.insert(refs.deed);
        }
    }
    // An event cites only earlier ones, so one pass in order also finds quotes of quotes.
    let quoting = kinds_where(db, |kind| kind.quotes);
    for Refs { seq, refs } in db.refs::<Citing>(Filter::all().kinds(&quoting))? {
        if refs.cites.iter().any(|cited| scope.contains(cited)) {
            scope.insert(seq);
        }
    }
    db.seqs(Filter::among(&Vec::from_iter(scope)).with_text())
}
