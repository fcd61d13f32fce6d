//! A wake's session in a work tree: where the tree's reflog stood when it began and when it ended.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use wakeline_git::{Git, Move, Repository};

use super::{Pace, elsewhere, positions, tree_key, visits};
use crate::kernel::prelude::*;
use crate::team::leases::{
    self, Lease, LeaseLapsed, LeaseResumed, PeerState, WakeBegan, WakeEnded,
};
use crate::team::peers::{self, Group};

/// How many of a repository's work trees, and of one tree's wakes, are looked at besides those that
/// are in use. The latest come first.
const LIMIT: usize = 100;

/// `stays` is runtime state, with HMACs for all that is text. `stop_due` is set from a wake's end until its tree has been
/// read, and `followed` stands for the tree as it was last read.
pub const MIGRATIONS: Migrations = Migrations {
    name: "tree sessions",
    steps: &[
        "
    CREATE TABLE IF NOT EXISTS stays (
        wake INTEGER PRIMARY KEY, peer TEXT NOT NULL, repository TEXT NOT NULL, tree TEXT NOT NULL,
        first_mark TEXT, last_mark TEXT, stop_due INTEGER NOT NULL DEFAULT 0, followed TEXT
    );
    CREATE INDEX IF NOT EXISTS stays_by_peer ON stays (peer);
    CREATE INDEX IF NOT EXISTS stays_by_tree ON stays (tree);
    CREATE INDEX IF NOT EXISTS stays_due ON stays (peer) WHERE stop_due;
",
        visits::TABLE,
        elsewhere::TABLE,
    ],
};

#[derive(Clone)]
pub struct TreeSession {
    pub wake: WakeId,
    pub peer: PeerId,
    pub repository: RepositoryId,
    pub root: PathBuf,
    /// The HMAC of `root`.
    pub tree: String,
    pub state: PeerState,
    pub ended_at: Option<Time>,
    pub stop_due: bool,
    pub followed: Option<String>,
    began_at: Time,
    first_position: Option<String>,
    last_position: Option<String>,
}

struct SessionRow {
    repository: RepositoryId,
    tree: String,
    first_mark: Option<String>,
    last_mark: Option<String>,
    stop_due: bool,
    followed: Option<String>,
}
from_row!(SessionRow { repository, tree, first_mark, last_mark, stop_due, followed });

/// The wakes, of peers that work in trees, whose leases are about to lapse.
pub(super) fn overdue_wakes(reader: &Reader) -> Result<Vec<WakeId>> {
    let mut wakes = Vec::new();
    for peer in reader.values::<PeerId>("SELECT DISTINCT peer FROM stays", [])? {
        if let Some(lease) = Lease::of(reader, &peer)?
            && !lease.lapsed
            && !lease.is_live(reader)
        {
            wakes.push(lease.wake);
        }
    }
    Ok(wakes)
}

