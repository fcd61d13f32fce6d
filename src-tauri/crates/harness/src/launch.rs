//! The commands by which a harness starts Wakeline.

use std::path::Path;

use crate::{Error, Harness, Result, Scope};

/// Runs its arguments if the program exists, and otherwise succeeds in silence, so that committed
/// hooks do nothing on a machine without Wakeline. As one simple command it also survives the
/// pipes and redirections that harnesses put around a hook.
const IF_INSTALLED: &str = r#"sh -c 'command -v "$0" >/dev/null || exit 0; exec "$0" "$@"' "#;

const IF_CONNECTED: &str = "--if-connected";

/// How to start Wakeline.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Launch {
    /// A name on the `PATH`, or an absolute path.
    pub program: String,
    /// The home, unless it is the default one.
    pub home: Option<String>,
    /// The peer to wake, unless the work tree decides.
    pub peer: Option<String>,
    /// For an entry in the user's own settings: the homes whose connected folders it acts in.
    pub if_connected: Vec<String>,
}

impl Launch {
    pub(crate) fn scope(&self) -> Scope {
        if self.if_connected.is_empty() { Scope::Shared } else { Scope::Personal }
    }

    pub(crate) fn hook_args(&self, harness: Harness) -> Vec<&str> {
        let mut args = vec!["hook", harness.id()];
        args.extend(self.options());
        args
    }

    pub(crate) fn server_args(&self, harness: Harness) -> Vec<&str> {
        let mut args = vec!["mcp"];
        // Left out where nothing needs it, so that a teammate's earlier version still starts.
        if self.scope() == Scope::Personal || harness == Harness::Cursor {
            args.extend(["--harness", harness.id()]);
        }
        if harness == Harness::Cursor {
            // Cursor starts its servers in the user's folder, and fills this in.
            args.extend(["--dir", "${workspaceFolder}"]);
        }
        args.extend(self.options());
        args
    }

    fn options(&self) -> Vec<&str> {
        let mut options = Vec::new();
        if let Some(home) = &self.home {
            options.extend(["--home", home]);
        }
        if let Some(peer) = &self.peer {
            options.extend(["--peer", peer]);
        }
        for home in &self.if_connected {
            options.extend([IF_CONNECTED, home]);
        }
        options
    }

    pub(crate) fn hook_command(&self, harness: Harness) -> Result<String> {
        if !wakeline_host::HAS_POSIX_SHELL {
            return self.plain_command(harness);
        }
        let mut words = vec![self.program.as_str()];
        words.extend(self.hook_args(harness));
        Ok(format!("{IF_INSTALLED}{}", shlex::try_join(words)?))
    }

    /// A command that PowerShell, `cmd` and Bash read alike, since a harness on Windows may use any.
    fn plain_command(&self, harness: Harness) -> Result<String> {
        let slashed = |path: &String| path.replace('\\', "/");
        let launch = Self {
            program: slashed(&self.program),
            home: self.home.as_ref().map(slashed),
            peer: self.peer.clone(),
            if_connected: self.if_connected.iter().map(slashed).collect(),
        };
        // PowerShell would print a quoted program's name, and run nothing.
        if !is_bare(&launch.program) {
            return Err(Error::Unquotable(launch.program));
        }
        let mut words = vec![launch.program.clone()];
        for arg in launch.hook_args(harness) {
            words.push(plain_word(arg)?);
        }
        Ok(words.join(" "))
    }

    /// Recognises a hook command for `harness`, whether `connect` or a person wrote it.
    pub(crate) fn of_hook(command: &str, harness: Harness) -> Option<Self> {
        let generated = command.strip_prefix(IF_INSTALLED);
        let words = shlex::split(generated.unwrap_or(command))?;
        let [program, subcommand, id, options @ ..] = words.as_slice() else { return None };
        let is_named = |name| Path::new(program).ends_with(name);
        let is_ours = generated.is_some() || is_named("wakeline") || is_named("wakeline.exe");
        if is_ours && subcommand == "hook" && id == harness.id() {
            Some(Self::of(program, options))
        } else {
            None
        }
    }

    pub(crate) fn of(program: &str, args: &[String]) -> Self {
        Self {
            program: program.to_owned(),
            home: values(args, "--home").pop(),
            peer: values(args, "--peer").pop(),
            if_connected: values(args, IF_CONNECTED),
        }
    }
}

/// Each value that is given as `option value` or `option=value`.
fn values(args: &[String], option: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        if arg == option {
            values.extend(args.next().cloned());
        } else if let Some(value) = arg.strip_prefix(&format!("{option}=")) {
            values.push(value.to_owned());
        }
    }
    values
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
        let launch = Launch {
            program: program.into(),
            home: Some(home.into()),
            peer: Some(peer.into()),
            if_connected: Vec::new(),
        };
        launch.plain_command(Harness::Codex)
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
