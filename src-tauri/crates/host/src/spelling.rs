//! Paths and programs as other programs spell them, which on Windows is in several ways.

use std::path::PathBuf;

/// A path that an agent or its shell wrote, as this system reads it.
pub fn written_path(written: &str) -> PathBuf {
    if cfg!(windows)
        && let Some(path) = with_drive(written)
    {
        return path.into();
    }
    written.into()
}

/// Cursor writes `C:\code` as `/c:/code`, and Git's Bash as `/c/code`.
fn with_drive(written: &str) -> Option<String> {
    let rest = written.strip_prefix('/')?;
    let (first, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let drive = first.strip_suffix(':').unwrap_or(first);
    if drive.len() != 1 || !drive.as_bytes()[0].is_ascii_alphabetic() {
        return None;
    }
    Some(format!(r"{}:\{}", drive.to_uppercase(), rest.replace('/', r"\")))
}

/// The program that a command's first word names: in lower case, with no folder and no `.exe`.
pub fn program_name(word: &str) -> String {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word).to_lowercase();
    file.strip_suffix(".exe").unwrap_or(&file).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_behind_a_slash_is_a_drive() {
        assert_eq!(with_drive("/c:/Users/Zoë/shop").unwrap(), r"C:\Users\Zoë\shop");
        assert_eq!(with_drive("/d/code/shop").unwrap(), r"D:\code\shop");
        assert_eq!(with_drive("/C:").unwrap(), r"C:\");
    }

    #[test]
    fn any_other_path_has_none() {
        for path in ["", "/", "/code/shop", "c/shop", r"C:\shop", "//server/share", "/é/a", "/1/a"]
        {
            assert_eq!(with_drive(path), None, "{path}");
        }
    }

    #[test]
    fn a_program_has_one_name_however_it_is_spelled() {
        for word in ["git", "/usr/bin/git", r"C:\Program Files\Git\cmd\Git.EXE", "C:/bin/git.exe"] {
            assert_eq!(program_name(word), "git");
        }
    }
}