/// Stores the reflog's observed position, in the transaction that begins or ends a wake.
pub(super) fn react(writer: &Writer, event: &Event) -> Result<()> {
    if let Some(Entry { seq, subject, refs, body, .. }) = event.decode::<WakeBegan>()? {
        if let Some((repository, root)) = refs.repository.zip(body.and_then(|place| place.worktree))
        {
            let row = (
                seq,
                subject,
                repository,
                tree_key(writer, &root),
                positions::observed(writer, &root),
            );
            writer.execute("INSERT INTO stays (wake, peer, repository, tree, first_mark) VALUES (?1, ?2, ?3, ?4, ?5)", row)?;
        }
    } else if let Some(Entry { refs, .. }) = event.decode::<LeaseResumed>()? {
        writer.execute(
            "UPDATE stays SET last_mark = NULL, stop_due = 0 WHERE wake = ?1",
            [refs.wake],
        )?;
    } else if let Some(Entry { refs, .. }) = event.decode::<LeaseLapsed>()? {
        end(writer, refs.wake)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<WakeEnded>()? {
        end(writer, refs.wake)?;
    }
    Ok(())
}

fn end(writer: &Writer, wake: WakeId) -> Result<()> {
    if let Some(session) = TreeSession::of(writer, wake)? {
        // A wake that the operator ends after its lapse had stopped already.
        let stop =
            "UPDATE stays SET last_mark = coalesce(last_mark, ?2), stop_due = 1 WHERE wake = ?1";
        writer.execute(stop, (wake, positions::observed(writer, &session.root)))?;
    }
    Ok(())
}

impl TreeSession {
    /// None for a wake outside any work tree, or of an erased peer.
    pub fn of(reader: &Reader, wake: WakeId) -> Result<Option<TreeSession>> {
        let sql = "SELECT repository, tree, first_mark, last_mark, stop_due, followed FROM stays WHERE wake = ?1";
        let row: Option<SessionRow> = reader.row(sql, [wake])?;
        let Some(row) = row else { return Ok(None) };
        let leases::Wake { peer, state, began_at, ended_at, place, .. } =
            leases::wake(reader, wake)?;
        let Some(root) = place.worktree else { return Ok(None) };
        Ok(Some(TreeSession {
            wake,
            peer,
            repository: row.repository,
            root,
            tree: row.tree,
            state,
            ended_at,
            stop_due: row.stop_due,
            followed: row.followed,
            began_at,
            first_position: row.first_mark,
            last_position: row.last_mark,
        }))
    }

    /// A session on another machine, to compare others with. It has no root here.
    pub(super) fn elsewhere(
        wake: leases::Wake,
        repository: RepositoryId,
        tree: String,
    ) -> TreeSession {
        TreeSession {
            wake: wake.id,
            peer: wake.peer,
            repository,
            root: PathBuf::new(),
            tree,
            state: wake.state,
            ended_at: wake.ended_at,
            stop_due: false,
            followed: None,
            began_at: wake.began_at,
            first_position: None,
            last_position: None,
        }
    }

    /// None once the work tree is gone.
    pub fn open(&self, pace: Pace) -> Option<Repository> {
        Repository::at_root(Git::at(&self.root).until(pace.deadline))
    }

    /// Which of the tree's moves fall within this session. Times stand in for a position that is unknown, or that Git no longer has.
    pub fn span(&self, moves: &[Move], positions: &[String]) -> Range<usize> {
        let after = |position: &Option<String>| {
            positions.iter().position(|known| Some(known) == position.as_ref()).map(|at| at + 1)
        };
        let from = |seconds: i64| {
            moves.iter().position(|moved| moved.at >= seconds).unwrap_or(moves.len())
        };
        let start =
            after(&self.first_position).unwrap_or_else(|| from(self.began_at.millis() / 1000));
        let Some(ended_at) = self.ended_at else { return start..moves.len() };
        let by_time = from(ended_at.millis() / 1000 + 1);
        match after(&self.last_position) {
            // A lapse is observed when it is noticed, which can be long after it fell due.
            Some(end) if self.state == PeerState::Lapsed => start..end.min(by_time),
            end => start..end.unwrap_or(by_time),
        }
    }

    pub fn ended_before(&self, time: Time) -> bool {
        self.ended_at.is_some_and(|at| at < time)
    }

    /// Whether the peer has gone on to a later session.
    pub fn is_former(&self, db: &Db) -> Result<bool> {
        let later = "SELECT 1 FROM stays WHERE peer = ?1 AND wake > ?2
                     UNION ALL SELECT 1 FROM trees_elsewhere WHERE peer = ?1 AND wake > ?2";
        db.exists(later, (&self.peer, self.wake))
    }

    /// Whether it is over, and another peer has worked in the tree since.
    pub fn was_taken_over(&self, db: &Db) -> Result<bool> {
        let later = "SELECT 1 FROM stays WHERE tree = ?1 AND wake > ?2 AND peer != ?3";
        Ok(self.state != PeerState::Awake
            && db.exists(later, (&self.tree, self.wake, &self.peer))?)
    }
}

fn select(reader: &Reader, wakes: &str, params: impl rusqlite::Params) -> Result<Vec<TreeSession>> {
    let mut sessions = Vec::new();
    for wake in reader.values(wakes, params)? {
        sessions.extend(TreeSession::of(reader, wake)?);
    }
    Ok(sessions)
}

/// The peer's earlier wakes in the same repository whose trees have not been read since they stopped.
pub fn unread_before(reader: &Reader, wake: WakeId) -> Result<Vec<WakeId>> {
    let unread = "SELECT earlier.wake FROM stays this JOIN stays earlier USING (peer, repository)
                  WHERE this.wake = ?1 AND earlier.wake < ?1 AND earlier.stop_due";
    reader.values(unread, [wake])
}

struct Listed {
    wake: WakeId,
    peer: PeerId,
    stop_due: bool,
}
from_row!(Listed { wake, peer, stop_due });

/// The first of the listed sessions, and every later one that holds its lease or has yet to be read.
fn recent_or_in_use(
    reader: &Reader,
    listing: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<TreeSession>> {
    let mut sessions = Vec::new();
    for (index, listed) in reader.rows::<Listed>(listing, params)?.into_iter().enumerate() {
        let is_wanted = index < LIMIT
            || listed.stop_due
            || Lease::of(reader, &listed.peer)?
                .is_some_and(|lease| lease.wake == listed.wake && !lease.lapsed);
        if is_wanted {
            sessions.extend(TreeSession::of(reader, listed.wake)?);
        }
    }
    Ok(sessions)
}

/// The sessions in the work tree that has this key.
pub fn all_in_tree(reader: &Reader, tree: &str) -> Result<Vec<TreeSession>> {
    let all = "SELECT wake, peer, stop_due FROM stays WHERE tree = ?1 ORDER BY wake DESC";
    recent_or_in_use(reader, all, [tree])
}

/// One session in each work tree of a repository.
pub fn latest_in_each_tree(reader: &Reader, repository: &RepositoryId) -> Result<Vec<TreeSession>> {
    let all = "SELECT wake, peer, stop_due FROM stays WHERE repository = ?1 ORDER BY wake DESC";
    let mut sessions = recent_or_in_use(reader, all, [repository])?;
    let mut trees = HashSet::new();
    sessions.retain(|session| trees.insert(session.tree.clone()));
    Ok(sessions)
}

/// The latest session of each of these peers, if it is in this repository.
pub fn latest_of_each_peer(
    reader: &Reader,
    repository: &RepositoryId,
    peers: &BTreeSet<PeerId>,
) -> Result<Vec<TreeSession>> {
    let latest = "SELECT wake, peer, stop_due FROM (
                      SELECT max(wake) AS wake, peer, stop_due, repository FROM stays
                      WHERE peer IN (SELECT value FROM json_each(?2)) GROUP BY peer
                  ) WHERE repository = ?1 ORDER BY wake DESC";
    recent_or_in_use(reader, latest, (repository, Json(peers)))
}

/// This very peer's latest session.
pub fn latest_of_peer(reader: &Reader, peer: &PeerId) -> Result<Option<TreeSession>> {
    Ok(select(reader, "SELECT wake FROM stays WHERE peer = ?1 ORDER BY wake DESC LIMIT 1", [peer])?
        .pop())
}

/// The latest wake that any peer of this card had in a work tree.
pub fn latest_of_card(db: &Db, peer: &PeerId) -> Result<Option<WakeId>> {
    db.value(
        "SELECT max(wake) FROM stays WHERE peer IN (SELECT value FROM json_each(?1))",
        [peers::group(db, peer)?],
    )
}

/// The sessions of these peers whose trees have not been read since they stopped.
pub fn unread_stops(reader: &Reader, owners: &Group) -> Result<Vec<TreeSession>> {
    select(
        reader,
        "SELECT wake FROM stays WHERE stop_due AND +peer IN (SELECT value FROM json_each(?1))",
        [owners],
    )
}

/// The key of the work tree that a wake was in.
pub fn tree_of(db: &Db, wake: WakeId) -> Result<Option<String>> {
    db.value("SELECT tree FROM stays WHERE wake = ?1", [wake])
}

/// Notes that the tree of a stopped session has now been read. False if someone else was first.
pub fn take_unread_stop(writer: &Writer, wake: WakeId) -> Result<bool> {
    Ok(writer.execute("UPDATE stays SET stop_due = 0 WHERE wake = ?1 AND stop_due", [wake])? > 0)
}

/// `state` stands for the tree as it was last read.
pub fn set_followed(writer: &Writer, wake: WakeId, state: &str) -> Result<()> {
    writer.execute(
        "UPDATE stays SET followed = ?2 WHERE wake = ?1 AND followed IS NOT ?2",
        (wake, state),
    )?;
    Ok(())
}
