//! Where a work tree stands: what is checked out, and what is uncommitted.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;
use wakeline_host::os_string;

use crate::drivers::Drivers;
use crate::program::in_scratch;
use crate::{Git, Repository, Result};

/// How far apart two times can be that Git takes for one. Some file systems count in twos.
const SAME_SECOND: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// None before the first commit.
    pub head: Option<String>,
    /// None on a detached `HEAD`.
    pub branch: Option<String>,
    /// Changed and untracked paths, and submodules that have any. Another repository's ends in `/`.
    pub dirty: BTreeSet<String>,
}

/// What `git status` says of one work tree, without a look inside its submodules.
#[derive(Default)]
pub(crate) struct Listing {
    pub head: Option<String>,
    pub branch: Option<String>,
    pub changes: Vec<Change>,
}

pub(crate) struct Change {
    pub path: PathBuf,
    pub is_tracked: bool,
    /// Whether only its content in the work tree differs: nothing is staged, and its mode is the same.
    is_edit: bool,
}

/// An entry of the index that `git status` does not look into.
pub(crate) enum Unlisted {
    Submodule(PathBuf),
    /// A file that is marked `assume-unchanged` or `skip-worktree`.
    File(PathBuf),
}

impl Git {
    /// The folder must be a work tree's root.
    pub fn status(&self) -> Result<Status> {
        let Listing { head, branch, changes } = self.listing()?;
        let mut dirty: BTreeSet<String> = changes.iter().map(|it| text_of(&it.path)).collect();
        if self.folder().join(".gitmodules").exists() {
            for entry in self.unlisted()? {
                if let Unlisted::Submodule(path) = entry
                    && let Some(submodule) = self.nested_at(&path)
                    && !submodule.git.status()?.dirty.is_empty()
                {
                    dirty.insert(text_of(&path));
                }
            }
        }
        Ok(Status { head, branch, dirty })
    }

    /// The repository that is checked out in a folder below this one.
    pub(crate) fn nested_at(&self, path: &Path) -> Option<Repository> {
        // Without a closing slash, which would follow a link.
        let root: PathBuf = self.folder().join(path).components().collect();
        if root.is_symlink() { None } else { Repository::at_root(self.moved_to(root)) }
    }

    pub(crate) fn listing(&self) -> Result<Listing> {
        // Git would enter a submodule with that submodule's own filters on.
        let status = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames \
                      --untracked-files=all --ignore-submodules=dirty";
        let drivers = Drivers::of(self)?;
        let mut listing = Listing::default();
        for record in self.records(&mut drivers.command(self, status.split_whitespace()))? {
            listing.add(&record);
        }
        if drivers.has_filter {
            let untouched = self.untouched_filtered_files(&drivers, &listing.changes)?;
            listing.changes.retain(|change| !untouched.contains(&change.path));
        }
        Ok(listing)
    }

    /// Git compares a file by its content if it was written in the same second as the index, as in a new
    /// work tree. Without its filter, such as Git LFS, that content always differs. So these go by their
    /// size and time alone, for which Git is shown a copy of the index that looks later.
    fn untouched_filtered_files(
        &self,
        drivers: &Drivers,
        changes: &[Change],
    ) -> Result<HashSet<PathBuf>> {
        let mut untouched = HashSet::new();
        let Some(repository) = Repository::at_root(self.clone()) else { return Ok(untouched) };
        let index = repository.git_dir.join("index");
        let Some(indexed_at) = written_at(&index) else { return Ok(untouched) };
        let just_before = indexed_at - SAME_SECOND..=indexed_at;
        let mut doubted = HashSet::new();
        for Change { path, is_edit, .. } in changes {
            if *is_edit
                && written_at(&self.folder().join(path)).is_some_and(|at| just_before.contains(&at))
            {
                doubted.insert(path);
            }
        }
        if doubted.is_empty() {
            return Ok(untouched);
        }

        let copy = copy_dated(&index, indexed_at + SAME_SECOND).map_err(in_scratch)?;
        let filtered = "ls-files -z -t --cached --modified -- :(exclude,attr:!filter)";
        let mut command = drivers.command(self, filtered.split(' '));
        // Each file comes once with `H`, and again with `C` if it has changed.
        for record in self.records(command.env("GIT_INDEX_FILE", copy.path()))? {
            let path = path_after(1, &record);
            if record.starts_with(b"H") && doubted.contains(&path) {
                untouched.insert(path);
            } else {
                untouched.remove(&path);
            }
        }
        Ok(untouched)
    }

    pub(crate) fn unlisted(&self) -> Result<Vec<Unlisted>> {
        let mut unlisted = Vec::new();
        // `TAG MODE OBJECT STAGE<tab>PATH`
        for record in self.records(&mut self.command(["ls-files", "-z", "-v", "--stage"]))? {
            let Some(tab) = record.iter().position(|&byte| byte == b'\t') else { continue };
            let path = || PathBuf::from(os_string(&record[tab + 1..]));
            if record[1..].starts_with(b" 160000") {
                unlisted.push(Unlisted::Submodule(path()));
            } else if record[0] == b'S' || record[0].is_ascii_lowercase() {
                unlisted.push(Unlisted::File(path()));
            }
        }
        Ok(unlisted)
    }
}

impl Listing {
    fn add(&mut self, record: &[u8]) {
        let text = String::from_utf8_lossy(record);
        let fields: Vec<&str> = text.split(' ').collect();
        let change = |fields_before_path, is_tracked, is_edit| Change {
            path: path_after(fields_before_path, record),
            is_tracked,
            is_edit,
        };
        match fields[..] {
            ["#", "branch.oid", commit] if commit != "(initial)" => self.head = Some(commit.into()),
            ["#", "branch.head", name] if name != "(detached)" => self.branch = Some(name.into()),
            ["?", ..] => self.changes.push(change(1, false, false)),
            ["1", state, _, _, staged_mode, mode, ..] => {
                self.changes.push(change(8, true, state == ".M" && mode == staged_mode));
            }
            ["u", ..] => self.changes.push(change(10, true, false)),
            _ => {}
        }
    }
}

fn written_at(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

fn copy_dated(file: &Path, at: SystemTime) -> std::io::Result<NamedTempFile> {
    let mut copy = NamedTempFile::new()?;
    std::io::copy(&mut File::open(file)?, &mut copy)?;
    copy.as_file().set_modified(at)?;
    Ok(copy)
}

/// The rest of a record, after this many fields that end in a space.
fn path_after(fields: usize, record: &[u8]) -> PathBuf {
    let path = record.splitn(fields + 1, |&byte| byte == b' ').last();
    os_string(path.unwrap_or_default()).into()
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
