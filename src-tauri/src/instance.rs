//! One window for each home. A second launch leaves its arguments in the home and exits, and the
//! first comes to the front with them. Windows on different homes do not affect each other.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::thread;

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Emitter, Manager};
use wakeline_core::Result;
use wakeline_host::FileLock;
use wakeline_live::Watcher;

const LOCK: &str = "window.lock";
const REQUEST: &str = "window.launch";

/// What a launch asks the window to do.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub repository: Option<PathBuf>,
}

pub struct Instance {
    home: PathBuf,
    _lock: FileLock,
    _watcher: Option<Watcher>,
}

impl Instance {
    /// Leaves `launch` for the home's window. Returns an instance if this process is to be that window.
    pub fn claim(home: &Path, launch: &Launch) -> io::Result<Option<Instance>> {
        wakeline_host::create_private_dir(home)?;
        let draft = home.join(format!("{REQUEST}.{}", std::process::id()));
        fs::write(&draft, serde_json::to_vec(launch)?)?;
        fs::rename(draft, home.join(REQUEST))?;

        let lock = FileLock::try_take(&home.join(LOCK))?;
        Ok(lock.map(|lock| Instance { home: home.to_owned(), _lock: lock, _watcher: None }))
    }

    pub fn listen(self, app: AppHandle) -> Result<Instance> {
        let (mut watcher, bell) = Watcher::new(|path| path.ends_with(REQUEST) && path.exists())?;
        watcher.add_folder(&self.home)?;
        thread::spawn(move || {
            for () in bell {
                come_forward(&app)
                    .unwrap_or_else(|cause| tracing::warn!("the window stayed behind: {cause}"));
            }
        });
        Ok(Instance { _watcher: Some(watcher), ..self })
    }

    /// The latest launch, once.
    pub fn take_launch(&self) -> Option<Launch> {
        let path = self.home.join(REQUEST);
        let bytes = fs::read(&path).ok()?;
        fs::remove_file(path).ok()?;
        serde_json::from_slice(&bytes).ok()
    }
}

fn come_forward(app: &AppHandle) -> tauri::Result<()> {
    app.emit("launched", ())?;
    raise_window(app)
}

pub fn raise_window(app: &AppHandle) -> tauri::Result<()> {
    let Some(window) = app.get_webview_window("main") else { return Ok(()) };
    window.unminimize()?;
    window.set_focus()
}
