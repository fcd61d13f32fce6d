//! `cargo install --git` starts from a bare checkout, with no npm script before it to build the UI.

use std::fs::File;
use std::path::Path;
use std::process::Command;

const SCRIPT: &str = "../../../scripts/build-ui.js";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // The window's build script may be at the same work, and locks this file too.
    let turn = File::open("../../../LICENSE")?;
    turn.lock()?;
    if Path::new("../../../ui/dist/index.html").exists() {
        return Ok(());
    }
    // A machine that only runs agents needs no cockpit, and so no Node.js.
    if !Command::new("node").arg(SCRIPT).status().is_ok_and(|status| status.success()) {
        println!("cargo::warning=`wakeline serve` will have no cockpit: that takes Node.js 20.19");
    }
    Ok(())
}
