//! Sends a command to a server as its operation's JSON request, and prints what comes back.

use std::path::PathBuf;
use std::time::Duration;

use clap::ArgMatches;
use clap::parser::ValueSource;
use serde_json::{Map, Value, json};
use wakeline_core::kernel::{schemas, text};
use wakeline_core::runs::agents::{Claimant, QueuedReceipt};
use wakeline_core::views::sentinel::Attest;
use wakeline_core::{Code, Error, Operation, Result, Time, known_operations};
use wakeline_host::System;
use wakeline_server::{BODY_LIMIT, is_open_to_any};

use super::client::{Client, identity_header};
use super::records::{enclosing_run, send_or_queue};
use super::{routing, sources};
use crate::command::Command;
use crate::context::Context;
use crate::{mcp, output};

const PATIENCE: Duration = Duration::from_secs(120);

/// These need no home, or find their server by themselves.
const NEVER_SENT: &[&str] =
    &["completions", "connect", "courier", "follow-up", "hook", "mcp", "schemas", "witness"];

pub fn run_here_or_there(command: &Command, matches: &ArgMatches, context: &Context) -> Result<()> {
    if NEVER_SENT.contains(&command.name) {
        return (command.run)(matches, context);
    }
    let is_agents = Claimant::is_agents_shell(&System);
    let Some(station) = routing::of_command(context, is_agents)? else {
        return (command.run)(matches, context);
    };
    let Some(sendable) = command.sendable.as_ref().filter(|it| is_open_to_any(it.operation)) else {
        return Err(local_only(command.name));
    };
    let mut request = request_of(command, sendable.operation, matches)?;
    let patience = if is_agents { station.target.patience() } else { PATIENCE };
    let mut client = Client::new(station.target.clone(), patience)?;
    let path = format!("/api/{}", sendable.operation);
    let token = context.token.as_deref();
    let claimant = Claimant::of_command(&System);
    let mut headers = vec![identity_header(token, &claimant)];
    sources::read_for(&mut client, &headers, sendable.operation, &mut request)?;
    let own_run = || if token.is_none() { enclosing_run(&station, &claimant) } else { None };
    if context.json {
        let send = |request: &Value| client.json(&path, &headers, request);
        let receipt = send_or_queue(&station, sendable.operation, request, own_run, send)?;
        return match receipt {
            Some(receipt) => output::json(&receipt),
            None => output::json(&QueuedReceipt::default()),
        };
    }
    headers.push(("accept", "text/plain".to_owned()));
    let send = |request: &Value| client.post(&path, &headers, request);
    let page = send_or_queue(&station, sendable.operation, request, own_run, send)?;
    output::print(&with_colours_alone(page.as_deref().unwrap_or(QueuedReceipt::MESSAGE)))
}

fn local_only(command: &str) -> Error {
    Code::Denied
        .because(format!(
            "`{}` is local only, and is not sent to a server",
            command.replace('.', " ")
        ))
        .hint("Run it on the server's machine, or name a home on this one with --home.")
}

/// The arguments that were typed, under their names in JSON.
fn request_of(command: &Command, operation: &str, matches: &ArgMatches) -> Result<Value> {
    if operation == Attest::NAME
        && let Some(file) = matches.get_one::<PathBuf>("file")
    {
        // The file holds the request itself.
        return serde_json::from_str(&text::read_file(file, BODY_LIMIT as u64)?)
            .map_err(|cause| Code::Invalid.because(cause.to_string()).within(file.display()));
    }
    let known = known_operations().find(|known| known.name == operation);
    let schema = schemas::plain_request(&known.ok_or_else(|| local_only(operation))?).to_value();
    let mut fields = Map::new();
    for argument in (command.arguments)(clap::Command::new("")).get_arguments() {
        let id = argument.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let mut name = camel_case(id);
        if schema["properties"][&name].is_null() {
            name = camel_case(argument.get_long().unwrap_or(id));
        }
        let mut typed = Vec::new();
        for raw in matches.get_raw(id).into_iter().flatten() {
            typed.push(Value::from(raw.to_string_lossy()));
        }
        let value = if let Ok(Some(time)) = matches.try_get_one::<Time>(id) {
            // "2h ago" is by this machine's clock.
            json!(time)
        } else if schema["properties"][&name]["type"] == "array" {
            Value::Array(typed)
        } else {
            typed.pop().unwrap_or_default()
        };
        fields.insert(name, value);
    }
    let mut request = Value::Object(fields);
    mcp::fit(&mut request, &schema);
    Ok(request)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split(['_', '-']);
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let (first, rest) = word.split_at(word.len().min(1));
        camel += &first.to_uppercase();
        camel += rest;
    }
    camel
}

/// A server's page may colour a terminal, and do nothing else to it.
fn with_colours_alone(page: &str) -> String {
    let mut harmless = String::new();
    for line in page.lines() {
        let mut pieces = line.split("\u{1b}[");
        harmless += &text::printable(pieces.next().unwrap_or_default());
        for piece in pieces {
            let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            harmless += if after_numbers.starts_with('m') { "\u{1b}[" } else { r"\u{1b}[" };
            harmless += &text::printable(piece);
        }
        harmless.push('\n');
    }
    harmless
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands;

    #[test]
    fn a_servers_page_keeps_its_colours_and_nothing_else() {
        let page = "\u{1b}[1mbold\u{1b}[0m\u{1b}[2J\u{1b}]0;title\u{7}\n";
        let expected = "\u{1b}[1mbold\u{1b}[0m".to_owned() + r"\u{1b}[2J\u{1b}]0;title\u{7}" + "\n";
        assert_eq!(with_colours_alone(page), expected);
    }

    #[test]
    fn every_argument_of_an_open_operation_has_a_field_to_be_sent_in() {
        let commands = commands::all();
        for known in known_operations().filter(|known| is_open_to_any(known.name)) {
            let command = commands.iter().find(|command| command.name == known.name).unwrap();
            assert!(command.sendable.is_some(), "{}", known.name);
            let schema = schemas::plain_request(&known).to_value();
            for argument in (command.arguments)(clap::Command::new("")).get_arguments() {
                let id = argument.get_id().as_str();
                let has = |name: &str| !schema["properties"][camel_case(name)].is_null();
                let is_sent = has(id) || argument.get_long().is_some_and(has);
                assert!(is_sent || known.name == Attest::NAME, "{} {id}", known.name);
            }
        }
    }
}
