//! The read model: which commit holds each credited deed now, and whether it has landed.

use std::collections::HashMap;

use super::matching::Candidate;
use super::{CreditDecided, CreditSuggested, DeedsCarried, DeedsLanded};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Committed, DeedCommitted, DeedSuperseded, PatchFingerprint};

/// How many of a repository's latest credited commits a commit is compared with.
const REMEMBERED: i64 = 1000;

/// `carrier` is the event that names the deed's present commit. `view.carriers` has every commit that ever held it.
/// `view.holders` has the events that name a deed's other commits: those that it moved to, or that it replaced.
pub const TABLES: &str = "
    CREATE TABLE view.works (
        deed INTEGER PRIMARY KEY, peer TEXT NOT NULL, repository TEXT NOT NULL,
        carrier INTEGER NOT NULL, landed INTEGER
    );
    CREATE INDEX view.works_by_repository ON view.works (repository);
    CREATE TABLE view.carriers (commit_key TEXT, deed INTEGER, PRIMARY KEY (commit_key, deed)) WITHOUT ROWID;
    CREATE TABLE view.holders (deed INTEGER, seq INTEGER, PRIMARY KEY (deed, seq)) WITHOUT ROWID;
    CREATE TABLE view.credit_suggestions (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, commit_key TEXT NOT NULL, decided INTEGER
    );
    CREATE INDEX view.credit_suggestions_by_commit ON view.credit_suggestions (commit_key);
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<DeedCommitted>() {
        add_work(fold, event)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<DeedSuperseded>()? {
        supersede(fold, &refs)?;
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<DeedsCarried>()? {
        for deed in refs.deeds {
            fold.execute(
                "INSERT OR IGNORE INTO view.holders (deed, seq) VALUES (?1, ?2)",
                (deed, seq),
            )?;
            if fold.execute("UPDATE view.works SET carrier = ?2 WHERE deed = ?1", (deed, seq))? > 0
            {
                add_carrier(fold, &refs.commit, deed)?;
            }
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

/// An import folds many deeds that no run made, so their bodies are not read.
fn add_work(fold: &Fold, event: &Event) -> Result<()> {
    let Ok(refs) = serde_json::from_str::<DeedCommitted>(&event.refs) else { return Ok(()) };
    if refs.wake.is_none() && !refs.in_run {
        return Ok(());
    }
    fold.execute(
        "INSERT INTO view.works (deed, peer, repository, carrier, landed) VALUES (?1, ?2, ?3, ?1, NULL)",
        (event.seq, &event.subject, refs.repository),
    )?;
    add_carrier(fold, &refs.commit, event.seq)
}

fn add_carrier(fold: &Fold, commit_key: &str, deed: Seq) -> Result<()> {
    let add = "INSERT OR IGNORE INTO view.carriers (commit_key, deed) VALUES (?1, ?2)";
    fold.execute(add, (commit_key, deed))?;
    Ok(())
}

fn supersede(fold: &Fold, &DeedSuperseded { deed, by }: &DeedSuperseded) -> Result<()> {
    let inherit = "INSERT OR IGNORE INTO view.holders (deed, seq)
                   SELECT ?2, seq FROM view.holders WHERE deed = ?1 UNION SELECT ?2, ?1";
    fold.execute(inherit, (deed, by))?;
    let was_a_work = fold.execute("DELETE FROM view.works WHERE deed = ?1", [deed])? > 0;
    // The commit has gone back to its author.
    if was_a_work && !fold.exists("SELECT 1 FROM view.works WHERE deed = ?1", [by])? {
        fold.execute("DELETE FROM view.carriers WHERE deed = ?1", [deed])?;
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
    /// Every commit that has held this work, the present one too.
    pub held_by: Vec<String>,
    pub fingerprint: PatchFingerprint,
    /// The message of its first deed, and the paths of all.
    pub body: Committed,
    pub landed: bool,
}

impl CreditedCommit {
    /// A deed in the commit that it was made as.
    pub fn new(peer: PeerId, deed: Seq, body: Committed, fingerprint: PatchFingerprint) -> Self {
        CreditedCommit {
            peer,
            deeds: vec![deed],
            carrier: deed,
            commit: body.commit.clone(),
            held_by: vec![body.commit.clone()],
            fingerprint,
            body,
            landed: false,
        }
    }

    /// Like [`CreditedCommit::new`], from the trail. None for an erased deed.
    pub fn of_deed(reader: &Reader, deed: Seq) -> Result<Option<Self>> {
        let Entry { subject, body: Some(body), .. } = reader.entry::<DeedCommitted>(deed)? else {
            return Ok(None);
        };
        let fingerprint = body.print.clone().unwrap_or_default();
        let mut credited = CreditedCommit::new(subject, deed, body, fingerprint);
        credited.hold_in(holders(reader, deed)?);
        Ok(Some(credited))
    }

    pub fn hold_in(&mut self, commits: Vec<String>) {
        for commit in commits {
            if !self.held_by.contains(&commit) {
                self.held_by.push(commit);
            }
        }
    }

    pub fn candidate(&self) -> Candidate<'_> {
        Candidate { body: &self.body, fingerprint: &self.fingerprint }
    }

    /// Work is in use while a branch leads to any form of it. None where Git could not tell.
    pub fn is_dropped(&self, reach: &HashMap<String, bool>) -> Option<bool> {
        if self.held_by.iter().any(|commit| reach.get(commit) == Some(&true)) {
            Some(false)
        } else if reach.contains_key(&self.commit) {
            Some(true)
        } else {
            None
        }
    }
}

/// The commits other than its own that have held a deed's work.
pub fn holders(reader: &Reader, deed: Seq) -> Result<Vec<String>> {
    let mut commits = Vec::new();
    for seq in reader.values("SELECT seq FROM view.holders WHERE deed = ?1", [deed])? {
        let event = reader.event(seq)?;
        if let Some(carried) = event.decode::<DeedsCarried>()? {
            commits.extend(carried.body.map(|carrier| carrier.commit));
        } else if let Some(replaced) = event.decode::<DeedCommitted>()? {
            commits.extend(replaced.body.map(|committed| committed.commit));
        }
    }
    Ok(commits)
}

struct WorkRow {
    deed: Seq,
    carrier: Seq,
    landed: bool,
}
from_row!(WorkRow { deed, carrier, landed });

/// The latest credited commits in a repository, oldest first. Erased ones are left out.
pub fn credited_commits(reader: &Reader, repository: &RepositoryId) -> Result<Vec<CreditedCommit>> {
    let latest = "SELECT deed, carrier, landed NOT NULL AS landed FROM view.works
                  WHERE repository = ?1 ORDER BY deed DESC LIMIT ?2";
    let rows: Vec<WorkRow> = reader.rows(latest, (repository, REMEMBERED))?;
    let mut all: Vec<CreditedCommit> = Vec::new();
    for WorkRow { deed, carrier, landed } in rows.into_iter().rev() {
        let Some(mut credited) = CreditedCommit::of_deed(reader, deed)? else { continue };
        if let Some(squash) = all.iter_mut().rfind(|known| known.carrier == carrier) {
            squash.deeds.push(deed);
            squash.body.paths.extend(credited.body.paths);
            squash.hold_in(credited.held_by);
            continue;
        }
        credited.carrier = carrier;
        credited.landed = landed;
        if carrier != deed
            && let Some(present) = reader.entry::<DeedsCarried>(carrier)?.body
        {
            credited.commit = present.commit;
            credited.fingerprint = present.print;
        }
        all.push(credited);
    }
    Ok(all)
}

/// Whether any run has been credited with a commit in the repository.
pub fn any_in(db: &Db, repository: &RepositoryId) -> Result<bool> {
    db.exists("SELECT 1 FROM view.works WHERE repository = ?1", [repository])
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
    match reader.optional_entry::<DeedsLanded>(seq)? {
        Some(entry) if entry.at <= reader.moment => {
            let branch = entry.text(|branch| &branch.text);
            Ok(Some(Landed { seq: entry.seq, at: entry.at, branch }))
        }
        _ => Ok(None),
    }
}

/// The commit that holds a deed since it was amended, rebased or squashed.
pub fn rewritten_as(reader: &Reader, deed: Seq) -> Result<Option<String>> {
    let moved = "SELECT carrier FROM view.works WHERE deed = ?1 AND carrier != deed";
    match reader.optional_entry::<DeedsCarried>(reader.value(moved, [deed])?)? {
        Some(Entry { at, body: Some(carrier), .. }) if at <= reader.moment => {
            Ok(Some(carrier.commit))
        }
        _ => Ok(None),
    }
}
