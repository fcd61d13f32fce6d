//! Reads sources outside any transaction, under one deadline, and each of them once.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use wakeline_git::Tip;

use super::{GitCache, check_run, seen};
use crate::kernel::prelude::*;
use crate::record::claims::{Reading, Source};
use crate::team::leases;

const FILE_LIMIT: u64 = 64 * 1024 * 1024;

pub struct SourceRead {
    pub reading: Reading,
    /// How the source changed while it was read, as files can during a check. The claim must then
    /// lapse in the transaction that stores the reading, so that no read finds it fresh.
    pub outdated: Option<String>,
}

impl From<Reading> for SourceRead {
    fn from(reading: Reading) -> SourceRead {
        SourceRead { reading, outdated: None }
    }
}

pub struct Sources<'a> {
    /// None on a machine that reports to a server.
    call: Option<&'a Call<'a>>,
    pub git: GitCache,
    fingerprints: HashMap<Source, Result<String>>,
}

impl<'a> Sources<'a> {
    pub fn within(call: &'a Call<'a>, limit: Duration) -> Sources<'a> {
        Sources { call: Some(call), ..Sources::without_home(limit) }
    }

    /// It reads files and repositories, and no check or lease.
    pub fn without_home(limit: Duration) -> Sources<'a> {
        let git = GitCache::until(Instant::now() + limit);
        Sources { call: None, git, fingerprints: HashMap::new() }
    }

    fn call(&self) -> Result<&'a Call<'a>> {
        self.call.ok_or_else(only_at_home)
    }

    /// Reads a source of `owner`'s claim in full, which may mean a trial merge or a check.
    pub fn read(&mut self, source: &Source, owner: &PeerId) -> SourceRead {
        let read = match source {
            Source::Check { name, dir } => {
                self.call().and_then(|call| check_run::run(call, name, dir, owner))
            }
            _ => self.read_place(source).map(SourceRead::from),
        };
        read.unwrap_or_else(|error| Reading::unreadable(error).into())
    }

    /// Any source but a check, which is run for a peer.
    pub fn read_place(&mut self, source: &Source) -> Result<Reading> {
        Ok(match source {
            Source::Git { revision, .. } => {
                let commit = self.fingerprint(source)?;
                Reading::plain(format!("{revision} at {commit:.7}"), commit)
            }
            Source::Branch { repository, base, branch } => {
                seen::of_branch(&self.tip(repository, base)?, &self.tip(repository, branch)?)
            }
            Source::Merge { repository, base, branch } => {
                let base = self.tip(repository, base)?;
                let branch = self.tip(repository, branch)?;
                let merge = self.git.at(repository).trial_merge(&base.commit, &branch.commit)?;
                seen::of_merge(&base, &branch, &merge)
            }
            Source::File { .. } => {
                let digest = self.fingerprint(source)?;
                Reading::plain(format!("SHA-256 {digest:.12}"), digest)
            }
            Source::Check { .. } => return Err(only_at_home()),
            Source::Lease { .. } => {
                let fence = self.fingerprint(source)?;
                if fence.is_empty() {
                    Reading::against("nobody holds the lease".into(), fence)
                } else {
                    Reading::plain(format!("held under fence {fence}"), fence)
                }
            }
            Source::Status { worktree } => seen::of_status(&self.git.status(worktree)?.dirty),
            Source::Overlap { .. } => return Err(only_by_survey()),
            Source::Elsewhere { machine, .. } => return Err(only_by(machine)),
        })
    }

    /// The cheap part of a reading: what has to stay the same for it to hold.
    pub fn fingerprint(&mut self, source: &Source) -> Result<String> {
        if let Some(known) = self.fingerprints.get(source) {
            return known.clone();
        }
        let fingerprint = self.take_fingerprint(source);
        self.fingerprints.insert(source.clone(), fingerprint.clone());
        fingerprint
    }

    fn take_fingerprint(&mut self, source: &Source) -> Result<String> {
        match source {
            Source::Git { repository, revision } => self.git.commit(repository, revision),
            Source::Merge { repository, base, branch }
            | Source::Branch { repository, base, branch } => {
                let base = self.git.commit(repository, base)?;
                Ok(seen::range(&base, &self.git.commit(repository, branch)?))
            }
            Source::File { .. } if self.git.out_of_time() => {
                Err(Code::Unavailable.because("it was not read in time"))
            }
            Source::File { path } => file_digest(&wakeline_git::on_disk(path)),
            Source::Check { name, dir } => {
                check_run::fingerprint(self.call()?, name, dir, self.git.deadline)
            }
            Source::Lease { peer } => {
                let lease = self.call()?.read(|reader| leases::primary(reader, peer))?;
                Ok(lease.map(|lease| lease.fence.to_string()).unwrap_or_default())
            }
            Source::Status { worktree } => {
                Ok(seen::paths_digest(&self.git.status(worktree)?.dirty))
            }
            Source::Overlap { .. } => Err(only_by_survey()),
            Source::Elsewhere { machine, .. } => Err(only_by(machine)),
        }
    }

    fn tip(&mut self, repository: &Path, name: &str) -> Result<Tip> {
        Ok(Tip { name: name.to_owned(), commit: self.git.commit(repository, name)? })
    }
}

pub fn only_by(machine: &str) -> Error {
    Code::Invalid.because(format!("only {machine} can read this source"))
}

fn only_at_home() -> Error {
    Code::Invalid.because("a check or a lease is read at the home")
}

fn only_by_survey() -> Error {
    Code::Invalid.because("an overlap is read by a survey")
}

pub(super) fn file_digest(path: &Path) -> Result<String> {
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
