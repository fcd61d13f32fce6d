//! The sample team's last few hours, with one of everything that the Overview can show.

use serde_json::json;
use wakeline_harness::Moment;

use super::project::WorkTree;
use super::stage::{HOUR, Stage};
use crate::kernel::Result;

pub fn play(stage: &Stage) -> Result<()> {
    let shop = WorkTree::init(stage.ago(6 * HOUR), "shop")?;
    shop.commit("README.md", "Open the shop")?;
    let work_tree = |peer: &str, branch| -> Result<WorkTree> {
        let tree = shop.branch(branch)?;
        stage.operator().run("worktree.adopt", json!({"peer": peer, "dir": tree.path}))?;
        Ok(tree)
    };
    let legend = work_tree("quill", "legend")?;
    let retries = work_tree("heron", "retries")?;
    let search = work_tree("juniper", "search")?;

    tern_lapses(stage)?;
    wren_confides(stage)?;
    moss_finishes(stage)?;
    quill_waits(stage, &legend)?;
    heron_forgets(stage, &retries)?;
    juniper_works(stage, &search)
}

/// It never renews its lease, and so lapses with work open.
fn tern_lapses(stage: &Stage) -> Result<()> {
    let tern = stage.ago(5 * HOUR).wake("tern", "gpt-5.2-codex", "90m")?;
    tern.record("commitment", "core/storage", "Finish the migration of the orders table")?;
    tern.record("deed", "core/storage", "Copy orders in batches of a thousand")?;
    let lease = Some("lease:tern".into());
    tern.claim("lane-state", lease, "1d", "Migrating orders", "Hand the lane over")?;
    Ok(())
}

fn wren_confides(stage: &Stage) -> Result<()> {
    let wren = stage.ago(4 * HOUR).wake("wren", "claude-haiku-4-5", "1h")?;
    let text = "The flaky test is my own";
    wren.run(
        "claim.add",
        json!({"private": true, "ttl": "1d", "text": text, "next": "Run it alone"}),
    )?;
    wren.sleep()
}

/// One claim in five has no source, which the default pack lets pass and the precise one does not.
fn moss_finishes(stage: &Stage) -> Result<()> {
    stage.ago(3 * HOUR).look()?;
    let moss = stage.wake("marlin", "claude-sonnet-4-6", "1h")?;
    let log = Some(format!("file:{}", stage.file("deploy.log", "4 of 4 are up")?.display()));
    for region in ["north", "east", "south", "west"] {
        let text = format!("The {region} region runs the new release");
        let claim = moss.claim("note", log.clone(), "1h", &text, "Read the log again")?;
        moss.run("claim.close", json!({"id": claim["id"]}))?;
    }
    moss.claim("lifecycle", None, "1d", "The release is out", "Watch the alerts")?;
    stage.ago(3 * HOUR - 25);
    moss.sleep()
}

fn quill_waits(stage: &Stage, tree: &WorkTree) -> Result<()> {
    let quill = stage.ago(2 * HOUR).wake_in(tree, "quill", "gemini-3-pro")?;
    let report = stage.file("chart-tests.txt", "212 passed")?;
    let source = Some(format!("file:{}", report.display()));
    quill.claim("note", source, "1d", "The chart tests pass", "Run them again")?;
    stage.ago(50).file("chart-tests.txt", "209 passed, 3 failed")?;
    stage.look()?;
    quill.record("deed", "ui/charts", "Keep the legend inside narrow charts")?;
    quill.hook(Moment::Asked, "Notification")
}

fn heron_forgets(stage: &Stage, tree: &WorkTree) -> Result<()> {
    let heron = stage.ago(40).wake_in(tree, "heron", "claude-opus-4-6")?;
    let doubt = "I am not yet sure of the retry design";
    heron.run("record", json!({"kind": "note", "private": true, "text": doubt}))?;
    stage.ago(25);
    tree.commit("core/retry/backoff.rs", "Back off when the queue is full")?;
    let deed = heron.record("deed", "core/retry", "Measure the queue under overload")?;

    // After a compaction it has forgotten its commitment, and holds two habits that the trail lacks.
    stage.ago(9);
    let habits = json!([
        "Writes the failing test first",
        {"text": "Plans for overload before speed", "evidence": [deed]},
        "Never touches the deploy scripts",
    ]);
    heron.run("attest", json!({"name": "Heron", "commitments": [], "habits": habits}))?;
    let reason = "Small, and always in the undergrowth of the tests";
    stage.ago(7);
    heron.run("name.sketch", json!({"peer": "wren", "name": "Pipit", "reason": reason}))?;
    stage.ago(5);
    tree.commit("core/retry/limits.rs", "Give up after five retries")?;
    heron.hook(Moment::TurnStarted, "UserPromptSubmit")?;
    heron.run("survey", json!({}))?;
    Ok(())
}

fn juniper_works(stage: &Stage, tree: &WorkTree) -> Result<()> {
    let juniper = stage.ago(3).wake_in(tree, "juniper", "gpt-5.2")?;
    juniper.hook(Moment::TurnStarted, "UserPromptSubmit")?;
    stage.ago(0);
    // Short, so that whoever tries the sample sees a claim go stale.
    juniper.claim("note", None, "2m", "Staging is quiet", "Look at the dashboard again")?;
    Ok(())
}
