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
        let enter = shell_line(&["cd", folder.to_str()?])?;
        Some(format!("{enter} && {resume} {session}"))
    }
}

/// Words as one line to paste into a shell. None if one holds a control character, which a terminal
/// would act on however it is quoted.
pub fn shell_line(words: &[impl AsRef<str>]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    if words.iter().any(|word| word.contains(char::is_control)) {
        return None;
    }
    if HAS_POSIX_SHELL {
        return shlex::try_join(words).ok();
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_quoted_and_an_odd_id_is_refused() {
        let command = |folder: &str, id| Harness::Codex.resume_command(Path::new(folder), id);
        assert_eq!(command("/a b/$(c)", "1-2").unwrap(), "cd '/a b/$(c)' && codex resume 1-2");
        assert_eq!(command("/a\nb", "1"), None);
        assert_eq!(command("/a", "1; ls"), None);
        assert_eq!(command("/a", "--yolo"), None);
    }
}
