//! The count of what needs the operator, in the window's title and on an icon in the tray.

use std::panic::{self, AssertUnwindSafe};

use tauri::image::Image;
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager};

use crate::badge;
use crate::instance::raise_window;

const TRAY: &str = "wakeline";
const ICON: Image = tauri::include_image!("../icons/32x32.png");

/// Call it on the main thread. A desktop with no tray gets a line in the log, and nothing else.
pub fn add_icon(app: &AppHandle) {
    // On Linux the tray's library is loaded at first use, and its bindings panic if it is missing.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(|| build(app)));
    panic::set_hook(report_panic);
    match built {
        Ok(Ok(())) => {}
        Ok(Err(cause)) => tracing::info!("there is no tray icon: {cause}"),
        Err(_) => tracing::info!("there is no tray icon: libayatana-appindicator3 is missing"),
    }
}

fn build(app: &AppHandle) -> tauri::Result<()> {
    let menu = MenuBuilder::new(app).text("show", "Show Wakeline").text("quit", "Quit").build()?;
    let tray = TrayIconBuilder::with_id(TRAY).icon(ICON).tooltip("Wakeline").menu(&menu);
    let tray = tray.on_menu_event(|app, chosen| match chosen.id().as_ref() {
        "quit" => app.exit(0),
        _ => raise_window(app)
            .unwrap_or_else(|cause| tracing::warn!("the window stayed behind: {cause}")),
    });
    tray.build(app)?;
    Ok(())
}

pub fn show_count(app: &AppHandle, count: u32) -> tauri::Result<()> {
    let title = if count == 0 { "Wakeline".to_owned() } else { format!("({count}) Wakeline") };
    if let Some(window) = app.get_webview_window("main") {
        window.set_title(&title)?;
    }
    let Some(tray) = app.tray_by_id(TRAY) else { return Ok(()) };
    let mut pixels = ICON.rgba().to_vec();
    if count > 0 {
        badge::draw(&mut pixels, ICON.width() as usize, count);
    }
    tray.set_icon(Some(Image::new_owned(pixels, ICON.width(), ICON.height())))?;
    tray.set_tooltip(Some(title))
}
