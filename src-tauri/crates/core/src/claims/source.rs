//! The sources that Wakeline reads itself.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use wakeline_git::{Git, Merge};
use wakeline_host::{ShellOutcome, run_shell};

use super::{ClaimClass, ClaimState, Reading};
use crate::kernel::prelude::*;
use crate::{leases, peers};

const FILE_LIMIT: u64 = 64 * 1024 * 1024;
const CHECK_TIMEOUT: Span = Span::minutes(5);

/// Commands that the operator allows as sources, by name. A peer can name one, and never supply one.
#[derive(Default, Deserialize)]
pub struct Checks(pub BTreeMap<String, Check>);

#[derive(Deserialize)]
pub struct Check {
    pub command: String,
    /// Where it runs. The default is the work tree of the peer that names it.
    pub dir: Option<PathBuf>,
    pub timeout: Option<Span>,
}

impl Setting for Checks {
    const KEY: &str = "checks";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Source {
    Git { repository: PathBuf, revision: String },
    Merge { repository: PathBuf, base: String, branch: String },
    File { path: PathBuf },
    Check { name: String, dir: PathBuf },
    Lease { peer: Id },
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Source::Git { repository, revision } => {
                write!(f, "git:{}#{revision}", repository.display())
            }
            Source::Merge { repository, base, branch } => {
                write!(f, "merge:{}#{base}..{branch}", repository.display())
            }
            Source::File { path } => write!(f, "file:{}", path.display()),
            Source::Check { name, .. } => write!(f, "check:{name}"),
            Source::Lease { peer } => write!(f, "lease:{peer}"),
        }
    }
}

impl Source {
    /// Paths are made absolute now, since the claim will be read from other folders. A check runs in `worktree`
    /// unless the config names its folder.
    pub fn parse(call: &Call, typed: &str, worktree: Option<&Path>) -> Result<Source> {
        let forms = "git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER";
        let malformed = || Code::Invalid.because(format!("a source has the form {forms}"));
        let absolute = |path: &Path| std::path::absolute(path).map_err(|_| malformed());
        let split = |text: &'_ str, separator: &str| {
            let (left, right) = text
                .rsplit_once(separator)
                .filter(|(left, right)| !left.is_empty() && !right.is_empty())?;
            Some((left.to_owned(), right.to_owned()))
        };
        let typed = text::prose("the source", typed)?;
        Ok(match typed.split_once(':').ok_or_else(malformed)? {
            ("git", rest) => {
                let (repository, revision) = split(rest, "#").ok_or_else(malformed)?;
                Source::Git { repository: absolute(repository.as_ref())?, revision }
            }
            ("merge", rest) => {
                let (repository, range) = split(rest, "#").ok_or_else(malformed)?;
                let (base, branch) = split(&range, "..").ok_or_else(malformed)?;
                Source::Merge { repository: absolute(repository.as_ref())?, base, branch }
            }
            ("file", path) => Source::File { path: absolute(path.as_ref())? },
            ("check", name) => {
                let dir = check(call, name)?.dir.map(|dir| call.app.home().join(dir));
                Source::Check {
                    name: name.into(),
                    dir: absolute(dir.as_deref().or(worktree).unwrap_or(Path::new(".")))?,
                }
            }
            ("lease", peer) => {
                Source::Lease { peer: call.read(|reader| peers::resolve(reader, peer))? }
            }
            _ => return Err(malformed()),
        })
    }
}

fn check(call: &Call, name: &str) -> Result<Check> {
    call.setting::<Checks>()?.0.remove(name).ok_or_else(|| {
        let error = Code::NotFound.because("the operator's config has no check of that name");
        error.hint("The operator adds one in config.toml, as [checks.NAME] with a command.")
    })
}

/// What a reading, or the lack of one, makes of a claim.
pub fn judge(class: ClaimClass, read: Option<(&Source, &Reading)>) -> ClaimState {
    match (class, read) {
        (ClaimClass::Note, None) => ClaimState::Fresh,
        (_, None | Some((_, Reading { fingerprint: None, .. }))) => ClaimState::Unverified,
        (_, Some((_, Reading { contradicts: true, .. }))) => ClaimState::Stale,
        (
            ClaimClass::MergeEligibility,
            Some((Source::Git { .. } | Source::File { .. } | Source::Lease { .. }, _)),
        ) => ClaimState::Unverified,
        _ => ClaimState::Fresh,
    }
}

/// Reads sources outside any transaction, under one deadline. Each revision is resolved once.
pub struct Sources<'a> {
    call: &'a Call<'a>,
    deadline: Instant,
    commits: HashMap<(PathBuf, String), Result<String>>,
}

