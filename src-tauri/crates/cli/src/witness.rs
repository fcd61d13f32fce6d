//! `wakeline witness`, which a hook leaves beside an agent in a container. While it holds its lock,
//! Wakeline outside that container knows that the agent runs.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use wakeline_core::Result;
use wakeline_core::team::leases::ProcessId;
use wakeline_host::{Host, System, Witness};

use crate::context::Context;

/// Hold the lock that standard input has, until a process has exited
#[derive(Args)]
#[command(hide = true)]
pub struct Attend {
    /// The locked file
    file: PathBuf,
    /// The process's id
    pid: u32,
    /// The process's start
    started: String,
}

pub fn attend(request: Attend, _: &Context) -> Result<()> {
    Witness::attend(&request.file, request.pid, &request.started);
    Ok(())
}

/// Gives a harness in a container a witness, unless it has one.
pub fn provide(home: &Path, harness: &ProcessId) {
    if wakeline_host::is_contained()
        && let Err(cause) = start(&harness.witness_file(home), harness)
    {
        tracing::warn!("this run's end may go unseen outside its container: {cause}");
    }
}

fn start(file: &Path, harness: &ProcessId) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("witness").arg(file).arg(harness.pid.to_string()).arg(&harness.started);
    let Some(witness) = Witness::try_become(file)? else { return Ok(()) };
    witness.hand_to(command.env_clear().current_dir("/"))?;
    match file.parent() {
        Some(folder) => Witness::sweep(folder, System.now()),
        None => Ok(()),
    }
}
