//! Peers that are likely the same one. Neither half of a signature is enough: named agents share their
//! human's address, and unrelated teams give their agents the same short names.

mod candidates;

pub use candidates::{LinkList, LinkRecord, ListLinks};

use std::collections::{BTreeMap, HashSet};

use crate::contract::{Contributor, ReviewItem, ReviewKind};
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::peers::{self, Byline, is_placeholder, letters, short_name, who};

pub struct LinkSuggestions;

impl Concept for LinkSuggestions {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListLinks]
    }
}

impl Contributor for LinkSuggestions {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        likely_links(reader)
    }
}

/// What the bylines of one cluster have in common.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    /// The key of the one signature that a `.mailmap` makes of them.
    Mailmap(String),
    /// `max` and `crew/max`, or `adalovelace` and `Ada Lovelace`, at one address.
    NameAtAddress(String, String),
    /// The same letters, whatever the address.
    Name(String),
}

fn clues(byline: &Byline) -> Vec<Clue> {
    let mut clues = Vec::new();
    clues.extend(byline.mapped_key.clone().map(Clue::Mailmap));
    let last_part = short_name(&byline.name);
    if !last_part.is_empty()
        && let Some(address) = byline.email.as_deref().and_then(peers::mailbox)
    {
        clues.push(Clue::NameAtAddress(last_part, address));
    }
    let whole = letters(&byline.name);
    if !whole.is_empty() && !is_placeholder(&byline.name) {
        clues.push(Clue::Name(whole));
    }
    clues
}

fn label(byline: &Byline) -> String {
    match &byline.email {
        Some(email) => format!("{} <{email}>", byline.name),
        None => byline.name.clone(),
    }
}

impl Clue {
    /// Why these bylines point at one peer, if they do.
    fn reason(&self, bylines: &[&Byline]) -> Option<&'static str> {
        match self {
            Clue::Mailmap(_) => return Some("The repository's .mailmap makes them one author."),
            Clue::NameAtAddress(..) => {
                return Some("One address, and the same name written in two ways.");
            }
            Clue::Name(_) => {}
        }
        if bylines.iter().any(|byline| byline.name.contains(' ') && byline.email.is_some()) {
            return Some("The same full name.");
        }
        match bylines {
            [a, b] if a.email.is_some() != b.email.is_some() => Some(
                "A peer that has never signed a commit bears the name of the only signature like it.",
            ),
            _ => None,
        }
    }
}

/// The first of those whose card has the most deeds.
fn busiest<'b>(reader: &Reader, cluster: &[&'b Byline]) -> Result<&'b Byline> {
    let mut busiest = cluster[0];
    let mut most_deeds = 0;
    for &byline in cluster {
        let count = deeds::count(reader, &byline.card)?;
        if count > most_deeds {
            busiest = byline;
            most_deeds = count;
        }
    }
    Ok(busiest)
}

/// Each suggests linking `peer` into `other`, the card of its cluster that has the most deeds.
fn likely_links(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let bylines = peers::bylines(reader)?;
    let mut clusters: BTreeMap<Clue, Vec<&Byline>> = BTreeMap::new();
    for byline in &bylines {
        for clue in clues(byline) {
            clusters.entry(clue).or_default().push(byline);
        }
    }
    let mut items = Vec::new();
    let mut suggested = HashSet::new();
    for (clue, cluster) in clusters.iter().filter(|(_, cluster)| cluster.len() > 1) {
        let Some(reason) = clue.reason(cluster) else { continue };
        let main = busiest(reader, cluster)?;
        for byline in cluster.iter().filter(|byline| byline.card != main.card) {
            // The same either way round, so that a dismissal holds when the other card gets ahead.
            let mut pair = [&byline.card, &main.card];
            pair.sort();
            let id = format!("{}+{}", pair[0], pair[1]);
            if suggested.insert(id.clone()) {
                items.push(ReviewItem {
                    id,
                    kind: ReviewKind::Link,
                    peer: who(reader, &byline.card)?,
                    other: Some(who(reader, &main.card)?),
                    at: byline.born_at.max(main.born_at),
                    text: format!("{} and {}", label(byline), label(main)),
                    detail: reason.into(),
                    evidence: vec![byline.seq, main.seq],
                });
            }
        }
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byline(name: &str, email: Option<&str>) -> Byline {
        Byline {
            card: serde_json::from_str(r#""p_1""#).unwrap(),
            seq: 1,
            born_at: Time::MIN,
            name: name.into(),
            email: email.map(String::from),
            mapped_key: None,
        }
    }

    #[test]
    fn a_prefix_and_the_case_of_an_address_do_not_hide_a_name() {
        let found = clues(&byline("crew/Max", Some("Ada@Example.com")));
        let at_address = Clue::NameAtAddress("max".into(), "ada@example.com".into());
        assert_eq!(found, [at_address, Clue::Name("crewmax".into())]);
    }

    #[test]
    fn a_placeholder_or_a_name_without_letters_is_no_clue() {
        assert!(clues(&byline("Your Name", None)).is_empty());
        assert!(clues(&byline("---", Some("ada@example.com"))).is_empty());
    }

    #[test]
    fn a_short_name_links_only_an_unsigned_peer_to_a_single_signature() {
        let clue = Clue::Name("max".into());
        let here = byline("max", Some("a@example.com"));
        let there = byline("max", Some("b@example.com"));
        let unsigned = byline("Max", None);
        assert!(clue.reason(&[&here, &unsigned]).is_some());
        assert_eq!(clue.reason(&[&here, &there]), None);
        assert_eq!(clue.reason(&[&here, &there, &unsigned]), None);
    }

    #[test]
    fn a_full_name_links_across_addresses() {
        let work = byline("Ada Lovelace", Some("a@example.com"));
        let home = byline("adalovelace", Some("b@example.com"));
        let reason = Clue::Name("adalovelace".into()).reason(&[&work, &home]);
        assert_eq!(reason, Some("The same full name."));
    }
}
