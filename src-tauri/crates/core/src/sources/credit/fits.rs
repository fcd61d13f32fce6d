//! Whose a commit is. Each run that could have made it has a fit, and the best fit wins.
//!
//! Fits are kept, because they arrive in any order: a survey may see a commit before the tool call
//! that made it has ended.

use super::runs::Maker;
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::peers;

/// `seen_by` is a run's key, or the number of a wake that has no hooks.
pub const TABLE: &str = "CREATE TABLE fits (
    commit_key TEXT, seen_by TEXT, peer TEXT NOT NULL, wake INTEGER, fit TEXT NOT NULL,
    PRIMARY KEY (commit_key, seen_by)
) WITHOUT ROWID;";

/// What one run has to do with a commit. Of two fits of the same run, the later one here holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fit {
    /// The run was at work in that tree.
    Present,
    /// The run turned out to have been waiting for a prompt, so the commit is not its.
    Waiting,
    /// Its tool call ran a command that commits, there and then.
    Ran,
    /// That command also holds the commit's subject.
    Named,
}
named_variants!(Fit);

#[derive(Clone)]
pub struct Testimony {
    pub commit: String,
    pub seen_by: String,
    pub maker: Maker,
    pub fit: Fit,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// It is its author's.
    Nobody,
    One(Maker),
    /// These fit equally well.
    Several(Vec<Maker>),
}

pub fn verdict(testimonies: &[Testimony]) -> Verdict {
    let fits = testimonies.iter().map(|testimony| testimony.fit);
    let best = fits.filter(|fit| *fit != Fit::Waiting).max();
    let mut makers: Vec<Maker> = Vec::new();
    for Testimony { maker, fit, .. } in testimonies {
        if Some(*fit) == best && makers.iter().all(|known| known.peer != maker.peer) {
            makers.push(maker.clone());
        }
    }
    match makers.len() {
        0 => Verdict::Nobody,
        1 => Verdict::One(makers.remove(0)),
        _ => Verdict::Several(makers),
    }
}

impl Verdict {
    pub fn makers(&self) -> &[Maker] {
        match self {
            Verdict::Nobody => &[],
            Verdict::One(maker) => std::slice::from_ref(maker),
            Verdict::Several(makers) => makers,
        }
    }
}

pub fn keep(writer: &Writer, testimony: &Testimony) -> Result<()> {
    let Testimony { commit, seen_by, maker, fit } = testimony;
    let key = deeds::commit_key(writer, commit);
    let known: Option<Fit> = writer
        .value("SELECT fit FROM fits WHERE commit_key = ?1 AND seen_by = ?2", (&key, seen_by))?;
    if known < Some(*fit) {
        writer.execute(
            "INSERT OR REPLACE INTO fits (commit_key, seen_by, peer, wake, fit) VALUES (?1, ?2, ?3, ?4, ?5)",
            (&key, seen_by, &maker.peer, maker.wake, fit),
        )?;
    }
    Ok(())
}

struct FitRow {
    seen_by: String,
    peer: PeerId,
    wake: Option<WakeId>,
    fit: Fit,
}
from_row!(FitRow { seen_by, peer, wake, fit });

/// All that has been kept about a commit, but for what erased peers saw.
pub fn about(db: &Db, commit: &str) -> Result<Vec<Testimony>> {
    let kept = "SELECT seen_by, peer, wake, fit FROM fits WHERE commit_key = ?1 ORDER BY wake DESC";
    let mut testimonies = Vec::new();
    for FitRow { seen_by, peer, wake, fit } in db.rows(kept, [deeds::commit_key(db, commit)])? {
        if !peers::is_erased(db, &peer)? {
            let maker = Maker { peer, wake };
            testimonies.push(Testimony { commit: commit.to_owned(), seen_by, maker, fit });
        }
    }
    Ok(testimonies)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn maker(peer: &str) -> Maker {
        Maker { peer: PeerId::new(peer), wake: None }
    }

    fn verdict_of(fits: &[(&str, Fit)]) -> Verdict {
        let mut testimonies = Vec::new();
        for &(peer, fit) in fits {
            let seen_by = testimonies.len().to_string();
            testimonies.push(Testimony { commit: "c".into(), seen_by, maker: maker(peer), fit });
        }
        verdict(&testimonies)
    }

    #[test]
    fn a_tool_call_outweighs_presence_and_a_subject_outweighs_a_tool_call() {
        assert_eq!(
            verdict_of(&[("aa", Fit::Present), ("bb", Fit::Ran)]),
            Verdict::One(maker("bb"))
        );
        assert_eq!(verdict_of(&[("aa", Fit::Named), ("bb", Fit::Ran)]), Verdict::One(maker("aa")));
    }

    #[test]
    fn a_run_that_waits_has_no_part_in_it() {
        assert_eq!(verdict_of(&[("aa", Fit::Waiting)]), Verdict::Nobody);
        let beside = verdict_of(&[("aa", Fit::Waiting), ("bb", Fit::Present)]);
        assert_eq!(beside, Verdict::One(maker("bb")));
    }

    #[test]
    fn equal_fits_are_a_doubt_unless_they_are_one_peers() {
        let both = Verdict::Several(vec![maker("aa"), maker("bb")]);
        assert_eq!(verdict_of(&[("aa", Fit::Present), ("bb", Fit::Present)]), both);
        assert_eq!(verdict_of(&[("aa", Fit::Ran), ("aa", Fit::Ran)]), Verdict::One(maker("aa")));
    }
}
