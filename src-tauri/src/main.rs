//! The desktop door: a window over the operations of `wakeline-core`.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;

use std::path::PathBuf;

use clap::Parser;

/// The Wakeline cockpit
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Serve the UI from this folder, not from the copy inside the program
    #[arg(long, env = "WAKELINE_UI", value_name = "DIR", hide = true)]
    ui: Option<PathBuf>,
}

fn main() -> tauri::Result<()> {
    let args = Args::parse();
    let mut context = tauri::generate_context!();
    if let Some(folder) = args.ui {
        context.set_assets(Box::new(assets::UiFolder(folder)));
    }
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .run(context)
}
