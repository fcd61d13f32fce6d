//! Makes keys, finds them by their secret or their name, and revokes them.

use sha2::{Digest, Sha256};

use super::{KeyAdded, KeyRevoked};
use crate::kernel::prelude::*;
use crate::kernel::{AccessKey, ERASED, KeyScope, Wakeline};

pub(super) struct StoredKey {
    pub id: String,
    pub name: Option<String>,
    pub scope: KeyScope,
    pub added_at: Time,
    pub revoked_at: Option<Time>,
}
from_row!(StoredKey { id, name, scope, added_at, revoked_at });

const SELECT: &str = "SELECT id, name, scope, added_at, revoked_at FROM view.access_keys";

fn digest(secret: &str) -> [u8; 32] {
    Sha256::digest(secret.trim()).into()
}

/// Returns the new key's id and its secret. The secret begins as a token does, so it is masked as one.
pub(super) fn add(writer: &Writer, name: String, scope: KeyScope) -> Result<(String, String)> {
    let id = format!("k_{}", writer.random_hex::<8>());
    let secret = format!("wl_key{}", writer.random_hex::<24>());
    let added = KeyAdded { id: id.clone(), scope };
    writer.append(Draft::new(&Id::team(), added, Text { text: name }))?;
    writer
        .execute("INSERT INTO key_digests (digest, id) VALUES (?1, ?2)", (digest(&secret), &id))?;
    Ok((id, secret))
}

pub(super) fn revoke(writer: &Writer, id: &str) -> Result<()> {
    writer.append(Draft::new(&Id::team(), KeyRevoked { id: id.to_owned() }, Empty {}))?;
    writer.execute("DELETE FROM key_digests WHERE id = ?1", [id])?;
    Ok(())
}

/// Those in use come first, and then the newest.
pub(super) fn all(db: &Db) -> Result<Vec<StoredKey>> {
    db.rows(&format!("{SELECT} ORDER BY revoked_at NOT NULL, seq DESC"), [])
}

/// The key with this name or id, unless it was revoked.
pub(super) fn in_use(db: &Db, name_or_id: &str) -> Result<Option<StoredKey>> {
    db.row(&format!("{SELECT} WHERE ?1 IN (id, name) AND revoked_at IS NULL"), [name_or_id])
}

pub(super) fn is_in_use(db: &Db, id: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM view.access_keys WHERE id = ?1 AND revoked_at IS NULL", [id])
}

pub fn key_name(db: &Db, id: &str) -> Result<String> {
    let name = db.value("SELECT name FROM view.access_keys WHERE id = ?1", [id])?;
    Ok(name.unwrap_or_else(|| ERASED.to_owned()))
}

/// Restoring a backup brings back no key that was revoked since.
pub fn keep_revocations(live: &Db, restored: &Writer) -> Result<()> {
    for key in all(live)? {
        if key.revoked_at.is_some() && is_in_use(restored, &key.id)? {
            revoke(restored, &key.id)?;
        }
    }
    Ok(())
}

impl Wakeline {
    /// The key that has this secret, unless it was revoked.
    pub fn key_with_secret(&self, secret: &str) -> Result<Option<AccessKey>> {
        let by_digest = format!(
            "{SELECT} WHERE id = (SELECT id FROM key_digests WHERE digest = ?1) AND revoked_at IS NULL"
        );
        let found: Option<StoredKey> =
            self.peek(|reader| reader.row(&by_digest, [digest(secret)]))?;
        let Some(StoredKey { id, name, scope, .. }) = found else { return Ok(None) };
        Ok(Some(AccessKey { name: name.unwrap_or_else(|| id.clone()), id, scope }))
    }

    /// The ids of the keys that are not revoked.
    pub fn keys_in_use(&self) -> Result<Vec<String>> {
        let in_use = "SELECT id FROM view.access_keys WHERE revoked_at IS NULL ORDER BY id";
        self.peek(|reader| reader.values(in_use, []))
    }
}
