//! Peers that are likely the same one. Neither half of a signature is enough: named agents share their
//! human's address, and unrelated teams give their agents the same short names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::who;
use crate::deeds;
use crate::kernel::prelude::*;
use crate::review::{ReviewItem, ReviewKind};

/// What tutorials and test set-ups tell people to type.
const PLACEHOLDERS: [&str; 3] = ["yourname", "testuser", "johndoe"];

/// A signature, or the name of a peer that has none.
struct Trace {
    card: Id,
    seq: Seq,
    born_at: Time,
    name: String,
    email: Option<String>,
}

/// What the traces of one cluster have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    /// `max` and `crew/max`, or `adalovelace` and `Ada Lovelace`, at one address.
    NameAtAddress(String, String),
    /// The same letters, whatever the address.
    Name(String),
}

fn letters(name: &str) -> String {
    text::normalised(name).replace(' ', "")
}

impl Trace {
    fn clues(&self) -> impl Iterator<Item = Clue> {
        let last_part = Some(letters(self.name.rsplit('/').next().unwrap_or_default()))
            .filter(|part| !part.is_empty());
        let address =
            self.email.as_deref().map(str::to_lowercase).filter(|address| !address.is_empty());
        let whole = Some(letters(&self.name))
            .filter(|name| !name.is_empty() && !PLACEHOLDERS.contains(&name.as_str()));
        last_part
            .zip(address)
            .map(|(name, address)| Clue::NameAtAddress(name, address))
            .into_iter()
            .chain(whole.map(Clue::Name))
    }

    fn label(&self) -> String {
        self.email
            .as_ref()
            .map_or_else(|| self.name.clone(), |email| format!("{} <{email}>", self.name))
    }
}

impl Clue {
    /// Why these traces point at one peer, if they do.
    fn reason(&self, traces: &[&Trace]) -> Option<&'static str> {
        match self {
            Clue::NameAtAddress(..) => Some("One address, and the same name written in two ways."),
            Clue::Name(_) if traces.iter().any(|trace| trace.name.contains(' ') && trace.email.is_some()) => {
                Some("The same full name.")
            }
            Clue::Name(_) => matches!(traces, [a, b] if a.email.is_some() != b.email.is_some())
                .then_some("A peer that has never signed a commit bears the name of the only signature like it."),
        }
    }
}

fn traces(reader: &Reader) -> Result<Vec<Trace>> {
    let traces = "
        SELECT root, seq, born_at, name, email FROM view.peers JOIN (
            SELECT peer, seq, name, email FROM view.signatures WHERE name NOT NULL
            UNION ALL SELECT peer, seq, name, NULL FROM view.names n
            WHERE at = ?2 AND NOT EXISTS (SELECT 1 FROM view.signatures WHERE peer = n.peer)
        ) ON peer = id WHERE NOT erased AND born_at <= ?1 ORDER BY seq";
    let trace = |(card, seq, born_at, name, email)| Trace { card, seq, born_at, name, email };
    Ok(reader.rows(traces, (reader.moment, Time::MIN))?.into_iter().map(trace).collect())
}

/// Each suggests linking `peer` into `other`, the card of its cluster that has the most deeds.
pub(super) fn likely_links(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let traces = traces(reader)?;
    let mut clusters: BTreeMap<Clue, Vec<&Trace>> = BTreeMap::new();
    for trace in &traces {
        trace.clues().for_each(|clue| clusters.entry(clue).or_default().push(trace));
    }
    let (mut items, mut suggested) = (Vec::new(), HashSet::new());
    for (clue, cluster) in clusters.iter().filter(|(_, cluster)| cluster.len() > 1) {
        let Some(reason) = clue.reason(cluster) else { continue };
        let ranked =
            cluster.iter().map(|&trace| Ok((Reverse(deeds::count(reader, &trace.card)?), trace)));
        let Some((_, main)) =
            ranked.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(|(deeds, _)| *deeds)
        else {
            continue;
        };
        for trace in cluster.iter().filter(|trace| trace.card != main.card) {
            // The same either way round, so that a dismissal holds when the other card gets ahead.
            let id = format!("{}+{}", (&trace.card).min(&main.card), (&trace.card).max(&main.card));
            if suggested.insert(id.clone()) {
                items.push(ReviewItem {
                    id,
                    kind: ReviewKind::Link,
                    peer: who(reader, &trace.card)?,
                    other: Some(who(reader, &main.card)?),
                    at: trace.born_at.max(main.born_at),
                    text: format!("{} and {}", trace.label(), main.label()),
                    detail: reason.into(),
                    evidence: vec![trace.seq, main.seq],
                });
            }
        }
    }
    Ok(items)
}
