//! The desktop door: a window over the operations of `wakeline-core`.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod badge;
mod commands;
mod instance;
mod permissions;
mod serving;
mod tray;

use std::error::Error;
use std::path::{self, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use tauri::{AppHandle, Emitter, Manager, RunEvent, Window, WindowEvent};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};
use wakeline_host::path_variable;
use wakeline_live::{Cockpit, Desk, OnChange, RunningCalls, Team};

use instance::{Instance, Launch};

/// The Wakeline cockpit
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A Git repository to import and watch
    repository: Option<PathBuf>,

    /// The folder that holds the team [default: WAKELINE_HOME, or else your data folder]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,

    /// Serve the UI from this folder, not from the copy inside the program [default: WAKELINE_UI]
    #[arg(long, value_name = "DIR", hide = true)]
    ui: Option<PathBuf>,
}

fn main() -> ExitCode {
    wakeline_host::log_to_stderr(wakeline_core::kernel::text::printable);
    #[cfg(unix)]
    if let Err(cause) = wakeline_host::restart_with_login_path() {
        tracing::warn!("checks may not find your programs: {cause}");
    }
    let outcome = run(Args::parse()).inspect_err(|cause| tracing::error!("{cause}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(args: Args) -> Result<(), Box<dyn Error>> {
    let home = args
        .home
        .or_else(|| path_variable("WAKELINE_HOME"))
        .or_else(wakeline_host::default_home)
        .ok_or("this user has no data folder: pass --home")?;
    let home = path::absolute(home)?;
    let launch = Launch { repository: args.repository.map(path::absolute).transpose()? };
    let claimed =
        Instance::claim(&home, &launch).map_err(|cause| format!("{}: {cause}", home.display()))?;
    let Some(instance) = claimed else {
        tracing::warn!("the cockpit is already open on {}", home.display());
        return Ok(());
    };

    let mut context = tauri::generate_context!();
    // Or else the first notification would open a dialog that asks whose it is.
    #[cfg(target_os = "macos")]
    if let Err(cause) = notify_rust::set_application(&context.config().identifier) {
        tracing::debug!("notifications will bear another app's name: {cause}");
    }
    if let Some(folder) = args.ui.or_else(|| path_variable("WAKELINE_UI")) {
        context.set_assets(Box::new(assets::UiFolder(folder)));
    }
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .on_window_event(remember_size)
        .invoke_handler(tauri::generate_handler![
            commands::call,
            commands::cancel,
            commands::notify,
            commands::prepare_persona_code_channel_wake,
            commands::run_persona_code_channel_fact_task,
            commands::sample,
            commands::show_count,
            commands::take_launch,
            permissions::answer_permission,
            permissions::permission_requests,
            serving::serve,
        ])
        .build(context)?;
    let handle = app.handle().clone();
    let on_change: OnChange = Arc::new(move || announce_change(&handle));
    app.manage(Desk::open(Team::new(home.clone()), on_change.clone()));
    app.manage(serving::Serving::new(home.clone()));
    app.manage(Cockpit::new(home, on_change)?);
    app.manage(RunningCalls::default());
    app.manage(instance.listen(app.handle().clone())?);
    app.run(|app, event| {
        if let RunEvent::Ready = event {
            tray::add_icon(app);
        }
    });
    Ok(())
}

/// Makes the page read again what it shows.
fn announce_change(app: &AppHandle) {
    if let Err(cause) = app.emit("changed", ()) {
        tracing::warn!("the window missed a change: {cause}");
    }
}

/// The plugin itself saves only at a clean exit, which Ctrl+C or a logout is not.
fn remember_size(window: &Window, event: &WindowEvent) {
    let WindowEvent::Resized(_) = event else { return };
    let (window, app) = (window.clone(), window.app_handle().clone());
    let save = move || {
        let saved = app.save_window_state(StateFlags::all());
        saved.unwrap_or_else(|cause| tracing::debug!("the window's size was not kept: {cause}"));
    };
    // Queued, because the plugin may hold its lock while this event is handled.
    tauri::async_runtime::spawn(async move { window.run_on_main_thread(save) });
}
