//! The only place that prints. Colour reaches a terminal only, and a closed pipe is no error.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use wakeline_core::kernel::text::{moves_text, printable};
use wakeline_core::{Code, Error, Result};

pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    printed(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// Passes a file on byte for byte.
pub fn copy(mut file: std::fs::File) -> Result<()> {
    printed(std::io::copy(&mut file, &mut std::io::stdout().lock()).map(drop))
}

fn printed(outcome: std::io::Result<()>) -> Result<()> {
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
    error.hint.iter().for_each(|hint| diagnostic(hint));
}

/// Lines for a person, on standard error.
pub fn diagnostic(text: &str) {
    to_stderr(&text.lines().map(|line| printable(line) + "\n").collect::<String>());
}

/// What the person at the terminal answers, trimmed and in lower case. Without a terminal, nobody is asked.
pub fn ask(question: &str) -> Option<String> {
    std::io::stdin().is_terminal().then(|| {
        diagnostic(question);
        let answer = std::io::stdin().lines().next().and_then(|line| line.ok());
        answer.unwrap_or_default().trim().to_lowercase()
    })
}

fn to_stderr(text: &str) {
    let _nowhere_left_to_report = anstream::stderr().write_all(text.as_bytes());
}
