//! `doctor`: checks the home and a project's connections.

use std::path::{Path, PathBuf};

use wakeline_harness::Harness;

use super::{health, trees_of};
use crate::kernel::prelude::*;
use crate::record::packs::PackChoice;
use crate::runs::agents;
use crate::sources::worktrees::WorkTree;

/// Check the home and a project's connections, and show when each hook last arrived
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doctor {
    /// A folder of the project [default: the current one]
    #[arg(long)]
    pub dir: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    /// Whether no finding is a problem.
    pub healthy: bool,
    pub findings: Vec<Finding>,
    /// The hooks of each harness that is connected here, or has been heard from.
    pub hooks: Vec<HookArrival>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DoctorFinding")]
pub struct Finding {
    pub subject: String,
    pub verdict: Verdict,
    pub text: String,
    /// What to do about it.
    pub fix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "DoctorVerdict")]
pub enum Verdict {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookArrival {
    pub harness: Harness,
    pub event: &'static str,
    /// From any work tree of the repository.
    pub last_arrived_at: Option<Time>,
}

impl Verdict {
    pub(super) fn on(self, subject: &str, text: impl Into<String>) -> Finding {
        Finding { subject: subject.into(), verdict: self, text: text.into(), fix: None }
    }
}

impl Finding {
    pub(super) fn fix(self, fix: impl Into<String>) -> Finding {
        Finding { fix: Some(fix.into()), ..self }
    }

    pub(super) fn of_error(subject: &str, error: Error) -> Finding {
        Finding { fix: error.hint, ..Verdict::Problem.on(subject, error.message) }
    }
}

impl Operation for Doctor {
    const NAME: &str = "doctor";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "doctor --dir ~/code/shop";
    const FOLLOWS_CONFIG: bool = false;
    type Data = Diagnosis;

    fn run(self, call: &Call) -> Result<Diagnosis> {
        let here = WorkTree::named(call, self.dir.as_deref())?;
        let trees = trees_of(&here)?;
        let trees: Vec<&Path> = trees.iter().map(|(path, _)| path.as_path()).collect();
        let mut findings = vec![home(call), config(call), pack(call)];
        findings.extend(super::git_health::findings(call, &here.root));
        findings.extend(call.read(|reader| Ok(clock(reader)))?);
        let general = findings.len();
        let mut hooks = Vec::new();
        for harness in Harness::ALL {
            let arrivals = call.read(|reader| hook_arrivals(reader, harness, &trees))?;
            let heard = arrivals.iter().any(|arrival| arrival.last_arrived_at.is_some());
            let found = health::findings(call, harness, &here, &trees, heard);
            if !found.is_empty() {
                hooks.extend(arrivals);
            }
            findings.extend(found);
        }
        if findings.len() == general {
            let none = Verdict::Warning
                .on("Agents", format!("none is connected in {}", here.root.display()));
            findings.push(none.fix(
                "Run `wakeline connect` with claude-code, codex, gemini, cursor or opencode.",
            ));
        }
        Ok(Diagnosis {
            healthy: findings.iter().all(|finding| finding.verdict != Verdict::Problem),
            findings,
            hooks,
        })
    }
}

fn hook_arrivals(db: &Db, harness: Harness, trees: &[&Path]) -> Result<Vec<HookArrival>> {
    let mut arrivals = Vec::new();
    for event in harness.events() {
        let last_arrived_at = agents::last_arrival(db, harness, event, trees)?;
        arrivals.push(HookArrival { harness, event, last_arrived_at });
    }
    Ok(arrivals)
}

fn home(call: &Call) -> Finding {
    match call.app.try_writing() {
        Ok(()) => Verdict::Ok.on("Home", format!("{} can be written", call.app.home().display())),
        Err(error) => Finding::of_error("Home", error),
    }
}

fn clock(reader: &Reader) -> Option<Finding> {
    let recording = reader.recording_ahead()?;
    let text = format!(
        "it shows {}, but once showed {recording}, and `recordedAt` stays there until it is reached",
        reader.now()
    );
    let fix = "Set the clock if it is wrong. If it is right, nothing needs doing: dates and TTLs follow it.";
    Some(Verdict::Warning.on("Clock", text).fix(fix))
}

fn config(call: &Call) -> Finding {
    match call.config().and_then(|config| config.unknown_keys(call.app.product())) {
        Ok(unknown) if unknown.is_empty() => Verdict::Ok.on("Config", "every key is known"),
        Ok(unknown) => Verdict::Warning
            .on("Config", format!("unknown keys: {}", unknown.join(", ")))
            .fix("Check their spelling in config.toml."),
        Err(error) => Finding::of_error("Config", error),
    }
}

/// While the default pack is refused, every agent starts read-only.
fn pack(call: &Call) -> Finding {
    match PackChoice::default().admit(call) {
        Ok(entry) => Verdict::Ok.on("Pack", format!("new runs use {}", entry.pack.id)),
        Err(error) => Finding::of_error("Pack", error),
    }
}
