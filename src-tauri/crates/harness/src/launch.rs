//! The commands by which a harness starts Wakeline.

use std::path::Path;

use crate::{Harness, Result};

/// Runs its arguments if the program exists, and otherwise succeeds in silence, so that committed
/// hooks do nothing on a machine without Wakeline. As one simple command it also survives the
/// pipes and redirections that harnesses put around a hook.
const IF_INSTALLED: &str = r#"sh -c 'command -v "$0" >/dev/null || exit 0; exec "$0" "$@"' "#;

/// How to start Wakeline.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Launch {
    /// A name on the `PATH`, or an absolute path.
    pub program: String,
    /// The home, unless it is the default one.
    pub home: Option<String>,
    /// The peer to wake, unless the work tree decides.
    pub peer: Option<String>,
}

impl Launch {
    pub(crate) fn args<'a>(&'a self, subcommand: &[&'a str]) -> Vec<&'a str> {
        let mut args = subcommand.to_vec();
        for (option, value) in [("--home", &self.home), ("--peer", &self.peer)] {
            args.extend(value.iter().flat_map(|value| [option, value]));
        }
        args
    }

    pub(crate) fn shell_command(&self, subcommand: &[&str]) -> Result<String> {
        let words = std::iter::once(self.program.as_str()).chain(self.args(subcommand));
        Ok(format!("{IF_INSTALLED}{}", shlex::try_join(words)?))
    }

    /// Recognises a hook command for `harness`, whether `connect` or a person wrote it.
    pub(crate) fn of_hook(command: &str, harness: Harness) -> Option<Self> {
        let generated = command.strip_prefix(IF_INSTALLED);
        let words = shlex::split(generated.unwrap_or(command))?;
        let [program, subcommand, id, options @ ..] = words.as_slice() else { return None };
        let ours = generated.is_some() || Path::new(program).ends_with("wakeline");
        (ours && subcommand == "hook" && id == harness.id()).then(|| Self::of(program, options))
    }

    pub(crate) fn of(program: &str, args: &[String]) -> Self {
        let value = |option| args.iter().skip_while(|arg| *arg != option).nth(1).cloned();
        Self { program: program.to_owned(), home: value("--home"), peer: value("--peer") }
    }
}
