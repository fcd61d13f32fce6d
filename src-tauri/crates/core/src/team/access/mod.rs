//! Access keys, by which other machines and browsers reach a server, and the peers of each agent's key.
//!
//! A key's making and end are events. Its digest is runtime state, so that no export or log holds it.

mod events;
mod keys;
mod operations;
mod scope;

pub use events::{KeyAdded, KeyRevoked, PeerGiven};
pub use keys::{keep_revocations, key_name};
pub use operations::{AddKey, GivePeer, KeyList, KeyView, ListKeys, NewKey, RevokeKey};
pub use scope::{
    expect_in_scope, expect_local, expect_own_peer, give_to_calling_key, may_act_as, peers_of,
};

use crate::kernel::prelude::*;
use crate::team::leases::WakeBegan;

const MIGRATIONS: Migrations = Migrations {
    name: "access",
    steps: &["CREATE TABLE key_digests (digest BLOB PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;"],
};

pub struct AccessKeys;

impl Concept for AccessKeys {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AddKey, ListKeys, GivePeer, RevokeKey]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![KeyAdded, PeerGiven, KeyRevoked]
    }

    fn views(&self) -> &'static str {
        events::TABLES
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        events::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<KeyAdded>() {
            fold.execute("UPDATE view.access_keys SET name = NULL WHERE seq = ?1", [event.seq])?;
        }
        Ok(())
    }

    /// However a wake comes about, a key begins none for a peer that is not its own.
    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<WakeBegan>() {
            scope::expect_own_peer(writer, &event.subject())?;
        }
        Ok(())
    }
}
