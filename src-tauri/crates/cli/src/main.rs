//! The `wakeline` program. It parses, calls the core and renders, and holds no rule.

mod attended;
mod command;
mod commands;
mod context;
mod doorbell;
mod erasing;
mod gate;
mod harness;
mod help;
mod hook;
mod mcp;
mod output;
mod page;
mod parser;
mod permission;
mod proof;
mod remote;
mod render;
mod restoring;
mod serve;
mod streams;
mod times;
mod tooling;
mod witness;

use std::ffi::OsString;
use std::process::ExitCode;

use wakeline_core::Code;

use crate::context::Context;

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    wakeline_host::log_to_stderr(wakeline_core::kernel::text::printable);
    let commands = commands::all();
    let words: Vec<OsString> = std::env::args_os().collect();
    let matches = match parser::parse(&commands, &words) {
        Ok(matches) => matches,
        Err(usage) => return wrong_usage(&usage, &words),
    };
    let context = Context::new(&matches);
    let (command, arguments) = parser::chosen(&commands, &matches);
    match remote::run_here_or_there(command, arguments, &context) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error, context.json);
            ExitCode::FAILURE
        }
    }
}

fn wrong_usage(usage: &clap::Error, words: &[OsString]) -> ExitCode {
    let report = usage.render().to_string();
    if !usage.use_stderr() {
        // Help and the version, which hold nothing that a user typed.
        let _closed_pipe = usage.print();
        return ExitCode::SUCCESS;
    }
    let mut options = words.iter().take_while(|word| *word != "--");
    if options.any(|option| option == "--json") {
        let (cause, rest) = report.trim().split_once("\n\n").unwrap_or((&report, ""));
        let error = Code::Invalid.because(cause.trim_start_matches("error: ")).hint(rest);
        output::error(&error, true);
    } else {
        output::diagnostic(&report);
    }
    ExitCode::from(WRONG_USAGE)
}
