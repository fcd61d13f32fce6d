//! The options that every command takes, and how a command runs an operation and shows it.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use clap::{ArgMatches, Args, FromArgMatches};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use wakeline_core::runs::connections::Entrance;
use wakeline_core::{Caller, Code, Error, Operation, Progress, Receipt, Result, Wakeline};
use wakeline_host::{Host, System, path_variable, variable};

use crate::output;
use crate::page::{Page, WARNING, styled};

/// The record of a team of long-lived AI agents
#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The folder that holds the team [default: WAKELINE_HOME, or else your data folder]
    #[arg(long, global = true, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Use this server, with the key in WAKELINE_KEY, in place of a home [default: WAKELINE_SERVER]
    #[arg(long, global = true, value_name = "URL", conflicts_with = "home")]
    server: Option<String>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Act as the peer that was given this token [default: WAKELINE_TOKEN]
    #[arg(long, global = true)]
    token: Option<String>,
}

/// What every command is handed: where the home is, who is calling, and how to answer.
#[derive(Clone)]
pub struct Context {
    /// The home, if one was named.
    pub named_home: Option<PathBuf>,
    /// Whether `--home` names it, which leaves any server out.
    pub is_home_typed: bool,
    /// The server, if one was named.
    pub server: Option<String>,
    /// The personal connection that let a hook or an MCP server in.
    pub entrance: Option<Entrance>,
    pub token: Option<String>,
    pub json: bool,
}

impl Context {
    pub fn new(matches: &ArgMatches) -> Context {
        let Globals { home, server, json, token } =
            Globals::from_arg_matches(matches).expect("the parser has these options");
        // What was typed comes before the environment.
        let inherited = if home.is_some() { None } else { variable("WAKELINE_SERVER") };
        Context {
            server: server.or(inherited),
            entrance: None,
            is_home_typed: home.is_some(),
            named_home: home.or_else(|| path_variable("WAKELINE_HOME")),
            token: token.or_else(|| variable("WAKELINE_TOKEN")),
            json,
        }
    }

    pub fn caller(&self) -> Caller {
        let process =
            Caller::Process { pid: std::process::id(), dir: std::env::current_dir().ok() };
        process.or_token(self.token.clone())
    }

    pub fn home(&self) -> Result<PathBuf> {
        let home = self.named_home.clone().or_else(wakeline_host::default_home);
        home.ok_or_else(|| {
            Code::Unavailable
                .because("this user has no data folder")
                .hint("Name a home with --home.")
        })
    }

    pub fn open(&self) -> Result<Wakeline> {
        Wakeline::open(&self.home()?, Arc::new(System))
    }

    pub fn run<O: Operation>(&self, request: O) -> Result<Receipt<O::Data>> {
        let app = self.open()?;
        match app.run(&self.caller(), request, &progress_bar()) {
            Err(error) if app.is_read_only() => Err(point_to_tool(error, O::NAME)),
            outcome => outcome,
        }
    }

    /// Prints the receipt for a program, or what `render` makes of it for a person.
    pub fn show<D: Serialize>(
        &self,
        receipt: &Receipt<D>,
        render: impl FnOnce(&D, &mut Page),
    ) -> Result<()> {
        if self.json {
            return output::json(receipt);
        }
        output::print(&page_of(receipt, render))
    }
}

pub fn page_of<D>(receipt: &Receipt<D>, render: impl FnOnce(&D, &mut Page)) -> String {
    let mut page = Page::new(receipt.as_of, System.now().into());
    render(&receipt.data, &mut page);
    if receipt.masked == Some(true) {
        page.line(styled("What looked like a secret was stored as [masked].", WARNING));
    }
    if receipt.ratified == Some(false) {
        page.line(styled("ratified: false. A development pack is in effect.", WARNING));
    }
    page.finish()
}

/// An agent's shell may sit in a sandbox that its MCP server is outside of.
fn point_to_tool(error: Error, operation: &str) -> Error {
    match crate::mcp::tool_for(operation) {
        Some(tool) if error.is_unwritable() || error.code == Code::Denied => error.hint(format!(
            "The home is read-only here, and nothing was written. \
             From an agent's sandbox, use Wakeline's MCP tool `{tool}`."
        )),
        _ => error,
    }
}

/// Drawn on standard error, if that is a terminal, from the first report on.
pub fn progress_bar() -> Progress {
    let bar = LazyLock::new(|| {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}")
            .expect("the template is valid");
        ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
    });
    Progress::new(move |done, total| {
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
        true
    })
}
