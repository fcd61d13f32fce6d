//! Wakeline's entries in a harness's table of hooks.

use jsonc_parser::cst::{CstInputValue, CstObject};
use jsonc_parser::json;

use super::Parsed;
use super::json::{Document, array_or_create, object_or_create, prune, string_at};
use crate::{Harness, Launch};

/// A hook answers well within this. Codex accepts no more for the hooks that end a run.
const TIMEOUT_SECONDS: u32 = 3;

/// One of Wakeline's hooks, where it was found.
struct Entry {
    event: String,
    command: String,
    launch: Launch,
    handler: CstObject,
    /// The matcher group around the handler. Cursor has none.
    group: Option<CstObject>,
}

/// An entry that already runs `command` is left as it is, with any tuning that it was given.
pub fn add(text: &str, harness: Harness, command: &str) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    if harness == Harness::Cursor && document.top.get("version").is_none() {
        document.top.append("version", json!(1));
    }
    let table = object_or_create(&document.top, "hooks")?;
    let mut missing: Vec<_> = harness.events().collect();
    for entry in entries(&table, harness) {
        match missing.iter().position(|event| *event == entry.event && entry.command == command) {
            Some(index) => drop(missing.remove(index)),
            None => entry.remove(&table),
        }
    }
    for event in missing {
        array_or_create(&table, event)?.append(new_entry(harness, command));
    }
    Ok(document.text())
}

pub fn remove(text: &str, harness: Harness) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    let Some(table) = document.top.object_value("hooks") else { return Ok(text.to_owned()) };
    let entries = entries(&table, harness);
    if entries.is_empty() {
        return Ok(text.to_owned());
    }
    entries.into_iter().for_each(|entry| entry.remove(&table));
    prune(&document.top, "hooks");
    Ok(document.remainder())
}

/// Each event that starts Wakeline, and how.
pub fn find(text: &str, harness: Harness) -> Parsed<Vec<(String, Launch)>> {
    let document = Document::parse(text, harness)?;
    let found = document.top.object_value("hooks").map(|table| entries(&table, harness));
    Ok(found.into_iter().flatten().map(|entry| (entry.event, entry.launch)).collect())
}

fn new_entry(harness: Harness, command: &str) -> CstInputValue {
    let timeout = TIMEOUT_SECONDS * harness.spec().timeout_units_per_second;
    match harness {
        Harness::Cursor => json!({ "command": command, "timeout": timeout }),
        _ => json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] }),
    }
}

fn entries(table: &CstObject, harness: Harness) -> Vec<Entry> {
    let mut found = Vec::new();
    for event in table.properties().iter().filter_map(|property| property.decoded_name()) {
        for item in objects(table, &event) {
            let grouped = objects(&item, "hooks").into_iter().map(|h| (h, Some(item.clone())));
            for (handler, group) in grouped.chain([(item.clone(), None)]) {
                if let Some(command) = string_at(&handler, "command")
                    && let Some(launch) = Launch::of_hook(&command, harness)
                {
                    found.push(Entry { event: event.clone(), command, launch, handler, group });
                }
            }
        }
    }
    found
}

fn objects(parent: &CstObject, key: &str) -> Vec<CstObject> {
    let elements = parent.array_value(key).map(|list| list.elements()).unwrap_or_default();
    elements.iter().filter_map(|element| element.as_object()).collect()
}

impl Entry {
    fn remove(self, table: &CstObject) {
        self.handler.remove();
        if let Some(group) = self.group.filter(|group| objects(group, "hooks").is_empty()) {
            group.remove();
        }
        prune(table, &self.event);
    }
}
