//! One file, as it is and as it will be.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use similar::TextDiff;
use wakeline_host::{FileMode, replace_file};

use super::Parsed;
use crate::{Error, Result};

/// `~/.claude.json` grows with every project that its owner opens.
const MAX_FILE_BYTES: u64 = 64 << 20;
const BOM: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Create,
    Update,
    Delete,
}

#[derive(Debug)]
pub struct Edit {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
    /// Shown in place of the diff of a private file, whose changed lines may hold its owner's keys too.
    pub(super) excerpt: Option<Excerpt>,
}

/// Wakeline's entries alone, as they would stand in a file of their own.
#[derive(Debug)]
pub(super) struct Excerpt {
    pub before: String,
    pub after: String,
}

impl Edit {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let before = read(&path)?;
        Ok(Self { path, after: before.clone(), before, excerpt: None })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn change(&self) -> Change {
        match (&self.before, &self.after) {
            (None, _) => Change::Create,
            (_, None) => Change::Delete,
            _ => Change::Update,
        }
    }

    /// A unified diff with no lines of context, since those may hold other tools' secrets.
    pub fn diff(&self) -> String {
        let mut before = self.before.as_deref().unwrap_or_default();
        let mut after = self.after.as_deref().unwrap_or_default();
        if let Some(excerpt) = &self.excerpt {
            before = &excerpt.before;
            after = &excerpt.after;
        }
        TextDiff::from_lines(before, after).unified_diff().context_radius(0).to_string()
    }

    pub(super) fn is_needed(&self) -> bool {
        self.before != self.after
    }

    /// The planned text, without a byte-order mark and with plain line ends. None if there is no file.
    pub(super) fn text(&self) -> Option<String> {
        self.after.as_deref().map(plain)
    }

    /// Lets `read` see the planned text, and names the file in its error.
    pub(super) fn view<T>(&self, read: impl FnOnce(&str) -> Parsed<T>) -> Result<T> {
        read(&self.text().unwrap_or_default())
            .map_err(|cause| Error::Settings { path: self.path.clone(), cause })
    }

    /// Plans new text, saved the way the old was. None deletes the file.
    pub(super) fn set(&mut self, text: Option<String>) {
        if text == self.text() {
            return;
        }
        let old = self.before.as_deref().unwrap_or_default();
        let bom = if old.starts_with(BOM) { BOM } else { "" };
        self.after = match text {
            Some(text) if is_crlf(old) => Some(format!("{bom}{}", text.replace('\n', "\r\n"))),
            Some(text) => Some(format!("{bom}{text}")),
            None => None,
        };
    }

    pub(super) fn check_unchanged(&self) -> Result<()> {
        let unchanged = read(&self.path)? == self.before;
        if unchanged { Ok(()) } else { Err(Error::ChangedMeanwhile(self.path.clone())) }
    }

    pub(super) fn write(&self) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let is_new_and_private = self.before.is_none() && self.excerpt.is_some();
        let mode = if is_new_and_private { FileMode::Private } else { FileMode::Plain };
        let written = match &self.after {
            Some(text) => fs::create_dir_all(folder)
                .and_then(|()| replace_file(&self.path, text.as_bytes(), mode)),
            None => fs::remove_file(&self.path),
        };
        written.map_err(|source| Error::Io { path: self.path.clone(), source })
    }
}

fn read(path: &Path) -> Result<Option<String>> {
    let refuse = |cause: &str| Err(Error::Settings { path: path.to_owned(), cause: cause.into() });
    let text = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(file) if !file.is_file() => return refuse("it is not a regular file"),
        Ok(file) if file.len() > MAX_FILE_BYTES => return refuse("it is larger than 64 MiB"),
        found => found.and_then(|_| fs::read_to_string(path)),
    };
    text.map(Some).map_err(|source| Error::Io { path: path.to_owned(), source })
}

pub(super) fn plain(text: &str) -> String {
    let text = text.trim_start_matches(BOM);
    if is_crlf(text) { text.replace("\r\n", "\n") } else { text.to_owned() }
}

fn is_crlf(text: &str) -> bool {
    text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count()
}
