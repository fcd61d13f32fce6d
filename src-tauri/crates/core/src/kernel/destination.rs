//! The file that an export or a backup goes to. Only a whole and durable one ever bears its name.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Call, Code, Error, Result};

/// Extensions by which people and programs expect a certain format. Any other says nothing.
const FORMATS: &[&str] = &[
    "7z", "arrow", "avro", "bz2", "csv", "db", "doc", "docx", "epub", "gif", "gz", "htm", "html",
    "ics", "ini", "jpeg", "jpg", "json", "jsonl", "markdown", "md", "ndjson", "ods", "odt",
    "parquet", "pdf", "png", "pptx", "rar", "rtf", "sql", "sqlite", "sqlite3", "svg", "tar", "tgz",
    "toml", "tsv", "wakeline", "xhtml", "xls", "xlsx", "xml", "xz", "yaml", "yml", "zip", "zst",
];

pub(crate) struct Destination {
    /// As it was named, made absolute.
    pub file: PathBuf,
    /// Where that leads, so that a link stays one.
    target: PathBuf,
}

impl Destination {
    pub fn of(call: &Call, named: &Path, replace: bool) -> Result<Destination> {
        let file = std::path::absolute(named).map_err(Error::file(named))?;
        let target = wakeline_host::real_path(&file).unwrap_or_else(|_| file.clone());
        let refuse = |error: Error| Err(error.within(file.display()));
        match file.metadata() {
            Ok(found) if found.is_dir() => {
                return refuse(
                    Code::Invalid.because("this is a folder").hint("Name a file in it."),
                );
            }
            // A rename would replace the device or pipe itself.
            Ok(found) if !found.is_file() => {
                let error = Code::Invalid.because("it exists, and is not a plain file");
                return refuse(error.hint("On the command line, - is standard output."));
            }
            Err(_) if file.is_symlink() => {
                return refuse(Code::Invalid.because("it is a link that leads to no file"));
            }
            _ => expect_outside_home(call, &target)?,
        }
        // An empty file, such as `mktemp` makes, holds nothing to lose.
        if !replace && file.metadata().is_ok_and(|found| found.len() > 0) {
            let error = Code::Conflict.because("the file exists");
            return refuse(error.hint("Choose another name, or pass --force to replace it."));
        }
        Ok(Destination { file, target })
    }

    /// In lower case, and empty if it has none.
    pub fn extension(&self) -> String {
        self.file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Refuses a name that promises another format than `what`, which has the extensions `own`.
    pub fn expect_format(&self, what: &str, own: &[&str]) -> Result<()> {
        let extension = self.extension();
        if own.contains(&extension.as_str()) || !FORMATS.contains(&extension.as_str()) {
            return Ok(());
        }
        let error = Code::Invalid.because(format!("this would be {what}, not a .{extension} file"));
        let hint = format!("End its name in .{}.", own.join(" or ."));
        Err(error.within(self.file.display()).hint(hint))
    }

    /// Where a draft belongs, so that it can be renamed into place.
    pub fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// Fills a draft, and puts it in place if that succeeds.
    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let file = NamedTempFile::new_in(self.folder()).map_err(Error::file(&self.file))?;
        let mut draft = wakeline_host::synced_in_steps(file.as_file());
        let outcome = fill(&mut draft)?;
        draft.flush().map_err(Error::file(&self.file))?;
        file.as_file().sync_all().map_err(Error::file(&self.file))?;
        drop(draft);
        file.persist(&self.target).map_err(|failed| Error::file(&self.file)(failed.error))?;
        Ok(outcome)
    }

    /// Puts a durable draft from [`Destination::folder`] in place.
    pub fn take(&self, draft: &Path) -> Result<()> {
        std::fs::rename(draft, &self.target).map_err(Error::file(&self.file))
    }
}

/// No erasure would reach a file that the operator saved into the home.
fn expect_outside_home(call: &Call, file: &Path) -> Result<()> {
    let real = |path: &Path| wakeline_host::real_path(path).map_err(Error::file(path));
    let file = std::path::absolute(file).map_err(Error::file(file))?;
    let folder = real(file.parent().unwrap_or(&file))?;
    if folder.starts_with(real(call.app.home())?) {
        let error = Code::Invalid.because("a copy inside the home would keep what is later erased");
        return Err(error.within(file.display()).hint("Choose a folder outside it."));
    }
    Ok(())
}
