//! The edits that connect a harness, or undo that.

use std::fs;
use std::path::{Path, PathBuf};

use wakeline_host::real_path;

use super::block::Block;
use super::edit::{Excerpt, plain};
use super::layout::{Layout, say_the_same};
use super::{Change, Edit, File, Files, Layouts, Parsed, Scope};
use crate::{Error, Harness, Launch, Result};

/// A few lines on the MCP tools, for an instructions file.
pub const NOTE: &str = include_str!("note.md");

/// Every file is read and understood before the first is written.
#[derive(Debug)]
pub struct Plan {
    edits: Vec<Edit>,
    /// The folders that stay, however empty they become.
    bases: Vec<PathBuf>,
    layouts: Layouts,
}

impl Plan {
    /// `layouts` are those that the last plan left.
    pub fn new(layouts: Layouts) -> Self {
        Self { edits: Vec::new(), bases: Vec::new(), layouts }
    }

    pub fn layouts(&self) -> &Layouts {
        &self.layouts
    }

    /// Sets up the hooks, the MCP server and leave for its tools.
    pub fn connect(&mut self, files: &Files, launch: &Launch) -> Result<()> {
        if files.harness != Harness::OpenCode {
            // A command that cannot be written is no fault of a file.
            launch.hook_command(files.harness)?;
        }
        for file in &files.list {
            let index = self.open_settings(files, file)?;
            if files.scope == Scope::Personal {
                let edit = &mut self.edits[index];
                edit.excerpt = Some(edit.view(|text| excerpt(file, text, launch))?);
            }
            let users_rules = self.edits[index].view(|text| file.users_rules(text))?;
            self.add(index, |text| file.add(text, launch), |text| file.remove(text, &users_rules))?;
            if !users_rules.is_empty() {
                let path = self.edits[index].path().to_owned();
                self.layouts.entry(path).or_default().users_rules = users_rules;
            }
        }
        Ok(())
    }

    /// Takes Wakeline's entries out of one of `files`. `committed` is its text in Git, if it has one.
    pub fn disconnect(
        &mut self,
        files: &Files,
        file: &File,
        committed: Option<&str>,
    ) -> Result<()> {
        let index = self.open_settings(files, file)?;
        if files.scope == Scope::Personal {
            let edit = &mut self.edits[index];
            let before = edit.view(|text| {
                let launch = file.launch(text)?.unwrap_or_default();
                file.add("", &launch)
            })?;
            edit.excerpt = Some(Excerpt { before, after: String::new() });
        }
        let layout = self.layouts.get(self.edits[index].path());
        let users_rules = layout.map(|layout| layout.users_rules.clone()).unwrap_or_default();
        self.remove(index, |text| file.remove(text, &users_rules), committed)
    }

    /// Adds the note on Wakeline's tools to the harness's instructions file.
    pub fn add_note(&mut self, harness: Harness, tree: &Path) -> Result<()> {
        let index = self.open_within(tree, &tree.join(harness.note_file()))?;
        let block = Block::markdown();
        self.add(index, |text| block.put(text, NOTE), |text| block.remove(text))
    }

    pub fn remove_note(
        &mut self,
        harness: Harness,
        tree: &Path,
        committed: Option<&str>,
    ) -> Result<()> {
        let index = self.open_within(tree, &tree.join(harness.note_file()))?;
        self.remove(index, |text| Block::markdown().remove(text), committed)
    }

    /// Whether this version of an instructions file, such as the committed one, has the note.
    pub fn is_note_in(text: &str) -> bool {
        matches!(Block::markdown().find(&plain(text)), Ok(Some(_)))
    }

    /// Writes a file of Wakeline's own below `base`, or deletes it.
    pub fn write(&mut self, base: &Path, path: &Path, text: Option<String>) -> Result<()> {
        self.open(base, path)?.set(text);
        Ok(())
    }

