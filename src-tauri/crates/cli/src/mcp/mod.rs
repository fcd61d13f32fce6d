//! The MCP server. Each tool is an operation, run as the peer that this server keeps awake.

mod arguments;
mod forwarded;
mod handler;
mod http;
mod idle;
mod input;
mod listeners;
mod relay;
mod results;
mod tools;
mod upkeep;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use wakeline_core::runs::agents::Server;
use wakeline_core::{Code, Error, Result, Wakeline};
use wakeline_harness::Harness;
use wakeline_host::{Host, System, stop_signal};

pub use self::arguments::fit;
use self::handler::Handler;
pub use self::http::routes;
pub use self::tools::name_of as tool_for;
use crate::context::Context;
use crate::gate::Gate;
use crate::harness::RunOptions;
use crate::remote::Station;

/// Codex gives a server ten seconds to start.
const PATIENCE: Duration = Duration::from_secs(8);

/// Serve MCP on standard input and output, and hold a peer's lease meanwhile
#[derive(Args)]
pub struct Serve {
    /// The run's folder [default: the current one]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The harness that starts it, whose connection --if-connected looks for [default: any]
    #[arg(long)]
    harness: Option<Harness>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    gate: Gate,
}

pub fn serve(request: Serve, context: &Context) -> Result<()> {
    let Serve { dir, harness, mut run, gate } = request;
    let Some(context) = &gate.admit_server(harness, dir.as_deref(), &mut run, context) else {
        return idle::serve(harness);
    };
    let mut arrival = run.arrival(context)?;
    arrival.harness = harness;
    if let Some(station) = Station::of_run(context)? {
        return forwarded::serve(station, arrival);
    }
    let app = Wakeline::open_within(&context.home()?, Arc::new(System), PATIENCE)?;
    let own = System
        .process(std::process::id())
        .ok_or_else(|| failure("its own process cannot be read"))?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    let outcome = runtime.block_on(async {
        // Listening before the lease is taken, so that no signal finds it unattended.
        let stopped = stop_signal().map_err(failure)?;
        let handler = Handler::new(Server::start(app, arrival, own.into()));
        let served = tokio::select! {
            served = converse(handler.clone()) => served,
            () = stopped => Ok(()),
        };
        // The lease is given up however the session ended.
        let left = handler.with(|server| server.leave()).await;
        served.and(left)
    });
    // A read of standard input cannot be cancelled, and must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

async fn converse(handler: Handler) -> Result<()> {
    let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
    let service = match handler.clone().serve((input::mended(stdin), stdout)).await {
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        // The library's own message would quote the request.
        Err(_) => return Err(failure("the client did not open an MCP session")),
        Ok(service) => service,
    };
    let client = service.peer().clone();
    tokio::select! {
        ended = service.waiting() => match ended {
            Ok(_reason) => Ok(()),
            Err(cause) => Err(failure(cause)),
        },
        () = upkeep::until_orphaned(&handler, &client) => Ok(()),
    }
}

fn failure(cause: impl ToString) -> Error {
    Code::Unavailable.because(cause.to_string()).within("the MCP server")
}
