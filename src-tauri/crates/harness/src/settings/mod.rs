//! Adds Wakeline to a user's or a project's settings, takes it out again, and reports what is there.
//!
//! [`Files`] says which files hold which parts, and the format modules turn text into text. [`Plan`]
//! reads the files and collects the edits, and nothing is written until it is applied.

mod block;
mod codex;
mod edit;
mod file;
mod git_folder;
mod hooks;
mod installed;
mod json;
mod layout;
mod locations;
mod plan;
mod plugin;
mod server;
mod tools;

pub use edit::{Change, Edit};
pub use file::File;
pub use git_folder::has_repository_entries;
pub use installed::{Installed, has_note};
pub use layout::Layouts;
pub use locations::{Files, Scope, is_settings_file};
pub use plan::{NOTE, Plan};

/// The MCP server's name in every harness.
const SERVER_NAME: &str = "wakeline";

/// The error says why a file cannot be edited; the caller adds which file.
type Parsed<T> = Result<T, String>;
