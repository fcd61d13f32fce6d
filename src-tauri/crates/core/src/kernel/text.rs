//! Text that users supply: its limits, and how it is kept harmless.

use std::io::Read;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, decompose_compatible};

use super::{Code, Error, Result};

/// The most bytes in a recorded text.
pub const TEXT_LIMIT: usize = 256 * 1024;
/// The most bytes in a handle, name, direction, engine or key.
pub const LABEL_LIMIT: usize = 512;

/// Prose, trimmed and with plain line ends. `what` names it in an error.
pub fn prose(what: &str, text: &str) -> Result<String> {
    Ok(bounded(what, text, TEXT_LIMIT)?.replace("\r\n", "\n"))
}

/// Prose that may be left out or blank.
pub fn optional_prose(what: &str, text: Option<&str>) -> Result<Option<String>> {
    match text {
        Some(text) if !text.trim().is_empty() => Ok(Some(prose(what, text)?)),
        _ => Ok(None),
    }
}

/// One short line, trimmed and in composed form, so that equal labels are equal bytes.
pub fn label(what: &str, text: &str) -> Result<String> {
    let text = bounded(what, text, LABEL_LIMIT)?;
    if text.contains(char::is_control) {
        return Err(Code::Invalid
            .because(format!("{what} holds a line break or another control character")));
    }
    Ok(text.nfc().collect())
}

fn bounded<'t>(what: &str, text: &'t str, limit: usize) -> Result<&'t str> {
    let text = text.trim();
    if text.is_empty() {
        return Err(Code::Invalid.because(format!("{what} is empty")));
    }
    if text.len() > limit {
        let cause = format!("{what} has {} bytes, and the limit is {limit}", text.len());
        return Err(Code::TooLarge.because(cause));
    }
    Ok(text)
}

/// A whole UTF-8 file, or standard input for `-`, without its byte-order mark.
pub fn read_file(path: &Path, limit: u64) -> Result<String> {
    wakeline_host::expect_no_transaction("a file");
    let mut bytes = Vec::new();
    let input = wakeline_host::open_input(path).map_err(Error::file(path))?;
    input.take(limit + 1).read_to_end(&mut bytes).map_err(Error::file(path))?;
    if bytes.len() as u64 > limit {
        return Err(Code::TooLarge
            .because(format!("the file is over the limit of {limit} bytes"))
            .within(path.display()));
    }
    let text = decode(&bytes).map_err(|error| error.within(path.display()))?;
    Ok(text.to_owned())
}

pub fn decode(bytes: &[u8]) -> Result<&str> {
    let text = std::str::from_utf8(bytes).map_err(|cause| {
        Code::Invalid.because(format!("not UTF-8 text ({cause})")).hint("Save the file as UTF-8.")
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// At most `limit` bytes of `text`, ending in an ellipsis if it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let room = limit.saturating_sub('…'.len_utf8());
    let kept = &text[..text.floor_char_boundary(room)];
    format!("{}…", kept.trim_end())
}

/// The first line, short enough for a list.
pub fn headline(text: &str) -> String {
    clip(text.lines().next().unwrap_or_default(), 240)
}

/// Whether a character can steer a terminal or reorder the text around it.
pub fn moves_text(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line that cannot move a terminal's cursor or reorder the text around it.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' | '\u{2028}' | '\u{2029}' => line.push(' '),
            _ if moves_text(character) => line.extend(character.escape_unicode()),
            _ => line.push(character),
        }
    }
    line
}

/// The words of `text` without case, accents or punctuation, separated by single spaces.
pub fn normalised(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    // Marks are dropped, so their order is no matter, and each character can be decomposed alone.
    for character in text.chars() {
        decompose_compatible(character, |part| push_normalised(&mut words, part));
    }
    words.truncate(words.trim_end().len());
    words
}

fn push_normalised(words: &mut String, character: char) {
    if character.is_ascii_alphanumeric() {
        words.push(character.to_ascii_lowercase());
    } else if character.is_ascii() {
        end_word(words);
    } else if canonical_combining_class(character) != 0 {
        // An accent or another mark, which is dropped.
    } else if is_written_without_spaces(character) {
        end_word(words);
        words.push(character);
        words.push(' ');
    } else if character.is_alphanumeric() {
        words.extend(character.to_lowercase());
    } else {
        end_word(words);
    }
}

/// Thai, Lao, kana and Han, where each character counts as a word.
fn is_written_without_spaces(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn end_word(words: &mut String) {
    if !words.is_empty() && !words.ends_with(' ') {
        words.push(' ');
    }
}

pub fn capitalised(words: &str) -> String {
    let mut characters = words.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// `1 commit`, `2 branches`, `3 pieces of work`.
pub fn counted(count: impl TryInto<i64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(i64::MAX);
    let (noun, rest) = noun.split_at(noun.find(" of ").unwrap_or(noun.len()));
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}{rest}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_trimmed_and_may_be_left_blank() {
        assert_eq!(prose("the note", " one\r\ntwo\n").unwrap(), "one\ntwo");
        assert_eq!(prose("the note", " \n").unwrap_err().message, "the note is empty");
        assert_eq!(optional_prose("the note", Some(" ")).unwrap(), None);
    }

    #[test]
    fn limits_count_bytes() {
        assert!(label("the name", &"é".repeat(256)).is_ok());
        assert_eq!(label("the name", &"é".repeat(257)).unwrap_err().code, Code::TooLarge);
        assert_eq!(
            prose("the note", &"a".repeat(TEXT_LIMIT + 1)).unwrap_err().code,
            Code::TooLarge
        );
    }

    #[test]
    fn a_label_is_one_composed_line() {
        assert_eq!(label("the name", "Zoe\u{308}").unwrap(), "Zo\u{eb}");
        assert_eq!(label("the name", "one\ntwo").unwrap_err().code, Code::Invalid);
    }

    #[test]
    fn decoding_drops_a_byte_order_mark_and_refuses_other_encodings() {
        assert_eq!(decode(b"\xef\xbb\xbfhi").unwrap(), "hi");
        assert_eq!(decode(b"\xff\xfeh\0").unwrap_err().code, Code::Invalid);
    }

    #[test]
    fn clipping_counts_the_ellipsis_and_splits_no_character() {
        assert_eq!(clip("abcdef", 6), "abcdef");
        assert_eq!(clip("ab cdef", 6), "ab…");
        assert_eq!(clip("éééé", 6), "é…");
    }

    #[test]
    fn printable_text_cannot_steer_a_terminal() {
        assert_eq!(printable("a\nb\u{1b}[2J\u{202e}"), r"a b\u{1b}[2J\u{202e}");
    }

    #[test]
    fn normalising_keeps_only_the_words() {
        assert_eq!(normalised("  Crème—BRÛLÉE, ﬁne!"), "creme brulee fine");
        assert_eq!(normalised("go東京now"), "go 東 京 now");
        assert_eq!(normalised("?!"), "");
    }
}
