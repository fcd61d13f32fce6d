//! What the key of a call lets it be and do. A call at the home has no key, and none of these limits.

use super::{PeerGiven, keys};
use crate::kernel::prelude::*;
use crate::kernel::{Identity, KeyScope};
use crate::team::peers;

/// Refuses an identity that the call's key cannot have, and any identity once the key is revoked.
pub fn expect_in_scope(reader: &Reader, identity: &Identity) -> Result<()> {
    let Some(key) = reader.key() else { return Ok(()) };
    if !keys::is_in_use(reader, &key.id)? {
        return Err(Code::Denied.because("this key was revoked"));
    }
    match identity {
        Identity::Operator if key.scope != KeyScope::Operator => {
            Err(Code::Denied.because("this key cannot act as the operator"))
        }
        Identity::Peer { peer, .. } => expect_own_peer(reader, peer),
        _ => Ok(()),
    }
}

pub fn may_act_as(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let Some(key) = reader.key() else { return Ok(true) };
    match key.scope {
        KeyScope::Operator => Ok(true),
        KeyScope::Viewer => Ok(false),
        KeyScope::Agent => was_given(reader, &key.id, peer),
    }
}

pub fn expect_own_peer(reader: &Reader, peer: &PeerId) -> Result<()> {
    if may_act_as(reader, peer)? {
        return Ok(());
    }
    let name = peers::who(reader, peer)?.name;
    Err(Code::Denied
        .because(format!("this key cannot act as {name:?}"))
        .hint("On the server, `wakeline access give KEY PEER` gives a peer to an agent's key."))
}

/// Refuses a call from another machine. `what` would touch this one's files, or run a program on it.
pub fn expect_local(call: &Call, what: &str) -> Result<()> {
    if call.key().is_none() {
        return Ok(());
    }
    Err(Code::Denied.because(format!(
        "{what} is local only: a server opens no path and runs no command for a key"
    )))
}

/// An agent's key may act as a peer that it has just created.
pub fn give_to_calling_key(writer: &Writer, peer: &PeerId) -> Result<()> {
    match writer.key() {
        Some(key) if key.scope == KeyScope::Agent => give(writer, &key.id, peer),
        _ => Ok(()),
    }
}

pub(super) fn give(writer: &Writer, key: &str, peer: &PeerId) -> Result<()> {
    if !was_given(writer, key, peer)? {
        writer.append(Draft::new(peer, PeerGiven { id: key.to_owned() }, Empty {}))?;
    }
    Ok(())
}

fn was_given(db: &Db, key: &str, peer: &PeerId) -> Result<bool> {
    db.exists("SELECT 1 FROM view.key_peers WHERE id = ?1 AND peer = ?2", (key, peer))
}

/// The peers of an agent's key, in the order in which it got them.
pub fn peers_of(db: &Db, key: &str) -> Result<Vec<PeerId>> {
    db.values("SELECT peer FROM view.key_peers WHERE id = ?1 ORDER BY seq", [key])
}
