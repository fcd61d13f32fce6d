//! Gemini CLI's logs: JSON lines, or in older versions one document. A message is written again
//! as it grows, under the same id. One that was rewound was still paid for.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;

use crate::lines::{self, Bookmark, LineParser};
use crate::reading::{Findings, Unreadable, timestamp};
use crate::story::Content;
use crate::{Cursor, Reading, Response, Session, Story, Tokens};

const HEADER: Bookmark = Bookmark(0);

/// A header, a message, a change to the header, or a whole document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    session_id: Option<String>,
    messages: Option<Vec<Record>>,
    #[serde(rename = "$set")]
    set: Option<Box<Record>>,
    id: Option<String>,
    timestamp: Option<String>,
    model: Option<String>,
    tokens: Option<Usage>,
    // Loosely typed, so that a new form of these loses no count.
    #[serde(default)]
    r#type: Value,
    #[serde(default)]
    content: Value,
    #[serde(default)]
    tool_calls: Value,
}

/// The input contains what was cached.
#[derive(Deserialize)]
struct Usage {
    input: u64,
    output: u64,
    cached: Option<u64>,
    thoughts: Option<u64>,
    tool: Option<u64>,
}

impl Usage {
    fn tokens(&self) -> Tokens {
        let cache_read = self.cached.unwrap_or(0);
        Tokens {
            input: self.input.saturating_sub(cache_read).saturating_add(self.tool.unwrap_or(0)),
            cache_read,
            output: self.output.saturating_add(self.thoughts.unwrap_or(0)),
            ..Tokens::default()
        }
    }
}

struct Parser<'a> {
    path: &'a Path,
    /// Only a line with one of these is parsed.
    signs: [Finder<'static>; 2],
    session_id: Option<String>,
}

impl Parser<'_> {
    /// A subagent's log is in `chats/PARENT/`.
    fn parent_session(&self) -> Option<String> {
        let folder = self.path.parent()?;
        if !folder.parent()?.ends_with("chats") {
            return None;
        }
        Some(folder.file_name()?.to_string_lossy().into_owned())
    }

    fn project_folder(&self) -> Option<PathBuf> {
        let chats = self.path.ancestors().find(|folder| folder.ends_with("chats"))?;
        let root = fs::read_to_string(chats.with_file_name(".project_root")).ok()?;
        Some(PathBuf::from(root.trim()))
    }

    fn take_words(&self, message: &Record, story: &mut Story) {
        let Ok(at) = timestamp(message.timestamp.as_deref()) else { return };
        if self.parent_session().is_none()
            && let Ok(content) = Content::deserialize(&message.content)
        {
            match message.r#type.as_str() {
                Some("user") => story.add_prompt(at, content.text()),
                Some("gemini") => story.add_answer(at, content.text()),
                _ => {}
            }
        }
        for call in message.tool_calls.as_array().into_iter().flatten() {
            let tool = call["name"].as_str().unwrap_or_default();
            story.add_call(at, tool, call["args"]["command"].as_str().unwrap_or_default(), None);
        }
    }

    fn take(&mut self, record: Record, findings: &mut Findings) -> Result<(), Unreadable> {
        self.take_words(&record, &mut findings.story);
        if self.session_id.is_none() {
            self.session_id = record.session_id;
        }
        if let Some(change) = record.set {
            self.take(*change, findings)?;
        }
        for message in record.messages.unwrap_or_default() {
            self.take(message, findings)?;
        }
        let Some(usage) = record.tokens else { return Ok(()) };
        if self.session_id.is_none() {
            return Err(Unreadable);
        }
        findings.add(Response {
            key: record.id.ok_or(Unreadable)?,
            at: timestamp(record.timestamp.as_deref())?,
            model: record.model,
            branch: None,
            tokens: usage.tokens(),
            is_fast: false,
            is_helper: self.parent_session().is_some(),
        })
    }
}

impl LineParser for Parser<'_> {
    fn parse(
        &mut self,
        text: &[u8],
        findings: &mut Findings,
    ) -> Result<Option<Bookmark>, Unreadable> {
        let had_header = self.session_id.is_some();
        if had_header && self.signs.iter().all(|sign| sign.find(text).is_none()) {
            return Ok(None);
        }
        self.take(serde_json::from_slice(text)?, findings)?;
        let is_header = !had_header && self.session_id.is_some();
        Ok(if is_header { Some(HEADER) } else { None })
    }

    fn into_session(self) -> Option<Session> {
        let folder = self.project_folder();
        let id = self.parent_session().or(self.session_id)?;
        Some(Session::new(id, folder))
    }
}

pub(crate) fn read(path: &Path, saved: &Cursor) -> io::Result<Reading> {
    let signs = ["\"tokens\"", "\"user\""].map(Finder::new);
    let parser = Parser { path, signs, session_id: None };
    if path.extension().is_some_and(|extension| extension == "json") {
        return read_document(parser, saved);
    }
    lines::read(path, saved, parser)
}

fn read_document(mut parser: Parser, saved: &Cursor) -> io::Result<Reading> {
    let mut file = File::open(parser.path)?;
    if saved.is_at_end(&file)? {
        return Ok(Reading::unchanged(saved));
    }
    let mut bytes = Vec::new();
    file.rewind()?;
    let length = file.read_to_end(&mut bytes)? as u64;
    let document: Record = serde_json::from_slice(lines::record_in(&bytes))
        // Serde's own message could quote the conversation.
        .map_err(|_| io::Error::other("it is not a whole session of Gemini CLI"))?;
    let mut cursor = Cursor::default();
    cursor.move_to(&file, length)?;
    parser.session_id = document.session_id;
    let mut findings = Findings::default();
    for message in document.messages.unwrap_or_default() {
        if parser.take(message, &mut findings).is_err() {
            cursor.skipped += 1;
        }
    }
    let mut sessions = Vec::new();
    if let Some(session) = parser.into_session() {
        sessions.push(findings.fill(session));
    }
    Ok(Reading { sessions, cursor })
}
