//! `wakeline serve`, which puts the `server` crate together with this program's MCP tools and wording.

use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};
use wakeline_core::kernel::NotAuthority;
use wakeline_core::team::access::ListKeys;
use wakeline_core::{Caller, Code, Error, Result, Wakeline};
use wakeline_host::stop_signal;
use wakeline_server::{Listen, Server};

use crate::context::Context;
use crate::{commands, mcp, output};

/// How many requests use the home at once. Each has a connection with a cache of its own.
const HOME_THREADS: usize = 8;
/// How long the writes that are under way may take to end, once the server is asked to stop.
const GRACE: Duration = Duration::from_secs(5);

/// Serve this home to browsers, agents and commands on other machines
#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    listen: Listen,
    /// Stop when standard input closes, as it does when the window that started this ends
    #[arg(long, hide = true)]
    while_input: bool,
}

pub fn run(request: Serve, context: &Context) -> Result<()> {
    // It is the operator's to start, like the command that makes its keys.
    let keys = context.run(ListKeys::default())?.data.keys;
    let has_key = keys.iter().any(|key| key.revoked_at.is_none());
    let home = std::path::absolute(context.home()?).map_err(failure)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(HOME_THREADS)
        .enable_all()
        .build()
        .map_err(failure)?;
    let outcome = runtime.block_on(async {
        let stopped = stop_signal().map_err(failure)?;
        let server = Server::bind(home, &request.listen, word).await?;
        announce(server.url(), has_key, context)?;
        tokio::select! {
            () = server.run(mcp::routes()) => Ok(()),
            () = stopped => Ok(()),
            () = end_of_input(), if request.while_input => Ok(()),
        }
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}

async fn end_of_input() {
    let (sender, ended) = tokio::sync::oneshot::channel();
    // On a thread of its own, because a read of standard input cannot be cancelled.
    std::thread::spawn(move || {
        sender.send(std::io::copy(&mut std::io::stdin(), &mut std::io::sink()))
    });
    let _however_it_ended = ended.await;
}

fn announce(url: &str, has_key: bool, context: &Context) -> Result<()> {
    if context.json {
        let schema = "wakeline.serve/v1";
        output::json(
            &json!({"schema": schema, "notAuthority": NotAuthority, "data": {"url": url}}),
        )?;
    } else {
        output::print(&format!("{url}\n"))?;
    }
    if !has_key {
        output::diagnostic(
            "Nobody can get in yet. Make a key with `wakeline access add NAME --scope operator`.",
        );
    }
    Ok(())
}

/// For a command that was sent here with `--server`.
fn word(app: &Wakeline, caller: &Caller, operation: &str, request: Value) -> Result<String> {
    for command in commands::all() {
        if let Some(sendable) = command.sendable
            && sendable.operation == operation
        {
            return (sendable.word)(app, caller, request);
        }
    }
    Err(Code::Invalid.because(format!("{operation} answers in JSON alone")).hint("Pass --json."))
}

fn failure(cause: impl ToString) -> Error {
    Code::Unavailable.because(cause.to_string()).within("the server")
}
