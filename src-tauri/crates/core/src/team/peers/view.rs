//! The read models of peers and their labels, and the changes that other concepts make to them.

use super::{
    HandleChanged, PeerBorn, PeerErased, PeerLinked, PeerUnlinked, SignatureAdded, SignatureMapped,
    ToolRecognised, mailbox,
};
use crate::kernel::prelude::*;

/// `parent` is the peer that one was linked into, and `root` the end of that chain, whose card they share.
/// `link_batch` is the first of the links that were made together with its own.
/// A name's `until` is its veto, after which the one before it counts again.
pub const TABLES: &str = "
    CREATE TABLE view.peers (
        id TEXT PRIMARY KEY, born_at INTEGER NOT NULL, born_seq INTEGER NOT NULL,
        parent TEXT, root TEXT NOT NULL, erased INTEGER NOT NULL DEFAULT 0, last_at INTEGER,
        link_batch INTEGER, is_tool INTEGER NOT NULL DEFAULT 0
    ) WITHOUT ROWID;
    CREATE INDEX view.peers_by_root ON view.peers (root);
    CREATE TABLE view.handles (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, at INTEGER NOT NULL, handle TEXT NOT NULL COLLATE NOCASE
    );
    CREATE INDEX view.handles_by_peer ON view.handles (peer);
    CREATE INDEX view.handles_by_handle ON view.handles (handle);
    CREATE TABLE view.names (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, at INTEGER NOT NULL, name TEXT NOT NULL,
        until INTEGER NOT NULL, until_seq INTEGER NOT NULL
    );
    CREATE INDEX view.names_by_peer ON view.names (peer, at);
    CREATE INDEX view.names_by_name ON view.names (name COLLATE NOCASE);
    CREATE TABLE view.signatures (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, key TEXT NOT NULL, identity TEXT NOT NULL, name TEXT, email TEXT,
        mailbox TEXT, mapped_to TEXT
    );
    CREATE INDEX view.signatures_by_peer ON view.signatures (peer);
    CREATE INDEX view.signatures_by_identity ON view.signatures (identity);
    CREATE INDEX view.signatures_by_mailbox ON view.signatures (mailbox);
    CREATE TABLE view.workplaces (
        repository TEXT, peer TEXT, since INTEGER NOT NULL, PRIMARY KEY (repository, peer)
    ) WITHOUT ROWID;
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let seq = event.seq;
    let peer = &event.subject::<PeerId>();
    if let Some(born) = event.decode::<PeerBorn>()? {
        let insert = "INSERT INTO view.peers (id, born_at, born_seq, parent, root, erased, last_at)
                      VALUES (?1, ?2, ?3, NULL, ?1, 0, NULL)";
        fold.execute(insert, (peer, born.at, seq))?;
        if let Some(birth) = born.body {
            add_handle(fold, peer, seq, Time::MIN, &birth.handle)?;
            // A later import can bring deeds from before the birth, and they bore this name too.
            bear_name(fold, peer, seq, Time::MIN, &birth.name)?;
        }
    } else if let Some(changed) = event.decode::<HandleChanged>()? {
        change_handle(fold, changed)?;
    } else if let Some(Entry { refs, body, .. }) = event.decode::<SignatureAdded>()? {
        let name = body.as_ref().map(|signature| &signature.name);
        let email = body.as_ref().map(|signature| &signature.email);
        let mailbox = email.and_then(|email| mailbox(email));
        let insert = "INSERT INTO view.signatures (seq, peer, key, identity, name, email, mailbox)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
        fold.execute(insert, (seq, peer, refs.key, refs.identity, name, email, mailbox))?;
    } else if let Some(Entry { refs, .. }) = event.decode::<SignatureMapped>()? {
        let map = "UPDATE view.signatures SET mapped_to = ?2 WHERE seq = ?1";
        fold.execute(map, (refs.signature, refs.to))?;
    } else if event.is::<ToolRecognised>() {
        fold.execute("UPDATE view.peers SET is_tool = 1 WHERE id = ?1", [peer])?;
        // A peer may well want to be called claude.
        fold.execute("DELETE FROM view.handles WHERE peer = ?1", [peer])?;
    } else if let Some(linked) = event.decode::<PeerLinked>()? {
        set_parent(fold, peer, Some(&linked.refs.into))?;
        let batch = linked.refs.batch.unwrap_or(seq);
        fold.execute("UPDATE view.peers SET link_batch = ?2 WHERE id = ?1", (peer, batch))?;
    } else if event.is::<PeerUnlinked>() {
        set_parent(fold, peer, None)?;
    } else if event.is::<PeerErased>() {
        fold.execute("UPDATE view.peers SET erased = 1 WHERE id = ?1", [peer])?;
    }
    Ok(())
}

