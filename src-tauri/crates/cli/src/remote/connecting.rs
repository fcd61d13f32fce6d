//! `wakeline connect`, to the home or with `--server` to a server.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use wakeline_core::kernel::{TRAIL_FILE, text};
use wakeline_core::runs::connections::{Connect, Connected, has_connections};
use wakeline_core::{Code, Error, Progress, Receipt, Result, Wakeline};
use wakeline_host::{FileLock, System, create_private_dir};

use super::client::Client;
use super::outbox::Outbox;
use super::station::Station;
use super::{consent, routing};
use crate::context::Context;
use crate::render;

const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Args)]
pub struct ConnectAnywhere {
    #[command(flatten)]
    request: Connect,
    /// With --server: let an operator's browser allow or deny what this machine's agents ask to do
    #[arg(long, conflicts_with = "undo")]
    answers_from_server: bool,
}

pub fn connect(typed: ConnectAnywhere, context: &Context) -> Result<()> {
    let ConnectAnywhere { request, answers_from_server } = typed;
    let dir = request.dir.clone().unwrap_or_else(|| ".".into());
    let mut receipt = match routing::of_connect(context, request.harness, &dir)? {
        Some(station) => connect_to_server(station, request, answers_from_server, context)?,
        None if answers_from_server => {
            return Err(Code::Invalid.because("--answers-from-server needs --server"));
        }
        None => context.run(request)?,
    };
    if !receipt.data.dry_run {
        // Any of them may have lost a connection, to an undo or to the one that replaces it.
        for folder in Station::folders() {
            if let Ok(Some(station)) = Station::read(&folder) {
                receipt.data.next.extend(clear_up(&station)?);
            }
        }
    }
    context.show(&receipt, render::agents::connected)
}

fn connect_to_server(
    mut station: Station,
    mut request: Connect,
    answers_from_server: bool,
    context: &Context,
) -> Result<Receipt<Connected>> {
    if request.shared {
        return Err(Code::Invalid
            .because("a server's key is personal, so --shared does not go with a server")
            .hint(
                "Settings that a team commits reach one through WAKELINE_SERVER and WAKELINE_KEY.",
            ));
    }
    if request.undo {
        return write_settings(&station, request, context);
    }
    expect_agents_key(&station)?;
    request.no_text |= consent::is_refused() || consent::is_refused_at_home(context);
    station.sends_text = !request.no_text;
    station.takes_answers = answers_from_server;
    let mut receipt = write_settings(&station, request, context)?;
    receipt.data.next.extend(what_it_means(&station)?);
    if !receipt.data.dry_run {
        if !station.sends_text {
            consent::refuse()?;
        }
        station.save()?;
    }
    Ok(receipt)
}

/// Holds back what disconnected runs had queued, and removes a key that no connection needs.
/// Returns what the operator is to be told of that.
fn clear_up(station: &Station) -> Result<Option<String>> {
    let mut held_back = 0;
    for outbox in Outbox::all(station) {
        held_back += outbox.hold_back_disconnected(station)?;
    }
    if !has_connections(&station.folder) {
        fs::remove_file(station.key_file()).map_err(Error::file(&station.key_file()))?;
    }
    if held_back == 0 {
        return Ok(None);
    }
    Ok(Some(format!(
        "{} still waited for {}, and will not be sent. See {}.",
        text::counted(held_back, "report"),
        station.target.url,
        station.refused_folder().display()
    )))
}

/// An agent can read this machine's files, and must find no key there that does more than it may.
fn expect_agents_key(station: &Station) -> Result<()> {
    let holder = Client::new(station.target.clone(), PATIENCE)?.get("/session")?;
    if holder["scope"] == "agent" {
        return Ok(());
    }
    Err(Code::Denied
        .because(format!(
            "`connect` takes only an agent's key, and this one's scope is {}",
            holder["scope"]
        ))
        .hint("On the server, `wakeline access add NAME --scope agent` makes one."))
}

/// The operation needs a trail to run on, so the station has an empty one meanwhile.
fn write_settings(
    station: &Station,
    request: Connect,
    context: &Context,
) -> Result<Receipt<Connected>> {
    let folder = &station.folder;
    create_private_dir(folder).map_err(Error::file(folder))?;
    let _turn = FileLock::take(&folder.join("connect.lock")).map_err(Error::file(folder))?;
    let request = Connect { for_server: true, ..request };
    let outcome = Wakeline::open(folder, Arc::new(System))
        .and_then(|app| app.run(&context.caller(), request, &Progress::default()));
    remove_trail(folder).map_err(Error::file(folder))?;
    outcome
}

fn remove_trail(folder: &Path) -> std::io::Result<()> {
    let stem = Path::new(TRAIL_FILE).file_stem();
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        if file.file_stem() == stem {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn what_it_means(station: &Station) -> Result<Vec<String>> {
    let mut told = vec![format!(
        "Runs and commands here now go to {}. The key is kept in {}.",
        station.target.url,
        station.key_file().display()
    )];
    if station.sends_text {
        told.push(
            "Hooks send short, masked excerpts of prompts and answers, which the server keeps if its \
             keep_text is on. With --no-text, this machine sends none."
                .to_owned(),
        );
    } else {
        told.push(format!(
            "This machine sends no excerpts of prompts or answers, for as long as {} exists.",
            consent::refusal_file()?.display()
        ));
    }
    if station.takes_answers {
        told.push("An operator's browser can allow or deny what agents ask to do here.".to_owned());
    }
    Ok(told)
}
