//! Puts a composed commit at HEAD so that a kill at any moment can be mended.
//!
//! [`Landing::stage`] does all that may fail, [`Landing::advance`] moves HEAD in one step, and
//! [`Landing::settle`] brings the work tree and the index into line with wherever HEAD is. Settling
//! is right after any prefix of the three, itself included, so success, failure and recovery all
//! end in it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wakeline_host::FileLock;

use crate::program::pipe;
use crate::{Error, Repository, Result, Tree};

/// A composed commit. Whoever lands it first keeps this somewhere safe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pending {
    pub commit: String,
    pub parent: Option<String>,
    pub paths: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Settled {
    /// The commit is in the history. `kept` are its paths where a person's edit was left in place.
    Landed {
        kept: Vec<String>,
    },
    Absent,
}

/// The sole right, among Wakeline's processes, to commit in a work tree. It ends with its process.
pub struct Landing {
    repository: Repository,
    _lock: FileLock,
}

impl Repository {
    /// `None` while another has it.
    pub fn landing(&self) -> Result<Option<Landing>> {
        let path = self.git_dir.join("wakeline-landing");
        let lock = FileLock::try_take(&path).map_err(at(&path))?;
        Ok(lock.map(|lock| Landing { repository: self.clone(), _lock: lock }))
    }
}

impl Landing {
    /// Locks the index, as `git commit` would, and writes each new file beside its place.
    pub fn stage(&self, pending: &Pending) -> Result<()> {
        self.lock_index(pending)?;
        let staged_edits = self.staged_edits(pending)?;
        let before = self.before(pending)?;
        for path in &pending.paths {
            if staged_edits.contains(path) || !self.write_beside(pending, &before, path)? {
                return Err(Error::Edited(path.clone()));
            }
        }
        Ok(())
    }

    /// Fails unless HEAD is still the commit's parent.
    pub fn advance(&self, pending: &Pending) -> Result<()> {
        let (git, parent) = (&self.repository.git, pending.parent.as_deref().unwrap_or_default());
        let update = ["update-ref", "-m", "wakeline: commit", "HEAD", &pending.commit, parent];
        pipe(&mut git.plumbing(update), b"").map(drop)
    }

    pub fn settle(&self, pending: &Pending) -> Result<Settled> {
        self.unlock_refs(pending)?;
        let settled = if self.is_reachable(&pending.commit)? {
            self.lock_index(pending)?;
            Settled::Landed { kept: self.follow_head(pending)? }
        } else {
            Settled::Absent
        };
        for path in pending.paths.iter().filter(|path| !self.crosses_link(path)) {
            if fs::remove_file(self.beside(path)).is_ok() {
                let folders = Path::new(path).ancestors().skip(1);
                let mut folders = folders.filter(|folder| *folder != Path::new(""));
                folders.all(|folder| fs::remove_dir(self.repository.root().join(folder)).is_ok());
            }
        }
        remove_if_marked(&self.index_lock(), pending)?;
        Ok(settled)
    }

    fn is_reachable(&self, commit: &str) -> Result<bool> {
        let git = &self.repository.git;
        match git.resolve(commit) {
            Err(Error::UnknownRevision(_)) => Ok(false),
            known => Ok(git.run(["rev-list", "-1", &known?, "--not", "--all", "--"])?.is_empty()),
        }
    }

    /// Updates the paths that HEAD still has as the commit left them. Returns the edited ones.
    fn follow_head(&self, pending: &Pending) -> Result<Vec<String>> {
        let Repository { git, git_dir, .. } = &self.repository;
        let Some(head) = git.head()? else { return Ok(Vec::new()) };
        let (before, staged_edits) = (self.before(pending)?, self.staged_edits(pending)?);
        let now = git.tree(&head, &pending.paths)?;
        let mut update = git.plumbing(["update-index", "--add"]);
        let mut kept = Vec::new();
        for (path, entry) in git.tree(&pending.commit, &pending.paths)? {
            if now.get(&path) != Some(&entry) {
                continue;
            }
            if staged_edits.contains(&path) {
                kept.push(path);
                continue;
            }
            update.args(["--cacheinfo", "100644", &entry.object, &path]);
            if self.write_beside(pending, &before, &path)? {
                let place = self.repository.root().join(&path);
                fs::rename(self.beside(&path), &place).map_err(at(&place))?;
            } else {
                kept.push(path);
            }
        }

        // The real index is locked, by us, so git works on a copy.
        let scratch = tempfile::tempdir_in(git_dir).map_err(at(git_dir))?;
        let (index, copy) = (git_dir.join("index"), scratch.path().join("index"));
        copy_index(&index, &copy).map_err(at(&index))?;
        pipe(update.args(["-q", "--unmerged", "--refresh"]).env("GIT_INDEX_FILE", &copy), b"")?;
        if copy.exists() {
            fs::rename(&copy, &index).map_err(at(&index))?;
        }
        Ok(kept)
    }

    fn before(&self, pending: &Pending) -> Result<Tree> {
        let tree = |parent: &String| self.repository.git.tree(parent, &pending.paths);
        Ok(pending.parent.as_ref().map(tree).transpose()?.unwrap_or_default())
    }

