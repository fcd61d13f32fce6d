//! Peers that are likely the same one. Neither half of a signature is enough: named agents share their
//! human's address, and unrelated teams give their agents the same short names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crate::contract::{Contributor, ReviewItem, ReviewKind};
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::peers::{self, Byline, who};

pub struct LinkSuggestions;

impl Contributor for LinkSuggestions {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        likely_links(reader)
    }
}

/// What tutorials and test set-ups tell people to type.
const PLACEHOLDERS: [&str; 3] = ["yourname", "testuser", "johndoe"];

/// What the bylines of one cluster have in common.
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

trait Clues {
    fn clues(&self) -> impl Iterator<Item = Clue>;
    fn label(&self) -> String;
}

impl Clues for Byline {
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
    /// Why these bylines point at one peer, if they do.
    fn reason(&self, bylines: &[&Byline]) -> Option<&'static str> {
        match self {
            Clue::NameAtAddress(..) => Some("One address, and the same name written in two ways."),
            Clue::Name(_) if bylines.iter().any(|byline| byline.name.contains(' ') && byline.email.is_some()) => {
                Some("The same full name.")
            }
            Clue::Name(_) => matches!(bylines, [a, b] if a.email.is_some() != b.email.is_some())
                .then_some("A peer that has never signed a commit bears the name of the only signature like it."),
        }
    }
}

/// Each suggests linking `peer` into `other`, the card of its cluster that has the most deeds.
fn likely_links(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let bylines = peers::bylines(reader)?;
    let mut clusters: BTreeMap<Clue, Vec<&Byline>> = BTreeMap::new();
    for byline in &bylines {
        byline.clues().for_each(|clue| clusters.entry(clue).or_default().push(byline));
    }
    let (mut items, mut suggested) = (Vec::new(), HashSet::new());
    for (clue, cluster) in clusters.iter().filter(|(_, cluster)| cluster.len() > 1) {
        let Some(reason) = clue.reason(cluster) else { continue };
        let ranked = cluster
            .iter()
            .map(|&byline| Ok((Reverse(deeds::count(reader, &byline.card)?), byline)));
        let Some((_, main)) =
            ranked.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(|(deeds, _)| *deeds)
        else {
            continue;
        };
        for byline in cluster.iter().filter(|byline| byline.card != main.card) {
            // The same either way round, so that a dismissal holds when the other card gets ahead.
            let id =
                format!("{}+{}", (&byline.card).min(&main.card), (&byline.card).max(&main.card));
            if suggested.insert(id.clone()) {
                items.push(ReviewItem {
                    id,
                    kind: ReviewKind::Link,
                    peer: who(reader, &byline.card)?,
                    other: Some(who(reader, &main.card)?),
                    at: byline.born_at.max(main.born_at),
                    text: format!("{} and {}", byline.label(), main.label()),
                    detail: reason.into(),
                    evidence: vec![byline.seq, main.seq],
                });
            }
        }
    }
    Ok(items)
}
