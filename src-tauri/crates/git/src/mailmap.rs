//! Reads a repository's `.mailmap` through `git check-mailmap`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::{Error, Repository, Result, Signature};

/// Applies a repository's `.mailmap` to signatures found in commit messages, which `git log` leaves alone.
pub struct Mailmap {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Repository {
    pub fn mailmap(&self) -> Result<Mailmap> {
        let mut command = self.git.command(["check-mailmap", "--stdin"]);
        command
            .env("GIT_FLUSH", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("standard output is piped"));
        Ok(Mailmap { child, answers })
    }
}

impl Mailmap {
    pub fn apply(&mut self, signature: &Signature) -> Result<Signature> {
        let questions = self.child.stdin.as_mut().expect("standard input is piped");
        questions.write_all(format!("{} <{}>\n", signature.name, signature.email).as_bytes())?;
        let mut answer = Vec::new();
        self.answers.read_until(b'\n', &mut answer)?;
        Signature::parse(&String::from_utf8_lossy(&answer))
            .ok_or_else(|| Error::Failed("check-mailmap ended early".into()))
    }
}

impl Drop for Mailmap {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _status = self.child.wait();
    }
}

impl Signature {
    /// Reads `Name <address>`.
    pub fn parse(text: &str) -> Option<Signature> {
        let (name, rest) = text.split_once('<')?;
        let (email, _) = rest.split_once('>')?;
        Some(Signature { name: name.trim().to_owned(), email: email.trim().to_owned() })
    }
}
