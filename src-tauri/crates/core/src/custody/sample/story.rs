//! Half a year of made-up agents.

use serde_json::json;

use super::stage::{DAY, Stage};
use crate::kernel::{Error, Result, Span};

/// A stretch of one peer's work on one engine.
struct Stint {
    peer: &'static str,
    engine: &'static str,
    from_days_ago: u64,
    until_days_ago: u64,
    directions: &'static [&'static str],
}

const fn stint(
    peer: &'static str,
    engine: &'static str,
    from_days_ago: u64,
    until_days_ago: u64,
    directions: &'static [&'static str],
) -> Stint {
    Stint { peer, engine, from_days_ago, until_days_ago, directions }
}

const STINTS: &[Stint] = &[
    stint("heron", "claude-sonnet-4-5", 180, 120, &["core/parser", "core/parser", "docs"]),
    stint(
        "heron",
        "claude-opus-4-5",
        120,
        90,
        &["core/parser", "core/parser", "core/queue", "docs"],
    ),
    stint("heron", "gpt-5.2", 90, 55, &["core/parser", "core/queue", "core/queue", "tests"]),
    stint("heron", "claude-opus-4-6", 55, 0, &["core/queue", "core/queue", "ops/deploy", "tests"]),
    stint("quill", "gpt-5.1", 150, 70, &["docs", "docs", "ui/forms"]),
    stint(
        "quill",
        "gemini-3.1-pro-preview",
        70,
        0,
        &["ui/forms", "ui/charts", "ui/charts", "docs"],
    ),
    stint("tern", "gpt-5.2-codex", 90, 0, &["core/storage", "core/storage", "tests"]),
    stint("marlin", "claude-opus-4-5", 170, 40, &["ops/deploy", "ops/alerts"]),
    stint("marlin", "claude-sonnet-4-6", 40, 0, &["ops/deploy", "ops/deploy", "ops/alerts"]),
    stint("juniper", "gpt-5.2", 130, 0, &["ui/search", "ui/search", "core/index"]),
    stint("avocet", "gpt-5.1", 175, 160, &["ops/alerts"]),
    stint("godwit", "claude-sonnet-4-5", 160, 145, &["docs"]),
    stint("wren", "claude-haiku-4-5", 6, 0, &["tests"]),
];

const LEFT_EARLY: [&str; 2] = ["avocet", "godwit"];

const CHORES: [&str; 7] = [
    "Name the cause in errors of",
    "Remove dead code from",
    "Cover an edge case in",
    "Speed up",
    "Simplify",
    "Fix a regression in",
    "Split a long file in",
];

pub fn play(stage: &Stage) -> Result<()> {
    history(stage.ago(181 * DAY), |stint| !LEFT_EARLY.contains(&stint.peer))?;
    // After their last work, which would otherwise count as misdated and leave them never active.
    history(stage.ago(140 * DAY), |stint| LEFT_EARLY.contains(&stint.peer))?;
    naming(stage)?;
    last_month(stage)?;
    super::today::play(stage)
}

fn history(stage: &Stage, is_told: impl Fn(&Stint) -> bool) -> Result<()> {
    let mut deeds = Vec::new();
    for (index, stint) in STINTS.iter().enumerate().filter(|(_, stint)| is_told(stint)) {
        let Stint { peer, engine, from_days_ago, until_days_ago, directions } = *stint;
        for day in until_days_ago + 1..=from_days_ago {
            // Uneven, as work is, and the same each time.
            let dice = (day * day * 31 + day * 7 + index as u64 * 13) % 23;
            for turn in 0..dice % 4 {
                let at = stage.today() - Span::minutes(day * 24 * 60 - turn * 95 - dice).duration();
                let pick = (day + dice + turn) as usize;
                let direction = directions[pick % directions.len()];
                let text = format!("{} {direction}", CHORES[pick % CHORES.len()]);
                let line = json!({
                    "peer": peer, "at": at, "text": text, "directions": [direction], "engine": engine,
                });
                deeds.push((at, line));
            }
        }
    }
    deeds.sort_by_key(|(at, _)| *at);
    let lines: Vec<String> = deeds.iter().map(|(_, line)| line.to_string()).collect();
    let file = stage.file("history.jsonl", &lines.join("\n"))?;
    stage.operator().run("import.jsonl", json!({"file": file}))?;
    std::fs::remove_file(&file).map_err(Error::file(&file))
}

fn naming(stage: &Stage) -> Result<()> {
    let sketch = |name, reason| json!({"peer": "heron", "name": name, "reason": reason});
    let quill = stage.ago(100 * DAY).wake("quill", "gpt-5.1", "2h")?;
    let vetoed = quill.run("name.sketch", sketch("Fixer", "It mends what the rest of us break"))?;
    let veto = json!({"round": vetoed["round"], "reason": "Reads as a job title"});
    stage.ago(100 * DAY - 30).operator().run("name.veto", veto)?;
    let kept = quill.run("name.sketch", sketch("Heron", "Waits, then moves once"))?;
    quill.sleep()?;

    let heron = stage.ago(99 * DAY).wake("heron", "claude-opus-4-5", "2h")?;
    heron.run(
        "name.assent",
        json!({"round": kept["round"], "reason": "It still fits if my work changes"}),
    )?;
    heron.sleep()?;

    let offer = |name, reason| json!({"peer": "marlin", "name": name, "reason": reason});
    let operator = stage.ago(60 * DAY).operator();
    let declined = operator.run("name.sketch", offer("Pager", "It answers every alert"))?;
    let assented = operator.run("name.sketch", offer("Moss", "Quiet, and on every surface"))?;
    let marlin = stage.ago(59 * DAY).wake("marlin", "claude-opus-4-5", "2h")?;
    let reason = "I will not always be on call";
    marlin.run("name.decline", json!({"round": declined["round"], "reason": reason}))?;
    marlin.run("name.assent", json!({"round": assented["round"]}))?;
    marlin.sleep()
}

fn last_month(stage: &Stage) -> Result<()> {
    let heron = stage.ago(30 * DAY).wake("heron", "claude-opus-4-6", "2h")?;
    let habit = heron.record("habit", "tests", "Runs the whole suite before every commit")?;
    heron.record("habit", "core/queue", "Writes the failing test first")?;
    heron.record(
        "self-description",
        "core/queue",
        "I began in the parser, and have moved on to the queue",
    )?;
    heron.sleep()?;

    let heron = stage.ago(12 * DAY).wake("heron", "claude-opus-4-6", "2h")?;
    heron.run(
        "retire",
        json!({"seq": habit, "reason": "The suite takes 20 minutes now, and CI runs it"}),
    )?;
    heron.record("stall", "ops/deploy", "The staging database refuses new connections")?;
    heron.record("commitment", "core/queue", "Add a soak test for the queue")?;
    heron.sleep()
}
