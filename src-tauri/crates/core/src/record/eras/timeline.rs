//! From sightings and declarations to eras that never overlap and stay readable.

use super::{Declaration, EraDeclared, runs, sightings, unmarked};
use crate::kernel::prelude::*;
use crate::record::engines::family;
use crate::team::peers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// From engine marks in Git, imported deeds, or what a wake reported.
    Observed,
    /// The operator's word.
    Declared,
}
named_variants!(Basis);

/// A span of time on one engine.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Era {
    pub engine: String,
    pub family: String,
    pub since: Time,
    /// Null while it lasts.
    pub until: Option<Time>,
    pub basis: Basis,
    /// The event that opened it.
    pub seq: Seq,
    /// The model's tier, if declared.
    pub tier: Option<String>,
    pub harness: Option<String>,
    pub capabilities: Vec<String>,
}

impl Era {
    fn new(
        declaration: Declaration,
        since: Time,
        until: Option<Time>,
        basis: Basis,
        seq: Seq,
    ) -> Era {
        let Declaration { engine, tier, harness, capabilities } = declaration;
        Era {
            family: family(&engine),
            engine,
            since,
            until,
            basis,
            seq,
            tier,
            harness,
            capabilities,
        }
    }

    fn end(&self) -> Time {
        self.until.unwrap_or(Time::MAX)
    }

    /// Whether the two were declared alike and meet, as when the start of one was put right.
    fn continues(&self, earlier: &Era) -> bool {
        earlier.until == Some(self.since)
            && (earlier.basis, self.basis) == (Basis::Declared, Basis::Declared)
            && (&earlier.engine, &earlier.tier) == (&self.engine, &self.tier)
            && (&earlier.harness, &earlier.capabilities) == (&self.harness, &self.capabilities)
    }
}

/// The peer's eras up to the reader's moment, oldest first.
pub fn list(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let latest = sightings::latest(reader, peer)?;
    let end_of_marks = match &latest {
        Some(latest) => unmarked::end_of_marks(reader, peer, latest.last_at)?,
        None => None,
    };
    let runs = runs::consecutive(sightings::daily(reader, peer)?, latest);
    let mut eras = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let until = runs.get(index + 1).map(|next| next.first_at).or(end_of_marks);
        let declaration = Declaration { engine: run.engine.clone(), ..Declaration::default() };
        eras.push(Era::new(declaration, run.first_at, until, Basis::Observed, run.first_seq));
    }
    for era in declared(reader, peer)? {
        eras = overlay(eras, era);
    }
    eras.retain(|era| era.since <= reader.moment);
    for era in &mut eras {
        if era.end() > reader.moment {
            era.until = None;
        }
    }
    eras.sort_by_key(|era| (era.since, era.end()));
    eras.dedup_by(|next, era| {
        let goes_on = next.continues(era);
        if goes_on {
            era.until = next.until;
        }
        goes_on
    });
    Ok(eras)
}

/// Like [`list`], but a declared era whose end is still ahead is the last, and lasts.
pub(super) fn so_far(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let mut eras = list(reader, peer)?;
    let now = reader.now();
    let is_running = |era: &Era| era.basis == Basis::Declared && era.until > Some(now);
    if let Some(index) = eras.iter().position(is_running) {
        eras.truncate(index + 1);
        eras[index].until = None;
    }
    Ok(eras)
}

/// The engine of the era that lasts, without working out the others where that is possible.
pub fn current_engine(reader: &Reader, peer: &PeerId) -> Result<Option<String>> {
    let any_declared =
        "SELECT 1 FROM view.declared_eras WHERE peer IN (SELECT value FROM json_each(?1))";
    if reader.exists(any_declared, [peers::group(reader, peer)?])? {
        let lasting = so_far(reader, peer)?.pop().filter(|era| era.until.is_none());
        return Ok(lasting.map(|era| era.engine));
    }
    let Some(latest) = sightings::latest(reader, peer)? else { return Ok(None) };
    let has_ended = unmarked::end_of_marks(reader, peer, latest.last_at)?.is_some();
    Ok(if has_ended { None } else { Some(latest.engine) })
}

