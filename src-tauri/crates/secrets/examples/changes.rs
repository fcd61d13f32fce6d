//! Shows what masking would change in a repository's commit messages, so that each change can be judged:
//!
//! ```sh
//! git -C REPOSITORY log --all -z --format=%B | cargo run -q -p wakeline-secrets --example changes
//! ```

use std::io::{self, BufRead, Write};

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    let mut messages = 0;
    let mut changed = 0;
    for message in io::stdin().lock().split(0) {
        let message = String::from_utf8_lossy(&message?).into_owned();
        let masked = wakeline_secrets::mask(&message);
        messages += 1;
        if masked == message {
            continue;
        }
        changed += 1;
        for line in lines_only_in(&message, &masked) {
            writeln!(out, "- {}", line.escape_debug())?;
        }
        for line in lines_only_in(&masked, &message) {
            writeln!(out, "+ {}", line.escape_debug())?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{changed} of {messages} messages changed")
}

fn lines_only_in<'t>(text: &'t str, other: &str) -> impl Iterator<Item = &'t str> {
    text.lines().filter(|line| !other.lines().any(|kept| kept == *line))
}
