//! Where each harness keeps its settings.

use std::path::{Path, PathBuf};

use wakeline_host::{expand_home, path_variable};

use super::file::{File, Part};
use crate::Harness;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The user's own settings, which a harness reads in every folder.
    Personal,
    /// A project's settings, which its team commits.
    Shared,
}

/// The files of one harness and scope that hold Wakeline's entries.
#[derive(Debug)]
pub struct Files {
    pub harness: Harness,
    pub scope: Scope,
    /// The folder that they are all in, and that stays when they are deleted.
    pub(super) base: PathBuf,
    pub list: Vec<File>,
}

/// Each file's path from the base, and what it holds.
type Table = &'static [(&'static str, &'static [Part])];

const HOOKS: &[Part] = &[Part::Hooks];
const SERVER: &[Part] = &[Part::Server];
const HOOKS_AND_SERVER: &[Part] = &[Part::Hooks, Part::Server];
const HOOKS_AND_PERMISSIONS: &[Part] = &[Part::Hooks, Part::Permissions];
const POLICY: &[Part] = &[Part::Policy];
const PLUGIN: &[Part] = &[Part::Plugin];

fn in_project(harness: Harness) -> Table {
    match harness {
        Harness::ClaudeCode => {
            &[(".claude/settings.json", HOOKS_AND_PERMISSIONS), (".mcp.json", SERVER)]
        }
        Harness::Codex => &[(".codex/hooks.json", HOOKS), (".codex/config.toml", SERVER)],
        // Gemini CLI reads no policy from a project.
        Harness::Gemini => &[(".gemini/settings.json", HOOKS_AND_SERVER)],
        Harness::Cursor => &[(".cursor/hooks.json", HOOKS), (".cursor/mcp.json", SERVER)],
        Harness::OpenCode => &[(".opencode/plugins/wakeline.js", PLUGIN)],
    }
}

fn in_user_folder(harness: Harness) -> Table {
    match harness {
        Harness::ClaudeCode => {
            &[(".claude/settings.json", HOOKS_AND_PERMISSIONS), (".claude.json", SERVER)]
        }
        Harness::Gemini => &[
            (".gemini/settings.json", HOOKS_AND_SERVER),
            (".gemini/policies/wakeline.toml", POLICY),
        ],
        Harness::OpenCode => &[(".config/opencode/plugins/wakeline.js", PLUGIN)],
        Harness::Codex | Harness::Cursor => in_project(harness),
    }
}

/// The variable that moves a harness's personal settings, and the files in the folder that it names.
fn moved(harness: Harness) -> Option<(&'static str, Table)> {
    match harness {
        Harness::ClaudeCode => Some((
            "CLAUDE_CONFIG_DIR",
            &[("settings.json", HOOKS_AND_PERMISSIONS), (".claude.json", SERVER)],
        )),
        Harness::Codex => Some(("CODEX_HOME", &[("hooks.json", HOOKS), ("config.toml", SERVER)])),
        Harness::Gemini => Some(("GEMINI_CLI_HOME", in_user_folder(harness))),
        Harness::OpenCode => Some(("XDG_CONFIG_HOME", &[("opencode/plugins/wakeline.js", PLUGIN)])),
        Harness::Cursor => None,
    }
}

impl Files {
    pub fn shared(harness: Harness, tree: &Path) -> Self {
        Self::of(harness, Scope::Shared, tree, in_project(harness))
    }

    /// Those of the user who runs this process.
    pub fn personal(harness: Harness) -> Self {
        if let Some((variable, table)) = moved(harness)
            && let Some(folder) = path_variable(variable)
        {
            return Self::of(harness, Scope::Personal, &folder, table);
        }
        Self::personal_in(harness, &expand_home(Path::new("~")))
    }

    pub fn personal_in(harness: Harness, user_folder: &Path) -> Self {
        Self::of(harness, Scope::Personal, user_folder, in_user_folder(harness))
    }

    fn of(harness: Harness, scope: Scope, base: &Path, table: Table) -> Self {
        let mut list = Vec::new();
        for &(name, parts) in table {
            let path = base.join(name).components().collect();
            list.push(File { name, path, harness, scope, parts });
        }
        Self { harness, scope, base: base.to_owned(), list }
    }
}

/// Whether a path from a work tree's root holds a harness's hooks or MCP servers, shared or local.
pub fn is_settings_file(path: &str) -> bool {
    let path = path.replace(".local.", ".");
    Harness::ALL.into_iter().flat_map(in_project).any(|(name, _)| *name == path)
}

impl Harness {
    /// The file of instructions that the harness gives its agent.
    pub fn note_file(self) -> &'static str {
        match self {
            Self::ClaudeCode => "CLAUDE.md",
            Self::Gemini => "GEMINI.md",
            Self::Codex | Self::Cursor | Self::OpenCode => "AGENTS.md",
        }
    }

    /// What the user has to do in the harness before new settings take effect.
    pub fn first_run(self, scope: Scope) -> &'static str {
        match self {
            Self::ClaudeCode if scope == Scope::Personal => "Start Claude Code again.",
            Self::ClaudeCode => {
                "Start Claude Code again, and approve the wakeline MCP server when it asks."
            }
            Self::Codex => {
                "Start Codex again and trust the new hooks in /hooks. It skips them until you do."
            }
            Self::Gemini => "Start Gemini CLI again, in a folder that it trusts.",
            Self::Cursor => {
                "Turn on the wakeline MCP server in Cursor's settings, and open a new chat."
            }
            Self::OpenCode => "Start OpenCode again.",
        }
    }
}
