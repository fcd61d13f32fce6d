//! Filters and merge drivers are programs that Git's config names, and that a read would run.
//! Git has no switch for them all, so each is looked up and overruled.

use std::ffi::OsString;
use std::process::Command;

use crate::{Git, Result};

/// A variable that an overruled setting takes its value from. Unlike `-c`, that suits any name.
struct StandIn {
    variable: &'static str,
    value: &'static str,
}

const NOTHING: StandIn = StandIn { variable: "WAKELINE_GIT_NOTHING", value: "" };
const NO: StandIn = StandIn { variable: "WAKELINE_GIT_NO", value: "false" };
/// Leaves the file in conflict, and names it on standard error. Git quotes `%P` for the shell.
const NO_MERGE: StandIn = StandIn {
    variable: "WAKELINE_GIT_NO_MERGE",
    value: r"printf '\0%%s%%s\0' undecided: %P >&2; exit 1",
};

/// The drivers that the config defines for one work tree.
#[derive(Default)]
pub(crate) struct Drivers {
    /// Options that overrule them.
    options: Vec<OsString>,
    pub has_filter: bool,
}

impl Drivers {
    pub fn of(git: &Git) -> Result<Drivers> {
        let mut drivers = Drivers::default();
        for key in git.records(&mut git.command(["config", "--list", "--name-only", "-z"]))? {
            let Some(stand_in) = stand_in_for(&String::from_utf8_lossy(&key)) else { continue };
            let mut option = OsString::from("--config-env=");
            option.push(wakeline_host::os_string(&key));
            option.push(format!("={}", stand_in.variable));
            drivers.options.push(option);
            drivers.has_filter |= key.starts_with(b"filter.");
        }
        Ok(drivers)
    }

    /// A command that runs none of them.
    pub fn command<'a>(&self, git: &Git, args: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = git.command(&self.options);
        for StandIn { variable, value } in [NOTHING, NO, NO_MERGE] {
            command.env(variable, value);
        }
        command.args(args);
        command
    }
}

fn stand_in_for(key: &str) -> Option<StandIn> {
    let (section, _) = key.split_once('.')?;
    let (_, setting) = key.rsplit_once('.')?;
    match (section, setting) {
        ("filter", "clean" | "smudge" | "process") => Some(NOTHING),
        ("filter", "required") => Some(NO),
        ("merge", "driver") => Some(NO_MERGE),
        _ => None,
    }
}

/// The files that a merge would have handed to a driver, from what it wrote to standard error.
pub(crate) fn left_to_a_driver(stderr: &str) -> Vec<&str> {
    stderr.split('\0').filter_map(|part| part.strip_prefix("undecided:")).collect()
}
