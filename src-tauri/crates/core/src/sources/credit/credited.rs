//! The read model: which commit holds each credited deed now, and whether it has landed.

use super::{CreditDecided, CreditSuggested, DeedsCarried, DeedsLanded};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Committed, DeedCommitted, DeedSuperseded, PatchFingerprint};

/// How many of a repository's latest credited commits a commit is compared with.
const REMEMBERED: i64 = 1000;

/// `carrier` is the event that names the deed's present commit. `view.carriers` has every commit that ever held it.
pub const TABLES: &str = "
    CREATE TABLE view.works (
        deed INTEGER PRIMARY KEY, peer TEXT NOT NULL, repository TEXT NOT NULL,
        carrier INTEGER NOT NULL, landed INTEGER
    );
    CREATE INDEX view.works_by_repository ON view.works (repository);
    CREATE TABLE view.carriers (commit_key TEXT, deed INTEGER, PRIMARY KEY (commit_key, deed)) WITHOUT ROWID;
    CREATE TABLE view.credit_suggestions (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, commit_key TEXT NOT NULL, decided INTEGER
    );
    CREATE INDEX view.credit_suggestions_by_commit ON view.credit_suggestions (commit_key);
";

/// `traced` holds HMACs: the commits that were compared, and how far each reflog was read.
pub const MIGRATIONS: Migrations = Migrations {
    name: "credit",
    steps: &["CREATE TABLE IF NOT EXISTS traced (key TEXT PRIMARY KEY, mark TEXT) WITHOUT ROWID;"],
};

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    // An import folds many deeds that no wake made, so the refs are read before the body.
    let in_wake =
        || serde_json::from_str(&event.refs).is_ok_and(|refs: DeedCommitted| refs.wake.is_some());
    if event.is::<DeedCommitted>() && in_wake() {
        let Entry { seq, subject, refs, .. } = event.entry::<DeedCommitted>()?;
        let row = (seq, subject, refs.repository);
        fold.execute("INSERT INTO view.works (deed, peer, repository, carrier, landed) VALUES (?1, ?2, ?3, ?1, NULL)", row)?;
        fold.execute(
            "INSERT INTO view.carriers (commit_key, deed) VALUES (?1, ?2)",
            (&refs.commit, seq),
        )?;
    } else if let Some(Entry { refs, .. }) = event.decode::<DeedSuperseded>()? {
        fold.execute("DELETE FROM view.works WHERE deed = ?1", [refs.deed])?;
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<DeedsCarried>()? {
        for deed in refs.deeds {
            fold.execute("UPDATE view.works SET carrier = ?2 WHERE deed = ?1", (deed, seq))?;
            fold.execute(
                "INSERT OR IGNORE INTO view.carriers (commit_key, deed) VALUES (?1, ?2)",
                (&refs.commit, deed),
            )?;
        }
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<DeedsLanded>()? {
        for deed in refs.deeds {
            fold.execute("UPDATE view.works SET landed = ?2 WHERE deed = ?1", (deed, seq))?;
        }
    } else if let Some(Entry { seq, subject, refs, .. }) = event.decode::<CreditSuggested>()? {
        fold.execute(
            "INSERT INTO view.credit_suggestions (seq, peer, commit_key, decided) VALUES (?1, ?2, ?3, NULL)",
            (seq, subject, refs.commit),
        )?;
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<CreditDecided>()? {
        fold.execute(
            "UPDATE view.credit_suggestions SET decided = ?2 WHERE seq = ?1",
            (refs.suggestion, seq),
        )?;
    }
    Ok(())
}

/// One peer's deeds that live in one commit.
#[derive(Clone)]
pub struct CreditedCommit {
    pub peer: PeerId,
    pub deeds: Vec<Seq>,
    pub carrier: Seq,
    pub commit: String,
    pub fingerprint: PatchFingerprint,
    /// The message of its first deed, and the paths of all.
    pub body: Committed,
    pub landed: bool,
}

/// The latest credited commits in a repository, oldest first. Erased ones are left out.
pub fn credited_commits(reader: &Reader, repository: &RepositoryId) -> Result<Vec<CreditedCommit>> {
    let latest = "SELECT deed, carrier, landed NOT NULL FROM view.works WHERE repository = ?1 ORDER BY deed DESC LIMIT ?2";
    let mut credited_commits: Vec<CreditedCommit> = Vec::new();
    for (deed, carrier, landed) in
        reader.rows::<(Seq, Seq, bool)>(latest, (repository, REMEMBERED))?.into_iter().rev()
    {
        let Entry { subject: peer, body: Some(body), .. } = reader.entry::<DeedCommitted>(deed)?
        else {
            continue;
        };
        if let Some(credited) =
            credited_commits.iter_mut().rfind(|credited| credited.carrier == carrier)
        {
            credited.deeds.push(deed);
            credited.body.paths.extend(body.paths);
            continue;
        }
        let carried =
            reader.event(carrier)?.decode::<DeedsCarried>()?.and_then(|carried| carried.body);
        let first = || (body.commit.clone(), body.print.clone().unwrap_or_default());
        let (commit, fingerprint) =
            carried.map_or_else(first, |carrier| (carrier.commit, carrier.print));
        credited_commits.push(CreditedCommit {
            peer,
            deeds: vec![deed],
            carrier,
            commit,
            fingerprint,
            body,
            landed,
        });
    }
    Ok(credited_commits)
}

/// Whether the commit holds, or once held, work that a wake is credited with.
pub fn accounts_for(db: &Db, commit: &str) -> Result<bool> {
    is_carrier(db, &deeds::commit_key(db, commit))
}

/// [`accounts_for`], by the commit's key.
pub fn is_carrier(db: &Db, commit_key: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM view.carriers WHERE commit_key = ?1", [commit_key])
}

/// The first deed whose work a commit holds, or once held.
pub fn first_deed_in(db: &Db, commit_key: &str) -> Result<Option<Seq>> {
    db.value("SELECT min(deed) FROM view.carriers WHERE commit_key = ?1", [commit_key])
}

/// Whether the peer's work in a commit is on a base branch, in this commit or in a rewritten one.
pub fn has_landed(db: &Db, peer: &PeerId, commit: &str) -> Result<bool> {
    let landed = "SELECT min(landed NOT NULL) FROM view.carriers JOIN view.works USING (deed) WHERE commit_key = ?1 AND peer = ?2";
    Ok(db.value(landed, (deeds::commit_key(db, commit), peer))?.unwrap_or_default())
}

/// When and where a deed reached a base branch.
#[derive(Serialize, JsonSchema)]
pub struct Landed {
    pub seq: Seq,
    pub at: Time,
    pub branch: String,
}

pub fn landing(reader: &Reader, deed: Seq) -> Result<Option<Landed>> {
    let seq = reader.value("SELECT landed FROM view.works WHERE deed = ?1", [deed])?;
    let entry = seq
        .map(|seq| reader.entry::<DeedsLanded>(seq))
        .transpose()?
        .filter(|entry| entry.at <= reader.moment);
    Ok(entry.map(|entry| Landed {
        seq: entry.seq,
        at: entry.at,
        branch: entry.text(|branch| &branch.text),
    }))
}

/// The commit that holds a deed since it was amended, rebased or squashed.
pub fn rewritten_as(reader: &Reader, deed: Seq) -> Result<Option<String>> {
    let seq = reader
        .value("SELECT carrier FROM view.works WHERE deed = ?1 AND carrier != deed", [deed])?;
    let entry = seq
        .map(|seq| reader.entry::<DeedsCarried>(seq))
        .transpose()?
        .filter(|entry| entry.at <= reader.moment);
    Ok(entry.and_then(|entry| entry.body).map(|carrier| carrier.commit))
}
