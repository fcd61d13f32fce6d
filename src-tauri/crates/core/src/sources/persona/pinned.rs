//! A persona's repository at one commit. Everything is read from that commit, never from the work tree.

use std::collections::BTreeSet;
use std::path::Path;

use wakeline_git::{EntryKind, Git, Landing, Repository, Tree};
use wakeline_host::real_path;

use super::checkpoint;
use super::events::Binding;
use super::manifest::{CHECKPOINTS, MANIFEST, Manifest, is_within};
use crate::kernel::prelude::*;

const MANIFEST_BYTES: u64 = 64 * 1024;
/// The most that a model is given in one cycle.
const SOURCE_BYTES: u64 = 256 * 1024;
const SOURCE_FILES: usize = 200;

pub struct Pinned {
    pub repository: Repository,
    pub head: String,
    pub manifest: Manifest,
    /// Holds at least every path that the manifest names.
    tree: Tree,
}

/// A file that the model is given.
pub struct Source {
    pub path: String,
    pub text: String,
    /// The parts of `text` that are evidence, where not all of it is.
    evidence: Option<Vec<String>>,
}

impl Source {
    pub fn new(path: String, text: String) -> Source {
        Source { evidence: checkpoint::evidence_in(&path, &text), path, text }
    }

    /// What a quote may be taken from.
    pub fn quotable(&self) -> &[String] {
        match &self.evidence {
            Some(parts) => parts,
            None => std::slice::from_ref(&self.text),
        }
    }
}

/// The repository whose work tree has exactly this root.
pub fn repository_at(dir: &Path) -> Result<Repository> {
    let dir = real_path(dir).map_err(Error::file(dir))?;
    let not_a_root =
        |why: String| Code::Invalid.because(format!("{} is not a Git root: {why}", dir.display()));
    let repository = Repository::find(Git::at(&dir)).map_err(|cause| match cause {
        wakeline_git::Error::NotARepository { cause, .. } => not_a_root(cause),
        other => other.into(),
    })?;
    let root = repository.root();
    if root == repository.git_dir {
        return Err(not_a_root("it has no work tree".into()));
    }
    if real_path(root).map_err(Error::file(root))? != dir {
        return Err(not_a_root(format!("it lies inside {}", root.display())));
    }
    Ok(repository)
}

pub fn landing_in(repository: &Repository) -> Result<Landing> {
    repository.landing()?.ok_or_else(|| {
        let busy = format!("a fact cycle is running in {}", repository.root().display());
        Code::LeaseHeld.because(busy).hint("Wait for it to end, or stop it.")
    })
}

pub fn expect_head(repository: &Repository, expected: &str) -> Result<()> {
    if !matches!(expected.len(), 40 | 64) || !expected.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        let error = Code::Invalid.because(format!(
            "the expected HEAD {:?} is not a full commit hash",
            text::headline(expected)
        ));
        return Err(error.hint("Give all of it, as `git rev-parse HEAD` prints it."));
    }
    match repository.git.head()? {
        Some(head) if head.eq_ignore_ascii_case(expected) => Ok(()),
        head => {
            let head = head.unwrap_or_else(|| "no commit".into());
            let error = Code::Conflict
                .because(format!("HEAD is at {head}, not at the expected {expected}"));
            Err(error.hint("Look at what changed, then wake from the new HEAD."))
        }
    }
}

pub fn expect_clean(repository: &Repository) -> Result<()> {
    let dirty = repository.git.status()?.dirty;
    let Some(first) = dirty.first() else { return Ok(()) };
    let count = text::counted(dirty.len(), "uncommitted change");
    Err(Code::Conflict
        .because(format!("the work tree is not clean: {count}, first {first:?}"))
        .hint(
            "Commit or stash them. If a cycle was cut short, run `wakeline persona recover DIR`.",
        ))
}

impl Pinned {
    /// The checks of a wake that need no trail, in their order.
    pub fn verify(repository: Repository, expected: &str) -> Result<Pinned> {
        expect_head(&repository, expected)?;
        expect_clean(&repository)?;
        Pinned::load(repository, expected.to_ascii_lowercase())
    }

