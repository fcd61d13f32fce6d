//! Commands that the operator allows as sources. A peer can name one, and never supply one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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
    /// Whether a peer may start it. It runs the peer's code outside the agent's sandbox.
    #[serde(default)]
    pub peers: bool,
    /// The one repository, by id or name, in which it runs by itself.
    pub repository: Option<String>,
    /// False for one that came from a backup, until the operator says yes.
    pub approved: Option<bool>,
}

impl Setting for Checks {
    const KEY: &str = "checks";

    fn check(&self) -> Result<()> {
        // An empty command would pass, and prove nothing.
        for (name, check) in &self.0 {
            text::prose("the command", &check.command).map_err(|error| error.within(name))?;
        }
        Ok(())
    }
}

impl Check {
    pub fn named(call: &Call, name: &str) -> Result<Check> {
        let Checks(mut checks) = call.setting()?;
        if let Some(check) = checks.remove(name) {
            if check.approved == Some(false) {
                let error = Code::Denied.because("the check waits for the operator's yes");
                return Err(error.hint(
                    "It came from a backup. The operator allows it in Settings, or with \
                     `wakeline config set checks.NAME.approved true`.",
                ));
            }
            return Ok(check);
        }
        let known: Vec<&str> = checks.keys().map(String::as_str).collect();
        let hint = if known.is_empty() {
            "The operator adds one in config.toml, as [checks.NAME] with a command.".to_owned()
        } else {
            format!("It has: {}.", known.join(", "))
        };
        Err(Code::NotFound.because("the operator's config has no check of that name").hint(hint))
    }

    /// Like [`Check::named`], but it refuses a peer that the operator has not let start the check.
    pub fn startable(call: &Call, name: &str) -> Result<Check> {
        let check = Check::named(call, name)?;
        if call.peer().is_some() && !check.peers {
            let error = Code::Denied.because(format!(
                "a peer may not start the check {name}, because it would run the peer's code \
                 outside the agent's sandbox"
            ));
            return Err(error.hint(format!(
                "The operator can allow it in Settings, or with `peers = true` under \
                 [checks.{name}] in config.toml."
            )));
        }
        Ok(check)
    }

    pub fn source(&self, home: &Path, name: &str, worktree: &Path) -> Source {
        let dir = match &self.dir {
            Some(dir) => home.join(wakeline_host::expand_home(dir)),
            None => worktree.to_owned(),
        };
        Source::Check { name: name.into(), dir: wakeline_git::as_text(&dir) }
    }

    pub(super) fn time_limit(&self) -> Span {
        self.timeout.unwrap_or(TIMEOUT)
    }
}
