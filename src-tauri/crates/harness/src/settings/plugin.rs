//! Wakeline's plugin for OpenCode: a fixed script, with one JSON value of settings.

use serde::{Deserialize, Serialize};

use super::Parsed;
use super::hooks::Found;
use super::tools::ALLOWED;
use crate::{Harness, Launch};

const SCRIPT: &str = include_str!("opencode.js");
const SETTINGS_START: &str = "const SETTINGS = ";

#[derive(Serialize, Deserialize)]
struct Settings {
    program: String,
    hook: Vec<String>,
    mcp: Vec<String>,
    events: Vec<Event>,
    allowed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Event {
    name: String,
    seconds: u32,
}

pub fn add(text: &str, launch: &Launch) -> Parsed<String> {
    if !text.is_empty() && !text.starts_with(SCRIPT.lines().next().unwrap_or_default()) {
        return Err("Wakeline did not write it, and needs its name".into());
    }
    let harness = Harness::OpenCode;
    let mut events = Vec::new();
    for hook in harness.hooks() {
        events.push(Event { name: hook.event.to_owned(), seconds: hook.timeout_seconds });
    }
    let settings = Settings {
        program: launch.program.clone(),
        hook: owned(&launch.hook_args(harness)),
        mcp: owned(&launch.server_args(harness)),
        events,
        allowed: owned(ALLOWED),
    };
    let json = serde_json::to_string(&settings).map_err(|error| error.to_string())?;
    Ok(SCRIPT.replace(&format!("{SETTINGS_START}{{}}"), &format!("{SETTINGS_START}{json}")))
}

pub fn launch(text: &str) -> Option<Launch> {
    let settings = settings(text)?;
    Some(Launch::of(&settings.program, &settings.mcp))
}

pub fn hooks(text: &str) -> Vec<Found> {
    let Some(settings) = settings(text) else { return Vec::new() };
    let launch = Launch::of(&settings.program, &settings.hook);
    let found = |event: Event| Found { event: event.name, launch: launch.clone() };
    settings.events.into_iter().map(found).collect()
}

fn settings(text: &str) -> Option<Settings> {
    let (_, rest) = text.split_once(SETTINGS_START)?;
    Settings::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}
