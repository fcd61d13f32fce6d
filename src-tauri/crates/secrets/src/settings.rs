//! Secrets that are given a name: `DB_PASS=…`, `"apiKey": "…"`, `--token …`, "the password is …".

use std::ops::Range;

use crate::looks::{Evidence, is_listed};
use crate::names::{self, Holds, is_shouted};

/// How much of a value is looked at to judge it.
const JUDGED: usize = 256;

/// Text that was pasted from a page or typed in Chinese has the last two.
const SPACES: [char; 4] = [' ', '\t', '\u{a0}', '\u{3000}'];

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `=` with no space, as shells, URLs and connection strings have it.
    Equals,
    /// `:`, ` = ` and the like, which prose and source code use too.
    Colon,
    /// A space or a verb.
    Words,
}

struct Setting<'t> {
    /// The text up to the name.
    before: &'t str,
    name: &'t str,
    link: Link,
    value: Value<'t>,
}

struct Value<'t> {
    /// Where it starts in the text that it was read from.
    start: usize,
    text: &'t str,
    is_quoted: bool,
    ends_line: bool,
}

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mut done = 0;
    while let Some(skipped) = text[done..].find(is_in_name) {
        let start = done + skipped;
        done = text[start..].find(|c| !is_in_name(c)).map_or(text.len(), |length| start + length);
        let (before, name) = text[..done].split_at(start);
        let Some(holds) = names::holds(name, before) else { continue };
        let after = &text[done..text.floor_char_boundary(done + JUDGED)];
        let Some((link, rest)) = read_link(name, after) else { continue };
        // In `"DB_PASS=" + value`, the quote closes a string.
        if link == Link::Equals
            && ['"', '\'', '`'].iter().any(|q| before.ends_with(*q) && rest.starts_with(*q))
        {
            continue;
        }
        let setting = Setting { before, name, link, value: read_value(rest) };
        if setting.is_secret(holds) {
            let rest_start = done + after.len() - rest.len();
            let whole = read_value(&text[rest_start..]);
            let start = rest_start + whole.start;
            done = start + whole.text.len();
            found.push(start..done);
        }
    }
}

/// The link that follows a name, and the text after it.
fn read_link<'t>(name: &str, after: &'t str) -> Option<(Link, &'t str)> {
    if let Some(rest) = after.strip_prefix('=')
        && !rest.starts_with(['=', '>', ' '])
    {
        return Some((Link::Equals, rest));
    }
    let closed = after.trim_start_matches(['"', '\'', '`', '\\', ']', '*']);
    let spaced = closed.trim_start_matches(SPACES);
    if ["==", "::", "://"].iter().any(|operator| spaced.starts_with(operator)) {
        return None;
    }
    for operator in [":=", "=>", "?=", "=", ":", "：", "|"] {
        if let Some(rest) = spaced.strip_prefix(operator) {
            let is_on_next_line = rest.starts_with(['\n', '\r']);
            if is_on_next_line && operator == ":" {
                return Some((Link::Words, rest.trim_start()));
            }
            // Formatters move a long string to a line of its own.
            if is_on_next_line && operator == "=" && rest.trim_start().starts_with(['"', '\'']) {
                return Some((Link::Colon, rest.trim_start()));
            }
            let link = if operator == "|" { Link::Words } else { Link::Colon };
            return Some((link, skip_to_value(rest)));
        }
    }
    // `setPassword("…")` and `define('DB_PASSWORD', '…')`.
    if after.starts_with("(\"") && name.starts_with("set") {
        return Some((Link::Colon, &after[1..]));
    }
    if let Some(rest) = closed.strip_prefix(',')
        && closed.len() < after.len()
        && is_shouted(name)
    {
        return Some((Link::Words, rest.trim_start_matches(' ')));
    }
    if spaced.len() == closed.len() {
        return None;
    }
    if name.starts_with('-') {
        return Some((Link::Words, spaced));
    }
    Some((Link::Words, skip_verb(spaced)))
}

/// Skips the rest of "the password is" and of "the token for staging:".
fn skip_verb(text: &str) -> &str {
    if let Some(rest) =
        ["is: ", "is ", "was ", "to "].iter().find_map(|verb| text.strip_prefix(verb))
    {
        return rest;
    }
    if text.starts_with("for ")
        && let Some((purpose, rest)) = text.split_once(" is ").or(text.split_once(": "))
        && purpose.split_whitespace().count() <= 4
    {
        return rest;
    }
    text
}

/// Skips Markdown's emphasis, the start of a YAML block, and a type as in `KEY: &str = "…"`.
fn skip_to_value(text: &str) -> &str {
    let text = text.strip_prefix("** ").unwrap_or(text).trim_start_matches(SPACES);
    for block in [">\n", ">-\n", "|\n", "|-\n"] {
        if let Some(rest) = text.strip_prefix(block) {
            return rest.trim_start_matches(' ');
        }
    }
    match text.split_once(" = ") {
        Some((kind, rest)) if !kind.contains(char::is_whitespace) => rest,
        _ => text,
    }
}

