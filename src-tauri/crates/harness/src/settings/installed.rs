//! What settings say about Wakeline today.

use std::path::Path;

use super::block::Block;
use super::{Edit, File, Files};
use crate::{Harness, Launch, Result};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Installed {
    /// How the hooks start Wakeline, if any does.
    pub hooks: Option<Launch>,
    /// The events that Wakeline listens to and that have no hook.
    pub missing_events: Vec<&'static str>,
    /// How the MCP server that `connect` manages is started, if it is registered.
    pub server: Option<Launch>,
    /// Whether the user has registered a server of Wakeline's name by hand, which `connect` leaves.
    pub has_users_server: bool,
    /// Whether connecting again in the same way would change a file.
    pub is_outdated: bool,
}

impl Installed {
    pub fn read(files: &Files) -> Result<Self> {
        let mut installed = Self::default();
        let mut events = Vec::new();
        let mut opened = Vec::new();
        for file in &files.list {
            let edit = Edit::open(file.path.clone())?;
            for hook in edit.view(|text| file.hooks(text))? {
                events.push(hook.event);
                installed.hooks.get_or_insert(hook.launch);
            }
            if let Some(server) = edit.view(|text| file.server(text))? {
                installed.server = Some(server);
            } else if edit.view(|text| file.is_server_the_users(text))? {
                installed.has_users_server = true;
            }
            opened.push(edit);
        }
        for event in files.harness.events() {
            if !events.iter().any(|hooked| hooked == event) {
                installed.missing_events.push(event);
            }
        }
        if let Some(launch) = installed.launch().cloned() {
            for (file, edit) in files.list.iter().zip(opened) {
                installed.is_outdated |= edit.view(|text| Ok(file.add(text, &launch)? != text))?;
            }
        }
        Ok(installed)
    }

    pub fn launch(&self) -> Option<&Launch> {
        self.hooks.as_ref().or(self.server.as_ref())
    }
}

impl Files {
    /// How the hooks start Wakeline. This reads one small file, and one that is broken has no hooks.
    pub fn hook_launch(&self) -> Option<Launch> {
        let file = self.list.iter().find(|file| file.has_hooks())?;
        let edit = Edit::open(file.path.clone()).ok()?;
        let mut hooks = edit.view(|text| file.hooks(text)).ok()?;
        Some(hooks.pop()?.launch)
    }
}

impl File {
    /// Whether the file has Wakeline's name in it. One that has not is none of its business, even if broken.
    pub fn mentions_wakeline(&self) -> bool {
        let Ok(edit) = Edit::open(self.path.clone()) else { return false };
        edit.text().is_some_and(|text| text.contains(super::SERVER_NAME))
    }
}

/// Whether the harness's instructions file holds the note on Wakeline's tools.
pub fn has_note(harness: Harness, tree: &Path) -> bool {
    let Ok(file) = Edit::open(tree.join(harness.note_file())) else { return false };
    !matches!(file.view(|text| Block::markdown().find(text)), Ok(None))
}
