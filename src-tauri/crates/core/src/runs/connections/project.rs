//! Wakeline's entries in a project's own files. Those that are committed are the team's.

use std::path::Path;

use wakeline_git::Git;
use wakeline_harness::{
    File, Files, Harness, Installed, Plan, Scope, has_note, has_repository_entries,
};
use wakeline_host::real_path;

use super::registry::Reach;
use super::roots_of;
use super::setup::Setup;
use crate::kernel::prelude::*;
use crate::sources::worktrees::WorkTree;

/// Whether version 0.1 connected this repository as a whole, and left its Git hook and patterns.
pub fn has_old_git_entries(harness: Harness, here: &WorkTree) -> bool {
    let Some(repository) = &here.repository else { return false };
    has_repository_entries(harness, &repository.common_dir)
}

/// Whether an earlier version's `connect` left entries here that were never committed.
/// Those that `--shared` has just written are up to date, and wait for their commit.
pub fn has_leftovers(harness: Harness, here: &WorkTree, tree: &Path) -> Result<bool> {
    let files = Files::shared(harness, tree);
    if !files.list.iter().any(File::mentions_wakeline) {
        return Ok(false);
    }
    let installed = Installed::read(&files)?;
    let is_old = installed.is_outdated || has_old_git_entries(harness, here);
    let is_uncommitted = |file: &File| file.mentions_wakeline() && !is_the_teams(tree, file);
    Ok(installed.hooks.is_some() && is_old && files.list.iter().any(is_uncommitted))
}

/// Turns what an earlier version left in the repository into a personal connection of the same reach.
/// `scope` and `is_named` are those of the connection that `here` is about to get.
pub fn upgrade(setup: &mut Setup, here: &WorkTree, scope: Scope, is_named: bool) -> Result<()> {
    let harness = setup.harness;
    for tree in roots_of(here)? {
        let is_here = tree == here.root;
        if (is_here && scope == Scope::Shared) || !has_leftovers(harness, here, &tree)? {
            continue;
        }
        let peer = Files::shared(harness, &tree).hook_launch().and_then(|launch| launch.peer);
        withdraw_files(setup, &tree, false)?;
        setup.install()?;
        match peer {
            Some(_) if is_here && is_named => {}
            Some(peer) => setup.register(&tree, Reach::OneTree, Some(&peer))?,
            None => setup.register(&tree, Reach::Repository, None)?,
        }
        setup
            .tell("An earlier version's entries have moved from the project to your own settings.");
    }
    if let Some(repository) = &here.repository {
        setup.plan.release_repository(harness, &repository.common_dir)?;
    }
    Ok(())
}

/// Takes the entries out of a work tree's files, and out of committed ones only if told to.
pub fn withdraw(setup: &mut Setup, tree: &Path, with_committed: bool) -> Result<()> {
    let harness = setup.harness;
    // A server with no hooks beside it was registered by hand.
    if !with_committed && Files::shared(harness, tree).hook_launch().is_none() {
        return Ok(());
    }
    if withdraw_files(setup, tree, with_committed)? {
        setup.withdrawn.push(tree.to_owned());
    } else {
        setup.tell(format!(
            "The committed settings still connect it. `wakeline connect {harness} --undo --shared` \
             takes it out of them."
        ));
    }
    Ok(())
}

/// False if committed entries stay.
fn withdraw_files(setup: &mut Setup, tree: &Path, with_committed: bool) -> Result<bool> {
    let files = Files::shared(setup.harness, tree);
    let mut is_complete = true;
    for file in files.list.iter().filter(|file| file.mentions_wakeline()) {
        if with_committed || !is_the_teams(tree, file) {
            setup.plan.disconnect(&files, file, committed(tree, &file.path).as_deref())?;
        } else {
            is_complete = false;
        }
    }
    Ok(is_complete)
}

/// Takes out the note, unless a harness that is still connected reads it.
pub fn withdraw_note(setup: &mut Setup, tree: &Path, with_committed: bool) -> Result<()> {
    let harness = setup.harness;
    let path = tree.join(harness.note_file());
    let is_still_read = Harness::ALL.into_iter().any(|reader| {
        super::is_same_path(&tree.join(reader.note_file()), &path)
            && setup.is_connected(reader, tree)
    });
    if is_still_read || !has_note(harness, tree) {
        return Ok(());
    }
    let committed = committed(tree, &path);
    if !with_committed && committed.as_deref().is_some_and(Plan::is_note_in) {
        let name = harness.note_file();
        setup.tell(format!("The note in {name} is committed, so it goes only with --shared."));
        return Ok(());
    }
    Ok(setup.plan.remove_note(harness, tree, committed.as_deref())?)
}

fn is_the_teams(tree: &Path, file: &File) -> bool {
    committed(tree, &file.path).is_some_and(|text| file.starts_wakeline(&text))
}

/// A file's text as Git has it, committed or staged.
fn committed(tree: &Path, path: &Path) -> Option<String> {
    let real = real_path(path).ok()?;
    let mut name = String::from(":.");
    for part in real.strip_prefix(real_path(tree).ok()?).ok()? {
        name.push('/');
        name.push_str(part.to_str()?);
    }
    let git = Git::at(tree);
    let output = git.output(&mut git.command(["cat-file", "blob", &name])).ok()?;
    if output.code == Some(0) { Some(output.stdout) } else { None }
}
