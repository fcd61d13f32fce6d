use std::{error::Error, fs::File, path::Path, process::Command};

use tauri_build::{AppManifest, Attributes};

/// Naming the commands puts them under `capabilities/`; otherwise any page could call them.
const COMMANDS: &[&str] = &[
    "answer_permission",
    "call",
    "cancel",
    "notify",
    "permission_requests",
    "prepare_persona_code_channel_wake",
    "run_persona_code_channel_fact_task",
    "sample",
    "serve",
    "show_count",
    "take_launch",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../ui/dist");
    // `cargo install --git` starts from a bare checkout, with no npm script before it.
    // The server's build script does the same, and they take turns. The file that they lock is one
    // that no build reads, since on Windows a lock keeps readers out.
    let turn = File::open("../LICENSE")?;
    turn.lock()?;
    if !Path::new("../ui/dist/index.html").exists() {
        build_ui()?;
    }
    drop(turn);
    let manifest = AppManifest::new().commands(COMMANDS);
    Ok(tauri_build::try_build(Attributes::new().app_manifest(manifest))?)
}

fn build_ui() -> Result<(), String> {
    match Command::new("node").arg("../scripts/build-ui.js").status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("building the UI failed with {status}")),
        Err(error) => Err(format!("building the UI needs Node.js 20.19 or newer: {error}")),
    }
}
