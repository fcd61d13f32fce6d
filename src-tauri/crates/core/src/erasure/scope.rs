//! Which bodies an order covers. It follows from headers and refs, so it is the same halfway through.

use std::collections::BTreeSet;

use serde_json::json;

use super::ErasureOrdered;
use crate::deeds::DeedSuperseded;
use crate::kernel::prelude::*;
use crate::kernel::{Db, known_kinds};

#[derive(Deserialize)]
struct Citing {
    cites: Vec<Seq>,
}

fn kinds_where(holds: fn(&KindInfo) -> bool) -> String {
    json!(
        known_kinds().values().filter(|kind| holds(kind)).map(|kind| kind.name).collect::<Vec<_>>()
    )
    .to_string()
}

/// The events in the order's scope that still have text, oldest first.
pub fn remaining(db: &Db, order: &ErasureOrdered) -> Result<Vec<Seq>> {
    let theirs = "SELECT seq FROM events WHERE subject IN (SELECT value FROM json_each(?1))
                  UNION ALL SELECT seq FROM events WHERE kind IN (SELECT value FROM json_each(?2))
                                                     AND actor IN (SELECT value FROM json_each(?1))";
    let theirs = db.values(
        theirs,
        (json!(order.subjects).to_string(), kinds_where(|kind| kind.actors_words)),
    )?;
    let mut scope: BTreeSet<Seq> = theirs.into_iter().chain(order.events_in(db)?).collect();

    // A deed that another replaced is the same work, under its Git author or before an amend.
    let replaced =
        "SELECT refs ->> 'deed', refs ->> 'by' FROM events WHERE kind = ?1 ORDER BY seq DESC";
    for (deed, by) in db.rows::<(Seq, Seq)>(replaced, [DeedSuperseded::NAME])? {
        if scope.contains(&by) {
            scope.insert(deed);
        }
    }

    // An event cites only earlier ones, so one pass in order also finds quotes of quotes.
    let quoting =
        "SELECT seq, refs FROM events WHERE kind IN (SELECT value FROM json_each(?1)) ORDER BY seq";
    for (seq, refs) in db.rows::<(Seq, String)>(quoting, [kinds_where(|kind| kind.quotes)])? {
        let quotes_scope = |Citing { cites }| cites.iter().any(|cited| scope.contains(cited));
        if serde_json::from_str(&refs).is_ok_and(quotes_scope) {
            scope.insert(seq);
        }
    }
    let with_text =
        "SELECT seq FROM json_each(?1) CROSS JOIN events ON seq = value WHERE body != '{}'";
    Ok(db.values(with_text, [json!(scope).to_string()])?)
}
