//! `wakeline hook claude-code --doorbell`, which Claude Code runs in the background while it is idle.

use wakeline_core::Result;
use wakeline_core::runs::agents::{Doorbell, Hook, ring};
use wakeline_harness::Payload;
use wakeline_host::{Host, System};

use crate::context::Context;
use crate::harness::RunOptions;
use crate::output;
use crate::remote::{Station, wait_for_ring};

/// With this status a background hook wakes Claude Code, which reads its standard error.
const WAKE_UP: i32 = 2;

/// Returns only if there is nothing to wake the agent for.
pub fn wait(payload: &Payload, options: RunOptions, context: &Context) -> Result<()> {
    let Some(process) = System.process(std::process::id()) else { return Ok(()) };
    let hook = Hook::of(payload, options.arrival(context)?, System.now().into());
    let rings = match Station::of_run(context)? {
        Some(station) => wait_for_ring(&station, &hook)?,
        None => Doorbell::wait(&context.open()?, &hook.arrival, process.into())?,
    };
    if rings {
        output::diagnostic(&ring());
        std::process::exit(WAKE_UP);
    }
    Ok(())
}
