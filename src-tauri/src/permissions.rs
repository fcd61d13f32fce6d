//! The page's way to the permission requests that wait. These are no operations, so that no other
//! door can reach them. A window whose desk could not be opened says why here, and works otherwise.

use tauri::{AppHandle, Manager, State};
use wakeline_core::{Code, Result};
use wakeline_live::{Answer, Desk, PermissionRequest};

#[tauri::command]
pub fn permission_requests(desk: State<Result<Desk>>) -> Result<Vec<PermissionRequest>> {
    Ok(opened(&desk)?.requests())
}

#[tauri::command]
pub async fn answer_permission(app: AppHandle, id: String, answer: Answer) -> Result<()> {
    let pass_on = move || opened(&app.state::<Result<Desk>>())?.answer(&id, &answer);
    let finished = tokio::task::spawn_blocking(pass_on).await;
    finished.map_err(|cause| Code::Unavailable.because(cause.to_string()))?
}

fn opened(desk: &Result<Desk>) -> Result<&Desk> {
    desk.as_ref().map_err(Clone::clone)
}
