//! A home to write logs into, and a reader that adds them up as the library asks.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;
use wakeline_logs::{Cursor, Response, Roots, Session};

pub const NOON: &str = "2026-02-03T12:00:00.000Z";

pub struct Home {
    folder: tempfile::TempDir,
    cursors: HashMap<String, Cursor>,
    responses: HashMap<String, Response>,
}

impl Home {
    pub fn new() -> Home {
        let folder = tempfile::tempdir().expect("a scratch folder");
        Home { folder, cursors: HashMap::new(), responses: HashMap::new() }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().expect("a parent")).expect("its folder");
        path
    }

    pub fn append_bytes(&self, file: &str, bytes: &[u8]) {
        let opened = fs::File::options().create(true).append(true).open(self.path(file));
        opened.expect("the log").write_all(bytes).expect("room");
    }

    pub fn append(&self, file: &str, lines: &[Value]) {
        for line in lines {
            self.append_bytes(file, format!("{line}\n").as_bytes());
        }
    }

    pub fn roots(&self) -> Roots {
        let home = self.folder.path().display().to_string();
        Roots::from_environment(|name| if name == "HOME" { Some(home.clone()) } else { None })
    }

    /// Reads what is new, and gives the sessions that have any of it.
    pub fn read(&mut self) -> Vec<Session> {
        let mut sessions = Vec::new();
        for log in self.roots().all_logs().logs {
            let cursor = self.cursors.entry(log.name()).or_default();
            let reading = log.read(cursor).expect("a readable log");
            *cursor = reading.cursor;
            sessions.extend(reading.sessions);
        }
        sessions.retain(|session| !session.responses.is_empty());
        for response in sessions.iter().flat_map(|session| &session.responses) {
            let known = self.responses.entry(response.key.clone()).or_insert(response.clone());
            known.tokens.output = known.tokens.output.max(response.tokens.output);
        }
        sessions
    }

    /// After reading: each model's input, cache reads, cache writes and output.
    pub fn totals(&mut self) -> Vec<String> {
        self.read();
        let mut totals: BTreeMap<&str, [u64; 4]> = BTreeMap::new();
        for Response { model, tokens, .. } in self.responses.values() {
            let total = totals.entry(model.as_deref().unwrap_or("unknown")).or_default();
            total[0] += tokens.input;
            total[1] += tokens.cache_read;
            total[2] += tokens.cache_write;
            total[3] += tokens.output;
        }
        totals.iter().map(|(model, total)| format!("{model} {total:?}")).collect()
    }

    pub fn skipped(&self) -> u64 {
        self.cursors.values().map(|cursor| cursor.skipped).sum()
    }

    pub fn cursors_as_json(&self) -> String {
        serde_json::to_string(&Vec::from_iter(self.cursors.values())).expect("plain data")
    }
}
