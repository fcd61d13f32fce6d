//! What a harness shows of its activity when it sends no hook: after an approval, after Escape, and
//! while commands run in the background. No vendor documents these, so each may come back empty.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;
use wakeline_host::{Process, children_of, variable_of};

use crate::Harness;

/// How much of a log's end is searched.
const TAIL_BYTES: u64 = 256 * 1024;
const STATUS_BYTES: u64 = 64 * 1024;
const CANCELLED: &str = "Request cancelled.";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Busy,
    /// For a permission or an answer.
    Waiting,
    Idle,
    /// The turn is over, and a command runs on.
    Shell,
}

/// The file that Claude Code's terminal UI writes again whenever its status changes.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reported {
    session_id: String,
    pub status: Status,
    /// In milliseconds since 1970.
    pub status_updated_at: i64,
}

/// What Claude Code says of itself. `log` is `CONFIG/projects/PROJECT/SESSION.jsonl`.
pub fn status_of(pid: u32, session: &str, log: &Path) -> Option<Reported> {
    let path = log.ancestors().nth(3)?.join("sessions").join(format!("{pid}.json"));
    let reported: Reported = serde_json::from_slice(&tail(&path, STATUS_BYTES)?).ok()?;
    if reported.session_id == session { Some(reported) } else { None }
}

#[derive(Deserialize)]
struct LogRow {
    #[serde(rename = "type")]
    kind: String,
    content: String,
    timestamp: String,
}

/// When the operator last cancelled a turn, by Gemini CLI's log, as RFC 3339.
pub fn cancelled_at(log: &Path) -> Option<String> {
    let bytes = tail(log, TAIL_BYTES)?;
    for line in String::from_utf8_lossy(&bytes).lines().rev() {
        if line.contains(CANCELLED)
            && let Ok(row) = serde_json::from_str::<LogRow>(line)
            && row.kind == "info"
            && row.content == CANCELLED
        {
            return Some(row.timestamp);
        }
    }
    None
}

/// The shell commands that a harness's process is running for a conversation.
/// `None` for a harness whose commands cannot be told from its other children.
pub fn running_commands(harness: Harness, pid: u32, session: &str) -> Option<Vec<Process>> {
    let (names, value): (&[&str], &str) = match harness {
        // A subagent's command has a thread of its own.
        Harness::Codex => (&["CODEX_THREAD_ID", "CODEX_SESSION_ID"], session),
        Harness::Gemini => (&["GEMINI_CLI_IN_SHELL"], "1"),
        _ => return None,
    };
    let is_marked =
        |pid: u32| names.iter().any(|name| variable_of(pid, name).as_deref() == Some(value));
    // It runs in another's shell, so all its children inherit the mark.
    if is_marked(pid) {
        return None;
    }
    let mut commands = children_of(pid);
    commands.retain(|child| is_marked(child.pid));
    Some(commands)
}

/// The path comes from a hook's input, so it may name a pipe or a device, which is not opened.
pub(crate) fn tail(path: &Path, limit: u64) -> Option<Vec<u8>> {
    wakeline_host::expect_no_transaction("a harness's files");
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(metadata.len().saturating_sub(limit))).ok()?;
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
