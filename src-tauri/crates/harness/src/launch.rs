//! The commands by which a harness starts Wakeline.

use std::path::Path;

use crate::{Error, Harness, Result};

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

    pub(crate) fn hook_command(&self, harness: Harness) -> Result<String> {
        let write =
            if wakeline_host::HAS_POSIX_SHELL { Self::shell_command } else { Self::plain_command };
        write(self, &["hook", harness.id()])
    }

    /// For `sh`, in which Git runs its own hooks on every platform.
    pub(crate) fn shell_command(&self, subcommand: &[&str]) -> Result<String> {
        let words = std::iter::once(self.program.as_str()).chain(self.args(subcommand));
        Ok(format!("{IF_INSTALLED}{}", shlex::try_join(words)?))
    }

    /// A command that PowerShell, `cmd` and Bash read alike, since a harness on Windows may use any.
    fn plain_command(&self, subcommand: &[&str]) -> Result<String> {
        let slashed = |path: &String| path.replace('\\', "/");
        let launch = Self {
            program: slashed(&self.program),
            home: self.home.as_ref().map(slashed),
            peer: self.peer.clone(),
        };
        // PowerShell would print a quoted program's name, and run nothing.
        if !is_bare(&launch.program) {
            return Err(Error::Unquotable(launch.program));
        }
        let args = launch.args(subcommand).into_iter().map(plain_word);
        Ok(format!("{} {}", launch.program, args.collect::<Result<Vec<_>>>()?.join(" ")))
    }

    /// Recognises a hook command for `harness`, whether `connect` or a person wrote it.
    pub(crate) fn of_hook(command: &str, harness: Harness) -> Option<Self> {
        let generated = command.strip_prefix(IF_INSTALLED);
        let words = shlex::split(generated.unwrap_or(command))?;
        let [program, subcommand, id, options @ ..] = words.as_slice() else { return None };
        let is_named = |name| Path::new(program).ends_with(name);
        let ours = generated.is_some() || is_named("wakeline") || is_named("wakeline.exe");
        (ours && subcommand == "hook" && id == harness.id()).then(|| Self::of(program, options))
    }

    pub(crate) fn of(program: &str, args: &[String]) -> Self {
        let value = |option: &str| {
            args.iter().enumerate().find_map(|(at, arg)| match arg.strip_prefix(option)? {
                "" => args.get(at + 1).cloned(),
                rest => rest.strip_prefix('=').map(str::to_owned),
            })
        };
        Self { program: program.to_owned(), home: value("--home"), peer: value("--peer") }
    }
}

fn is_bare(word: &str) -> bool {
    word.chars().all(|character| character.is_alphanumeric() || "-_./:".contains(character))
}

fn plain_word(word: &str) -> Result<String> {
    // Each is special between double quotes in one of the shells.
    let is_special = |character: char| character.is_control() || "\"$%!`\\“”„".contains(character);
    match word {
        _ if is_bare(word) => Ok(word.to_owned()),
        _ if word.contains(is_special) => Err(Error::Unquotable(word.to_owned())),
        _ => Ok(format!("\"{word}\"")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_windows(program: &str, home: &str, peer: &str) -> Result<String> {
        Launch { program: program.into(), home: Some(home.into()), peer: Some(peer.into()) }
            .plain_command(&["hook", "codex"])
    }

    #[test]
    fn a_windows_hook_is_plain_words_that_are_recognised_again() {
        let command = on_windows(r"C:\bin\wakeline.exe", r"D:\Zoë's team", "a&b").unwrap();
        assert_eq!(
            command,
            r#"C:/bin/wakeline.exe hook codex --home "D:/Zoë's team" --peer "a&b""#
        );
        let read = Launch::of_hook(&command, Harness::Codex).unwrap();
        assert_eq!(
            (read.home.unwrap(), read.peer.unwrap()),
            ("D:/Zoë's team".into(), "a&b".into())
        );
    }

    #[test]
    fn an_option_may_be_joined_to_its_value() {
        let read = Launch::of_hook("wakeline hook codex --peer=heron", Harness::Codex).unwrap();
        assert_eq!((read.peer.as_deref(), read.home), (Some("heron"), None));
    }

    #[test]
    fn what_a_windows_shell_would_expand_or_not_run_is_refused() {
        for peer in ["$(calc)", "%PATH%", "a\" & calc", "a`n", "a”; calc"] {
            assert!(matches!(on_windows("wakeline", "D:/team", peer), Err(Error::Unquotable(_))));
        }
        assert!(on_windows(r"C:\Program Files\wakeline.exe", "D:/team", "heron").is_err());
    }
}
