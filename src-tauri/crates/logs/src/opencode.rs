//! OpenCode's database. Its rows change in place, and a fork copies messages under new ids, so a
//! finished message is known by its times, model and counts.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags};
use serde::Deserialize;

use crate::reading::{Findings, Unreadable};
use crate::{Cursor, Reading, Response, Session, Story, Tokens};

/// Each session with the one that it works for, then the messages that changed at or after `?1`.
const CHANGED_MESSAGES: &str = "
    WITH RECURSIVE family (id, root, directory) AS (
        SELECT id, id, directory FROM session
        WHERE (parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session)) AND (?2 IS NULL OR id = ?2)
        UNION SELECT child.id, root, family.directory FROM session child JOIN family ON child.parent_id = family.id
    )
    SELECT root, directory, family.id != root AS is_helper, message.id, message.time_updated AS updated, data
    FROM family JOIN message ON message.session_id = family.id WHERE message.time_updated >= ?1
    ORDER BY message.time_created, message.id";

/// Tools' output can make the table vast. A large part is passed over by its size, unread.
const SMALL_PARTS: &str =
    "SELECT data FROM part WHERE message_id = ?1 AND octet_length(data) < 32768 ORDER BY id";

/// Differs once an older message has come or gone, as when the file was replaced by another machine's.
const OLDER_MESSAGES: &str = "SELECT count(*) || ' ' || ifnull(sum(time_created), 0) FROM message
    WHERE time_created < ?1";

/// A row is stamped before it is committed, so one may appear behind the latest that was seen.
const LATE_COMMIT_MILLIS: i64 = 60_000;

#[derive(Deserialize)]
struct Message {
    role: String,
    time: Times,
    #[serde(rename = "modelID")]
    model: Option<String>,
    tokens: Option<Usage>,
}

#[derive(Deserialize)]
struct Part {
    r#type: String,
    text: Option<String>,
    #[serde(default)]
    synthetic: bool,
    tool: Option<String>,
    state: Option<ToolState>,
}

#[derive(Deserialize)]
struct ToolState {
    input: ToolInput,
}

#[derive(Deserialize)]
struct ToolInput {
    command: String,
}

#[derive(Deserialize)]
struct Times {
    created: i64,
    completed: Option<i64>,
}

#[derive(Deserialize)]
struct Usage {
    total: Option<u64>,
    input: u64,
    output: u64,
    #[serde(default)]
    reasoning: u64,
    cache: Cache,
}

#[derive(Deserialize)]
struct Cache {
    read: u64,
    write: u64,
}

impl Usage {
    fn tokens(&self) -> Tokens {
        let counts = [self.input, self.cache.read, self.cache.write, self.output];
        let without_reasoning = counts.into_iter().fold(0, u64::saturating_add);
        // Versions differ in whether the output contains the reasoning. The total shows which.
        let is_reasoning_apart = self.total.is_some_and(|total| total > without_reasoning);
        let reasoning = if is_reasoning_apart { self.reasoning } else { 0 };
        Tokens {
            input: self.input,
            cache_read: self.cache.read,
            cache_write: self.cache.write,
            cache_write_hour: 0,
            output: self.output.saturating_add(reasoning),
        }
    }
}

#[derive(Default)]
struct Family {
    folder: Option<PathBuf>,
    findings: Findings,
}

pub(crate) fn read(path: &Path, saved: &Cursor, only: Option<&str>) -> io::Result<Reading> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if Path::new(&log).exists() {
        return query(path, "mode=ro", saved, only).map_err(io::Error::other);
    }
    // Even a read-only connection would leave a write-ahead log beside a closed database.
    let modified = path.metadata()?.modified()?;
    let reading = query(path, "immutable=1", saved, only).map_err(io::Error::other)?;
    if path.metadata()?.modified()? != modified {
        return Err(io::Error::other("OpenCode changed it while it was read"));
    }
    Ok(reading)
}

fn query(path: &Path, mode: &str, saved: &Cursor, only: Option<&str>) -> rusqlite::Result<Reading> {
    let escaped =
        path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let database = Connection::open_with_flags(format!("file:{escaped}?{mode}"), flags)?;
    let mut statement = database.prepare(CHANGED_MESSAGES)?;
    let mut small_parts = database.prepare(SMALL_PARTS)?;
    let older_than = |cursor: &Cursor| -> rusqlite::Result<String> {
        // A live run's own messages are all new.
        if only.is_some() {
            return Ok(String::new());
        }
        let settled = cursor.offset as i64 - LATE_COMMIT_MILLIS;
        database.query_row(OLDER_MESSAGES, [settled], |row| row.get(0))
    };
    let mut cursor =
        if older_than(saved)? == saved.digest { saved.clone() } else { Cursor::default() };
    let read_until = cursor.offset as i64;
    let mut rows = statement.query((read_until - LATE_COMMIT_MILLIS, only))?;

    let mut families: HashMap<String, Family> = HashMap::new();
    while let Some(row) = rows.next()? {
        let updated: i64 = row.get("updated")?;
        cursor.offset = cursor.offset.max(updated.max(0) as u64);
        let family = families.entry(row.get("root")?).or_default();
        family.folder = row.get::<_, Option<String>>("directory")?.map(PathBuf::from);
        let data: String = row.get("data")?;
        let is_helper = row.get("is_helper")?;
        let mut taken = Err(Unreadable);
        if let Ok(message) = serde_json::from_str(&data) {
            let id: String = row.get("id")?;
            for part in small_parts.query_map([id], |part| part.get::<_, String>("data"))? {
                take_part(&part?, &message, is_helper, &mut family.findings.story);
            }
            taken = take(message, is_helper, &mut family.findings);
        }
        if taken.is_err() && updated > read_until {
            cursor.skipped += 1;
        }
    }
    cursor.digest = older_than(&cursor)?;
    let mut sessions = Vec::new();
    for (id, family) in families {
        sessions.push(family.findings.fill(Session::new(id, family.folder)));
    }
    // The ids of sessions fall with time, so this puts an original before its forks.
    sessions.sort_by(|one, other| other.id.cmp(&one.id));
    Ok(Reading { sessions, cursor })
}

fn take_part(data: &str, message: &Message, is_helper: bool, story: &mut Story) {
    let Ok(part) = serde_json::from_str::<Part>(data) else { return };
    let Ok(at) = Timestamp::from_millisecond(message.time.created) else { return };
    if let (Some(tool), Some(state)) = (&part.tool, &part.state) {
        story.add_call(at, tool, &state.input.command, None);
    } else if let Some(text) = part.text
        && part.r#type == "text"
        && !part.synthetic
        && !is_helper
    {
        if message.role == "user" { story.add_prompt(at, text) } else { story.add_answer(at, text) }
    }
}

fn take(message: Message, is_helper: bool, findings: &mut Findings) -> Result<(), Unreadable> {
    let Times { created, completed } = message.time;
    let Some(completed) = completed else { return Ok(()) };
    if message.role != "assistant" {
        return Ok(());
    }
    let tokens = message.tokens.ok_or(Unreadable)?.tokens();
    let model = message.model.as_deref().unwrap_or_default();
    let Tokens { input, cache_read, output, .. } = tokens;
    findings.add(Response {
        key: format!("{created} {completed} {model} {input} {cache_read} {output}"),
        at: Timestamp::from_millisecond(created).map_err(|_| Unreadable)?,
        model: message.model,
        branch: None,
        tokens,
        is_fast: false,
        is_helper,
    })
}