fn change_handle(fold: &Fold, changed: Entry<HandleChanged>) -> Result<()> {
    let Entry { seq, subject: peer, mut at, refs, body, .. } = changed;
    if refs.entered {
        was_present(fold, &peer, at)?;
    } else {
        // It follows the earlier changes, whatever the clock has done since.
        let earlier = Filter::of::<HandleChanged>().about(std::slice::from_ref(&peer)).before(seq);
        for change in fold.events(earlier)? {
            at = at.max(change.at);
        }
    }
    match body {
        Some(handle) => add_handle(fold, &peer, seq, at, &handle.text),
        None => Ok(()),
    }
}

fn add_handle(fold: &Fold, peer: &PeerId, seq: Seq, at: Time, handle: &str) -> Result<()> {
    let insert = "INSERT INTO view.handles (seq, peer, at, handle) VALUES (?1, ?2, ?3, ?4)";
    fold.execute(insert, (seq, peer, at, handle))?;
    Ok(())
}

pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    fold.execute("DELETE FROM view.handles WHERE seq = ?1", [event.seq])?;
    fold.execute("DELETE FROM view.names WHERE seq = ?1", [event.seq])?;
    fold.execute(
        "UPDATE view.signatures SET name = NULL, email = NULL, mailbox = NULL WHERE seq = ?1",
        [event.seq],
    )?;
    Ok(())
}

/// From `at` on the peer is called `name`, until the body of the event `seq` is erased.
pub fn bear_name(fold: &Fold, peer: &PeerId, seq: Seq, at: Time, name: &str) -> Result<()> {
    let insert = "INSERT INTO view.names (seq, peer, at, name, until, until_seq)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?5)";
    fold.execute(insert, (seq, peer, at, name, FOREVER))?;
    Ok(())
}

/// The name that the event `seq` gave is not borne after `veto`.
pub fn withdraw_name(fold: &Fold, seq: Seq, veto: &Event) -> Result<()> {
    fold.execute(
        "UPDATE view.names SET until = ?2, until_seq = ?3 WHERE seq = ?1",
        (seq, veto.at, veto.seq),
    )?;
    Ok(())
}

/// The peer already existed at `at`, which may be before it was added.
pub fn was_present(fold: &Fold, peer: &PeerId, at: Time) -> Result<()> {
    fold.execute("UPDATE view.peers SET born_at = ?2 WHERE id = ?1 AND born_at > ?2", (peer, at))?;
    Ok(())
}

/// The peer did something at `at`. With the latest such time at hand, a roster reads no peer's history.
pub fn was_active(fold: &Fold, peer: &PeerId, at: Time) -> Result<()> {
    let later = "UPDATE view.peers SET last_at = ?2 WHERE id = ?1 AND (last_at > ?2) IS NOT TRUE";
    fold.execute(later, (peer, at))?;
    Ok(())
}

fn set_parent(fold: &Fold, peer: &PeerId, parent: Option<&PeerId>) -> Result<()> {
    fold.execute(
        "UPDATE view.peers SET parent = ?2, link_batch = NULL WHERE id = ?1",
        (peer, parent),
    )?;
    let move_to_root = "
        WITH RECURSIVE below (id) AS (SELECT ?1 UNION SELECT p.id FROM view.peers p JOIN below ON p.parent = below.id)
        UPDATE view.peers SET root = coalesce((SELECT root FROM view.peers WHERE id = ?2), ?1) WHERE id IN below";
    fold.execute(move_to_root, (peer, parent))?;
    Ok(())
}

/// The peer worked in this repository at `at`.
pub fn worked_in(fold: &Fold, peer: &PeerId, repository: &RepositoryId, at: Time) -> Result<()> {
    let upsert = "INSERT INTO view.workplaces (repository, peer, since) VALUES (?1, ?2, ?3)
                  ON CONFLICT DO UPDATE SET since = ?3 WHERE since > ?3";
    fold.execute(upsert, (repository, peer, at))?;
    Ok(())
}