/// In the order in which they were declared. One with no end lasts until the next such era, or until
/// another engine is sighted after it was declared. It makes room for those with an end inside it.
fn declared(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let in_order =
        "SELECT seq FROM view.declared_eras WHERE peer IN (SELECT value FROM json_each(?1))
                    ORDER BY seq";
    let mut entries: Vec<Entry<EraDeclared>> = Vec::new();
    for seq in reader.values(in_order, [peers::group(reader, peer)?])? {
        let entry = reader.entry::<EraDeclared>(seq)?;
        let Some(Declaration { engine, .. }) = &entry.body else { continue };
        // The same era again puts its end right.
        entries.retain(|earlier| {
            let is_same_engine = earlier.body.as_ref().is_some_and(|body| body.engine == *engine);
            !(is_same_engine && earlier.refs.since == entry.refs.since)
        });
        entries.push(entry);
    }
    let mut open_starts = Vec::new();
    let mut bounded = Vec::new();
    for entry in &entries {
        match entry.refs.until {
            Some(until) => bounded.push((entry.refs.since, until)),
            None => open_starts.push(entry.refs.since),
        }
    }
    let mut eras = Vec::new();
    for entry in entries {
        let EraDeclared { since, until, declared_at } = entry.refs;
        let declaration = entry.body.unwrap_or_default();
        let mut era = Era::new(declaration, since, until, Basis::Declared, entry.seq);
        if until.is_some() {
            eras.push(era);
            continue;
        }
        let after = declared_at.unwrap_or(entry.recorded_at).max(since);
        let other_sighted = sightings::first_other(reader, peer, &era.engine, after)?;
        let later_starts = open_starts.iter().copied().filter(|start| *start > since);
        era.until = later_starts.chain(other_sighted).min();
        eras.extend(around(era, &bounded));
    }
    Ok(eras)
}

/// Adds `cover`, and keeps only those parts of the other eras that lie before or after it.
fn overlay(eras: Vec<Era>, cover: Era) -> Vec<Era> {
    let mut kept = outside(eras, cover.since, cover.end());
    kept.push(cover);
    kept
}

/// What is left of `era` before, between and after the spans that begin inside it.
fn around(era: Era, spans: &[(Time, Time)]) -> Vec<Era> {
    let mut parts = vec![era.clone()];
    for &(since, until) in spans {
        if since > era.since {
            parts = outside(parts, since, until);
        }
    }
    parts
}

/// The parts of these eras that lie before `since` or after `until`.
fn outside(eras: Vec<Era>, since: Time, until: Time) -> Vec<Era> {
    let mut kept = Vec::new();
    for era in eras {
        if era.since < since {
            kept.push(Era { until: Some(era.end().min(since)), ..era.clone() });
        }
        if era.end() > until {
            kept.push(Era { since: era.since.max(until), ..era });
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn era(engine: &str, since: i64, until: Option<i64>) -> Era {
        let declaration = Declaration { engine: engine.into(), ..Declaration::default() };
        Era::new(
            declaration,
            Time::from_millis(since),
            until.map(Time::from_millis),
            Basis::Declared,
            1,
        )
    }

    fn spans(eras: &[Era]) -> Vec<(&str, i64, Option<i64>)> {
        eras.iter()
            .map(|era| {
                (era.engine.as_str(), era.since.millis(), era.until.map(|until| until.millis()))
            })
            .collect()
    }

    #[test]
    fn a_declared_era_splits_the_one_around_it() {
        let eras = overlay(vec![era("a", 0, None)], era("b", 10, Some(20)));
        assert_eq!(spans(&eras), [("a", 0, Some(10)), ("a", 20, None), ("b", 10, Some(20))]);
    }

    #[test]
    fn an_open_era_resumes_after_each_one_inside_it() {
        let span = |since, until| (Time::from_millis(since), Time::from_millis(until));
        let parts = around(era("a", 5, None), &[span(30, 40), span(10, 20), span(0, 8)]);
        assert_eq!(spans(&parts), [("a", 5, Some(10)), ("a", 20, Some(30)), ("a", 40, None)]);
    }

    #[test]
    fn a_declared_era_replaces_those_that_it_covers() {
        let eras = overlay(vec![era("a", 0, Some(5)), era("b", 10, None)], era("c", 10, None));
        assert_eq!(spans(&eras), [("a", 0, Some(5)), ("c", 10, None)]);
    }
}
