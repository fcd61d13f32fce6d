//! Wakeline's entry among Codex's MCP servers, in TOML, with the approval of each tool.
//!
//! Keys and variables that the user added to the entry, and approvals that they changed, are kept.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use super::tools::{ALLOWED, ASKED};
use super::{Parsed, SERVER_NAME};
use crate::{Harness, Launch};

const TABLE: &str = "mcp_servers";

/// Codex hands a server only the variables that its entry names.
const FORWARDED: &[&str] = &[
    "WAKELINE_HOME",
    "WAKELINE_PEER",
    "XDG_DATA_HOME",
    "WAKELINE_SERVER",
    "WAKELINE_KEY",
    "WAKELINE_CA",
    "WAKELINE_PATIENCE",
];

/// Marks the header that [`remove`] cuts out. No valid TOML holds this character.
const CUT: &str = "\0";

pub fn add(text: &str, launch: &Launch) -> Parsed<String> {
    let mut document = parse(text)?;
    let has_room = document.get(TABLE).is_none_or(Item::is_table);
    if entry(&document).is_some() || !has_room {
        // The library evens out line ends, which alone is no reason to rewrite the file.
        let before = document.to_string();
        fill(&mut document, launch)?;
        let after = document.to_string();
        return Ok(if after == before { text.to_owned() } else { after });
    }
    // As text, after the last line. The library would put a new table before the closing
    // comments, which may end a block that another tool rewrites.
    let mut ours = DocumentMut::new();
    fill(&mut ours, launch)?;
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    Ok(format!("{text}{gap}{ours}"))
}

pub fn remove(text: &str) -> Parsed<String> {
    let mut document = parse(text)?;
    let Some(servers) = document.get_mut(TABLE).and_then(Item::as_table_like_mut) else {
        return Ok(text.to_owned());
    };
    match servers.get_mut(SERVER_NAME).and_then(Item::as_table_mut) {
        // The library would remove the comments above the header with it, and they are not ours.
        Some(table) if !table.is_dotted() => {
            table.clear();
            table.decor_mut().set_suffix(CUT);
        }
        _ => {
            servers.remove(SERVER_NAME);
        }
    }
    let text = document.to_string();
    let Some((through_header, after)) = text.split_once(CUT) else { return Ok(text) };
    let before = &through_header[..through_header.rfind('\n').map_or(0, |end| end + 1)];
    let before = if before.ends_with("\n\n") { &before[..before.len() - 1] } else { before };
    Ok(format!("{before}{}", after.strip_prefix('\n').unwrap_or(after)))
}

pub fn find(text: &str) -> Parsed<Option<Launch>> {
    let document = parse(text)?;
    let Some(entry) = entry(&document) else { return Ok(None) };
    let program = entry.get("command").and_then(Item::as_str).unwrap_or_default();
    Ok(Some(Launch::of(program, &args(entry))))
}

fn entry(document: &DocumentMut) -> Option<&Item> {
    document.get(TABLE)?.get(SERVER_NAME)
}

fn args(entry: &Item) -> Vec<String> {
    let Some(list) = entry.get("args").and_then(Item::as_array) else { return Vec::new() };
    list.iter().filter_map(|arg| arg.as_str()).map(str::to_owned).collect()
}

fn fill(document: &mut DocumentMut, launch: &Launch) -> Parsed<()> {
    let entry = table_in(table_in(document.as_item_mut(), TABLE)?, SERVER_NAME)?;
    if entry.get("command").and_then(Item::as_str) != Some(&launch.program) {
        entry["command"] = value(&launch.program);
    }
    let wanted = launch.server_args(Harness::Codex);
    if args(entry) != wanted {
        entry["args"] = value(Array::from_iter(wanted));
    }
    let variables = entry["env_vars"].or_insert(value(Array::new()));
    let variables = variables.as_array_mut().ok_or("`env_vars` is not a list")?;
    for &name in FORWARDED {
        if !variables.iter().any(|listed| listed.as_str() == Some(name)) {
            variables.push(name);
        }
    }

    for (tools, mode) in [(ALLOWED, "approve"), (ASKED, "prompt")] {
        for tool in tools {
            let approval = dotted_in(dotted_in(entry, "tools")?, tool)?;
            approval["approval_mode"].or_insert(value(mode));
        }
    }
    Ok(())
}

/// The table under `key`. A new one gets a header of its own, where its parent's form allows that.
fn table_in<'a>(parent: &'a mut Item, key: &str) -> Parsed<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    child(parent, key, table)
}

/// The table under `key`. A new one is written as dotted keys, so that the entry stays one piece.
fn dotted_in<'a>(parent: &'a mut Item, key: &str) -> Parsed<&'a mut Item> {
    let mut table = Table::new();
    table.set_dotted(true);
    child(parent, key, table)
}

fn child<'a>(parent: &'a mut Item, key: &str, new: Table) -> Parsed<&'a mut Item> {
    let new = if parent.is_table() { Item::Table(new) } else { value(InlineTable::new()) };
    let child = parent[key].or_insert(new);
    if child.is_table_like() { Ok(child) } else { Err(format!("`{key}` is not a table")) }
}

fn parse(text: &str) -> Parsed<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        // The parser's own rendering quotes the line, which may hold another server's secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not valid TOML: {} on line {}", error.message(), before.split('\n').count())
    })
}
