//! The command with which a person takes up a conversation again.

use std::path::Path;

use wakeline_host::HAS_POSIX_SHELL;

use crate::Harness;

impl Harness {
    /// None if the id or the folder could not be pasted into a shell safely. Both come from a hook's input.
    pub fn resume_command(self, folder: &Path, session: &str) -> Option<String> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
        if session.starts_with('-') || !session.chars().all(is_plain) {
            return None;
        }
        let resume = match self {
            Harness::ClaudeCode => "claude --resume",
            Harness::Codex => "codex resume",
            Harness::Gemini => "gemini --resume",
            Harness::Cursor => "cursor-agent --resume",
            Harness::OpenCode => "opencode --session",
        };
        Shell::USUAL.in_folder(folder.to_str()?, &format!("{resume} {session}"))
    }
}

/// Words as one line to paste into a shell. None if one of them cannot be quoted safely.
pub fn shell_line(words: &[impl AsRef<str>]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    Shell::USUAL.line(&words)
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    const USUAL: Shell = if HAS_POSIX_SHELL { Shell::Posix } else { Shell::PowerShell };

    fn line(self, words: &[&str]) -> Option<String> {
        // A terminal would act on one, however it is quoted.
        if words.iter().any(|word| word.contains(char::is_control)) {
            return None;
        }
        if let Shell::Posix = self {
            return shlex::try_join(words.iter().copied()).ok();
        }
        // PowerShell takes all that is between single quotes as it is, and curly ones for straight ones.
        let (program, arguments) = words.split_first()?;
        let mut line = program.to_string();
        for argument in arguments {
            if argument.contains(['\'', '‘', '’', '‚', '‛']) {
                return None;
            }
            line.push_str(&format!(" '{argument}'"));
        }
        Some(line)
    }

    /// A line that enters `folder`, and runs `command` only if that worked.
    fn in_folder(self, folder: &str, command: &str) -> Option<String> {
        match self {
            Shell::Posix => Some(format!("{} && {command}", self.line(&["cd", folder])?)),
            // The PowerShell that comes with Windows has no `&&`, and takes brackets for a pattern.
            Shell::PowerShell => {
                let enter = self.line(&["cd -LiteralPath", folder])?;
                Some(format!("{enter}; if ($?) {{ {command} }}"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn a_folder_is_quoted_and_an_odd_id_is_refused() {
        let command = |folder: &str, id| Harness::Codex.resume_command(Path::new(folder), id);
        assert_eq!(command("/a b/$(c)", "1-2").unwrap(), "cd '/a b/$(c)' && codex resume 1-2");
        assert_eq!(command("/a\nb", "1"), None);
        assert_eq!(command("/a", "1; ls"), None);
        assert_eq!(command("/a", "--yolo"), None);
    }

    #[test]
    fn powershell_takes_the_folder_as_it_is() {
        let line = |folder| Shell::PowerShell.in_folder(folder, "codex resume 1");
        let expected = r"cd -LiteralPath 'C:\a [$b]'; if ($?) { codex resume 1 }";
        assert_eq!(line(r"C:\a [$b]").unwrap(), expected);
        assert_eq!(line(r"C:\Ada’s"), None);
    }
}
