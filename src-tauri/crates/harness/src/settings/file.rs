//! One settings file, and the parts of a connection that it holds.

use std::path::PathBuf;

use super::edit::plain;
use super::{Parsed, codex, hooks, plugin, server, tools};
use crate::{Harness, Launch, Scope};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Hooks,
    Server,
    /// Claude Code's list of the tools that it may call unasked.
    Permissions,
    /// The same for Gemini CLI, in a file of Wakeline's own.
    Policy,
    /// All of a connection to OpenCode, in a file of Wakeline's own.
    Plugin,
}

#[derive(Debug)]
pub struct File {
    /// Its path from the work tree's root, or from the user's folder of settings.
    pub name: &'static str,
    pub path: PathBuf,
    pub(super) harness: Harness,
    pub(super) scope: Scope,
    pub(super) parts: &'static [Part],
}

impl File {
    /// Whether this version of the file, such as the committed one, starts Wakeline.
    pub fn starts_wakeline(&self, text: &str) -> bool {
        self.launch(&plain(text)).is_ok_and(|launch| launch.is_some())
    }

    pub(super) fn add(&self, text: &str, launch: &Launch) -> Parsed<String> {
        let mut text = text.to_owned();
        for part in self.parts {
            text = match part {
                Part::Hooks => hooks::add(&text, self.harness, launch)?,
                Part::Server if self.is_server_the_users(&text)? => text,
                Part::Server if self.harness == Harness::Codex => codex::add(&text, launch)?,
                Part::Server => server::add(&text, self.harness, launch)?,
                Part::Permissions => tools::add_permissions(&text)?,
                Part::Policy => tools::add_policy(&text)?,
                Part::Plugin => plugin::add(&text, launch)?,
            };
        }
        Ok(text)
    }

    /// The rules for Wakeline's tools in a file that is not connected yet, which the user wrote.
    pub(super) fn users_rules(&self, text: &str) -> Parsed<Vec<String>> {
        if !self.parts.contains(&Part::Permissions) || !self.hooks(text)?.is_empty() {
            return Ok(Vec::new());
        }
        tools::find_permissions(text)
    }

    /// The text without Wakeline's entries, which is empty if it held nothing else.
    pub(super) fn remove(&self, text: &str, users_rules: &[String]) -> Parsed<String> {
        let had_hooks = !self.hooks(text)?.is_empty();
        let mut text = text.to_owned();
        for part in self.parts.iter().rev() {
            text = match part {
                Part::Hooks => hooks::remove(&text, self.harness, self.scope)?,
                Part::Server if self.server(&text)?.is_none() => text,
                Part::Server if self.harness == Harness::Codex => codex::remove(&text)?,
                Part::Server => server::remove(&text, self.harness)?,
                // Without the hooks beside them, they are rules that the user wrote.
                Part::Permissions if !had_hooks => text,
                Part::Permissions => tools::remove_permissions(&text, users_rules)?,
                Part::Policy => tools::remove_policy(&text),
                Part::Plugin if had_hooks => String::new(),
                Part::Plugin => text,
            };
        }
        Ok(text)
    }

    /// How its hooks, or else its server, start Wakeline.
    pub(super) fn launch(&self, text: &str) -> Parsed<Option<Launch>> {
        match self.hooks(text)?.pop() {
            Some(hook) => Ok(Some(hook.launch)),
            None => self.server(text),
        }
    }

    pub(super) fn has_hooks(&self) -> bool {
        self.parts.contains(&Part::Hooks) || self.parts.contains(&Part::Plugin)
    }

    pub(super) fn hooks(&self, text: &str) -> Parsed<Vec<hooks::Found>> {
        let mut found = Vec::new();
        if self.parts.contains(&Part::Hooks) {
            found = hooks::find(text, self.harness)?;
        } else if self.parts.contains(&Part::Plugin) {
            found = plugin::hooks(text);
        }
        found.retain(|hook| hook.launch.scope() == self.scope);
        Ok(found)
    }

    /// The server that `connect` manages.
    pub(super) fn server(&self, text: &str) -> Parsed<Option<Launch>> {
        Ok(self.any_server(text)?.filter(|launch| launch.scope() == self.scope))
    }

    /// A server that was registered by hand for every folder, perhaps over SSH, is left as it is.
    pub(super) fn is_server_the_users(&self, text: &str) -> Parsed<bool> {
        Ok(self.any_server(text)?.is_some_and(|launch| launch.scope() != self.scope)
            && self.scope == Scope::Personal)
    }

    fn any_server(&self, text: &str) -> Parsed<Option<Launch>> {
        if self.parts.contains(&Part::Plugin) {
            Ok(plugin::launch(text))
        } else if !self.parts.contains(&Part::Server) {
            Ok(None)
        } else if self.harness == Harness::Codex {
            codex::find(text)
        } else {
            server::find(text, self.harness)
        }
    }
}
