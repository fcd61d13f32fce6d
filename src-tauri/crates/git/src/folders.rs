//! Paths are stored and shown as text, but a folder's name can hold any bytes.

use std::path::{Path, PathBuf};

/// The path as it can be stored, with U+FFFD for whatever is not UTF-8.
pub fn as_text(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

/// The way back from [`as_text`]. A name that fits no entry of its folder, or several, stays as it is.
pub fn on_disk(path: &Path) -> PathBuf {
    let mut found = PathBuf::new();
    for name in path {
        let text = name.to_str().filter(|text| text.contains(char::REPLACEMENT_CHARACTER));
        let entry = text.and_then(|text| only_entry_named(&found, text));
        found = entry.unwrap_or_else(|| found.join(name));
    }
    found
}

fn only_entry_named(folder: &Path, text: &str) -> Option<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().ok()?;
    let mut fitting = entries.flatten().filter(|entry| entry.file_name().to_string_lossy() == text);
    match (fitting.next(), fitting.next()) {
        (Some(entry), None) => Some(folder.join(entry.file_name())),
        _ => None,
    }
}
