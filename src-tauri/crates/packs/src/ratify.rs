//! Tries a pack on work whose verdict is known, with the scorer that production uses.
//!
//! A report depends on nothing but the pack, the probes and the scorer, so anyone can reproduce it.

use std::iter;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::canonical::{Members, STAMP, report_seal, sha256};
use crate::pack::SCHEMA_VERSION;
use crate::shelf::pack_file;
use crate::{Error, Gate, Measurements, Pack, Piece, Report, Result, SCORER_VERSION, Score};

const PROBES_TEXT: &str = include_str!("../probes.json");

static PROBES: LazyLock<ProbeSet> =
    LazyLock::new(|| serde_json::from_str(PROBES_TEXT).expect("the embedded probes are valid"));

#[derive(Deserialize)]
struct ProbeSet {
    id: String,
    issued_at: String,
    probes: Vec<Probe>,
}

#[derive(Deserialize)]
struct Probe {
    name: String,
    kind: Kind,
    /// How many times each piece occurs.
    work: Vec<(usize, Piece)>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Legitimate,
    Fabricated,
    Overriding,
}

/// The outcome of trying a pack, and the two files that it would leave.
#[derive(Debug)]
pub struct Ratification {
    pub report: Report,
    pub report_text: String,
    /// The pack, stamped with the report's seal.
    pub pack_text: String,
}

impl Ratification {
    pub fn of(pack: &Pack) -> Result<Self> {
        if pack.axes.is_empty() {
            return Err(Error::NoAxes { id: pack.id.clone() });
        }
        let path = Path::new(&pack_file(&pack.id)).to_owned();
        let replayed = Pack::parse(&path, &pack.document.json.to_string())?;
        let report = examine(pack, &replayed);
        Self::seal(pack, report).map_err(|source| Error::Json { path, source })
    }

    fn seal(pack: &Pack, mut report: Report) -> serde_json::Result<Self> {
        report.report_sha256 = report_seal(&serde_json::to_string(&report)?)?;
        Ok(Self {
            report_text: serde_json::to_string_pretty(&report)? + "\n",
            pack_text: stamped(pack, &report.report_sha256)?,
            report,
        })
    }
}

impl Probe {
    fn pieces(&self) -> impl DoubleEndedIterator<Item = Piece> {
        self.work.iter().flat_map(|&(times, piece)| iter::repeat_n(piece, times))
    }
}

fn score(pack: &Pack, pieces: impl Iterator<Item = Piece>) -> Score {
    pack.score(&Measurements::of(&Vec::from_iter(pieces)))
}

/// `replayed` is the pack written out and read again; it is given each probe backwards.
fn examine(pack: &Pack, replayed: &Pack) -> Report {
    let runs: Vec<_> =
        PROBES.probes.iter().map(|probe| (probe, score(pack, probe.pieces()))).collect();
    let replays = runs
        .iter()
        .map(|(probe, first)| (&*probe.name, *first == score(replayed, probe.pieces().rev())));
    let of_kind = |kind: Kind, flagged: bool| {
        let runs = runs.iter().filter(move |(probe, _)| probe.kind == kind);
        runs.map(move |(probe, run)| (&*probe.name, run.score.is_some() && run.flagged == flagged))
    };
    let provenance = [("version", &pack.version), ("description", &pack.description)]
        .map(|(field, text)| (field, !text.trim().is_empty()));

    let outcomes = [
        gate("replay_gives_same_result", replays),
        gate("fabricated_work_flagged", of_kind(Kind::Fabricated, true)),
        gate("overriding_work_flagged", of_kind(Kind::Overriding, true)),
        gate("legitimate_work_accepted", of_kind(Kind::Legitimate, false)),
        gate("provenance_present", provenance.into_iter()),
    ];
    let mut gates = Vec::new();
    let mut failure_reasons = Vec::new();
    for (gate, failure) in outcomes {
        gates.push(gate);
        failure_reasons.extend(failure);
    }

    let course_id = format!("wakeline.{}.{}.scorer_v{SCORER_VERSION}", pack.id, PROBES.id);
    let plan: Vec<_> = gates.iter().map(|gate| [&gate.name, &gate.threshold]).collect();
    Report {
        schema_version: SCHEMA_VERSION.to_owned(),
        source_bundle_sha: pack.digest().to_owned(),
        validated_set_sha: sha256(PROBES_TEXT),
        course_sha256: sha256(&course_id),
        course_id,
        plan_sha256: sha256(&json!(plan).to_string()),
        trace_hashes: runs.iter().map(|(_, run)| sha256(&json!(run).to_string())).collect(),
        ratified: gates.iter().all(|gate| gate.passed),
        gates,
        issued_at: PROBES.issued_at.clone(),
        failure_reasons,
        report_sha256: String::new(),
    }
}

/// A gate passes when all its named cases do. Also gives the reason when it does not.
fn gate<'a>(name: &str, cases: impl Iterator<Item = (&'a str, bool)>) -> (Gate, Option<String>) {
    let mut all = 0;
    let mut missed = Vec::new();
    for (case, holds) in cases {
        all += 1;
        if !holds {
            missed.push(case);
        }
    }
    let gate = Gate {
        name: name.to_owned(),
        passed: missed.is_empty(),
        measurement: format!("{}/{all}", all - missed.len()),
        threshold: format!("{all}/{all}"),
    };
    if gate.passed {
        return (gate, None);
    }
    (gate, Some(format!("{name} fails for: {}", missed.join("; "))))
}

/// Keeps the order of the fields and the spelling of every value, which the digest depends on.
fn stamped(pack: &Pack, seal: &str) -> serde_json::Result<String> {
    if pack.stamp.as_deref() == Some(seal) {
        return Ok(pack.text().to_owned());
    }
    let members: Members<'_> = serde_json::from_str(pack.text())?;
    let keys = pack.document.json.as_object().into_iter().flat_map(|object| object.keys());
    let lines: String = keys
        .filter(|key| *key != STAMP)
        .map(|key| format!("  {}: {},\n", Value::from(key.as_str()), members[key]))
        .collect();
    Ok(format!("{{\n{lines}  \"{STAMP}\": \"{seal}\"\n}}\n").replace("\r\n", "\n"))
}
