//! Wakeline's entry among a harness's MCP servers: TOML for Codex, JSON for the others.
//!
//! Only the command and its arguments are Wakeline's. Other keys in the entry are kept.

use jsonc_parser::cst::CstInputValue;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::Parsed;
use super::json::{Document, object_or_create, property, prune, string, string_at};
use crate::{Harness, Launch};

const NAME: &str = "wakeline";
const JSON_TABLE: &str = "mcpServers";
const TOML_TABLE: &str = "mcp_servers";

/// Codex hands a server only the variables that its entry names.
const FORWARDED: [&str; 3] = ["WAKELINE_HOME", "WAKELINE_PEER", "XDG_DATA_HOME"];

pub fn add(text: &str, harness: Harness, launch: &Launch) -> Parsed<String> {
    if find(text, harness)?.as_ref() == Some(launch) {
        return Ok(text.to_owned());
    }
    match harness {
        Harness::Codex => add_toml(text, launch),
        _ => add_json(text, harness, launch),
    }
}

pub fn remove(text: &str, harness: Harness) -> Parsed<String> {
    if find(text, harness)?.is_none() {
        return Ok(text.to_owned());
    }
    if harness == Harness::Codex {
        let mut document = parse_toml(text)?;
        document[TOML_TABLE].as_table_like_mut().map(|servers| servers.remove(NAME));
        return Ok(document.to_string());
    }
    let document = Document::parse(text, harness)?;
    if let Some(entry) = property(&object_or_create(&document.top, JSON_TABLE)?, NAME)? {
        entry.remove();
    }
    prune(&document.top, JSON_TABLE);
    Ok(document.remainder())
}

pub fn find(text: &str, harness: Harness) -> Parsed<Option<Launch>> {
    Ok(match harness {
        Harness::Codex => find_toml(&parse_toml(text)?),
        _ => find_json(&Document::parse(text, harness)?),
    })
}

fn find_json(document: &Document) -> Option<Launch> {
    let entry = document.top.object_value(JSON_TABLE)?.object_value(NAME)?;
    let args: Vec<_> = entry.array_value("args")?.elements().iter().filter_map(string).collect();
    Some(Launch::of(&string_at(&entry, "command")?, &args))
}

fn find_toml(document: &DocumentMut) -> Option<Launch> {
    let entry = document.get(TOML_TABLE)?.get(NAME)?;
    let args = entry.get("args")?.as_array()?.iter().filter_map(|arg| arg.as_str());
    Some(Launch::of(entry.get("command")?.as_str()?, &args.map(str::to_owned).collect::<Vec<_>>()))
}

fn add_json(text: &str, harness: Harness, launch: &Launch) -> Parsed<String> {
    let document = Document::parse(text, harness)?;
    let entry = object_or_create(&object_or_create(&document.top, JSON_TABLE)?, NAME)?;
    let transport = (harness == Harness::Cursor).then(|| ("type", CstInputValue::from("stdio")));
    let command = ("command", launch.program.as_str().into());
    let args = ("args", launch.args(&["mcp"]).into());
    for (key, value) in transport.into_iter().chain([command, args]) {
        match property(&entry, key)? {
            Some(property) => property.set_value(value),
            None => drop(entry.append(key, value)),
        }
    }
    Ok(document.text())
}

fn add_toml(text: &str, launch: &Launch) -> Parsed<String> {
    let mut document = parse_toml(text)?;
    let mut entry = document.as_item_mut();
    for key in [TOML_TABLE, NAME] {
        let mut table = Table::new();
        table.set_implicit(true);
        let new = if entry.is_table() { table.into() } else { value(table.into_inline_table()) };
        entry = entry[key].or_insert(new);
        if !entry.is_table_like() {
            return Err(format!("`{key}` is not a table"));
        }
    }
    entry["command"] = value(&launch.program);
    entry["args"] = value(Array::from_iter(launch.args(&["mcp"])));
    entry["env_vars"].or_insert(Item::from(Array::from_iter(FORWARDED)));
    Ok(document.to_string())
}

fn parse_toml(text: &str) -> Parsed<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        // The parser's own rendering quotes the line, which may hold another server's secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not valid TOML: {} on line {}", error.message(), before.split('\n').count())
    })
}
