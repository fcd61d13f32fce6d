//! What a tool answers. A program reads the receipt, and a model reads a compact text of it.

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::RequestContext;
use serde_json::{Value, json};
use wakeline_core::runs::agents::QueuedReceipt;
use wakeline_core::views::self_view::ShowSelf;
use wakeline_core::{Operation, Receipt, Result};

use super::tools::Tool;

/// Claude Code and Codex hand their model the structured content whenever there is any.
const CLIENTS_OF_TEXT: [&str; 2] = ["claude-code", "codex-mcp-client"];

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    TextAndReceipt,
    TextAlone,
}

impl Form {
    pub fn for_client(context: &RequestContext<RoleServer>) -> Form {
        match context.client_info() {
            Some(client) if CLIENTS_OF_TEXT.contains(&client.name.as_str()) => Form::TextAlone,
            _ => Form::TextAndReceipt,
        }
    }
}

pub fn of(
    tool: &Tool,
    outcome: Result<Receipt>,
    notices: Vec<String>,
    form: Form,
) -> CallToolResult {
    let mut receipt = match outcome {
        Ok(receipt) => json!(receipt),
        // As text alone, because clients check structured content against the receipt's schema.
        Err(error) => {
            return CallToolResult::error(vec![ContentBlock::text(error.receipt().to_string())]);
        }
    };
    let mut content = vec![ContentBlock::text(text_of(tool, &receipt))];
    content.extend(notices.iter().map(ContentBlock::text));
    let mut result = CallToolResult::success(content);
    if form == Form::TextAndReceipt {
        if !notices.is_empty() {
            receipt["notices"] = json!(notices);
        }
        result.structured_content = Some(receipt);
    }
    result
}

/// For a record that waits on this machine for its server.
pub fn queued(form: Form) -> CallToolResult {
    let receipt = json!(QueuedReceipt::default());
    let mut result = CallToolResult::success(vec![ContentBlock::text(receipt.to_string())]);
    if form == Form::TextAndReceipt {
        result.structured_content = Some(receipt);
    }
    result
}

/// JSON, so that what peers wrote stays quoted. The self-view is as the start hook gives it.
fn text_of(tool: &Tool, receipt: &Value) -> String {
    if tool.operation.name == ShowSelf::NAME {
        return receipt["data"]["text"].as_str().unwrap_or_default().to_owned();
    }
    let mut data = receipt["data"].clone();
    for path in tool.untold {
        remove(&mut data, path);
    }
    trim(&mut data);
    let mut text = json!({"schema": receipt["schema"], "notAuthority": true, "data": data});
    if receipt["masked"] == true {
        text["masked"] = true.into();
    }
    text.to_string()
}

/// Takes out the field at a path such as `peers.wake`, from each item of any list on the way.
fn remove(value: &mut Value, path: &str) {
    match (value, path.split_once('.')) {
        (Value::Array(items), _) => {
            for item in items {
                remove(item, path);
            }
        }
        (Value::Object(fields), Some((name, rest))) => {
            if let Some(field) = fields.get_mut(name) {
                remove(field, rest);
            }
        }
        (Value::Object(fields), None) => fields.retain(|name, _| name != path),
        _ => {}
    }
}

/// Takes out the fields that are empty. The answer's own lists stay, to say "none".
fn trim(data: &mut Value) {
    let Value::Object(fields) = data else { return };
    fields.retain(|_, field| !field.is_null());
    for (name, field) in fields {
        // What an event holds is given in full.
        if name != "refs" && name != "body" {
            trim_within(field);
        }
    }
}

fn trim_within(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                trim_within(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|name, field| {
                let is_empty_list = field.as_array().is_some_and(Vec::is_empty);
                let omits_nothing = name.ends_with("Omitted") && *field == 0;
                !is_empty_list && !omits_nothing
            });
            trim(value);
        }
        _ => {}
    }
}
