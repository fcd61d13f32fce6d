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

const MAX_FILE_BYTES: u64 = 1 << 20;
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
    pub(super) mode: FileMode,
}

impl Edit {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let before = read(&path)?;
        Ok(Self { path, after: before.clone(), before, mode: FileMode::Plain })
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
        let [before, after] = [&self.before, &self.after].map(|t| t.as_deref().unwrap_or_default());
        TextDiff::from_lines(before, after).unified_diff().context_radius(0).to_string()
    }

    pub(super) fn is_needed(&self) -> bool {
        self.before != self.after
    }

    /// Lets `read` see the planned text without a byte-order mark and with plain line ends.
    pub(super) fn view<T>(&self, read: impl FnOnce(&str) -> Parsed<T>) -> Result<T> {
        let text = self.after.as_deref().unwrap_or_default().trim_start_matches(BOM);
        let plain = if is_crlf(text) { text.replace("\r\n", "\n") } else { text.to_owned() };
        read(&plain).map_err(|cause| Error::Settings { path: self.path.clone(), cause })
    }

    /// Plans new text, saved the way the old was. A file that ends up empty is deleted.
    pub(super) fn rewrite(&mut self, rewrite: impl FnOnce(&str) -> Parsed<String>) -> Result<()> {
        let changed = self.view(|old| Ok(Some(rewrite(old)?).filter(|new| new != old)))?;
        let Some(new) = changed else { return Ok(()) };
        let old = self.before.as_deref().unwrap_or_default();
        let bom = if old.starts_with(BOM) { BOM } else { "" };
        let new = if is_crlf(old) { new.replace('\n', "\r\n") } else { new };
        self.after = (!new.is_empty()).then(|| format!("{bom}{new}"));
        Ok(())
    }

    pub(super) fn check_unchanged(&self) -> Result<()> {
        let unchanged = read(&self.path)? == self.before;
        if unchanged { Ok(()) } else { Err(Error::ChangedMeanwhile(self.path.clone())) }
    }

    pub(super) fn write(&self) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let written = match &self.after {
            Some(text) => fs::create_dir_all(folder)
                .and_then(|()| replace_file(&self.path, text.as_bytes(), self.mode)),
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
        Ok(file) if file.len() > MAX_FILE_BYTES => return refuse("it is larger than 1 MiB"),
        found => found.and_then(|_| fs::read_to_string(path)),
    };
    text.map(Some).map_err(|source| Error::Io { path: path.to_owned(), source })
}

fn is_crlf(text: &str) -> bool {
    text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count()
}
