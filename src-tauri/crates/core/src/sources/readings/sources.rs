//! Reads sources outside any transaction, under one deadline, and each of them once.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use wakeline_git::{Branches, Git, Merge, Status};

use super::Check;
use crate::kernel::prelude::*;
use crate::record::claims::{Reading, Source};
use crate::team::leases;

const FILE_LIMIT: u64 = 64 * 1024 * 1024;
/// How many work trees are read at the same time.
const SIDE_BY_SIDE: usize = 8;
/// How many paths a claim names.
const PATHS_NAMED: usize = 5;

/// What a source showed, and whether that speaks against the claim.
pub(super) struct Seen {
    saw: String,
    contradicts: bool,
}

impl Seen {
    pub fn plain(saw: String) -> Seen {
        Seen { saw, contradicts: false }
    }

    pub fn against(saw: String) -> Seen {
        Seen { saw, contradicts: true }
    }
}

pub struct Sources<'a> {
    call: &'a Call<'a>,
    deadline: Instant,
    branches: HashMap<PathBuf, Result<Branches>>,
    statuses: HashMap<PathBuf, Result<Status>>,
}

impl<'a> Sources<'a> {
    pub fn within(call: &'a Call<'a>, limit: Duration) -> Sources<'a> {
        Sources::until(call, Instant::now() + limit)
    }

    pub fn until(call: &'a Call<'a>, deadline: Instant) -> Sources<'a> {
        Sources { call, deadline, branches: HashMap::new(), statuses: HashMap::new() }
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub fn out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Reads a source in full, which may mean a trial merge or a check.
    pub fn read(&mut self, source: &Source) -> Reading {
        match self.try_read(source) {
            Ok(reading) => reading,
            Err(error) => Reading {
                saw: format!("could not be read: {error}"),
                fingerprint: None,
                contradicts: false,
            },
        }
    }

    fn try_read(&mut self, source: &Source) -> Result<Reading> {
        let fingerprint = self.fingerprint(source)?;
        let Seen { saw, contradicts } = self.examine(source, &fingerprint)?;
        Ok(Reading { saw, fingerprint: Some(fingerprint), contradicts })
    }

    /// The cheap part of a reading: what has to stay the same for it to hold.
    pub fn fingerprint(&mut self, source: &Source) -> Result<String> {
        match source {
            Source::Git { repository, revision } => self.commit(repository, revision),
            Source::Merge { repository, base, branch }
            | Source::Branch { repository, base, branch } => Ok(format!(
                "{}..{}",
                self.commit(repository, base)?,
                self.commit(repository, branch)?
            )),
            Source::File { .. } if self.out_of_time() => {
                Err(Code::Unavailable.because("it was not read in time"))
            }
            Source::File { path } => file_digest(path),
            Source::Check { dir, .. } => self.checked_state(dir),
            Source::Lease { peer } => {
                let lease = self.call.read(|reader| leases::primary(reader, peer))?;
                Ok(lease.map(|lease| lease.fence.to_string()).unwrap_or_default())
            }
            Source::Status { worktree } => Ok(paths_digest(&self.status(worktree)?.dirty)),
            Source::Overlap { .. } => {
                Err(Code::Invalid.because("an overlap is read by a survey of both work trees"))
            }
        }
    }

    /// Reads these work trees side by side, for [`Sources::status`] to answer from.
    pub fn read_ahead<'p>(&mut self, worktrees: impl IntoIterator<Item = &'p Path>) {
        wakeline_host::expect_no_transaction("Git");
        let unread: BTreeSet<&Path> =
            worktrees.into_iter().filter(|root| !self.statuses.contains_key(*root)).collect();
        let unread: Vec<Git> = unread.into_iter().map(|root| self.git(root)).collect();
        std::thread::scope(|scope| {
            let read_share = |share: &[Git]| {
                share.iter().map(|git| (git.dir.clone(), status(git))).collect::<Vec<_>>()
            };
            let shares = unread.chunks(unread.len().div_ceil(SIDE_BY_SIDE).max(1));
            let readers: Vec<_> =
                shares.map(|share| scope.spawn(move || read_share(share))).collect();
            self.statuses
                .extend(readers.into_iter().flat_map(|reader| reader.join().unwrap_or_default()));
        });
    }

    pub fn status(&mut self, worktree: &Path) -> Result<Status> {
        let git = self.git(worktree);
        self.statuses.entry(worktree.into()).or_insert_with(|| status(&git)).clone()
    }

    pub fn branches(&mut self, repository: &Path) -> Result<&Branches> {
        let git = self.git(repository);
        self.branches
            .entry(repository.into())
            .or_insert_with(|| Ok(git.branches()?))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn commit(&mut self, repository: &Path, revision: &str) -> Result<String> {
        match self.branches(repository)?.tip(revision) {
            Some(tip) => Ok(tip.commit),
            None => Ok(self.git(repository).resolve(revision)?),
        }
    }

    fn git(&self, repository: &Path) -> Git {
        Git::at(repository).until(self.deadline)
    }

    /// The commit that a check runs on, and any edits of its files. Untracked files are left out, as checks write some.
    fn checked_state(&mut self, dir: &Path) -> Result<String> {
        // With no commit to bind it to, its TTL alone ends it.
        if dir.is_dir() && !dir.ancestors().any(|folder| folder.join(".git").exists()) {
            return Ok(String::new());
        }
        let Status { head: Some(head), dirty, .. } = self.status(dir)? else {
            return Ok(String::new());
        };
        let edits =
            if dirty.is_empty() { String::new() } else { self.git(dir).uncommitted_patch()? };
        Ok(if edits.is_empty() {
            head
        } else {
            format!("{head}..{:.40}", hex::encode(Sha256::digest(edits)))
        })
    }

    fn examine(&mut self, source: &Source, fingerprint: &str) -> Result<Seen> {
        let (first, second) = fingerprint.split_once("..").unwrap_or((fingerprint, ""));
        Ok(match source {
            Source::Git { revision, .. } => Seen::plain(format!("{revision} at {fingerprint:.7}")),
            Source::Branch { base, branch, .. } => {
                Seen::plain(format!("{branch} at {second:.7}, {base} at {first:.7}"))
            }
            Source::Merge { repository, base, branch } => {
                let branch = format!("{branch} at {second:.7}");
                let base = format!("{base} at {first:.7}");
                match self.git(repository).trial_merge(first, second)? {
                    Merge::Clean => Seen::plain(format!("{branch} merges cleanly into {base}")),
                    Merge::Conflicts(paths) => Seen::against(format!(
                        "{branch} conflicts with {base} in {}",
                        name_paths(&paths)
                    )),
                }
            }
            Source::File { .. } => Seen::plain(format!("SHA-256 {fingerprint:.12}")),
            Source::Check { name, dir } => {
                let Seen { saw, contradicts } =
                    Check::named(self.call, name)?.run(self.call, dir)?;
                let on = match (first, second) {
                    ("", _) => String::new(),
                    (_, "") => format!(" on {first:.7}"),
                    _ => format!(" on {first:.7} with uncommitted edits"),
                };
                Seen { saw: format!("{name} {saw}{on}"), contradicts }
            }
            Source::Lease { .. } if fingerprint.is_empty() => {
                Seen::against("nobody holds the lease".into())
            }
            Source::Lease { .. } => Seen::plain(format!("held under fence {fingerprint}")),
            Source::Status { worktree } => Seen::plain(name_paths(&self.status(worktree)?.dirty)),
            Source::Overlap { .. } => Seen::plain(String::new()),
        })
    }
}

