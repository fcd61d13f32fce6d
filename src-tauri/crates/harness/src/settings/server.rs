//! Wakeline's entry among a harness's MCP servers, in JSON.
//!
//! Only the command and its arguments are Wakeline's. Other keys in the entry are kept.

use jsonc_parser::cst::CstObject;

use super::json::{Document, object_or_create, property, prune, set, string_at, strings};
use super::{Parsed, SERVER_NAME};
use crate::{Harness, Launch};

const TABLE: &str = "mcpServers";

pub fn add(text: &str, harness: Harness, launch: &Launch) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    let entry = object_or_create(&object_or_create(&document.top, TABLE)?, SERVER_NAME)?;
    if harness == Harness::Cursor && entry.get("type").is_none() {
        set(&entry, "type", "stdio".into())?;
    }
    if string_at(&entry, "command").as_ref() != Some(&launch.program) {
        set(&entry, "command", launch.program.as_str().into())?;
    }
    let wanted = launch.server_args(harness);
    if args(&entry) != wanted {
        set(&entry, "args", wanted.into())?;
    }
    Ok(document.text())
}

pub fn remove(text: &str, harness: Harness) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    if let Some(entry) = property(&object_or_create(&document.top, TABLE)?, SERVER_NAME)? {
        entry.remove();
    }
    prune(&document.top, TABLE);
    Ok(document.remainder())
}

pub fn find(text: &str, harness: Harness) -> Parsed<Option<Launch>> {
    let document = Document::parse(text, harness)?;
    let Some(servers) = document.top.object_value(TABLE) else { return Ok(None) };
    let Some(entry) = servers.object_value(SERVER_NAME) else { return Ok(None) };
    Ok(Some(Launch::of(&string_at(&entry, "command").unwrap_or_default(), &args(&entry))))
}

fn args(entry: &CstObject) -> Vec<String> {
    entry.array_value("args").map(|list| strings(&list)).unwrap_or_default()
}
