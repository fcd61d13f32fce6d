//! JSON settings, edited in place so that order, layout and comments survive.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{ParseOptions, parse_to_value};

use super::Parsed;
use crate::Harness;

pub struct Document {
    root: CstRootNode,
    pub top: CstObject,
}

impl Document {
    /// Accepts only what the harness would: hooks in a file that it rejects would never run.
    pub fn parse(text: &str, harness: Harness) -> Parsed<Self> {
        let options = ParseOptions {
            allow_comments: matches!(harness, Harness::Gemini | Harness::Cursor),
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        // The editing parser takes comments whatever the options say, so a plain one goes first.
        let root = parse_to_value(text, &options)
            .and_then(|_| CstRootNode::parse(text, &options))
            .map_err(|error| format!("it is not valid JSON: {error}"))?;
        let top = root.object_value_or_create().ok_or("it does not hold a JSON object")?;
        Ok(Self { root, top })
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    /// The text, or nothing when only the frame that Wakeline put around its entries is left.
    pub fn remainder(&self) -> String {
        let text = self.text();
        let bare: String = text.split_whitespace().collect();
        if matches!(bare.as_str(), "{}" | r#"{"version":1}"#) { String::new() } else { text }
    }
}

/// Parsers disagree on which of two equal keys counts, so neither is edited.
pub fn property(parent: &CstObject, key: &str) -> Parsed<Option<CstObjectProp>> {
    let mut all = parent.properties();
    all.retain(|property| property.decoded_name().as_deref() == Some(key));
    if all.len() > 1 { Err(format!("`{key}` appears twice")) } else { Ok(all.pop()) }
}

pub fn object_or_create(parent: &CstObject, key: &str) -> Parsed<CstObject> {
    property(parent, key)?;
    parent.object_value_or_create(key).ok_or_else(|| format!("`{key}` is not an object"))
}

pub fn array_or_create(parent: &CstObject, key: &str) -> Parsed<CstArray> {
    property(parent, key)?;
    parent.array_value_or_create(key).ok_or_else(|| format!("`{key}` is not a list"))
}

pub fn set(parent: &CstObject, key: &str, value: CstInputValue) -> Parsed<()> {
    match property(parent, key)? {
        Some(property) => property.set_value(value),
        None => {
            parent.append(key, value);
        }
    }
    Ok(())
}

pub fn strings(list: &CstArray) -> Vec<String> {
    list.elements().iter().filter_map(string).collect()
}

pub fn string(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

pub fn string_at(parent: &CstObject, key: &str) -> Option<String> {
    string(&parent.get(key)?.value()?)
}

/// Removes `key` if its list or object holds nothing, not even a comment.
pub fn prune(parent: &CstObject, key: &str) {
    let Some(property) = parent.get(key) else { return };
    let is_content = |node: &CstNode| node.is_comment() || !(node.is_trivia() || node.is_token());
    if property.value().is_some_and(|value| !value.children().iter().any(is_content)) {
        property.remove();
    }
}
