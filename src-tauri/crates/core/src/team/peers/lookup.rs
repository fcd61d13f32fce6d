//! From what people type to a peer, and from an id to what people read.

use std::collections::HashSet;

use serde_json::json;

use super::suggestions::resembling;
use super::{Name, is_erased, name, present_handle, root};
use crate::contract::Who;
use crate::kernel::ERASED;
use crate::kernel::prelude::*;
use crate::team::{repositories, settings};

const CANDIDATES_NAMED: usize = 12;

/// How a peer is displayed. A linked peer shows as the one that it was linked into.
pub fn who(reader: &Reader, peer: &PeerId) -> Result<Who> {
    let id = root(reader, peer)?;
    let name = name(reader, &id)?.map(|name| name.text);
    Ok(Who { name: or_erased(name, id.as_str()), handle: present_handle(reader, &id)?, id })
}

/// Like [`who`], for any subject or actor of an event.
pub fn whoever(reader: &Reader, id: &Id) -> Result<Who<Id>> {
    if let Some(peer) = PeerId::from_id(id) {
        let Who { id, name, handle } = who(reader, &peer)?;
        return Ok(Who { id: id.into(), name, handle });
    }
    let name = if let Some(operator) = OperatorId::from_id(id) {
        settings::name_of_operator(reader, &operator)?
    } else if let Some(repository) = RepositoryId::from_id(id) {
        repositories::name(reader, &repository)?
    } else if *id == Id::team() {
        Some("The team".into())
    } else if *id == Id::wakeline() {
        Some("Wakeline".into())
    } else {
        None
    };
    Ok(Who { name: or_erased(name, id.as_str()), id: id.clone(), handle: None })
}

/// The id keeps two erased subjects apart.
fn or_erased(name: Option<String>, id: &str) -> String {
    name.unwrap_or_else(|| format!("{ERASED} {id}"))
}

/// The peer that has or had this handle, in any letter case.
pub fn by_handle(db: &Db, handle: &str) -> Result<Option<PeerId>> {
    db.value("SELECT peer FROM view.handles WHERE handle = ?1", [handle])
}

/// The card's peer for an id, a handle, or a name that only one peer bears or bore.
pub fn resolve(reader: &Reader, typed: &str) -> Result<PeerId> {
    root(reader, &resolve_member(reader, typed)?)
}

/// Like [`resolve`], but a linked peer stays itself.
pub fn resolve_member(reader: &Reader, typed: &str) -> Result<PeerId> {
    let typed = text::label("the peer", typed)?;
    let reader = &reader.at(Time::MAX);
    let exact = "SELECT id FROM view.peers WHERE id = ?1
                 UNION ALL SELECT peer FROM view.handles WHERE handle = ?1 AND handle = ?1 COLLATE BINARY";
    let peer = match reader.value(exact, [&typed])? {
        Some(peer) => peer,
        None => by_name(reader, &typed)?,
    };
    if is_erased(reader, &peer)? {
        return Err(Code::Erased.because(format!("the peer {peer} was erased")));
    }
    Ok(peer)
}

/// A name, a handle or an address, with the event that gave it.
struct Label {
    peer: PeerId,
    text: String,
    seq: Seq,
}
from_row!(Label { peer, text, seq });

/// How well a name fits what was typed. The least is the best: present names come before former
/// ones, and then an exact spelling before another letter case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_former: bool,
    differs_in_case: bool,
}

/// A peer that bears or bore a name. They sort by fit, and then by card.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Bearer {
    fit: Fit,
    card: PeerId,
    peer: PeerId,
}

