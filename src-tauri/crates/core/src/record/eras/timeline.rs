//! From sightings and declarations to eras that never overlap and stay readable.

use super::sightings::{self, Spell};
use super::{Declaration, EraDeclared};
use crate::kernel::prelude::*;
use crate::record::engines::family;
use crate::team::peers;

/// A change of engine that is undone within this time is a flip, and makes no era.
const BRIEF: Span = Span::days(2);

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
}

/// The peer's eras up to the reader's moment, oldest first.
pub fn list(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let runs = runs(sightings::daily(reader, peer)?, sightings::latest(reader, peer)?);
    let ends = runs.iter().skip(1).map(|next| Some(next.first_at)).chain([None]);
    let observed = |(run, until): (&Spell, Option<Time>)| {
        let declaration = Declaration { engine: run.engine.clone(), ..Declaration::default() };
        Era::new(declaration, run.first_at, until, Basis::Observed, run.first_seq)
    };
    let mut eras: Vec<Era> = runs.iter().zip(ends).map(observed).collect();
    for era in declared(reader, peer)? {
        eras =
            eras.into_iter().flat_map(|other| outside(other, &era)).chain([era.clone()]).collect();
    }
    eras.retain(|era| era.since <= reader.moment);
    eras.iter_mut().for_each(|era| era.until = era.until.filter(|until| *until <= reader.moment));
    eras.sort_by_key(|era| (era.since, era.end()));
    Ok(eras)
}

/// Like [`list`], but a declared era whose end is still ahead is the last, and lasts.
pub(super) fn so_far(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let (mut eras, now) = (list(reader, peer)?, reader.now());
    let is_running = |era: &Era| era.basis == Basis::Declared && era.until > Some(now);
    if let Some(index) = eras.iter().position(is_running) {
        eras.truncate(index + 1);
        eras[index].until = None;
    }
    Ok(eras)
}

/// The engine of the last era, without working out the others where that is possible.
pub fn current_engine(reader: &Reader, peer: &PeerId) -> Result<Option<String>> {
    if reader.exists(
        "SELECT 1 FROM view.declared_eras WHERE peer IN (SELECT value FROM json_each(?1))",
        [peers::group(reader, peer)?],
    )? {
        return Ok(so_far(reader, peer)?.pop().map(|era| era.engine));
    }
    Ok(sightings::latest(reader, peer)?.map(|sighting| sighting.engine))
}

/// Consecutive runs of different engines. The engine of the `latest` sighting always has the last one.
fn runs(daily: Vec<Spell>, latest: Option<Spell>) -> Vec<Spell> {
    let mut runs: Vec<Spell> = Vec::new();
    for spell in dominant(daily) {
        let back = runs.iter().rposition(|run| run.key == spell.key).filter(|&index| {
            let between = &runs[index + 1..];
            let brief = between.first().is_none_or(|first| spell.first_at < first.first_at + BRIEF);
            brief
                && between.iter().map(|run| run.count).sum::<i64>()
                    <= runs[index].count + spell.count
        });
        match back {
            Some(index) => {
                runs.truncate(index + 1);
                runs[index].extend(&spell);
            }
            None => runs.push(spell),
        }
    }
    match (runs.last_mut(), latest) {
        (Some(last), Some(latest)) if last.key == latest.key => last.engine = latest.engine,
        (_, latest) => runs.extend(latest),
    }
    runs
}

/// Where engines alternate within a day, keeps the one that was sighted most.
fn dominant(daily: Vec<Spell>) -> Vec<Spell> {
    let mut kept: Vec<Spell> = Vec::new();
    for spell in daily {
        match kept.last_mut().filter(|last| spell.first_at < last.last_at) {
            Some(last) if spell.count > last.count => {
                *last = Spell {
                    first_at: last.first_at,
                    last_at: last.last_at.max(spell.last_at),
                    ..spell
                };
            }
            Some(last) => last.last_at = last.last_at.max(spell.last_at),
            None => kept.push(spell),
        }
    }
    kept
}

/// In the order in which they were declared. One with no end lasts until the next declared era,
/// or until another engine is sighted after it was declared.
fn declared(reader: &Reader, peer: &PeerId) -> Result<Vec<Era>> {
    let seqs = reader.values(
        "SELECT seq FROM view.declared_eras WHERE peer IN (SELECT value FROM json_each(?1)) ORDER BY seq",
        [peers::group(reader, peer)?],
    )?;
    let mut entries =
        seqs.into_iter().map(|seq| reader.entry::<EraDeclared>(seq)).collect::<Result<Vec<_>>>()?;
    entries.retain(|entry| entry.body.is_some());
    let starts: Vec<Time> = entries.iter().map(|entry| entry.refs.since).collect();
    let era = |Entry { seq, recorded_at, refs: EraDeclared { since, until }, body, .. }: Entry<
        EraDeclared,
    >| {
        let declaration = body.unwrap_or_default();
        let sighted =
            sightings::first_other(reader, peer, &declaration.engine, recorded_at.max(since))?;
        let until = until
            .or_else(|| starts.iter().copied().filter(|start| *start > since).chain(sighted).min());
        Ok(Era::new(declaration, since, until, Basis::Declared, seq))
    };
    entries.into_iter().map(era).collect()
}

/// The parts of `era` before and after `cover`.
fn outside(era: Era, cover: &Era) -> impl Iterator<Item = Era> + use<> {
    let before = (era.since < cover.since)
        .then(|| Era { until: Some(era.end().min(cover.since)), ..era.clone() });
    let after = (era.end() > cover.end()).then(|| Era { since: era.since.max(cover.end()), ..era });
    before.into_iter().chain(after)
}
