//! The edits that connect a harness to a project, or undo that.

use std::fs;
use std::path::{Path, PathBuf};

use wakeline_host::{FileMode, real_path};

use super::block::Block;
use super::{Change, Edit, Installed, hooks, server};
use crate::{Error, Harness, Launch, Result};

/// A few lines on the MCP tools, for an instructions file.
pub const NOTE: &str = include_str!("note.md");

const CHECKOUT_HOOK: &str = "hooks/post-checkout";
const CHECKOUT_HOOK_HEAD: &str = "\
#!/bin/sh
# Written by `wakeline connect`, to connect each new work tree.
# Only a first checkout has a previous commit of all zeros.
case \"$1\" in *[!0]*) exit 0 ;; esac
";
const EXCLUDE_FILE: &str = "info/exclude";

/// Every file is read and understood before the first is written.
#[derive(Debug)]
pub struct Plan {
    harness: Harness,
    /// The project's folders. No link is followed out of them, since a clone can bring links.
    bounds: Vec<PathBuf>,
    edits: Vec<Edit>,
}

impl Plan {
    pub fn new<'a>(harness: Harness, bounds: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { harness, bounds: bounds.into_iter().map(resolve).collect(), edits: Vec::new() }
    }

    /// Sets up the hooks and the MCP server in one work tree.
    pub fn connect(&mut self, tree: &Path, launch: &Launch) -> Result<()> {
        let (harness, spec) = (self.harness, self.harness.spec());
        let command = launch.hook_command(harness)?;
        self.file(tree, spec.hooks_file)?.rewrite(|text| hooks::add(text, harness, &command))?;
        self.file(tree, spec.server_file)?.rewrite(|text| server::add(text, harness, launch))
    }

    /// Adds the note on Wakeline's tools to the harness's instructions file.
    pub fn add_note(&mut self, tree: &Path) -> Result<()> {
        let file = self.file(tree, self.harness.spec().note_file)?;
        file.rewrite(|text| Block::markdown().put(text, NOTE))
    }

    /// Takes out the hooks, the server and, unless another connected harness reads it, the note.
    pub fn disconnect(&mut self, tree: &Path) -> Result<()> {
        let (harness, spec) = (self.harness, self.harness.spec());
        self.file(tree, spec.hooks_file)?.rewrite(|text| hooks::remove(text, harness))?;
        self.file(tree, spec.server_file)?.rewrite(|text| server::remove(text, harness))?;
        let note_of = |harness: Harness| resolve(&tree.join(harness.spec().note_file));
        let still_read = Harness::ALL.into_iter().any(|other| {
            other != harness
                && note_of(other) == note_of(harness)
                && Installed::read(other, tree).is_ok_and(|found| found.server.is_some())
        });
        if still_read || !Installed::has_note(harness, tree)? {
            return Ok(());
        }
        self.file(tree, spec.note_file)?.rewrite(|text| Block::markdown().remove(text))
    }

    /// Has Git connect each work tree that it adds, whether or not the settings were committed.
    /// Answers false, and plans nothing, when another program has the `post-checkout` hook.
    pub fn connect_new_trees(&mut self, git_dir: &Path, launch: &Launch) -> Result<bool> {
        let id = self.harness.id();
        let command = launch.shell_command(&["worktree", "connect", id])?;
        let Some(hook) = self.checkout_hook(git_dir) else { return Ok(false) };
        hook.mode = FileMode::Program;
        hook.rewrite(|text| {
            let text = if text.is_empty() { CHECKOUT_HOOK_HEAD } else { text };
            Block::commented(id).put(text, &format!("{command} >/dev/null || true"))
        })?;
        Ok(true)
    }

    /// Has Git ignore copies of the settings. Untracked, they would count as uncommitted work,
    /// and stop both `git worktree remove` and the merge that brings the committed files.
    pub fn ignore(&mut self, git_dir: &Path, files: &[&str]) -> Result<()> {
        let block = Block::commented(self.harness.id());
        let patterns: String = files.iter().map(|file| format!("/{file}\n")).collect();
        self.file(git_dir, EXCLUDE_FILE)?.rewrite(|text| block.put(text, &patterns))
    }

    /// Undoes [`Self::connect_new_trees`] and [`Self::ignore`].
    pub fn release_repository(&mut self, git_dir: &Path) -> Result<()> {
        let block = Block::commented(self.harness.id());
        if let Some(hook) = self.checkout_hook(git_dir) {
            hook.rewrite(|text| {
                let rest = block.remove(text)?;
                Ok(if rest == CHECKOUT_HOOK_HEAD { String::new() } else { rest })
            })?;
        }
        self.file(git_dir, EXCLUDE_FILE)?.rewrite(|text| block.remove(text))
    }

    /// The files that would change.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| edit.is_needed())
    }

    pub fn apply(&self) -> Result<()> {
        self.edits().try_for_each(Edit::check_unchanged)?;
        self.edits().try_for_each(Edit::write)?;
        let deleted = self.edits().filter(|edit| edit.change() == Change::Delete);
        for folder in deleted.filter_map(|edit| edit.path().parent()) {
            if self.bounds.iter().all(|bound| bound != folder) {
                // Fails, as it should, when anything else is in the folder.
                fs::remove_dir(folder).ok();
            }
        }
        Ok(())
    }

    /// The hook, if it is absent or Wakeline's own.
    fn checkout_hook(&mut self, git_dir: &Path) -> Option<&mut Edit> {
        let hook = self.file(git_dir, CHECKOUT_HOOK).ok()?;
        let ours = hook.view(|text| Ok(text.is_empty() || text.starts_with(CHECKOUT_HOOK_HEAD)));
        ours.ok()?.then_some(hook)
    }

    /// One edit per real file, however many names lead to it.
    fn file(&mut self, folder: &Path, name: &str) -> Result<&mut Edit> {
        let path = resolve(&folder.join(name));
        if path.is_symlink() || !self.bounds.iter().any(|bound| path.starts_with(bound)) {
            let cause = "it is a link that does not lead to a file of the project".into();
            return Err(Error::Settings { path: folder.join(name), cause });
        }
        let index = match self.edits.iter().position(|edit| edit.path() == path) {
            Some(index) => index,
            None => {
                self.edits.push(Edit::open(path)?);
                self.edits.len() - 1
            }
        };
        Ok(&mut self.edits[index])
    }
}

/// Follows the links in the part of `path` that exists.
fn resolve(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_owned(),
    })
}
