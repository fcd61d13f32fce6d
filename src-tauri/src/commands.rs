//! All that the page can ask for. `build.rs` and `capabilities/` list the same names.

use serde::Serialize;
use serde_json::Value;
use tauri::ipc::JavaScriptChannelId;
use tauri::{AppHandle, Manager, State, Webview};
use wakeline_core::sources::persona::{RunPersona, WakePersona};
use wakeline_core::{Caller, Code, Operation, Progress, Receipt, Result};
use wakeline_live::{Cockpit, RunningCalls};

use crate::instance::{Instance, Launch};

#[derive(Clone, Serialize)]
struct Report {
    done: u64,
    total: Option<u64>,
}

/// Runs an operation as the operator, or as the peer that holds `token`.
#[tauri::command]
pub async fn call(
    page: Webview,
    operation: String,
    request: Value,
    token: Option<String>,
    progress: Option<JavaScriptChannelId>,
) -> Result<Receipt> {
    let channel = progress.map(|id| id.channel_on(page.clone()));
    off_thread(page.app_handle().clone(), move |cockpit| {
        let caller = Caller::Operator.or_token(token);
        let run = |progress: &Progress| {
            cockpit.team().with(|app| app.dispatch(&caller, &operation, request, progress))
        };
        let Some(channel) = channel else { return run(&Progress::default()) };
        let id = channel.id();
        let report = move |done, total| channel.send(Report { done, total }).is_ok();
        page.state::<RunningCalls>().run(id, report, run)
    })
    .await
}

/// `persona.wake`: verifies the repository and takes the lease. It starts no inference.
#[tauri::command]
pub async fn prepare_persona_code_channel_wake(page: Webview, request: Value) -> Result<Receipt> {
    call(page, WakePersona::NAME.into(), request, None, None).await
}

/// `persona.run`: one fact cycle, under the token of that wake.
#[tauri::command]
pub async fn run_persona_code_channel_fact_task(
    page: Webview,
    request: Value,
    token: String,
    progress: Option<JavaScriptChannelId>,
) -> Result<Receipt> {
    call(page, RunPersona::NAME.into(), request, Some(token), progress).await
}

/// Stops the call whose progress goes to the channel `id`.
#[tauri::command]
pub fn cancel(calls: State<RunningCalls>, id: u32) {
    calls.cancel(id);
}

/// Switches to the sample team or back, if `wanted` says so. Answers whether the sample is shown.
#[tauri::command]
pub async fn sample(app: AppHandle, wanted: Option<bool>) -> Result<bool> {
    off_thread(app, move |cockpit| {
        match (cockpit.shows_sample(), wanted) {
            (false, Some(true)) => cockpit.show_sample()?,
            (true, Some(false)) => cockpit.show_own()?,
            _ => {}
        }
        Ok(cockpit.shows_sample())
    })
    .await
}

#[tauri::command]
pub fn take_launch(instance: State<Instance>) -> Option<Launch> {
    instance.take_launch()
}

/// Puts the count of what needs the operator in the title and the tray.
#[tauri::command]
pub fn show_count(app: AppHandle, count: u32) {
    if let Err(cause) = crate::tray::show_count(&app, count) {
        tracing::debug!("the count is not shown: {cause}");
    }
}

/// A desktop notification of one line. It has no body, because desktops read a body as markup.
#[tauri::command]
pub async fn notify(app: AppHandle, text: String) -> Result<()> {
    off_thread(app, move |_| {
        let shown = notify_rust::Notification::new()
            .appname("Wakeline")
            .icon("wakeline-desktop")
            .summary(&text)
            .show();
        shown.map(drop).map_err(|cause| {
            Code::Unavailable.because(format!("the desktop showed no notification: {cause}"))
        })
    })
    .await
}

/// Keeps blocking work away from the thread that draws the window.
pub async fn off_thread<T: Send + 'static>(
    app: AppHandle,
    work: impl FnOnce(&Cockpit) -> Result<T> + Send + 'static,
) -> Result<T> {
    let finished = tokio::task::spawn_blocking(move || work(&app.state::<Cockpit>())).await;
    finished.map_err(|cause| Code::Unavailable.because(cause.to_string()))?
}
