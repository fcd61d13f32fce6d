//! The sample team's last day, with one of everything that the Overview can show.

use serde_json::json;

use super::night::Night;
use super::project::WorkTree;
use super::stage::{Actor, HOUR, Stage};
use crate::kernel::Result;

/// The check compares two files, and needs no program but Git.
const CONFIG: &str = r#"keep_text = true

[checks.tests]
command = "git diff --no-index --unified=0 tests/expected.txt tests/totals.txt"
automatic = true
"#;

pub fn play(stage: &Stage) -> Result<()> {
    stage.file("config.toml", CONFIG)?;
    wren_confides(stage.ago(31 * HOUR))?;
    moss_releases(stage)?;

    let shop = WorkTree::init(stage.ago(7 * HOUR), "shop")?;
    shop.write("tests/expected.txt", "Total 59.97\n")?;
    shop.write("tests/totals.txt", "Total 59.97\n")?;
    shop.commit("README.md", "Open the shop")?;
    for newcomer in ["kite", "dunlin", "egret", "swift", "rook"] {
        stage.operator().run("peer.add", json!({"handle": newcomer}))?;
    }
    let mut night = Night::prepare(stage, &shop, 6 * HOUR)?;

    // Rook changes the same file later, and so has a conflict.
    night.until(5 * HOUR)?;
    shop.commit("core/payments.rs", "Retry a declined card once")?;

    let tern = night.until(225)?.agent("tern");
    tern.record("commitment", "core/storage", "Finish the migration")?;

    let quill = night.until(2 * HOUR)?.agent("quill");
    let report = stage.file("chart-tests.txt", "212 passed")?;
    let source = Some(format!("file:{}", report.display()));
    quill.claim("note", source, "1d", "The chart tests pass", "Run them again")?;
    night.until(50)?;
    stage.file("chart-tests.txt", "209 passed, 3 failed")?;
    stage.look()?;

    let advice = json!({"peer": "heron", "text": "Keep order_id a string; search relies on it."});
    night.until(35)?.agent("juniper").run("message.send", advice)?;

    heron_forgets(night.until(15)?.agent("heron"))?;

    // Short, so that whoever tries the sample sees a claim go stale.
    let dunlin = night.until(0)?.agent("dunlin");
    dunlin.claim("note", None, "2m", "Staging is quiet", "Look at the dashboard again")?;
    Ok(())
}

fn wren_confides(stage: &Stage) -> Result<()> {
    let wren = stage.wake("wren", "claude-haiku-4-5", "1h")?;
    let text = "The flaky test is my own";
    wren.run(
        "claim.add",
        json!({"private": true, "ttl": "3d", "text": text, "next": "Run it alone"}),
    )?;
    wren.sleep()
}

/// One claim in five has no source, which the default pack lets pass and the precise one does not.
fn moss_releases(stage: &Stage) -> Result<()> {
    let moss = stage.ago(30 * HOUR).wake("marlin", "claude-sonnet-4-6", "1h")?;
    let log = Some(format!("file:{}", stage.file("deploy.log", "4 of 4 are up")?.display()));
    for region in ["north", "east", "south", "west"] {
        let text = format!("The {region} region runs the new release");
        let claim = moss.claim("note", log.clone(), "1h", &text, "Read the log again")?;
        moss.run("claim.close", json!({"id": claim["id"]}))?;
    }
    moss.claim("lifecycle", None, "3d", "The release is out", "Watch the alerts")?;
    stage.ago(30 * HOUR - 25);
    moss.sleep()
}

fn heron_forgets(heron: &Actor) -> Result<()> {
    let doubt = "I am not yet sure of the retry design";
    heron.run("record", json!({"kind": "note", "private": true, "text": doubt}))?;
    let deed = heron.record("deed", "core/retry", "Measure the queue under overload")?;

    // After a compaction it has forgotten its commitment, and holds two habits that the trail lacks.
    let habits = json!([
        "Writes the failing test first",
        {"text": "Plans for overload before speed", "evidence": [deed]},
        "Never touches the deploy scripts",
    ]);
    heron.run("attest", json!({"name": "Heron", "commitments": [], "habits": habits}))?;
    let reason = "Small, and always in the undergrowth of the tests";
    heron.run("name.sketch", json!({"peer": "wren", "name": "Pipit", "reason": reason}))?;
    Ok(())
}
