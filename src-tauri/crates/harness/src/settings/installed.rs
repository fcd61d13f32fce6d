//! What a work tree's settings say about Wakeline today.

use std::path::Path;

use super::block::Block;
use super::{Edit, hooks, server};
use crate::{Harness, Launch, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    /// How the hooks start Wakeline, if any does.
    pub hooks: Option<Launch>,
    /// The events that Wakeline listens to and that have no hook.
    pub missing_events: Vec<&'static str>,
    /// How the MCP server is started, if it is registered.
    pub server: Option<Launch>,
}

impl Installed {
    pub fn read(harness: Harness, tree: &Path) -> Result<Self> {
        let spec = harness.spec();
        let found =
            Edit::open(tree.join(spec.hooks_file))?.view(|text| hooks::find(text, harness))?;
        let server =
            Edit::open(tree.join(spec.server_file))?.view(|text| server::find(text, harness))?;
        let is_missing = |event: &&str| found.iter().all(|(hooked, _)| hooked != event);
        let missing_events = harness.events().filter(is_missing).collect();
        let hooks = found.into_iter().next().map(|(_, launch)| launch);
        Ok(Self { hooks, missing_events, server })
    }

    /// Whether the harness's instructions file holds the note on Wakeline's tools.
    pub fn has_note(harness: Harness, tree: &Path) -> Result<bool> {
        let file = Edit::open(tree.join(harness.spec().note_file))?;
        Ok(file.view(|text| Block::markdown().find(text))?.is_some())
    }
}
