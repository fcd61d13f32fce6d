//! The first step of `hook` and `mcp`: whether to act at all, in which home, and as which peer.
//!
//! An entry in the user's own settings starts Wakeline in every folder, and carries `--if-connected`.

use std::path::{Path, PathBuf};

use clap::Args;
use wakeline_core::runs::connections::{
    Entrance, find_entrance, find_hooks_entrance, is_echo, listed_homes,
};
use wakeline_harness::{Harness, Payload};
use wakeline_host::{Host, System, expand_home, path_variable};

use crate::context::Context;
use crate::harness::RunOptions;

#[derive(Args)]
pub struct Gate {
    /// Do nothing, unless `connect` has connected the folder in this home. It may be repeated
    #[arg(long, value_name = "HOME")]
    if_connected: Vec<PathBuf>,
}

impl Gate {
    /// The context in which a hook that was set for `harness` goes on. None if it has nothing to do.
    pub fn admit_hook(
        &self,
        harness: Harness,
        payload: &mut Payload,
        run: &mut RunOptions,
        context: &Context,
    ) -> Option<Context> {
        // Cursor also runs Claude Code's hooks, so the two may be each other's echo.
        let mut harnesses = vec![harness];
        if !self.is_personal() && payload.harness == Harness::Cursor {
            harnesses = vec![Harness::Cursor, Harness::ClaudeCode];
        }
        let place = format!("{harness} {}", if self.is_personal() { "personal" } else { "shared" });
        let folder = run_folder(harness, payload);
        let Some(entrance) = self.hooks_entrance(&harnesses, &folder, payload, context) else {
            let context = self.unconnected(context)?;
            if payload.harness == Harness::Cursor
                && let Ok(home) = context.home()
                && is_echo(&home, &place, payload, System.now().into())
            {
                return None;
            }
            return Some(context);
        };
        if is_echo(&entrance.home, &place, payload, System.now().into()) {
            return None;
        }
        if entrance.plain_root.is_some() {
            payload.dir.clone_from(&entrance.plain_root);
        }
        Some(enter(entrance, run, context))
    }

    /// The same for a doorbell. It gets the input of the hook beside it, and is no echo of that.
    pub fn admit_doorbell(&self, payload: &Payload, context: &Context) -> Option<Context> {
        let folder = run_folder(payload.harness, payload);
        match self.hooks_entrance(&[payload.harness], &folder, payload, context) {
            Some(entrance) => Some(within(entrance, context)),
            None => self.unconnected(context),
        }
    }

    /// The same for an MCP server, which moves to `dir` if that is a folder.
    pub fn admit_server(
        &self,
        harness: Option<Harness>,
        dir: Option<&Path>,
        run: &mut RunOptions,
        context: &Context,
    ) -> Option<Context> {
        let mut context = context.clone();
        context.named_home = context.named_home.and_then(|home| std::path::absolute(home).ok());
        if let Some(dir) = dir {
            move_to(&expand_home(dir));
        }
        let harnesses = harness.map_or(Harness::ALL.to_vec(), |harness| vec![harness]);
        let here = std::env::current_dir().unwrap_or_default();
        let homes = self.homes(&harnesses, &context);
        let Some(entrance) = find_entrance(&homes, &harnesses, &here) else {
            return self.unconnected(&context);
        };
        if let Some(root) = &entrance.plain_root {
            move_to(root);
        }
        Some(enter(entrance, run, &context))
    }

    fn is_personal(&self) -> bool {
        !self.if_connected.is_empty()
    }

    fn hooks_entrance(
        &self,
        harnesses: &[Harness],
        dir: &Path,
        payload: &Payload,
        context: &Context,
    ) -> Option<Entrance> {
        let homes = self.homes(harnesses, context);
        find_hooks_entrance(&homes, harnesses, dir, payload, System.now().into())
    }

    /// A project's entry follows a personal connection of its folder, so that both reach one peer.
    fn homes(&self, harnesses: &[Harness], context: &Context) -> Vec<PathBuf> {
        if self.is_personal() {
            return self.if_connected.clone();
        }
        let mut homes = Vec::from_iter(context.home().ok());
        if context.named_home.is_none() {
            for &harness in harnesses {
                homes.extend(listed_homes(harness));
            }
        }
        homes
    }

    fn unconnected(&self, context: &Context) -> Option<Context> {
        if self.is_personal() { None } else { Some(context.clone()) }
    }
}

fn enter(entrance: Entrance, run: &mut RunOptions, context: &Context) -> Context {
    if entrance.peer.is_some() {
        run.peer.clone_from(&entrance.peer);
    }
    within(entrance, context)
}

fn within(entrance: Entrance, context: &Context) -> Context {
    Context { named_home: Some(entrance.home.clone()), entrance: Some(entrance), ..context.clone() }
}

/// Where the run started, if its harness says so. A payload's folder follows the agent's `cd`.
fn run_folder(harness: Harness, payload: &Payload) -> PathBuf {
    let started_in = match harness {
        Harness::ClaudeCode => path_variable("CLAUDE_PROJECT_DIR"),
        Harness::Gemini => path_variable("GEMINI_PROJECT_DIR"),
        _ => None,
    };
    let here = std::env::current_dir().unwrap_or_default();
    here.join(started_in.or(payload.dir.clone()).unwrap_or_default())
}

/// Cursor leaves `${workspaceFolder}` as it is in a window with no folder.
fn move_to(dir: &Path) {
    if let Err(cause) = std::env::set_current_dir(dir) {
        tracing::warn!("the server stays where it was started, not in {}: {cause}", dir.display());
    }
}
