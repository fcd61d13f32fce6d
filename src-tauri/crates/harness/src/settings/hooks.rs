//! Wakeline's entries in a harness's table of hooks.

use jsonc_parser::cst::{CstInputValue, CstObject};
use jsonc_parser::json;

use super::Parsed;
use super::json::{Document, array_or_create, object_or_create, prune, set, string_at};
use crate::events::Hook;
use crate::{Harness, Launch, Scope};

/// Ends the command of a hook that waits in the background, to wake an idle Claude Code.
const DOORBELL: &str = " --doorbell";
/// The events after which Claude Code may be idle.
const DOORBELL_EVENTS: [&str; 3] = ["SessionStart", "Stop", "StopFailure"];
const DOORBELL_TIMEOUT_SECONDS: u32 = 7 * 86_400;

/// An event that starts Wakeline, and how.
pub struct Found {
    pub event: String,
    pub launch: Launch,
}

/// One of Wakeline's hooks, where it stands in the table.
struct Entry {
    found: Found,
    handler: CstObject,
    /// The matcher group around the handler. Cursor has none.
    group: Option<CstObject>,
    is_doorbell: bool,
}

/// Entries are changed where they stand, and new ones come last, because Codex trusts each of the
/// user's own hooks by its position.
pub fn add(text: &str, harness: Harness, launch: &Launch) -> Parsed<String> {
    let command = launch.hook_command(harness).map_err(|error| error.to_string())?;
    let document = Document::parse(text, harness)?;
    if harness == Harness::Cursor && document.top.get("version").is_none() {
        document.top.append("version", json!(1));
    }
    let table = object_or_create(&document.top, "hooks")?;
    let mut missing: Vec<&Hook> = harness.hooks().iter().collect();
    for entry in entries(&table, harness) {
        if entry.found.launch.scope() != launch.scope() || entry.is_doorbell {
            continue;
        }
        match missing.iter().position(|hook| hook.event == entry.found.event) {
            Some(index) => entry.update(&command, timeout(harness, missing.remove(index)))?,
            None => entry.remove(&table),
        }
    }
    for hook in missing {
        let entry = new_entry(harness, &command, hook);
        array_or_create(&table, hook.event)?.append(entry);
    }
    // A teammate's earlier Wakeline would refuse the option with the very status that wakes the agent.
    if harness == Harness::ClaudeCode && launch.scope() == Scope::Personal {
        add_doorbells(&table, &format!("{command}{DOORBELL}"))?;
    }
    Ok(document.text())
}

fn add_doorbells(table: &CstObject, command: &str) -> Parsed<()> {
    let mut present = entries(table, Harness::ClaudeCode);
    present.retain(|entry| entry.is_doorbell);
    let timeout = DOORBELL_TIMEOUT_SECONDS;
    for event in DOORBELL_EVENTS {
        match present.iter().find(|entry| entry.found.event == event) {
            Some(entry) => entry.update(command, timeout)?,
            None => {
                // `async` too, so that a version without `asyncRewake` does not wait for it.
                let entry = json!({ "hooks": [{
                    "type": "command", "command": command, "timeout": timeout,
                    "async": true, "asyncRewake": true
                }] });
                array_or_create(table, event)?.append(entry);
            }
        }
    }
    Ok(())
}

pub fn remove(text: &str, harness: Harness, scope: Scope) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    let Some(table) = document.top.object_value("hooks") else { return Ok(text.to_owned()) };
    let mut entries = entries(&table, harness);
    entries.retain(|entry| entry.found.launch.scope() == scope);
    if entries.is_empty() {
        return Ok(text.to_owned());
    }
    for entry in entries {
        entry.remove(&table);
    }
    prune(&document.top, "hooks");
    Ok(document.remainder())
}

pub fn find(text: &str, harness: Harness) -> Parsed<Vec<Found>> {
    let document = Document::parse(text, harness)?;
    let Some(table) = document.top.object_value("hooks") else { return Ok(Vec::new()) };
    let mut entries = entries(&table, harness);
    entries.retain(|entry| !entry.is_doorbell);
    Ok(entries.into_iter().map(|entry| entry.found).collect())
}

/// In the harness's own unit.
fn timeout(harness: Harness, hook: &Hook) -> u32 {
    if harness == Harness::Gemini { hook.timeout_seconds * 1000 } else { hook.timeout_seconds }
}

fn new_entry(harness: Harness, command: &str, hook: &Hook) -> CstInputValue {
    let timeout = timeout(harness, hook);
    if harness == Harness::Cursor {
        return json!({ "command": command, "timeout": timeout });
    }
    let handlers = json!([{ "type": "command", "command": command, "timeout": timeout }]);
    match hook.matcher {
        Some(tools) => json!({ "matcher": tools, "hooks": handlers }),
        None => json!({ "hooks": handlers }),
    }
}

fn entries(table: &CstObject, harness: Harness) -> Vec<Entry> {
    let mut entries = Vec::new();
    for event in table.properties().iter().filter_map(|property| property.decoded_name()) {
        for item in objects(table, &event) {
            entries.extend(Entry::of(harness, &event, item.clone(), None));
            for handler in objects(&item, "hooks") {
                entries.extend(Entry::of(harness, &event, handler, Some(item.clone())));
            }
        }
    }
    entries
}

fn objects(parent: &CstObject, key: &str) -> Vec<CstObject> {
    let elements = parent.array_value(key).map(|list| list.elements()).unwrap_or_default();
    elements.iter().filter_map(|element| element.as_object()).collect()
}

impl Entry {
    fn of(
        harness: Harness,
        event: &str,
        handler: CstObject,
        group: Option<CstObject>,
    ) -> Option<Self> {
        let command = string_at(&handler, "command")?;
        let found = Found { event: event.to_owned(), launch: Launch::of_hook(&command, harness)? };
        Some(Self { found, handler, group, is_doorbell: command.ends_with(DOORBELL) })
    }

    /// Other keys, and a longer timeout, are the user's tuning and stay.
    fn update(&self, command: &str, timeout: u32) -> Parsed<()> {
        if string_at(&self.handler, "command").as_deref() != Some(command) {
            set(&self.handler, "command", command.into())?;
        }
        if self.timeout().is_some_and(|present| present < f64::from(timeout)) {
            set(&self.handler, "timeout", timeout.into())?;
        }
        Ok(())
    }

    fn timeout(&self) -> Option<f64> {
        self.handler.get("timeout")?.value()?.to_string().parse().ok()
    }

    fn remove(self, table: &CstObject) {
        self.handler.remove();
        if let Some(group) = self.group
            && objects(&group, "hooks").is_empty()
        {
            group.remove();
        }
        prune(table, &self.found.event);
    }
}
