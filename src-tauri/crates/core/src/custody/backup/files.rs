//! The home's files besides its trail: its config, its connections and what is in `packs/`. A backup
//! holds them in a table, so that it stays one SQLite file.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use rusqlite::Connection;
use sha2::{Digest, Sha256};

use crate::kernel::prelude::*;
use crate::runs::connections::REGISTRY_FILE;

pub const CONFIG: &str = "config.toml";
const PACKS: &str = "packs";

/// Each file's content, by its path within the home.
pub type Files = BTreeMap<String, Vec<u8>>;

struct StoredFile {
    path: String,
    content: Vec<u8>,
    sha256: String,
}
from_row!(StoredFile { path, content, sha256 });

pub fn read_from(home: &Path) -> Result<Files> {
    let mut paths = vec![CONFIG.to_owned(), REGISTRY_FILE.to_owned()];
    let packs = home.join(PACKS);
    if packs.is_dir() {
        for entry in packs.read_dir().map_err(Error::file(&packs))? {
            let entry = entry.map_err(Error::file(&packs))?;
            if entry.path().is_file() {
                paths.push(format!("{PACKS}/{}", entry.file_name().to_string_lossy()));
            }
        }
    }
    let mut files = Files::new();
    for path in paths {
        let file = home.join(&path);
        match std::fs::read(&file) {
            Ok(content) => {
                files.insert(path, content);
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(Error::file(&file)(cause)),
        }
    }
    Ok(files)
}

/// Adds the files to a copy of the trail that nothing else has open.
pub fn put_in(backup: &Path, files: &Files) -> Result<()> {
    insert(backup, files).map_err(|cause| {
        Code::Unavailable.because(format!("the backup could not be written ({cause})"))
    })
}

fn insert(backup: &Path, files: &Files) -> rusqlite::Result<()> {
    let mut connection = Connection::open(backup)?;
    let transaction = connection.transaction()?;
    transaction.execute_batch(
        "DROP TABLE IF EXISTS home_files;
         CREATE TABLE home_files (path TEXT PRIMARY KEY, content BLOB NOT NULL, sha256 TEXT NOT NULL)",
    )?;
    for (path, content) in files {
        transaction.execute(
            "INSERT INTO home_files (path, content, sha256) VALUES (?1, ?2, ?3)",
            (path, content, digest(content)),
        )?;
    }
    transaction.commit()
}

/// Takes the files out of a copy of a backup, and leaves a plain trail. None if it had no table of them.
pub fn take_from(copy: &Path) -> Result<Option<Files>> {
    let Some(stored) = remove(copy).map_err(wakeline_trail::Error::from)? else { return Ok(None) };
    let mut files = Files::new();
    for StoredFile { path, content, sha256 } in stored {
        if !is_of_a_home(&path) {
            return Err(Code::Invalid.because(format!("it holds {path:?}, which no home has")));
        }
        if digest(&content) != sha256 {
            return Err(Code::Invalid.because(format!("its copy of {path:?} is damaged")));
        }
        files.insert(path, content);
    }
    Ok(Some(files))
}

fn remove(copy: &Path) -> rusqlite::Result<Option<Vec<StoredFile>>> {
    let connection = Connection::open(copy)?;
    if !connection.table_exists(None::<&str>, "home_files")? {
        return Ok(None);
    }
    let mut stored = Vec::new();
    let mut select = connection
        .prepare("SELECT path, CAST(content AS BLOB) AS content, sha256 FROM home_files")?;
    for file in select.query_map([], |row| StoredFile::try_from(row))? {
        stored.push(file?);
    }
    // The freed pages go into the live trail with the rest, so they must hold nothing.
    connection.execute_batch("PRAGMA secure_delete = ON; DROP TABLE home_files")?;
    Ok(Some(stored))
}

/// A backup may come from anywhere, and must not choose where a restore writes.
fn is_of_a_home(path: &str) -> bool {
    match path.split_once('/') {
        Some((folder, name)) => {
            folder == PACKS && Path::new(name).file_name() == Some(name.as_ref())
        }
        None => path == CONFIG || path == REGISTRY_FILE,
    }
}

fn digest(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_files_belong_to_a_home() {
        for path in ["config.toml", "connections.json", "packs/audit_v1.json"] {
            assert!(is_of_a_home(path), "{path}");
        }
        for path in ["trail.sqlite", "/config.toml", "packs/", "packs/..", "packs/../a", "packs//a"]
        {
            assert!(!is_of_a_home(path), "{path}");
        }
    }
}
