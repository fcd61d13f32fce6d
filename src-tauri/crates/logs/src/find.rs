//! Where the agents keep their logs.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::{Agent, Error, Log};

/// The agents' own folders. They need not exist.
pub struct Roots {
    claude: Vec<PathBuf>,
    codex: Option<PathBuf>,
    gemini: Option<PathBuf>,
    opencode: Option<PathBuf>,
}

/// Logs, with each original before the logs that may copy from it.
#[derive(Default)]
pub struct Found {
    pub logs: Vec<Log>,
    pub unreadable: Vec<Error>,
}

impl Roots {
    /// Follows the variables that the agents follow.
    pub fn from_environment(variable: impl Fn(&str) -> Option<String>) -> Roots {
        let folder = |name: &str| variable(name).map(PathBuf::from);
        let home = folder("HOME").or(folder("USERPROFILE"));
        let in_home = |path: &str| home.as_ref().map(|home| home.join(path));
        let claude = match folder("CLAUDE_CONFIG_DIR") {
            Some(moved) => vec![moved],
            None => [".claude", ".config/claude"].into_iter().filter_map(in_home).collect(),
        };
        let data = folder("XDG_DATA_HOME").or(in_home(".local/share"));
        Roots {
            claude,
            codex: folder("CODEX_HOME").or(in_home(".codex")),
            gemini: folder("GEMINI_CLI_HOME").or(home.clone()).map(|home| home.join(".gemini")),
            opencode: data.map(|data| data.join("opencode")),
        }
    }

    pub fn all_logs(&self) -> Found {
        let mut found = Found::default();
        for root in &self.claude {
            found.search(Agent::ClaudeCode, &root.join("projects"), usize::MAX);
        }
        if let Some(root) = &self.codex {
            found.search_codex(root);
        }
        if let Some(root) = &self.gemini {
            // A project's folder also holds tools' output, which can be vast.
            for project in WalkDir::new(root.join("tmp")).min_depth(1).max_depth(1) {
                match project {
                    Ok(project) => found.search(Agent::Gemini, &project.path().join("chats"), 2),
                    Err(error) => found.note(error),
                }
            }
        }
        if let Some(root) = &self.opencode {
            found.search(Agent::OpenCode, root, 1);
        }
        found
    }

    /// The logs of one running session, whose hooks name `path`. Codex's subagents are not among
    /// them, since only a search of all its logs finds those.
    pub fn logs_of_session(&self, agent: Agent, session: &str, path: Option<&Path>) -> Found {
        let mut found = Found::default();
        match (agent, path, &self.opencode) {
            (Agent::OpenCode, _, Some(root)) => {
                found.search(agent, root, 1);
                for log in &mut found.logs {
                    log.only_session = Some(session.to_owned());
                }
            }
            (Agent::ClaudeCode, Some(path), _) => {
                found.search(agent, path, 0);
                found.search(agent, &path.with_extension("").join("subagents"), usize::MAX);
            }
            (Agent::Gemini, Some(path), _) => {
                found.search(agent, path, 0);
                if let Some(name) = Path::new(session).file_name() {
                    found.search(agent, &path.with_file_name(name), 1);
                }
            }
            (Agent::Codex, Some(path), _) => found.search(agent, path, 0),
            _ => {}
        }
        found
    }
}

impl Found {
    /// Adds the logs at or below `path`: sessions before their subagents, and the oldest first.
    fn search(&mut self, agent: Agent, path: &Path, depth: usize) {
        let mut logs = Vec::new();
        for entry in WalkDir::new(path).max_depth(depth).follow_links(true).sort_by_file_name() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note(error);
                    continue;
                }
            };
            if !entry.file_type().is_file() || !is_log(agent, &entry.file_name().to_string_lossy())
            {
                continue;
            }
            match entry.metadata() {
                Ok(metadata) => {
                    let created = metadata.created().unwrap_or(SystemTime::UNIX_EPOCH);
                    let order = (entry.depth(), created);
                    let bytes = metadata.len();
                    let log = Log { agent, path: entry.into_path(), bytes, only_session: None };
                    logs.push((order, log));
                }
                Err(error) => self.note(error),
            }
        }
        logs.sort_by_key(|(order, _)| *order);
        self.logs.extend(logs.into_iter().map(|(_, log)| log));
    }

    /// A log may be both live and archived, or both plain and compressed. The first of each wins.
    fn search_codex(&mut self, root: &Path) {
        let mut copies = Found::default();
        copies.search(Agent::Codex, &root.join("sessions"), usize::MAX);
        copies.search(Agent::Codex, &root.join("archived_sessions"), usize::MAX);
        // A name starts with the session's time. The sort is stable.
        copies.logs.sort_by_cached_key(|log| log.path.file_name().map(ToOwned::to_owned));
        let mut names = HashSet::new();
        copies.logs.retain(|log| names.insert(log.name()));
        self.logs.append(&mut copies.logs);
        self.unreadable.append(&mut copies.unreadable);
    }

    /// What is not there is no fault: an agent may not be installed, or may have just cleaned up.
    fn note(&mut self, error: walkdir::Error) {
        let path = error.path().map(Path::to_owned).unwrap_or_default();
        // Without a cause it is a loop of links, which hides no log.
        if let Some(cause) = error.into_io_error()
            && !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        {
            self.unreadable.push(Error { path, cause });
        }
    }
}

fn is_log(agent: Agent, name: &str) -> bool {
    match agent {
        Agent::ClaudeCode => name.ends_with(".jsonl"),
        Agent::Codex => name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"),
        Agent::Gemini => name.ends_with(".jsonl") || name.ends_with(".json"),
        Agent::OpenCode => name.starts_with("opencode") && name.ends_with(".db"),
    }
}
