//! From what people type to a peer, and from an id to what people read.

use serde_json::json;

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

fn by_name(reader: &Reader, typed: &str) -> Result<PeerId> {
    let names: Vec<(PeerId, Seq, String)> =
        reader.rows("SELECT peer, seq, name FROM view.names", [])?;
    let lowercase = typed.to_lowercase();
    // Present names come before former ones, and an exact spelling before another letter case.
    let mut bearers = Vec::new();
    for (peer, seq, borne) in
        names.into_iter().filter(|(_, _, name)| name.to_lowercase() == lowercase)
    {
        let former = name(reader, &peer)?.is_none_or(|present| present.seq != seq);
        bearers.push(((former, borne != typed), root(reader, &peer)?, peer));
    }
    bearers.sort();
    let best = bearers.first().map(|(rank, ..)| *rank);
    bearers.retain(|(rank, ..)| Some(*rank) == best);
    bearers.dedup_by(|a, b| a.1 == b.1);
    match bearers.as_slice() {
        [] => by_handle(reader, typed.trim_start_matches('@'))?.ok_or_else(|| {
            let error =
                Code::NotFound.because(format!("no peer has the id, handle or name {typed:?}"));
            error.hint("See `wakeline roster --all`, or add it with `wakeline peer add`.")
        }),
        [(_, _, peer)] => Ok(peer.clone()),
        _ => Err(ambiguous(
            typed,
            bearers.iter().map(|(_, peer, _)| who(reader, peer)).collect::<Result<_>>()?,
        )),
    }
}

fn ambiguous(typed: &str, candidates: Vec<Who>) -> Error {
    let named = candidates.iter().take(CANDIDATES_NAMED);
    let mut list: Vec<_> =
        named.map(|who| format!("{} ({})", who.handle.as_deref().unwrap_or("?"), who.id)).collect();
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
    let words = text::normalised(query);
    let mut labels: Vec<(PeerId, String, Seq)> = reader.rows(
        "SELECT root, label, seq FROM view.peers JOIN (
             SELECT peer, name AS label, seq FROM view.names WHERE at <= ?1
             UNION ALL SELECT peer, handle, seq FROM view.handles
             UNION ALL SELECT peer, email, seq FROM view.signatures WHERE email IS NOT NULL
         ) ON peer = id WHERE NOT erased AND born_at <= ?1",
        [reader.moment],
    )?;
    labels.retain(|(_, label, _)| match words.as_str() {
        "" => label.contains(query.trim()),
        words => {
            let label = text::normalised(label);
            words.split(' ').all(|word| label.contains(word))
        }
    });
    labels.sort_by_key(|(_, label, seq)| (label.len(), *seq));
    let mut seen = std::collections::HashSet::new();
    labels.retain(|(peer, ..)| seen.insert(peer.clone()));
    Ok(labels.into_iter().map(|(peer, text, seq)| (peer, Name { text, seq })).collect())
}
