//! The work tree that each peer last woke in on another machine. Nothing here can open one.

use super::TreeSession;
use crate::kernel::prelude::*;
use crate::team::leases;

/// Runtime state, with HMACs for all that is text. `since` is the peer's first wake in that tree.
pub(super) const TABLE: &str = "
    CREATE TABLE trees_elsewhere (
        peer TEXT PRIMARY KEY, tree TEXT NOT NULL, clone TEXT, repository TEXT,
        wake INTEGER NOT NULL, since INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX trees_elsewhere_by_tree ON trees_elsewhere (tree);
";

pub struct TreeElsewhere {
    pub peer: PeerId,
    /// The HMAC of its path.
    pub tree: String,
    /// The HMAC of its clone.
    pub clone: Option<String>,
    pub repository: Option<RepositoryId>,
    pub wake: WakeId,
}
from_row!(TreeElsewhere { peer, tree, clone, repository, wake });

const SELECT: &str = "SELECT peer, tree, clone, repository, wake FROM trees_elsewhere";

impl TreeElsewhere {
    pub fn save(&self, writer: &Writer) -> Result<()> {
        writer.execute(
            "INSERT INTO trees_elsewhere (peer, tree, clone, repository, wake, since)
             VALUES (?1, ?2, ?3, ?4, ?5, ?5)
             ON CONFLICT (peer) DO UPDATE SET
                 tree = ?2, clone = ?3, repository = ?4, wake = ?5, since = iif(tree = ?2, since, ?5)",
            (&self.peer, &self.tree, &self.clone, &self.repository, self.wake),
        )?;
        Ok(())
    }

    pub fn of_peer(db: &Db, peer: &PeerId) -> Result<Option<TreeElsewhere>> {
        db.row(&format!("{SELECT} WHERE peer = ?1"), [peer])
    }

    /// The tree's first peer comes first.
    pub fn at(db: &Db, tree: &str) -> Result<Vec<TreeElsewhere>> {
        db.rows(&format!("{SELECT} WHERE tree = ?1 ORDER BY since"), [tree])
    }

    pub fn in_clone(db: &Db, clone: &str) -> Result<Vec<TreeElsewhere>> {
        db.rows(&format!("{SELECT} WHERE clone = ?1 ORDER BY since"), [clone])
    }

    /// None outside Git, and once the peer has woken again anywhere.
    pub fn session(self, reader: &Reader) -> Result<Option<TreeSession>> {
        let Some(repository) = self.repository else { return Ok(None) };
        let wake = leases::latest_wake(reader, &self.peer)?.filter(|wake| wake.id == self.wake);
        let Some(wake) = wake else { return Ok(None) };
        // Equal paths on two machines are two trees.
        let tree = format!("{} {}", self.clone.unwrap_or_default(), self.tree);
        Ok(Some(TreeSession::elsewhere(wake, repository, tree)))
    }
}

/// The sessions on other machines that are their peers' latest, and their trees' too unless they run.
pub fn sessions_elsewhere(reader: &Reader, repository: &RepositoryId) -> Result<Vec<TreeSession>> {
    let newest_first = format!("{SELECT} WHERE repository = ?1 ORDER BY wake DESC");
    let mut sessions: Vec<TreeSession> = Vec::new();
    for known in reader.rows::<TreeElsewhere>(&newest_first, [repository])? {
        let Some(session) = known.session(reader)? else { continue };
        let was_taken_over =
            session.ended_at.is_some() && sessions.iter().any(|later| later.tree == session.tree);
        if !was_taken_over {
            sessions.push(session);
        }
    }
    Ok(sessions)
}
