//! Serving the window's home from Settings. The window runs `wakeline serve`, which ends when it does.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::Value;
use tauri::{AppHandle, Manager};
use wakeline_core::{Code, Error, Result};

use crate::commands::off_thread;

pub struct Serving {
    home: PathBuf,
    server: Mutex<Option<Server>>,
}

struct Server {
    url: String,
    /// It stops when its standard input closes, however this process ends.
    process: Child,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wish {
    /// On this port of loopback, with the address at which a proxy offers that, if one does.
    Start {
        port: u16,
        url: Option<String>,
    },
    Stop,
}

/// Starts or stops the server, if `wish` says so. Answers its address while it runs.
#[tauri::command]
pub async fn serve(app: AppHandle, wish: Option<Wish>) -> Result<Option<String>> {
    off_thread(app.clone(), move |_| app.state::<Serving>().follow(wish)).await
}

impl Serving {
    pub fn new(home: PathBuf) -> Serving {
        Serving { home, server: Mutex::default() }
    }

    fn follow(&self, wish: Option<Wish>) -> Result<Option<String>> {
        let mut server = self.server.lock().unwrap_or_else(PoisonError::into_inner);
        let is_over = |running: &mut Server| {
            wish.is_some() || !matches!(running.process.try_wait(), Ok(None))
        };
        if let Some(mut over) = server.take_if(is_over) {
            // Waiting closes its standard input first.
            over.process.wait().map_err(failure)?;
        }
        if let Some(Wish::Start { port, url }) = wish {
            *server = Some(self.start(port, url)?);
        }
        Ok(server.as_ref().map(|running| running.url.clone()))
    }

    fn start(&self, port: u16, url: Option<String>) -> Result<Server> {
        let program = wakeline_host::cli_program()
            .ok_or_else(|| failure("the `wakeline` command is not installed"))?;
        let mut command = wakeline_host::command(&program.to_string_lossy());
        command.args(["serve", "--json", "--while-input", "--home"]).arg(&self.home);
        command.arg(format!("--listen=127.0.0.1:{port}"));
        command.args(url.map(|url| format!("--url={url}")));
        command.env_remove("WAKELINE_TOKEN");
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failure)?;

        let mut line = String::new();
        if let Some(output) = process.stdout.take() {
            BufReader::new(output).read_line(&mut line).map_err(failure)?;
        }
        let receipt: Value = serde_json::from_str(&line).unwrap_or_default();
        if let Some(url) = receipt["data"]["url"].as_str() {
            return Ok(Server { url: url.to_owned(), process });
        }
        process.wait().map_err(failure)?;
        Err(Error::deserialize(&receipt["error"]).unwrap_or_else(|_| failure("it ended at once")))
    }
}

fn failure(cause: impl ToString) -> Error {
    Code::Unavailable.because(cause.to_string()).within("the server")
}
