//! The only place that prints. Colour reaches a terminal only, and a closed pipe is no error.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use wakeline_core::kernel::text::{moves_text, printable};
use wakeline_core::{Code, Error, Result};

pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    ignore_closed_pipe(stdout.write_all(text.as_bytes()))?;
    ignore_closed_pipe(stdout.flush())
}

/// Passes a file on byte for byte.
pub fn copy(mut file: std::fs::File) -> Result<()> {
    ignore_closed_pipe(std::io::copy(&mut file, &mut std::io::stdout().lock()))
}

fn ignore_closed_pipe<T>(outcome: std::io::Result<T>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Code::Unavailable.because(cause.to_string()).within("standard output"))
        }
        _ => Ok(()),
    }
}

/// One line of JSON. What could steer a terminal is escaped, which leaves the value as it is.
pub fn json(value: &impl Serialize) -> Result<()> {
    let json =
        serde_json::to_string(value).map_err(|cause| Code::Invalid.because(cause.to_string()))?;
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if moves_text(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    print(&(line + "\n"))
}

pub fn error(error: &Error, as_json: bool) {
    if as_json && json(&error.receipt()).is_ok() {
        return;
    }
    let red = Style::new().bold().fg_color(Some(AnsiColor::Red.into()));
    to_stderr(&format!("{red}error:{red:#} {}\n", printable(&error.message)));
    if let Some(hint) = &error.hint {
        diagnostic(hint);
    }
}

/// Lines for a person, on standard error.
pub fn diagnostic(text: &str) {
    let mut lines = String::new();
    for line in text.lines() {
        lines += &printable(line);
        lines.push('\n');
    }
    to_stderr(&lines);
}

#[derive(PartialEq)]
pub enum Reply {
    Yes,
    No,
    /// Nobody was asked.
    NoTerminal,
}

/// Asks the person at the terminal. Only one of the `accepted` words is a yes, in any letter case.
pub fn confirm(question: &str, accepted: &[&str]) -> Reply {
    let stdin = std::io::stdin();
    if !stdin.is_terminal() {
        return Reply::NoTerminal;
    }
    diagnostic(question);
    let mut typed = String::new();
    if stdin.read_line(&mut typed).is_err() {
        return Reply::No;
    }
    let answer = typed.trim().to_lowercase();
    if accepted.contains(&answer.as_str()) { Reply::Yes } else { Reply::No }
}

fn to_stderr(text: &str) {
    let _nowhere_left_to_report = anstream::stderr().write_all(text.as_bytes());
}
