//! The capture probe: is a peer drifting toward the self that it is shown? It yields a review signal, and nothing else.

mod baseline;
mod exposure;
mod operations;
mod run;

pub use baseline::{BaselineSet, SetBaseline, baseline_until};
pub use exposure::withheld_topics;
use operations::status;
pub use operations::{ProbeRun, ProbeStatus, RunProbe, ShowProbe};
pub use run::ProbeRan;
pub use wakeline_trends::capture::{Comparison, Reading};

use crate::contract::{Contributor, ReviewItem, ReviewKind};
use crate::kernel::prelude::*;
use crate::record::boots::SelfDelivered;
use crate::team::leases::WakeBegan;
use crate::team::peers::{self, PeerErased};

/// Runs fall on whole multiples of this from a peer's birth. One is due only if the peer has booted since the last.
const PERIOD: i64 = Span::days(7).as_millis();
/// After a long gap many are due at once, and one transaction must not take them all.
const RUNS_AT_ONCE: i64 = 8;

pub struct Probes;

impl Concept for Probes {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowProbe, RunProbe, SetBaseline]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ProbeRan, BaselineSet]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<baseline::ProbeSettings>()]
    }

    /// `signal` is the first of an unbroken series of runs that signalled, which make one review item.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.baselines (
             peer TEXT, seq INTEGER, since INTEGER NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (peer, seq)
         ) WITHOUT ROWID;
         CREATE TABLE view.exposures (
             peer TEXT, picture TEXT, seq INTEGER NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (peer, picture)
         ) WITHOUT ROWID;
         CREATE TABLE view.probes_due (peer TEXT PRIMARY KEY, due INTEGER NOT NULL) WITHOUT ROWID;
         CREATE INDEX view.probes_by_due ON view.probes_due (due);
         CREATE TABLE view.probe_runs (
             peer TEXT, seq INTEGER, at INTEGER NOT NULL, signal INTEGER, PRIMARY KEY (peer, seq)
         ) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        let peer = &event.subject;
        let Event { seq, at, .. } = *event;
        if let Some(boot) = event.decode::<SelfDelivered>()? {
            exposure::fold(fold, &boot)?;
            if let Some(member) = peers::member(fold, &event.subject())? {
                let age = at.since(member.born_at).as_millis() as i64;
                let due = at.millis() + PERIOD - age % PERIOD;
                // One that is more than a period away was set under a clock that was ahead.
                let schedule = "INSERT INTO view.probes_due (peer, due) VALUES (?1, ?2)
                                ON CONFLICT DO UPDATE SET due = ?2 WHERE due > ?2 + ?3";
                fold.execute(schedule, (peer, due, PERIOD))?;
            }
        } else if let Some(Entry { refs, .. }) = event.decode::<BaselineSet>()? {
            fold.execute(
                "UPDATE view.baselines SET until = min(until, ?2) WHERE peer = ?1",
                (peer, at),
            )?;
            fold.execute(
                "INSERT INTO view.baselines (peer, seq, since, until) VALUES (?1, ?2, ?3, ?4)",
                (peer, seq, at, refs.until),
            )?;
        } else if let Some(Entry { refs, .. }) = event.decode::<ProbeRan>()? {
            let ongoing = fold.value(
                "SELECT signal FROM view.probe_runs WHERE peer = ?1 ORDER BY seq DESC LIMIT 1",
                [peer],
            )?;
            let signal =
                if refs.reading == Reading::Signal { Some(ongoing.unwrap_or(seq)) } else { None };
            fold.execute(
                "INSERT INTO view.probe_runs (peer, seq, at, signal) VALUES (?1, ?2, ?3, ?4)",
                (peer, seq, at, signal),
            )?;
            let done = "DELETE FROM view.probes_due WHERE peer IN (SELECT value FROM json_each(?1)) AND due <= ?2";
            fold.execute(done, (peers::group(fold, &event.subject())?, at))?;
        } else if event.is::<PeerErased>() {
            fold.execute("DELETE FROM view.probes_due WHERE peer = ?1", [peer])?;
        }
        Ok(())
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if let Some(wake) = event.decode::<WakeBegan>()? {
            baseline::offer(writer, &wake.subject)?;
        }
        Ok(())
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        reader.value("SELECT min(due) FROM view.probes_due", [])
    }

    /// However many runs were missed, one catches up. It is dated when the latest of them fell due.
    fn lapse(&self, writer: &Writer) -> Result<()> {
        let overdue = "SELECT peer, ?1 - (?1 - due) % ?2 FROM view.probes_due WHERE due <= ?1 ORDER BY due LIMIT 1";
        for _ in 0..RUNS_AT_ONCE {
            let Some((peer, at)) = writer.row::<(PeerId, Time)>(overdue, (writer.now(), PERIOD))?
            else {
                break;
            };
            let ran = run::evaluate(&writer.at(at), &peer)?;
            writer.append(
                Draft::new(&peers::root(writer, &peer)?, ran, Empty {}).at(at).by(Id::wakeline()),
            )?;
        }
        Ok(())
    }
}

/// A peer's latest run, which signalled.
struct SignallingRun {
    peer: PeerId,
    seq: Seq,
    /// The first run of the series.
    signal: Seq,
}
from_row!(SignallingRun { peer, seq, signal });

impl Contributor for Probes {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        let signalling = "
            SELECT peer, seq, signal FROM json_each(?2) CROSS JOIN view.probe_runs ON peer = value
                AND seq = (SELECT max(seq) FROM view.probe_runs WHERE peer = value AND at <= ?1)
            WHERE signal NOT NULL";
        let mut items = Vec::new();
        let runs: Vec<SignallingRun> =
            reader.rows(signalling, (reader.moment, Json(peers::cards(reader)?)))?;
        for SignallingRun { peer, seq, signal } in runs {
            // Telling the peer would be one more picture of itself to react to.
            if peers::is_calling(reader, &peer)? {
                continue;
            }
            let ProbeRun { at, summary, figures, result, .. } = ProbeRun::load(reader, seq)?;
            let mut evidence = Vec::from_iter(result.exposure);
            evidence.extend(result.motion.examples);
            evidence.extend(result.wording.examples);
            evidence.push(seq);
            items.push(ReviewItem {
                id: signal.to_string(),
                kind: ReviewKind::Probe,
                peer: peers::who(reader, &peer)?,
                other: None,
                at,
                text: summary,
                detail: figures.join("\n"),
                evidence,
            });
        }
        Ok(items)
    }
}