    /// The files that would change.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| edit.is_needed())
    }

    pub fn apply(&self) -> Result<()> {
        for edit in self.edits() {
            edit.check_unchanged()?;
        }
        for edit in self.edits() {
            // Once more, since a running agent rewrites its files, and each write takes time.
            edit.check_unchanged()?;
            edit.write()?;
        }
        for edit in self.edits() {
            if edit.change() == Change::Delete {
                self.remove_empty_folders(edit.path());
            }
        }
        Ok(())
    }

    fn remove_empty_folders(&self, deleted: &Path) {
        for folder in deleted.ancestors().skip(1) {
            let is_below_a_base = self.bases.iter().any(|base| folder.starts_with(base));
            let is_base = self.bases.iter().any(|base| folder == base);
            // Removing fails, as it should, when anything else is in the folder.
            if is_base || !is_below_a_base || fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }

    /// Adds entries, and notes what `remove` alone would not restore.
    fn add(
        &mut self,
        index: usize,
        add: impl Fn(&str) -> Parsed<String>,
        remove: impl Fn(&str) -> Parsed<String>,
    ) -> Result<()> {
        let edit = &mut self.edits[index];
        let original = edit.text();
        let was_bare = edit.view(|text| Ok(remove(text)? == text))?;
        let new = edit.view(add)?;
        if original.as_ref() == Some(&new) {
            return Ok(());
        }
        edit.set(Some(new));
        if !was_bare {
            return Ok(());
        }
        self.layouts.remove(edit.path());
        let bare = edit.view(remove)?;
        if let Some(original) = original
            && (bare != original || original.is_empty())
        {
            self.layouts.insert(edit.path().to_owned(), Layout::between(&bare, &original));
        }
        Ok(())
    }

    /// Takes entries out. A file that held nothing else is deleted, unless it was there before them.
    fn remove(
        &mut self,
        index: usize,
        remove: impl Fn(&str) -> Parsed<String>,
        committed: Option<&str>,
    ) -> Result<()> {
        let edit = &mut self.edits[index];
        let bare = edit.view(remove)?;
        let layout = self.layouts.remove(edit.path());
        if edit.text().is_none_or(|text| text == bare) {
            return Ok(());
        }
        let original = layout.and_then(|layout| layout.restore(&bare));
        let committed = committed.map(plain).filter(|text| say_the_same(text, &bare));
        match original.or(committed) {
            Some(text) => edit.set(Some(text)),
            None if bare.is_empty() => edit.set(None),
            None => edit.set(Some(bare)),
        }
        Ok(())
    }

    /// A user's links, as into a repository of dotfiles, are their own and are followed.
    fn open_settings(&mut self, files: &Files, file: &File) -> Result<usize> {
        match files.scope {
            Scope::Personal => self.index_of(&files.base, &file.path),
            Scope::Shared => self.open_within(&files.base, &file.path),
        }
    }

    /// No link is followed out of a project, since a clone can bring links.
    fn open_within(&mut self, tree: &Path, path: &Path) -> Result<usize> {
        if !resolve(path).starts_with(resolve(tree)) {
            let cause = "it is a link that does not lead to a file of the project".into();
            return Err(Error::Settings { path: path.to_owned(), cause });
        }
        self.index_of(tree, path)
    }

    pub(super) fn open(&mut self, base: &Path, path: &Path) -> Result<&mut Edit> {
        let index = self.index_of(base, path)?;
        Ok(&mut self.edits[index])
    }

    /// One edit per real file, however many names lead to it.
    fn index_of(&mut self, base: &Path, path: &Path) -> Result<usize> {
        let real = resolve(path);
        if real.is_symlink() {
            let cause = "it is a link that leads to no file".into();
            return Err(Error::Settings { path: path.to_owned(), cause });
        }
        self.bases.push(resolve(base));
        // A folder that is a link stays, or the link would lead nowhere.
        for folder in path.ancestors().skip(1) {
            if folder.is_symlink() {
                self.bases.push(resolve(folder));
            }
        }
        if let Some(index) = self.edits.iter().position(|edit| edit.path() == real) {
            return Ok(index);
        }
        self.edits.push(Edit::open(real)?);
        Ok(self.edits.len() - 1)
    }
}

impl Files {
    /// Takes the layouts of these files out of `layouts`.
    pub fn take_layouts(&self, layouts: &mut Layouts) -> Layouts {
        self.list.iter().filter_map(|file| layouts.remove_entry(&resolve(&file.path))).collect()
    }
}

/// The change to Wakeline's own entries, or all of them where more than the command changes.
fn excerpt(file: &File, text: &str, launch: &Launch) -> Parsed<Excerpt> {
    let before = match file.launch(text)? {
        Some(present) if present != *launch => file.add("", &present)?,
        _ => String::new(),
    };
    Ok(Excerpt { before, after: file.add("", launch)? })
}

/// Follows the links in the part of `path` that exists.
fn resolve(path: &Path) -> PathBuf {
    real_path(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_owned(),
    })
}