impl<'a> Sources<'a> {
    pub fn within(call: &'a Call<'a>, limit: Duration) -> Sources<'a> {
        Sources { call, deadline: Instant::now() + limit, commits: HashMap::new() }
    }

    pub fn out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Reads a source in full, which may mean a trial merge or a check.
    pub fn read(&mut self, source: &Source) -> Reading {
        let reading = self.fingerprint(source).and_then(|fingerprint| {
            let (saw, contradicts) = self.examine(source, &fingerprint)?;
            Ok(Reading { saw, fingerprint: Some(fingerprint), contradicts })
        });
        reading.unwrap_or_else(|error| Reading {
            saw: format!("could not be read: {error}"),
            fingerprint: None,
            contradicts: false,
        })
    }

    /// The cheap part of a reading: what has to stay the same for it to hold.
    pub fn fingerprint(&mut self, source: &Source) -> Result<String> {
        match source {
            Source::Git { repository, revision } => self.commit(repository, revision),
            Source::Merge { repository, base, branch } => Ok(format!(
                "{}..{}",
                self.commit(repository, base)?,
                self.commit(repository, branch)?
            )),
            Source::File { path } => digest(path),
            Source::Check { dir, .. } => match self.commit(dir, "HEAD") {
                // Outside a repository there is no commit to bind it to, and its TTL alone ends it.
                Err(_) if dir.is_dir() && !self.out_of_time() => Ok(String::new()),
                commit => commit,
            },
            Source::Lease { peer } => {
                let lease = self.call.read(|reader| leases::primary(reader, peer))?;
                Ok(lease.map(|lease| lease.fence.to_string()).unwrap_or_default())
            }
        }
    }

    fn commit(&mut self, repository: &Path, revision: &str) -> Result<String> {
        let git = self.git(repository);
        self.commits
            .entry((repository.into(), revision.into()))
            .or_insert_with(|| Ok(git.resolve(revision)?))
            .clone()
    }

    fn git(&self, repository: &Path) -> Git {
        Git::at(repository).until(self.deadline)
    }

    /// What was seen, and whether it speaks against the claim.
    fn examine(&self, source: &Source, fingerprint: &str) -> Result<(String, bool)> {
        Ok(match source {
            Source::Git { revision, .. } => (format!("{revision} at {fingerprint:.7}"), false),
            Source::Merge { repository, base, branch } => {
                let (onto, tip) = fingerprint.split_once("..").unwrap_or_default();
                let (branch, base) =
                    (format!("{branch} at {tip:.7}"), format!("{base} at {onto:.7}"));
                match self.git(repository).trial_merge(onto, tip)? {
                    Merge::Clean => (format!("{branch} merges cleanly into {base}"), false),
                    Merge::Conflicts(paths) => (
                        text::clip(
                            &format!("{branch} conflicts with {base} in {}", paths.join(", ")),
                            400,
                        ),
                        true,
                    ),
                }
            }
            Source::File { .. } => (format!("SHA-256 {fingerprint:.12}"), false),
            Source::Check { name, dir } => {
                let Check { command, timeout, .. } = check(self.call, name)?;
                let (limit, on) =
                    (timeout.unwrap_or(CHECK_TIMEOUT), format!(" on {fingerprint:.7}"));
                let on = if fingerprint.is_empty() { "" } else { &on };
                match run_shell(&command, dir, limit.duration()).map_err(Error::file(dir))? {
                    ShellOutcome::Exited(status) if status.success() => {
                        (format!("{name} passed{on}"), false)
                    }
                    ShellOutcome::Exited(status) => (format!("{name} failed{on} ({status})"), true),
                    ShellOutcome::TimedOut => {
                        return Err(Code::Unavailable
                            .because(format!("{name} was stopped at its limit of {limit}")));
                    }
                }
            }
            Source::Lease { .. } if fingerprint.is_empty() => {
                ("nobody holds the lease".into(), true)
            }
            Source::Lease { .. } => (format!("held under fence {fingerprint}"), false),
        })
    }
}

/// Why a claim lapses when its source has gone from one fingerprint to another.
pub fn describe_change(source: &Source, before: &str, after: &str) -> String {
    match source {
        Source::Git { revision, .. } => format!("{revision} moved from {before:.7} to {after:.7}"),
        Source::Merge { base, branch, .. } => {
            let base_moved = before.split("..").next() != after.split("..").next();
            format!("{} moved since the trial merge", if base_moved { base } else { branch })
        }
        Source::File { .. } => "the file changed".into(),
        Source::Check { name, .. } => {
            format!("{name} ran on {before:.7}, and the work tree has moved on")
        }
        Source::Lease { .. } => format!("the wake with fence {before} no longer holds the lease"),
    }
}

fn digest(path: &Path) -> Result<String> {
    let metadata = std::fs::metadata(path).map_err(Error::file(path))?;
    // A pipe or a device could block the read for ever.
    if !metadata.is_file() || metadata.len() > FILE_LIMIT {
        return Err(Code::Invalid
            .because(format!("not a regular file of at most {FILE_LIMIT} bytes"))
            .within(path.display()));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(FILE_LIMIT).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    Ok(hex::encode(Sha256::digest(bytes)))
}
