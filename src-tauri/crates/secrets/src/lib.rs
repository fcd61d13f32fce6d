//! Finds credentials in text, and masks them.
//!
//! A secret is known by its issuer's prefix, by the name that it is given, or by the syntax around
//! it, and never by entropy alone, so commit hashes and ids survive. Every hook process runs this, so
//! most of it is plain scanning, and a regex is compiled only once its cue has appeared.

use std::borrow::Cow;
use std::ops::Range;

pub mod first_rules;
mod looks;
mod names;
mod patterns;
mod settings;
mod tokens;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// Adds the byte ranges of the secrets in a text to a list.
type Finder = fn(&str, &mut Vec<Range<usize>>);

/// Masks every secret in prose, a command or a file's content. Borrows a text that has none.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_found(text, &[tokens::find, settings::find, patterns::find])
}

/// Masks only unmistakable credentials. A path, branch or handle must be found again by what is
/// stored, so `token=3fa9c0d1/` is a folder here.
pub fn mask_name(name: &str) -> Cow<'_, str> {
    mask_found(name, &[tokens::find, patterns::find_unmistakable])
}

fn mask_found<'t>(text: &'t str, finders: &[Finder]) -> Cow<'t, str> {
    let mut text = Cow::Borrowed(text);
    // A mask changes what its neighbours look like. Going on until nothing is found makes masking a
    // second time change nothing.
    loop {
        let mut secrets = Vec::new();
        for find in finders {
            find(&text, &mut secrets);
        }
        secrets.retain(|secret| !text[secret.clone()].contains(MASK.trim_end_matches(']')));
        if secrets.is_empty() {
            return text;
        }
        text = Cow::Owned(replace(&text, secrets));
    }
}

/// Secrets that overlap become one mask.
fn replace(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked.push_str(&text[done..secret.start]);
            masked.push_str(MASK);
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}
