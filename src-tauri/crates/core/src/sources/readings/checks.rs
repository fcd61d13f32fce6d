//! Commands that the operator allows as sources. A peer can name one, and never supply one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use wakeline_host::{ShellOutcome, run_shell};

use crate::kernel::prelude::*;
use crate::record::claims::Source;

const TIMEOUT: Span = Span::minutes(5);

#[derive(Default, Deserialize)]
pub struct Checks(pub BTreeMap<String, Check>);

#[derive(Deserialize)]
pub struct Check {
    pub command: String,
    /// Where it runs. The default is the work tree of the peer that names it.
    pub dir: Option<PathBuf>,
    pub timeout: Option<Span>,
    /// Whether it also runs by itself, when a turn ends in a work tree that has changed.
    #[serde(default)]
    pub automatic: bool,
    /// The one repository, by id or name, in which it runs by itself.
    pub repository: Option<String>,
}

impl Setting for Checks {
    const KEY: &str = "checks";

    fn check(&self) -> Result<()> {
        // An empty command would pass, and prove nothing.
        let command = |(name, check): (&String, &Check)| {
            text::prose("the command", &check.command).map_err(|error| error.within(name))
        };
        self.0.iter().try_for_each(|check| command(check).map(drop))
    }
}

impl Check {
    pub fn named(call: &Call, name: &str) -> Result<Check> {
        let Checks(mut checks) = call.setting()?;
        checks.remove(name).ok_or_else(|| {
            let error = Code::NotFound.because("the operator's config has no check of that name");
            let known: Vec<&str> = checks.keys().map(String::as_str).collect();
            error.hint(match known[..] {
                [] => {
                    "The operator adds one in config.toml, as [checks.NAME] with a command.".into()
                }
                _ => format!("It has: {}.", known.join(", ")),
            })
        })
    }

    pub fn source(&self, call: &Call, name: &str, worktree: &Path) -> Source {
        let dir = self.dir.as_ref().map_or_else(
            || worktree.into(),
            |dir| call.app.home().join(wakeline_host::expand_home(dir)),
        );
        Source::Check { name: name.into(), dir }
    }

    /// How it ended, and whether that was a failure.
    pub(super) fn run(&self, dir: &Path) -> Result<(String, bool)> {
        let limit = self.timeout.unwrap_or(TIMEOUT);
        Ok(match run_shell(&self.command, dir, limit.duration()).map_err(Error::file(dir))? {
            ShellOutcome::Exited(status) if status.success() => ("passed".into(), false),
            ShellOutcome::Exited(status) => (format!("failed ({status})"), true),
            ShellOutcome::TimedOut => (format!("was stopped at its limit of {limit}"), true),
        })
    }
}
