//! `wakeline connect`, to the home or with `--server` to a server.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use wakeline_core::kernel::TRAIL_FILE;
use wakeline_core::runs::connections::{Connect, Connected, REGISTRY_FILE};
use wakeline_core::{Code, Error, Progress, Receipt, Result, Wakeline};
use wakeline_host::{FileLock, System, create_private_dir};

use super::client::Client;
use super::station::Station;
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
    let Some(mut station) = Station::of_command(context, &dir, false)? else {
        if answers_from_server {
            return Err(Code::Invalid.because("--answers-from-server needs --server"));
        }
        return context.show(&context.run(request)?, render::agents::connected);
    };
    if request.shared {
        return Err(Code::Invalid
            .because("a server's key is personal, so --shared does not go with a server")
            .hint(
                "Settings that a team commits reach one through WAKELINE_SERVER and WAKELINE_KEY.",
            ));
    }
    if !request.undo {
        expect_agents_key(&station)?;
        station.sends_text &= !request.no_text;
        station.takes_answers = answers_from_server;
    }
    let is_dry_run = request.dry_run;
    let mut receipt = write_settings(&station, request, context)?;
    if !receipt.data.undo {
        receipt.data.next.extend(what_it_means(&station));
    }
    if !is_dry_run && !receipt.data.undo {
        station.save()?;
    } else if !is_dry_run && !station.folder.join(REGISTRY_FILE).exists() {
        let _never_saved = fs::remove_file(station.key_file());
    }
    context.show(&receipt, render::agents::connected)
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

fn what_it_means(station: &Station) -> Vec<String> {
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
    }
    if station.takes_answers {
        told.push("An operator's browser can allow or deny what agents ask to do here.".to_owned());
    }
    told
}