/// A work tree's status, without what is nobody's work: nested work trees, and the files that `connect` writes.
fn status(git: &Git) -> Result<Status> {
    let mut status = git.status()?;
    status.dirty.retain(|path| !path.ends_with('/') && !wakeline_harness::is_settings_file(path));
    Ok(status)
}

/// The first few paths, and how many more there are.
pub fn name_paths<'p>(
    paths: impl IntoIterator<Item = &'p String, IntoIter: ExactSizeIterator>,
) -> String {
    let paths = paths.into_iter();
    let more = paths.len().saturating_sub(PATHS_NAMED);
    let named =
        paths.take(PATHS_NAMED).map(|path| text::clip(path, 200)).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

pub fn paths_digest(paths: &BTreeSet<String>) -> String {
    let mut digest = Sha256::new();
    for path in paths {
        digest.update(path);
        digest.update([0]);
    }
    hex::encode(digest.finalize())
}

fn file_digest(path: &Path) -> Result<String> {
    wakeline_host::expect_no_transaction("a file");
    let metadata = std::fs::metadata(path).map_err(Error::file(path))?;
    // A pipe or a device could block the read for ever.
    if !metadata.is_file() || metadata.len() > FILE_LIMIT {
        let error =
            Code::Invalid.because(format!("not a regular file of at most {FILE_LIMIT} bytes"));
        return Err(error.within(path.display()));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(FILE_LIMIT).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    Ok(hex::encode(Sha256::digest(bytes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &str) -> BTreeSet<String> {
        names.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn five_paths_are_named_and_the_rest_counted() {
        assert_eq!(name_paths(&paths("a b c d e")), "a, b, c, d, e");
        assert_eq!(name_paths(&paths("a b c d e f g")), "a, b, c, d, e and 2 more");
    }

    #[test]
    fn the_digest_tells_where_one_path_ends() {
        assert_ne!(paths_digest(&paths("a bc")), paths_digest(&paths("ab c")));
    }
}