fn read_value(text: &str) -> Value<'_> {
    for quote in ["\"\"\"", "'''", "\\\"", "\"", "'", "`"] {
        let Some(inside) = text.strip_prefix(quote) else { continue };
        let start = quote.len();
        return match quoted_length(inside, quote) {
            Some(end) => Value { start, text: &inside[..end], is_quoted: true, ends_line: false },
            None => Value { start, ..read_bare_value(inside) },
        };
    }
    read_bare_value(text)
}

/// How far it is to the closing quote, if the line has one.
fn quoted_length(text: &str, quote: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (index, c) in text.char_indices() {
        if c == '\n' {
            break;
        }
        if !is_escaped && text[index..].starts_with(quote) {
            return Some(index);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}

fn read_bare_value(text: &str) -> Value<'_> {
    let mut end = text.len();
    for (index, c) in text.char_indices() {
        let rest = &text[index + c.len_utf8()..];
        let ends_here = match c {
            '"' | '\'' | '`' | '，' | '。' | '、' | '；' => true,
            '\\' => rest.starts_with(['n', '"']),
            // These can be in a password, unless the next setting follows.
            '&' | ';' | ',' => starts_with_setting(rest),
            _ => c.is_whitespace(),
        };
        if ends_here {
            end = index;
            break;
        }
    }
    let mut value = &text[..end];
    if !value.ends_with("...") {
        value = value.trim_end_matches(['.', ',', ';', ':', ')', '}']);
    }
    let rest = &text[value.len()..];
    let ends_line = rest.is_empty() || rest.starts_with(['\n', '\r']);
    Value { start: 0, text: value, is_quoted: false, ends_line }
}

fn starts_with_setting(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '-');
    rest.len() < text.len() && rest.starts_with('=')
}

/// These have no spaces, so a whole sentence would read as one value.
fn is_chinese_or_japanese(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Whether a word after a flag goes on with a sentence, as in "add a --password option".
fn is_prose(word: &str) -> bool {
    let is_inflected = ["s", "ed", "ing", "ly"].iter().any(|ending| word.ends_with(ending));
    let is_common = is_listed("option argument parameter switch support instead without", word);
    word.bytes().all(|byte| byte.is_ascii_lowercase())
        && (word.len() < 6 || is_inflected || is_common)
}

impl Setting<'_> {
    fn is_secret(&self, holds: Holds) -> bool {
        let value = self.value.text;
        // `max_token=100000000` is a count, and `first_pass=1200` is too short for a PIN.
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit() || b".,_/".contains(&byte));
        if is_number && (holds != Holds::Password || value.len() < 6) {
            return false;
        }
        let is_bare_sentence = !self.value.is_quoted && value.starts_with(is_chinese_or_japanese);
        if is_bare_sentence && self.link != Link::Equals {
            return false;
        }
        if self.is_flag() && value.starts_with("--") {
            return false;
        }
        match holds {
            Holds::Password => self.is_password(),
            Holds::Key => value.len() >= 8 && self.evidence_for_key().is_met_by(value),
            _ if self.link == Link::Words && !self.is_flag() => false,
            Holds::PerhapsKey => Evidence::Generated.is_met_by(value),
            Holds::PerhapsPassword => Evidence::Mixed.is_met_by(value),
        }
    }

    fn is_password(&self) -> bool {
        // "Tests pass: …" and "--- PASS: …" are results.
        let is_a_verb = self.name.eq_ignore_ascii_case("pass")
            && self.link != Link::Equals
            && !self.starts_line()
            && !self.value.is_quoted;
        if is_a_verb {
            return false;
        }
        let evidence = if self.is_surely_set() { Evidence::Any } else { Evidence::Mixed };
        evidence.is_met_by(self.value.text)
    }

    fn evidence_for_key(&self) -> Evidence {
        let value = self.value.text;
        // `jsonwebtoken = "9.3.0-beta1"` is a version, and `token=refresh_token` a name.
        let is_unlike_a_name = value.contains(|c: char| c.is_ascii_digit())
            || value.len() >= 16 && !value.contains('_');
        let is_key_like = is_unlike_a_name && !value.contains(['.', ' ']);
        if self.is_surely_set() && (is_shouted(self.name) || is_key_like) {
            Evidence::Any
        } else if self.link == Link::Words && !self.is_flag() {
            Evidence::Generated
        } else {
            Evidence::Mixed
        }
    }

    /// Whether this sets a value, and cannot be a sentence about one.
    fn is_surely_set(&self) -> bool {
        match self.link {
            Link::Equals => true,
            Link::Colon => self.value.is_quoted || self.starts_line() && self.value.ends_line,
            Link::Words if self.follows_setter() => true,
            Link::Words => self.is_flag() && (self.value.is_quoted || !is_prose(self.value.text)),
        }
    }

    /// A Dockerfile and some shells set a variable with no `=`.
    fn follows_setter(&self) -> bool {
        let setters = ["ENV ", "setx ", "setenv ", "set -x ", "set -gx "];
        is_shouted(self.name) && setters.iter().any(|setter| self.before.ends_with(setter))
    }

    fn is_flag(&self) -> bool {
        self.name.starts_with('-')
    }

    fn starts_line(&self) -> bool {
        let before = self.before.trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}
