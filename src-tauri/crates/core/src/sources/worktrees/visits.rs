//! A visit: a peer has committed in a work tree other than the one that it woke in. It lasts, past
//! the wake, until that tree has no unmerged commits.

use std::path::{Path, PathBuf};

use super::{tree_key, tree_of};
use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// Runtime state. `claims` are those that were made of the tree, and `followed` stands for it as it was last read.
pub(super) const TABLE: &str = "
    CREATE TABLE visits (
        seq INTEGER PRIMARY KEY, wake INTEGER NOT NULL, peer TEXT NOT NULL, repository TEXT NOT NULL,
        tree TEXT NOT NULL, is_open INTEGER NOT NULL DEFAULT 1, claims TEXT NOT NULL DEFAULT '[]',
        unmerged INTEGER NOT NULL DEFAULT 0, followed TEXT
    );
    CREATE INDEX visits_open ON visits (peer) WHERE is_open;
";

/// The body is the tree's path.
#[derive(Serialize, Deserialize)]
pub struct TreeVisited {
    pub wake: WakeId,
    pub repository: RepositoryId,
}

impl Kind for TreeVisited {
    const NAME: &str = "worktree.visited";
    const PLACES: &[&str] = &["text"];
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("committed in another work tree", entry.text(|path| &path.text))
    }
}

pub struct Visit {
    pub seq: Seq,
    pub wake: WakeId,
    pub peer: PeerId,
    pub repository: RepositoryId,
    /// As [`super::TreeSession::tree`].
    pub tree: String,
    pub claims: Json<Vec<ClaimId>>,
    pub unmerged: i64,
    pub followed: Option<String>,
}
from_row!(Visit { seq, wake, peer, repository, tree, claims, unmerged, followed });

impl Visit {
    /// Begins one, unless the tree is the wake's own or is being visited already.
    pub fn begin(writer: &Writer, peer: &PeerId, visited: TreeVisited, root: &Path) -> Result<()> {
        let tree = tree_key(writer, root);
        let is_open = "SELECT 1 FROM visits WHERE peer = ?1 AND tree = ?2 AND is_open";
        if tree_of(writer, visited.wake)?.as_ref() == Some(&tree)
            || writer.exists(is_open, (peer, &tree))?
        {
            return Ok(());
        }
        let wake = visited.wake;
        let repository = visited.repository.clone();
        let path = Text { text: root.display().to_string() };
        let seq = writer.append(Draft::new(peer, visited, path).by(Id::wakeline()))?;
        writer.execute(
            "INSERT INTO visits (seq, wake, peer, repository, tree) VALUES (?1, ?2, ?3, ?4, ?5)",
            (seq, wake, peer, repository, tree),
        )?;
        Ok(())
    }

    pub fn open_of_peer(db: &Db, peer: &PeerId) -> Result<Vec<Visit>> {
        select(db, "peer = ?1", [peer])
    }

    pub fn open_of(db: &Db, owners: &Group) -> Result<Vec<Visit>> {
        select(db, "+peer IN (SELECT value FROM json_each(?1))", [owners])
    }

    pub fn open_in(db: &Db, repository: &RepositoryId) -> Result<Vec<Visit>> {
        select(db, "repository = ?1", [repository])
    }

    /// The latest wake in which any of these peers began one.
    pub fn latest_wake(db: &Db, owners: &Group) -> Result<Option<WakeId>> {
        db.value(
            "SELECT max(wake) FROM visits WHERE peer IN (SELECT value FROM json_each(?1))",
            [owners],
        )
    }

    /// None once it has been erased.
    pub fn root(&self, reader: &Reader) -> Result<Option<PathBuf>> {
        Ok(reader.entry::<TreeVisited>(self.seq)?.body.map(|path| path.text.into()))
    }

    /// Stores what was last found in the tree.
    pub fn save(&self, writer: &Writer) -> Result<()> {
        writer.execute(
            "UPDATE visits SET claims = ?2, unmerged = ?3, followed = ?4 WHERE seq = ?1",
            (self.seq, &self.claims, self.unmerged, &self.followed),
        )?;
        Ok(())
    }

    pub fn end(&self, writer: &Writer) -> Result<()> {
        writer.execute("UPDATE visits SET is_open = 0 WHERE seq = ?1", [self.seq])?;
        Ok(())
    }
}

fn select(db: &Db, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Visit>> {
    let columns = "seq, wake, peer, repository, tree, claims, unmerged, followed";
    db.rows(&format!("SELECT {columns} FROM visits WHERE is_open AND {condition}"), params)
}
