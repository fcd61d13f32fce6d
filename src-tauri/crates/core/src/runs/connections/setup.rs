//! One change to a harness's connections: the settings files and the registry, planned and then written together.

use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository, as_text};
use wakeline_harness::{Files, Harness, Installed, Launch, Plan};
use wakeline_host::FileLock;

use super::connect::{Connected, FileChange};
use super::other_homes::OtherHomes;
use super::registry::{Connection, Marker, Reach, Registry};
use super::utf8;
use crate::kernel::prelude::*;
use crate::team::peers;

pub struct Setup<'a> {
    call: &'a Call<'a>,
    pub harness: Harness,
    pub registry: Registry,
    others: OtherHomes,
    pub plan: Plan,
    /// The work trees whose project settings will no longer start Wakeline.
    pub withdrawn: Vec<PathBuf>,
    /// False where a server has them, and finds a peer by what was typed.
    pub has_peers: bool,
    is_dry_run: bool,
    next: Vec<String>,
    _turn: Option<FileLock>,
}

impl<'a> Setup<'a> {
    pub fn begin(call: &'a Call<'a>, harness: Harness, is_dry_run: bool) -> Result<Setup<'a>> {
        let turn = if is_dry_run { None } else { Some(Registry::lock(call.app.home())?) };
        let registry = Registry::read(call.app.home())?;
        let plan = Plan::new(registry.layouts.clone());
        Ok(Setup {
            call,
            harness,
            registry,
            others: OtherHomes::read(harness, call.app.home()),
            plan,
            withdrawn: Vec::new(),
            has_peers: true,
            is_dry_run,
            next: Vec::new(),
            _turn: turn,
        })
    }

    /// Adds to what the operator is told, once.
    pub fn tell(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.next.contains(&text) {
            self.next.push(text);
        }
    }

    /// Whether a harness is connected in a work tree in either way, once this change is made.
    pub fn is_connected(&self, harness: Harness, tree: &Path) -> bool {
        let is_withdrawn = harness == self.harness && self.withdrawn.iter().any(|it| it == tree);
        let is_shared = !is_withdrawn && Files::shared(harness, tree).hook_launch().is_some();
        is_shared || self.registry.find(harness, tree).is_some()
    }

    /// Puts the entries into the user's own settings. They go on serving the other homes that need them.
    pub fn install(&mut self) -> Result<()> {
        let files = Files::personal(self.harness);
        let installed = Installed::read(&files)?;
        let mut homes = installed.launch().map(|it| it.if_connected.clone()).unwrap_or_default();
        homes.retain(|home| self.is_own_home(home) || self.others.is_in_use(Path::new(home)));
        if !homes.iter().any(|home| self.is_own_home(home)) {
            homes.push(utf8(self.call.app.home())?);
        }
        let launch = Launch { program: program()?, if_connected: homes, ..Launch::default() };
        self.plan.connect(&files, &launch)?;
        if installed.has_users_server {
            self.tell(
                "Your settings already have an MCP server called wakeline, which stays as it is.",
            );
        }
        Ok(())
    }

    /// Takes the entries out of the user's own settings, unless a connected folder still needs them.
    pub fn uninstall_if_unused(&mut self) -> Result<()> {
        let files = Files::personal(self.harness);
        let Some(mut launch) = Installed::read(&files)?.launch().cloned() else { return Ok(()) };
        let needing = self.registry.of(self.harness).next().map(|it| it.folder.clone());
        if let Some(folder) = needing {
            let folder = folder.display();
            self.tell(format!("Your own settings keep Wakeline's entries, which {folder} needs."));
            return Ok(());
        }
        let listed = launch.if_connected.len();
        launch
            .if_connected
            .retain(|home| !self.is_own_home(home) && self.others.is_in_use(Path::new(home)));
        if launch.if_connected.is_empty() {
            for file in &files.list {
                self.plan.disconnect(&files, file, None)?;
            }
        } else if launch.if_connected.len() < listed {
            self.plan.connect(&files, &launch)?;
        }
        Ok(())
    }

    fn is_own_home(&self, home: &str) -> bool {
        super::is_same_path(Path::new(home), self.call.app.home())
    }

    /// Records that the repository at `root`, or that work tree alone, is connected.
    pub fn register(&mut self, root: &Path, reach: Reach, peer: Option<&str>) -> Result<()> {
        let harness = self.harness;
        let mut new = Connection { harness, folder: root.to_owned(), reach, id: None, peer: None };
        if let Some(typed) = peer {
            new.peer = Some(self.peer_id(typed)?);
        }
        if let Some(repository) = repository_at(root) {
            let marker = Marker::of(&repository, harness, reach);
            let known = self.registry.of_marker(&repository, &marker);
            let id = match known.and_then(|known| known.id.clone()) {
                Some(id) => id,
                None => self.new_id(&marker)?,
            };
            self.plan.write(&marker.git_dir, &marker.path, Some(format!("{id}\n")))?;
            new.folder = as_text(repository.main_folder());
            new.id = Some(id);
        }
        let is_same = |known: &&mut Connection| match new.id {
            Some(_) => known.id == new.id,
            None => known.harness == harness && known.is_plain_folder(root),
        };
        match self.registry.connections.iter_mut().find(is_same) {
            Some(known) => {
                known.folder = new.folder;
                known.peer = new.peer.or(known.peer.take());
            }
            None => self.registry.connections.push(new),
        }
        Ok(())
    }

    /// Ends the connections to other homes that a new one of this reach replaces.
    pub fn take_from_others(&mut self, root: &Path, reach: Reach) -> Result<()> {
        let repository = repository_at(root);
        let mut replaced = self.others.release(root, repository.as_ref(), Reach::OneTree);
        if reach == Reach::Repository {
            replaced.extend(self.others.release(root, repository.as_ref(), reach));
        }
        for released in replaced {
            if let Some(marker) = released.marker {
                self.plan.write(&marker.git_dir, &marker.path, None)?;
            }
            self.tell(format!("This replaces its connection to {}.", released.home.display()));
        }
        Ok(())
    }

    pub fn unregister(&mut self, root: &Path, reach: Reach) -> Result<()> {
        let harness = self.harness;
        let repository = repository_at(root);
        if let Some(marker) = self.registry.remove(harness, root, repository.as_ref(), reach) {
            self.plan.write(&marker.git_dir, &marker.path, None)?;
        }
        if reach == Reach::Repository
            && let Some(repository) = repository
        {
            // Work trees that were removed took their markers with them.
            let folder = as_text(repository.main_folder());
            self.registry.connections.retain(|known| {
                known.harness != harness || known.reach != Reach::OneTree || known.folder != folder
            });
        }
        Ok(())
    }

    /// The same in a dry run as in the real one. A repository that has moved away keeps the id of this path.
    fn new_id(&self, marker: &Marker) -> Result<String> {
        let path = marker.path.to_string_lossy();
        let mut number = 0;
        loop {
            let parts = [&*path, &number.to_string()];
            let id = self.call.read(|reader| Ok(reader.keyed("connection", &parts)))?;
            if self.registry.with_id(&id).is_none() {
                return Ok(id);
            }
            number += 1;
        }
    }

    /// A new handle makes a peer.
    fn peer_id(&self, typed: &str) -> Result<String> {
        match self.call.read(|reader| peers::resolve(reader, typed)) {
            Ok(peer) => Ok(peer.to_string()),
            Err(error) if error.code != Code::NotFound => Err(error),
            Err(_) if self.is_dry_run || !self.has_peers => text::label("the handle", typed),
            Err(_) => {
                Ok(self.call.write(|writer| peers::born(writer, typed, typed, None))?.to_string())
            }
        }
    }

    /// How a project's settings start Wakeline. They name a path only where they must.
    pub fn shared_launch(&self, peer: Option<&str>) -> Result<Launch> {
        let mut launch = Launch { program: program()?, ..Launch::default() };
        let home = self.call.app.home();
        if wakeline_host::default_home().as_deref() != Some(home) {
            launch.home = Some(utf8(home)?);
        }
        if let Some(typed) = peer {
            launch.peer = Some(self.call.read(|reader| lasting_handle(reader, typed))?);
        }
        Ok(launch)
    }

    /// Writes it all, unless this is a dry run.
    pub fn finish(mut self, worktrees: Vec<PathBuf>) -> Result<Connected> {
        let home = self.call.app.home();
        self.registry.layouts = self.plan.layouts().clone();
        self.others.pass_on_layouts(&mut self.registry);
        self.others.write(&mut self.plan)?;
        self.plan.write(home, &Registry::path(home), self.registry.text()?)?;
        if !self.is_dry_run {
            self.plan.apply()?;
        }
        let mut changes = Vec::new();
        for edit in self.plan.edits() {
            let path = as_text(edit.path());
            changes.push(FileChange { path, change: edit.change(), diff: edit.diff() });
        }
        Ok(Connected {
            harness: self.harness,
            worktrees,
            changes,
            dry_run: self.is_dry_run,
            undo: false,
            next: self.next,
            offered_note: None,
        })
    }
}

/// The repository of a work tree's root, or of a bare repository's folder.
fn repository_at(root: &Path) -> Option<Repository> {
    Repository::find(Git::at(root)).ok()
}

fn program() -> Result<String> {
    let program = wakeline_host::cli_program().ok_or_else(|| {
        let error = Code::Unavailable.because("the `wakeline` command is not installed");
        error.hint("Agents start it for their hooks and MCP server. Put it on the PATH, or beside the app.")
    })?;
    utf8(&program)
}

/// A name can come to be shared, but a handle resolves for ever. A new one is born at its first start.
fn lasting_handle(reader: &Reader, typed: &str) -> Result<String> {
    let handle = match peers::resolve(reader, typed) {
        Ok(peer) => peers::who(reader, &peer)?.handle.unwrap_or_else(|| peer.to_string()),
        Err(error) if error.code == Code::NotFound => text::label("the handle", typed)?,
        Err(error) => return Err(error),
    };
    if handle.starts_with('-') {
        return Err(
            Code::Invalid.because(format!("the handle {handle:?} would be read as an option"))
        );
    }
    Ok(handle)
}
