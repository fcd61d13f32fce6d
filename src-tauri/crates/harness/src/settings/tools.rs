//! Which MCP tools an agent may call unasked, and how Claude Code and Gemini CLI are told so.
//!
//! Leave is given tool by tool. Leave for the whole server would include running a check.

use super::json::{Document, array_or_create, object_or_create, prune, string, strings};
use super::{Parsed, SERVER_NAME};
use crate::Harness;

/// These only read or write the record. Each of the server's tools is here or in [`ASKED`].
pub const ALLOWED: &[&str] = &[
    "self_view",
    "record",
    "retire",
    "claim_list",
    "claim_close",
    "search",
    "event",
    "roster",
    "message_send",
    "handover",
    "attest",
    "name_sketch",
    "name_assent",
    "name_decline",
    "name_veto",
    "name_withdraw",
    "review_list",
    "review_resolve",
];

/// These can run a check, which is a command outside the agent's sandbox.
pub const ASKED: &[&str] = &["claim_add", "claim_refresh"];

const POLICY_HEAD: &str = "# Written by `wakeline connect`, and removed by its --undo.\n";

fn permission_rules() -> Vec<String> {
    ALLOWED.iter().map(|tool| format!("mcp__{SERVER_NAME}__{tool}")).collect()
}

pub fn add_permissions(text: &str) -> Parsed<String> {
    let document = Document::parse(text, Harness::ClaudeCode)?;
    let list = array_or_create(&object_or_create(&document.top, "permissions")?, "allow")?;
    let present = strings(&list);
    if present.is_empty() {
        list.ensure_multiline();
    }
    for rule in permission_rules() {
        if !present.contains(&rule) {
            list.append(rule.into());
        }
    }
    Ok(document.text())
}

/// Those of the rules that `connect` adds which the text has.
pub fn find_permissions(text: &str) -> Parsed<Vec<String>> {
    let document = Document::parse(text, Harness::ClaudeCode)?;
    let permissions = document.top.object_value("permissions");
    let Some(list) = permissions.and_then(|it| it.array_value("allow")) else {
        return Ok(Vec::new());
    };
    let present = strings(&list);
    let mut rules = permission_rules();
    rules.retain(|rule| present.contains(rule));
    Ok(rules)
}

pub fn remove_permissions(text: &str, users_rules: &[String]) -> Parsed<String> {
    let document = Document::parse(text, Harness::ClaudeCode)?;
    let Some(permissions) = document.top.object_value("permissions") else {
        return Ok(text.to_owned());
    };
    let Some(list) = permissions.array_value("allow") else { return Ok(text.to_owned()) };
    let mut rules = permission_rules();
    rules.retain(|rule| !users_rules.contains(rule));
    let mut ours = list.elements();
    ours.retain(|element| string(element).is_some_and(|rule| rules.contains(&rule)));
    if ours.is_empty() {
        return Ok(text.to_owned());
    }
    for element in ours.into_iter().rev() {
        element.remove();
    }
    prune(&permissions, "allow");
    prune(&document.top, "permissions");
    Ok(document.remainder())
}

pub fn add_policy(text: &str) -> Parsed<String> {
    if !text.is_empty() && !text.starts_with(POLICY_HEAD) {
        return Err("Wakeline did not write it, and needs its name".into());
    }
    let tools = toml_edit::Array::from_iter(ALLOWED.iter().copied());
    Ok(format!(
        "{POLICY_HEAD}[[rule]]\nmcpName = \"{SERVER_NAME}\"\ntoolName = {tools}\n\
         decision = \"allow\"\npriority = 100\n"
    ))
}

pub fn remove_policy(text: &str) -> String {
    if text.starts_with(POLICY_HEAD) { String::new() } else { text.to_owned() }
}
