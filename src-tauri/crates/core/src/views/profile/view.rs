//! The read model. It holds seqs alone, and nothing of an operator who has been erased.

use super::catalogue::{Catalogue, FlagRule};
use super::{FlagLapsed, ProfileReset, ProfileResolved, ProfileStated};
use crate::kernel::prelude::*;
use crate::team::settings::{self, OperatorAdded};

/// `operator_events` lists an operator's profile events, and their acts that count toward a flag.
/// `flag_expiries` has a row for each observed flag that has yet to lapse.
pub const TABLES: &str = "
    CREATE TABLE view.operator_events (
        operator TEXT, kind TEXT, seq INTEGER, at INTEGER NOT NULL, PRIMARY KEY (operator, kind, seq)
    ) WITHOUT ROWID;
    CREATE TABLE view.flag_expiries (
        operator TEXT, flag TEXT, due_at INTEGER NOT NULL, PRIMARY KEY (operator, flag)
    ) WITHOUT ROWID;
";

const OWN_KINDS: [&str; 4] =
    [ProfileStated::NAME, ProfileReset::NAME, ProfileResolved::NAME, FlagLapsed::NAME];

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let counts_toward = |flag: &FlagRule| flag.kinds.contains(&event.kind);
    let is_own = OWN_KINDS.contains(&event.kind.as_str());
    let id = if is_own { event.subject() } else { event.actor() };
    // First, so that a hook's events do not have the catalogues parsed.
    let Some(operator) = OperatorId::from_id(&id) else { return Ok(()) };
    if !is_own && !Catalogue::all().iter().flat_map(|rules| &rules.flags).any(counts_toward) {
        return Ok(());
    }
    if settings::name_of_operator(fold, &operator)?.is_none() {
        return Ok(());
    }
    fold.execute(
        "INSERT INTO view.operator_events (operator, kind, seq, at) VALUES (?1, ?2, ?3, ?4)",
        (&operator, &event.kind, event.seq, event.at),
    )?;
    if event.is::<ProfileReset>() {
        fold.execute("DELETE FROM view.flag_expiries WHERE operator = ?1", [&operator])?;
    } else if let Some(Entry { refs, .. }) = event.decode::<FlagLapsed>()? {
        let lapsed = "DELETE FROM view.flag_expiries WHERE operator = ?1 AND flag = ?2";
        fold.execute(lapsed, (&operator, refs.flag))?;
    }
    for flag in Catalogue::current().flags.iter().filter(|flag| counts_toward(flag)) {
        let history = History::of(fold, &operator, event.seq)?;
        if let Some(Evidence { expires_at, .. }) = history.evidence(flag, event.at)? {
            let upsert = "INSERT OR REPLACE INTO view.flag_expiries (operator, flag, due_at) VALUES (?1, ?2, ?3)";
            fold.execute(upsert, (&operator, &flag.id, expires_at))?;
        }
    }
    Ok(())
}

pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<OperatorAdded>() {
        fold.execute("DELETE FROM view.operator_events WHERE operator = ?1", [&event.subject])?;
        fold.execute("DELETE FROM view.flag_expiries WHERE operator = ?1", [&event.subject])?;
    }
    Ok(())
}

pub struct Evidence {
    /// Newest first.
    pub seqs: Vec<Seq>,
    pub expires_at: Time,
}

/// One operator's events since their last reset, up to a seq.
pub struct History<'a> {
    db: &'a Db<'a>,
    operator: &'a OperatorId,
    reset: Seq,
    until: Seq,
}

impl<'a> History<'a> {
    pub fn of(db: &'a Db<'a>, operator: &'a OperatorId, until: Seq) -> Result<History<'a>> {
        let last = "SELECT max(seq) FROM view.operator_events WHERE operator = ?1 AND kind = ?2 AND seq <= ?3";
        let reset = db.count(last, (operator, ProfileReset::NAME, until))?;
        Ok(History { db, operator, reset, until })
    }

    /// The latest events of these kinds, newest first.
    pub fn latest(&self, kinds: &[impl Serialize], limit: u32) -> Result<Vec<(Seq, Time)>> {
        self.db.rows(
            "SELECT seq, at FROM view.operator_events
             WHERE operator = ?1 AND kind IN (SELECT value FROM json_each(?2)) AND seq > ?3 AND seq <= ?4
             ORDER BY seq DESC LIMIT ?5",
            (self.operator, Json(kinds), self.reset, self.until, limit),
        )
    }

    /// What shows that the flag holds at `now`, if it does.
    pub fn evidence(&self, flag: &FlagRule, now: Time) -> Result<Option<Evidence>> {
        let acts = self.latest(&flag.kinds, flag.needs)?;
        let Some(&(_, oldest_at)) = acts.get(flag.needs as usize - 1) else { return Ok(None) };
        let expires_at = oldest_at + flag.lasts;
        if now >= expires_at {
            return Ok(None);
        }
        Ok(Some(Evidence { seqs: acts.iter().map(|(seq, _)| *seq).collect(), expires_at }))
    }
}
