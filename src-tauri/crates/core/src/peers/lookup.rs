//! From what people type to a peer, and from an id to what people read.

use serde_json::json;

use super::GROUP;
use crate::kernel::prelude::*;
use crate::kernel::{Db, ERASED};

const CANDIDATES_NAMED: usize = 12;

/// A peer, an operator, a repository or Wakeline itself, as it is displayed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Who {
    pub id: Id,
    pub name: String,
    /// Only a peer has one.
    pub handle: Option<String>,
}

pub struct Name {
    pub text: String,
    /// The event that gave it.
    pub seq: Seq,
}

/// The name that this very peer bore at the reader's moment, whatever it is linked into.
pub fn name(reader: &Reader, peer: &Id) -> Result<Option<Name>> {
    let latest = "SELECT name, seq FROM view.names WHERE peer = ?1 AND at <= ?2 AND until > ?2
                  ORDER BY at DESC, seq DESC LIMIT 1";
    Ok(reader.row(latest, (peer, reader.moment))?.map(|(text, seq)| Name { text, seq }))
}

/// The name that this very peer bore just before the event `seq`, which happened at `at`.
pub fn name_before(db: &Db, peer: &Id, at: Time, seq: Seq) -> Result<Option<String>> {
    let latest =
        "SELECT name FROM view.names WHERE peer = ?1 AND (at, seq) < (?2, ?3) AND until_seq >= ?3
                  ORDER BY at DESC, seq DESC LIMIT 1";
    Ok(db.value(latest, (peer, at, seq))?)
}

/// The latest handle of this very peer.
pub(super) fn present_handle(db: &Db, peer: &Id) -> Result<Option<String>> {
    Ok(db.value(
        "SELECT handle FROM view.handles WHERE peer = ?1 ORDER BY seq DESC LIMIT 1",
        [peer],
    )?)
}

/// Whether the caller is this peer, or one that is linked with it.
pub fn is_calling(reader: &Reader, peer: &Id) -> Result<bool> {
    reader.call.peer().map_or(Ok(false), |caller| Ok(root(reader, caller)? == root(reader, peer)?))
}

/// How `id` is displayed. A linked peer shows as the one that it was linked into.
pub fn who(reader: &Reader, id: &Id) -> Result<Who> {
    let id = root(reader, id)?;
    let (name, handle) = match id.as_str() {
        "team" => (Some("The team".into()), None),
        "wakeline" => (Some("Wakeline".into()), None),
        _ if id.is_peer() => {
            (name(reader, &id)?.map(|name| name.text), present_handle(reader, &id)?)
        }
        _ if id.is_operator() => {
            (reader.value("SELECT name FROM view.operators WHERE id = ?1", [&id])?, None)
        }
        _ => (crate::repositories::name(reader, &id)?, None),
    };
    // The id keeps two erased subjects apart.
    Ok(Who { name: name.unwrap_or_else(|| format!("{ERASED} {id}")), id, handle })
}

/// The peer whose card shows `peer`: itself, unless it is linked.
pub fn root(db: &Db, peer: &Id) -> Result<Id> {
    Ok(db
        .value("SELECT root FROM view.peers WHERE id = ?1", [peer])?
        .unwrap_or_else(|| peer.clone()))
}

pub fn is_erased(db: &Db, peer: &Id) -> Result<bool> {
    Ok(db.exists("SELECT 1 FROM view.peers WHERE id = ?1 AND erased", [peer])?)
}

/// The peer and all that are linked with it.
pub fn members(db: &Db, peer: &Id) -> Result<Vec<Id>> {
    Ok(db.values(
        &format!("SELECT id FROM view.peers WHERE id IN {GROUP} ORDER BY born_seq"),
        [peer],
    )?)
}

/// The peer that has or had this handle, in any letter case.
pub fn by_handle(db: &Db, handle: &str) -> Result<Option<Id>> {
    Ok(db.value("SELECT peer FROM view.handles WHERE handle = ?1", [handle])?)
}

/// The card's peer for an id, a handle, or a name that only one peer bears or bore.
pub fn resolve(reader: &Reader, typed: &str) -> Result<Id> {
    root(reader, &resolve_member(reader, typed)?)
}

/// Like [`resolve`], but a linked peer stays itself.
pub fn resolve_member(reader: &Reader, typed: &str) -> Result<Id> {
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

fn by_name(reader: &Reader, typed: &str) -> Result<Id> {
    let names: Vec<(Id, Seq, String)> =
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
pub fn matching(reader: &Reader, query: &str) -> Result<Vec<(Id, Name)>> {
    let words = text::normalised(query);
    let mut labels: Vec<(Id, String, Seq)> = reader.rows(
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
