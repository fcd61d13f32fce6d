//! The words that a text is found by. An identifier in camel case is found by its parts as well.

use crate::kernel::text;

/// Anything longer is a hash or encoded data, whose capitals mean nothing.
const IDENTIFIER_LIMIT: usize = 64;

/// Normalised and separated by single spaces. `parseConfigFile` also gives `parse`, `config`, `file`
/// and `configfile`, so that a query need not be split.
pub fn of(whole: &str) -> String {
    let mut inner = String::new();
    for word in whole.split(|character: char| !character.is_alphanumeric()) {
        if word.len() > IDENTIFIER_LIMIT || !word.contains(char::is_uppercase) {
            continue;
        }
        let mut start = 0;
        for hump in humps(word) {
            inner.extend([" ", &word[start..hump], " ", &word[hump..]]);
            start = hump;
        }
    }
    if inner.is_empty() {
        text::normalised(whole)
    } else {
        text::normalised(&format!("{whole}{inner}"))
    }
}

/// Where each part but the first begins: at a capital after a small letter or a digit, and at the
/// last of several capitals that a small letter follows, as in `HTTPServer`.
fn humps(word: &str) -> Vec<usize> {
    let mut humps = Vec::new();
    let mut characters = word.char_indices().peekable();
    let mut previous: Option<char> = None;
    while let Some((index, character)) = characters.next() {
        let next_is_small = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        if let Some(previous) = previous
            && character.is_uppercase()
            && (!previous.is_uppercase() || next_is_small)
        {
            humps.push(index);
        }
        previous = Some(character);
    }
    humps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_gives_itself_its_parts_and_its_endings() {
        assert_eq!(of("Fix parseConfigFile"), "fix parseconfigfile parse configfile config file");
        assert_eq!(of("HTTPServer"), "httpserver http server");
        assert_eq!(of("utf8Été"), "utf8ete utf8 ete");
    }

    #[test]
    fn plain_words_and_long_data_stay_whole() {
        assert_eq!(of("Fix the README"), "fix the readme");
        assert_eq!(of(&"aB".repeat(40)), "ab".repeat(40));
    }
}