/// The peers whose names fit best, one for each card.
fn best_bearers(reader: &Reader, typed: &str) -> Result<Vec<Bearer>> {
    let of_peers = "SELECT peer, seq, name AS text FROM view.names JOIN view.peers ON id = peer WHERE NOT is_tool";
    let names: Vec<Label> = reader.rows(of_peers, [])?;
    let lowercase = typed.to_lowercase();
    let mut bearers = Vec::new();
    for Label { peer, text, seq } in names {
        if text.to_lowercase() != lowercase {
            continue;
        }
        let is_former = name(reader, &peer)?.is_none_or(|present| present.seq != seq);
        let fit = Fit { is_former, differs_in_case: text != typed };
        bearers.push(Bearer { fit, card: root(reader, &peer)?, peer });
    }
    bearers.sort();
    if let Some(best) = bearers.first() {
        let best_fit = best.fit;
        bearers.retain(|bearer| bearer.fit == best_fit);
    }
    bearers.dedup_by(|a, b| a.card == b.card);
    Ok(bearers)
}

fn by_name(reader: &Reader, typed: &str) -> Result<PeerId> {
    let mut bearers = best_bearers(reader, typed)?;
    if bearers.len() > 1 {
        let mut candidates = Vec::new();
        for bearer in &bearers {
            candidates.push(who(reader, &bearer.card)?);
        }
        return Err(ambiguous(typed, candidates));
    }
    if let Some(only) = bearers.pop() {
        return Ok(only.peer);
    }
    if let Some(peer) = by_handle(reader, typed.trim_start_matches('@'))? {
        return Ok(peer);
    }
    let error = Code::NotFound.because(format!("no peer has the id, handle or name {typed:?}"));
    let suggestions = resembling(reader, typed)?;
    if suggestions.is_empty() {
        return Err(error.hint("See `wakeline roster --all`, or add it with `wakeline peer add`."));
    }
    let handles: Vec<&str> =
        suggestions.iter().map(|who| who.handle.as_deref().unwrap_or(&who.name)).collect();
    let hint = format!("Did you mean {}?", handles.join(" or "));
    Err(error.hint(hint).details(json!({"suggestions": suggestions})))
}

fn ambiguous(typed: &str, candidates: Vec<Who>) -> Error {
    let mut list = Vec::new();
    for who in candidates.iter().take(CANDIDATES_NAMED) {
        list.push(format!("{} ({})", who.handle.as_deref().unwrap_or("?"), who.id));
    }
    if candidates.len() > CANDIDATES_NAMED {
        list.push("…".into());
    }
    Code::Ambiguous
        .because(format!("{} peers are called {typed:?}: {}", candidates.len(), list.join(", ")))
        .hint("Use a handle or an id.")
        .details(json!({"candidates": candidates}))
}

/// The cards with a name, former name, handle or address that holds every word of `query`,
/// each with the text that matched and its event. The closest matches come first.
pub fn matching(reader: &Reader, query: &str) -> Result<Vec<(PeerId, Name)>> {
    let by_card = "
        SELECT root AS peer, label AS text, seq FROM view.peers JOIN (
            SELECT peer, name AS label, seq FROM view.names WHERE at <= ?1
            UNION ALL SELECT peer, handle, seq FROM view.handles
            UNION ALL SELECT peer, email, seq FROM view.signatures WHERE email IS NOT NULL
        ) labels ON labels.peer = id WHERE NOT erased AND NOT is_tool AND born_at <= ?1";
    let mut labels: Vec<Label> = reader.rows(by_card, [reader.moment])?;
    let words = text::normalised(query);
    if words.is_empty() {
        labels.retain(|label| label.text.contains(query.trim()));
    } else {
        labels.retain(|label| holds_every_word(&label.text, &words));
    }
    labels.sort_by_key(|label| (label.text.len(), label.seq));

    let mut seen = HashSet::new();
    let mut closest = Vec::new();
    for Label { peer, text, seq } in labels {
        if seen.insert(peer.clone()) {
            closest.push((peer, Name { text, seq }));
        }
    }
    Ok(closest)
}

fn holds_every_word(label: &str, normalised_words: &str) -> bool {
    let label = text::normalised(label);
    normalised_words.split(' ').all(|word| label.contains(word))
}