    /// The paths that the index has neither as the parent nor as the commit has them.
    fn staged_edits(&self, pending: &Pending) -> Result<Vec<String>> {
        let git = &self.repository.git;
        let (before, after) = (self.before(pending)?, git.tree(&pending.commit, &pending.paths)?);
        let mut list = git.plumbing(["ls-files", "--stage", "-z", "--"]);
        let listing = git.output(list.args(&pending.paths))?.text()?;
        let is_edited = |path: &&String| {
            let line = listing.split('\0').find(|line| line.ends_with(&format!("\t{path}")));
            let staged = line.and_then(|line| line.split(' ').nth(1));
            [&before, &after].iter().all(|tree| tree.get(*path).map(|it| &*it.object) != staged)
        };
        Ok(pending.paths.iter().filter(is_edited).cloned().collect())
    }

    /// Writes the commit's version next to the file, unless a person has changed the file.
    fn write_beside(&self, pending: &Pending, before: &Tree, path: &str) -> Result<bool> {
        let place = self.repository.root().join(path);
        if self.crosses_link(path) || place.is_dir() {
            return Ok(false);
        }
        let checked_out = |commit: &str| {
            let show = ["cat-file", "--filters", &format!("{commit}:{path}")];
            pipe(&mut self.repository.git.plumbing(show), b"")
        };
        let parent = pending.parent.as_deref().filter(|_| before.contains_key(path));
        let (old, new) = (parent.map(checked_out).transpose()?, checked_out(&pending.commit)?);
        let found = unless_missing(fs::read(&place)).map_err(at(&place))?;
        let [found, old, ours] = [found.as_ref(), old.as_ref(), Some(&new)].map(without_returns);
        if found != old && found != ours {
            return Ok(false);
        }
        write_new(&self.beside(path), &new).map_err(at(&place))?;
        Ok(true)
    }

    fn beside(&self, path: &str) -> PathBuf {
        self.repository.root().join(format!("{path}.wakeline-new"))
    }

    fn crosses_link(&self, path: &str) -> bool {
        let mut steps = Path::new(path).ancestors().filter(|step| *step != Path::new(""));
        steps.any(|step| self.repository.root().join(step).is_symlink())
    }

    fn index_lock(&self) -> PathBuf {
        self.repository.git_dir.join("index.lock")
    }

    /// The lock holds the commit's id, so one that a kill left behind is known to be ours.
    fn lock_index(&self, pending: &Pending) -> Result<()> {
        let lock = self.index_lock();
        if is_marked(&lock, pending) {
            return Ok(());
        }
        let mut marker =
            tempfile::NamedTempFile::new_in(&self.repository.git_dir).map_err(at(&lock))?;
        marker.write_all(pending.commit.as_bytes()).map_err(at(&lock))?;
        marker.persist_noclobber(&lock).map(drop).map_err(|failure| match failure.error.kind() {
            io::ErrorKind::AlreadyExists => Error::Locked(lock.display().to_string()),
            _ => at(&lock)(failure.error),
        })
    }

    /// A killed `git update-ref` leaves the branch locked with the new id, and HEAD locked with it.
    fn unlock_refs(&self, pending: &Pending) -> Result<()> {
        let Repository { git, git_dir, common_dir } = &self.repository;
        let branch = git.output(&mut git.command(["symbolic-ref", "--quiet", "HEAD"]))?.stdout;
        let branch_lock = common_dir.join(format!("{}.lock", branch.trim()));
        let head_lock = git_dir.join("HEAD.lock");
        if is_marked(&branch_lock, pending) {
            unless_missing(fs::remove_file(&head_lock)).map_err(at(&head_lock))?;
        }
        [branch_lock, head_lock].iter().try_for_each(|lock| remove_if_marked(lock, pending))
    }
}

fn is_marked(lock: &Path, pending: &Pending) -> bool {
    fs::read(lock).is_ok_and(|content| content.trim_ascii() == pending.commit.as_bytes())
}

fn remove_if_marked(lock: &Path, pending: &Pending) -> Result<()> {
    if is_marked(lock, pending) { fs::remove_file(lock).map_err(at(lock)) } else { Ok(()) }
}

/// Keeps the time of the last write, by which git knows which entries it cannot trust.
fn copy_index(index: &Path, copy: &Path) -> io::Result<()> {
    let Some(original) = unless_missing(fs::metadata(index))? else { return Ok(()) };
    fs::copy(index, copy)?;
    File::options().write(true).open(copy)?.set_modified(original.modified()?)
}

/// Never writes through a link that is already there.
fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    unless_missing(fs::remove_file(path))?;
    let mut file = File::create_new(path)?;
    file.write_all(content)?;
    file.sync_all()
}

/// Git may hold a file to be unchanged whichever line endings it has.
fn without_returns(content: Option<&Vec<u8>>) -> Option<Vec<u8>> {
    content.map(|bytes| bytes.iter().copied().filter(|&byte| byte != b'\r').collect())
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::File { path: path.display().to_string(), cause }
}
