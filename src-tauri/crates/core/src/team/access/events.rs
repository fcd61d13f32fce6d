//! The events of an access key, and their read models.

use crate::kernel::KeyScope;
use crate::kernel::prelude::*;

/// The body is the key's name.
#[derive(Serialize, Deserialize)]
pub struct KeyAdded {
    pub id: String,
    pub scope: KeyScope,
}

impl Kind for KeyAdded {
    const NAME: &str = "access.added";
    type Subject = Id;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let name = entry.text(|name| &name.text);
        Told::new("got an access key", format!("{name} ({})", entry.refs.scope))
    }
}

/// An agent's key may act as this peer from now on.
#[derive(Serialize, Deserialize)]
pub struct PeerGiven {
    pub id: String,
}

impl Kind for PeerGiven {
    const NAME: &str = "access.given";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new("can now run under the key", super::key_name(reader, &entry.refs.id)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct KeyRevoked {
    pub id: String,
}

impl Kind for KeyRevoked {
    const NAME: &str = "access.revoked";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new("had an access key revoked", super::key_name(reader, &entry.refs.id)?)
    }
}

pub(super) const TABLES: &str = "
    CREATE TABLE view.access_keys (
        id TEXT PRIMARY KEY, seq INTEGER NOT NULL, name TEXT, scope TEXT NOT NULL,
        added_at INTEGER NOT NULL, revoked_at INTEGER
    ) WITHOUT ROWID;
    CREATE TABLE view.key_peers (id TEXT, peer TEXT, seq INTEGER NOT NULL, PRIMARY KEY (id, peer)) WITHOUT ROWID;
";

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { seq, at, refs, body, .. }) = event.decode::<KeyAdded>()? {
        fold.execute(
            "INSERT INTO view.access_keys (id, seq, name, scope, added_at) VALUES (?1, ?2, ?3, ?4, ?5)",
            (refs.id, seq, body.map(|name| name.text), refs.scope, at),
        )?;
    } else if let Some(Entry { seq, subject, refs, .. }) = event.decode::<PeerGiven>()? {
        fold.execute(
            "INSERT OR IGNORE INTO view.key_peers (id, peer, seq) VALUES (?1, ?2, ?3)",
            (refs.id, subject, seq),
        )?;
    } else if let Some(Entry { at, refs, .. }) = event.decode::<KeyRevoked>()? {
        fold.execute("UPDATE view.access_keys SET revoked_at = ?2 WHERE id = ?1", (refs.id, at))?;
    }
    Ok(())
}
