//! What a work tree holds beyond its last commit, file by file. Nothing is staged or stored for it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use wakeline_host::os_string;

use crate::diff::{LARGE_FILE, PLAIN, parse_counts};
use crate::drivers::Drivers;
use crate::{ChangedFile, Diff, Git, LineCounts, Result};

/// A larger untracked file is named, and not read.
const UNTRACKED_BYTES: u64 = 1024 * 1024;

pub struct Uncommitted<'g> {
    git: &'g Git,
    head: &'g str,
    drivers: Drivers,
}

impl Git {
    /// The folder must be a work tree's root, and `head` the commit that it has checked out.
    pub fn uncommitted<'g>(&'g self, head: &'g str) -> Result<Uncommitted<'g>> {
        Ok(Uncommitted { git: self, head, drivers: Drivers::of(self)? })
    }
}

impl Uncommitted<'_> {
    /// How each of these dirty paths differs, in their order. A staged rename's two paths make one file.
    pub fn files(&self, dirty: &[String]) -> Result<Vec<ChangedFile>> {
        let tracked = parse_counts(&self.git.records(&mut self.comparison(&["--numstat", "-z"]))?);
        let untracked = self.untracked()?;
        let renamed: HashSet<&OsString> = tracked.iter().flat_map(|it| &it.renamed_from).collect();
        let mut files = Vec::new();
        for name in dirty {
            let is_named = |path: &OsString| path.to_string_lossy() == name.as_str();
            if let Some(file) = tracked.iter().find(|file| is_named(&file.path)) {
                files.push(file.clone());
            } else if let Some(path) = untracked.iter().find(|path| is_named(path)) {
                let text = text_of(&self.git.folder().join(path)).ok().flatten();
                let lines =
                    text.map(|it| LineCounts { added: it.lines().count() as u64, removed: 0 });
                files.push(ChangedFile { path: path.clone(), renamed_from: None, lines });
            } else if !renamed.contains(&OsString::from(name)) {
                files.push(ChangedFile { path: name.into(), renamed_from: None, lines: None });
            }
        }
        Ok(files)
    }

    /// At most `limit` bytes of one file's diff.
    pub fn diff(&self, file: &ChangedFile, limit: usize) -> Result<Diff> {
        let mut command = self.comparison(&["--patch"]);
        command.arg(&file.path).args(&file.renamed_from);
        let mut patch = self.git.first_bytes(&mut command, limit + 1)?;
        if patch.is_empty() {
            patch = self.patch_without_git(file).into_bytes();
        }
        Ok(Diff::of(patch, limit))
    }

    /// Git compares an untracked file only once it is in the index, which a read must not write.
    fn patch_without_git(&self, file: &ChangedFile) -> String {
        if file.lines.is_none() {
            return "Not compared: it is binary or large, a link or a repository, or only staged"
                .into();
        }
        match text_of(&self.git.folder().join(&file.path)) {
            Ok(Some(text)) if text.is_empty() => "new file".into(),
            Ok(Some(text)) => {
                let added: Vec<String> = text.lines().map(|line| format!("+{line}")).collect();
                format!("new file\n@@ -0,0 +1,{} @@\n{}", added.len(), added.join("\n"))
            }
            _ => "Not compared: it changed while it was being read".into(),
        }
    }

    fn untracked(&self) -> Result<Vec<OsString>> {
        let mut others = self.git.command(["ls-files", "-z", "--others", "--exclude-standard"]);
        Ok(self.git.records(&mut others)?.iter().map(|path| os_string(path)).collect())
    }

    /// It reads the work tree, so filters are overruled. Git would enter a submodule with its own on.
    fn comparison(&self, options: &[&str]) -> Command {
        let literally = ["--literal-pathspecs", "--no-replace-objects", "-c", LARGE_FILE];
        let mut command = self.drivers.command(self.git, literally);
        command.args(["diff-index", "--ignore-submodules=dirty"]).args(PLAIN).args(options);
        command.args([self.head, "--"]);
        command
    }
}

/// None unless it is a regular file, of text and not large. A link is not followed.
fn text_of(path: &Path) -> io::Result<Option<String>> {
    let about = path.symlink_metadata()?;
    if !about.is_file() || about.len() > UNTRACKED_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(UNTRACKED_BYTES).read_to_end(&mut bytes)?;
    Ok(if bytes.contains(&0) { None } else { Some(String::from_utf8_lossy(&bytes).into_owned()) })
}