    pub fn load(repository: Repository, head: String) -> Result<Pinned> {
        let manifest = read_manifest(&repository.git, &head)?;
        let tops: BTreeSet<&str> =
            manifest.paths().filter_map(|(_, path)| path.split('/').next()).collect();
        let tree = repository.git.tree(&head, &Vec::from_iter(tops))?;
        for (field, path) in manifest.paths() {
            expect_inside(&tree, path).map_err(|error| error.within(field).within(MANIFEST))?;
        }
        for (field, path) in manifest.required_files() {
            if !tree.contains_key(path) {
                let error = Code::Invalid.because(format!("{field} {path:?} is not a file"));
                return Err(error.within(MANIFEST));
            }
        }
        Ok(Pinned { repository, head, manifest, tree })
    }

    pub fn binding(&self) -> Binding {
        let Manifest { responsible_human, git_identity: author, model_binding, .. } =
            self.manifest.clone();
        let dir = self.repository.root().to_owned();
        Binding { dir, head: self.head.clone(), responsible_human, author, model_binding }
    }

    /// The allowlisted text files, the brain entry first. Of the checkpoints only the current one
    /// counts, unless another is listed by name, so that the question does not grow with each cycle.
    pub fn sources(&self) -> Result<Vec<Source>> {
        let is_named = |path: &str| self.manifest.paths().any(|(_, named)| named == path);
        let is_given = |path: &str| {
            self.manifest.allows(path) && (is_named(path) || !is_within(path, CHECKPOINTS))
        };
        let mut files: Vec<_> = self.tree.iter().filter(|(path, _)| is_given(path)).collect();
        files.sort_by_key(|(path, _)| **path != self.manifest.brain_entry);

        let bytes: u64 = files.iter().map(|(_, entry)| entry.bytes).sum();
        if bytes > SOURCE_BYTES || files.len() > SOURCE_FILES {
            let error = Code::TooLarge.because(format!(
                "the allowlist covers {} and {bytes} bytes; \
                 the limits are {SOURCE_FILES} files and {SOURCE_BYTES} bytes",
                text::counted(files.len(), "file"),
            ));
            return Err(error.hint(format!("Narrow pathAllowlist in {MANIFEST}.")));
        }
        let mut sources = Vec::new();
        for (path, entry) in files {
            match text::decode(&self.repository.git.read(entry)?) {
                Ok(text) => sources.push(Source::new(path.clone(), text.replace("\r\n", "\n"))),
                Err(error) if is_named(path) => return Err(error.within(path)),
                // An allowlisted folder may well hold a picture.
                Err(_) => {}
            }
        }
        Ok(sources)
    }
}

fn read_manifest(git: &Git, head: &str) -> Result<Manifest> {
    let tree = git.tree(head, &[".hololake"])?;
    if let Some(link) = link_on(&tree, MANIFEST) {
        return Err(link.within(MANIFEST));
    }
    let entry = tree.get(MANIFEST).ok_or_else(|| {
        Code::NotFound
            .because(format!("the commit holds no {MANIFEST}"))
            .hint("Create one with `wakeline persona init`.")
    })?;
    if entry.bytes > MANIFEST_BYTES {
        return Err(Code::TooLarge
            .because(format!("{MANIFEST} is over the limit of {MANIFEST_BYTES} bytes")));
    }
    Manifest::parse(&git.read(entry)?)
}

fn expect_inside(tree: &Tree, path: &str) -> Result<()> {
    match link_on(tree, path) {
        Some(link) => Err(link),
        None if tree.keys().any(|known| is_within(known, path)) => Ok(()),
        None => Err(Code::Invalid.because(format!("{path:?} is not in the commit"))),
    }
}

/// A link or a submodule on the way to `path`, or below it. Either leads out of the commit.
fn link_on(tree: &Tree, path: &str) -> Option<Error> {
    let is_on_the_way = |known: &str| is_within(path, known) || is_within(known, path);
    let (known, entry) =
        tree.iter().find(|(known, entry)| entry.kind != EntryKind::File && is_on_the_way(known))?;
    let kind = if entry.kind == EntryKind::Link { "symbolic link" } else { "submodule" };
    Some(
        Code::Invalid
            .because(format!("{known:?} is a {kind}, which could lead out of the repository")),
    )
}
