//! The part of a failing check's output that is kept.

use std::sync::LazyLock;

use regex::Regex;

use crate::kernel::{mask_secrets, text};

const MOST_LINES: usize = 40;
const MOST_BYTES: usize = 4096;
const MOST_BYTES_OF_LINE: usize = 400;

/// A terminal's colours, cursor moves, links and titles.
static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b\(B")
        .expect("the pattern is tested")
});

/// The last lines as plain text, or None if there are none.
pub(super) fn last_lines(output: &str) -> Option<String> {
    // Colours go first and the cut comes last, because either could split a secret.
    let masked = mask_secrets(&ESCAPES.replace_all(output, ""));
    let mut kept = Vec::new();
    let mut bytes = 0;
    for line in masked.trim_end().lines().rev().take(MOST_LINES) {
        // A progress bar draws over its own line.
        let shown = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let line = text::clip(&text::printable(&shown.replace('\t', "    ")), MOST_BYTES_OF_LINE);
        bytes += line.len() + 1;
        if bytes > MOST_BYTES {
            break;
        }
        kept.push(line);
    }
    kept.reverse();
    if kept.is_empty() { None } else { Some(kept.join("\n")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_is_kept_within_both_bounds() {
        let numbers: String = (1..=100).map(|number| format!("{number}\n")).collect();
        let kept = last_lines(&numbers).unwrap();
        assert!(kept.starts_with("61\n") && kept.ends_with("\n100"));

        let wide = last_lines(&format!("{}\n", "é ".repeat(900)).repeat(30)).unwrap();
        assert_eq!(wide.lines().count(), 10);
        assert_eq!(last_lines(" \n\n"), None);
    }

    #[test]
    fn nothing_is_left_that_steers_a_terminal() {
        let output = "10%\r99%\r\x1b[31mFAIL\x1b[0m\ta\x07\r\n";
        assert_eq!(last_lines(output).unwrap(), r"FAIL    a\u{7}");
    }

    #[test]
    fn a_secret_is_masked_though_a_colour_parts_it_from_its_name() {
        let kept = last_lines("password=\x1b[1mk3Jx9Qw2Lp7Zr\x1b[0m").unwrap();
        assert_eq!(kept, "password=[masked]");
    }
}
