//! The variables of the environment. One that is blank counts as unset, as scripts and launchers expect.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::expand_home;

fn raw(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.as_encoded_bytes().trim_ascii().is_empty())
}

pub fn variable(name: &str) -> Option<String> {
    raw(name).map(|value| value.to_string_lossy().into_owned())
}

/// A path. A leading `~` is expanded, since no shell does so in an agent's settings or a launcher.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    raw(name).map(|path| expand_home(Path::new(&path)))
}
