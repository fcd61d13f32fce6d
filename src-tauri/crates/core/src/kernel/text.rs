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
    text.filter(|text| !text.trim().is_empty()).map(|text| prose(what, text)).transpose()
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
    match text.trim() {
        "" => Err(Code::Invalid.because(format!("{what} is empty"))),
        text if text.len() > limit => Err(Code::TooLarge
            .because(format!("{what} has {} bytes, and the limit is {limit}", text.len()))),
        text => Ok(text),
    }
}

/// A whole UTF-8 file, or standard input for `-`, without its byte-order mark.
pub fn read_file(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let input = wakeline_host::open_input(path).map_err(Error::file(path))?;
    input.take(limit + 1).read_to_end(&mut bytes).map_err(Error::file(path))?;
    if bytes.len() as u64 > limit {
        return Err(Code::TooLarge
            .because(format!("the file is over the limit of {limit} bytes"))
            .within(path.display()));
    }
    decode(&bytes).map(str::to_owned).map_err(|error| error.within(path.display()))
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
    format!(
        "{}…",
        text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))].trim_end()
    )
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
    let end_word = |words: &mut String| {
        if !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
    };
    let mut take = |character: char| match character {
        _ if character.is_ascii_alphanumeric() => words.push(character.to_ascii_lowercase()),
        _ if character.is_ascii() => end_word(&mut words),
        _ if canonical_combining_class(character) != 0 => {}
        // Scripts that are written without spaces: each character counts as a word.
        '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => {
            end_word(&mut words);
            words.extend([character, ' ']);
        }
        _ if character.is_alphanumeric() => words.extend(character.to_lowercase()),
        _ => end_word(&mut words),
    };
    // Marks are dropped, so their order is no matter, and each character can be decomposed alone.
    text.chars().for_each(|character| decompose_compatible(character, &mut take));
    words.truncate(words.trim_end().len());
    words
}

/// `1 deed`, `2 deeds`.
pub fn counted(count: impl TryInto<i64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(i64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
