//! What it takes to give a file back byte for byte, where taking the entries out does not.
//!
//! An object that was on one line has been spread out, or a `{}` cannot be told from a file that
//! Wakeline made. Only such spaces and empty frames are kept here, and which of the entries
//! were there already. It is never a copy of the file.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// By the file's path. The caller keeps them from `connect` until its undo.
pub type Layouts = BTreeMap<PathBuf, Layout>;

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// A digest of the only text that the splices fit.
    fits: String,
    splices: Vec<Splice>,
    /// The user's own rules for Wakeline's tools. They stay, however the file is edited meanwhile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) users_rules: Vec<String>,
}

/// Keeps so many characters, cuts so many, and puts in a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Splice {
    keep: usize,
    cut: usize,
    put: String,
}

impl Layout {
    pub(super) fn between(bare: &str, original: &str) -> Self {
        let old: Vec<char> = bare.chars().collect();
        let new: Vec<char> = original.chars().collect();
        let mut splices = Vec::new();
        let mut keep = 0;
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if step.tag() == DiffTag::Equal {
                keep += step.old_range().len();
            } else {
                let put = new[step.new_range()].iter().collect();
                splices.push(Splice { keep, cut: step.old_range().len(), put });
                keep = 0;
            }
        }
        Self { fits: digest(bare), splices, users_rules: Vec::new() }
    }

    /// The original, unless the file has been edited since.
    pub(super) fn restore(&self, bare: &str) -> Option<String> {
        if digest(bare) != self.fits {
            return None;
        }
        let mut rest = bare.chars();
        let mut text = String::new();
        for splice in &self.splices {
            text.extend(rest.by_ref().take(splice.keep));
            for _ in 0..splice.cut {
                rest.next();
            }
            text.push_str(&splice.put);
        }
        text.extend(rest);
        Some(text)
    }
}

fn digest(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Whether two texts differ only in their spaces, or both hold no setting.
pub(super) fn say_the_same(one: &str, other: &str) -> bool {
    let one: String = one.split_whitespace().collect();
    let other: String = other.split_whitespace().collect();
    one == other || (is_frame(&one) && is_frame(&other))
}

fn is_frame(text: &str) -> bool {
    let mut words = text.split(['{', '}', '[', ']', '"', ':', ',']);
    words.all(|word| matches!(word, "" | "hooks" | "mcpServers" | "version" | "1"))
}
