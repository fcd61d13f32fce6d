//! Finds the session logs of coding agents, and reads what each response of a model used, what was
//! asked and what was committed. It never changes a log, and knows nothing of peers or the trail.
//!
//! Every agent repeats responses, within a log and across logs. So a [`Response`] has a key that
//! all its copies share, and whoever adds them up takes each key once.

mod claude;
mod codex;
mod cursor;
mod find;
mod gemini;
mod lines;
mod opencode;
mod reading;
mod story;

use std::path::PathBuf;

pub use cursor::Cursor;
pub use find::{Found, Roots};
pub use reading::{Reading, Response, Session, Tokens};
pub use story::{CommitCall, Landmark, Remark, Story};

/// An agent whose logs hold token counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agent {
    ClaudeCode,
    Codex,
    Gemini,
    OpenCode,
}

impl Agent {
    pub const ALL: [Agent; 4] = [Agent::ClaudeCode, Agent::Codex, Agent::Gemini, Agent::OpenCode];

    /// The name that `wakeline connect` knows it by.
    pub fn id(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "claude-code",
            Agent::Codex => "codex",
            Agent::Gemini => "gemini",
            Agent::OpenCode => "opencode",
        }
    }

    pub fn with_id(id: &str) -> Option<Agent> {
        Agent::ALL.into_iter().find(|agent| agent.id() == id)
    }

    pub fn title(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "Claude Code",
            Agent::Codex => "Codex",
            Agent::Gemini => "Gemini CLI",
            Agent::OpenCode => "OpenCode",
        }
    }
}

/// One file that an agent has written.
#[derive(Clone, Debug)]
pub struct Log {
    pub agent: Agent,
    pub path: PathBuf,
    pub bytes: u64,
    /// In a database of many sessions, the one to read.
    only_session: Option<String>,
}

impl Log {
    /// What to keep its cursor under. It stays the same when the agent archives or compresses it.
    pub fn name(&self) -> String {
        if self.agent == Agent::Codex {
            let file = self.path.file_name().unwrap_or_default().to_string_lossy();
            return file.trim_end_matches(".zst").to_owned();
        }
        match &self.only_session {
            Some(session) => format!("{}#{session}", self.path.display()),
            None => self.path.display().to_string(),
        }
    }

    /// Reads what was added since `cursor`, or all of it if the log was rewritten.
    pub fn read(&self, cursor: &Cursor) -> Result<Reading, Error> {
        let path = &self.path;
        let read = match self.agent {
            Agent::ClaudeCode => lines::read(path, cursor, claude::Parser::default()),
            Agent::Codex => lines::read(path, cursor, codex::Parser::default()),
            Agent::Gemini => gemini::read(path, cursor),
            Agent::OpenCode => opencode::read(path, cursor, self.only_session.as_deref()),
        };
        read.map_err(|cause| Error { path: path.clone(), cause })
    }
}

/// A log or a folder that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: std::io::Error,
}
