//! What a value looks like: generated, chosen by a person, or only standing in for a secret.

/// How much a value must look like a secret before it is taken for one. The surer the text around
/// it, the less is asked.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// Anything but a stand-in, even one plain word.
    Any,
    /// More than words and numbers, such as `hunter22`.
    Mixed,
    /// Long, and made by a machine.
    Generated,
}

impl Evidence {
    pub fn is_met_by(self, value: &str) -> bool {
        if value.len() < 4 || is_stand_in(value) {
            return false;
        }
        match self {
            Evidence::Any => true,
            Evidence::Mixed => is_mixed(value),
            Evidence::Generated => value.len() >= 16 && (has_random_part(value) || has_uuid(value)),
        }
    }
}

/// The runs of letters and digits.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}

fn has(text: &str, is_wanted: fn(&u8) -> bool) -> bool {
    text.as_bytes().iter().any(is_wanted)
}

pub fn has_both_cases(text: &str) -> bool {
    has(text, u8::is_ascii_lowercase) && has(text, u8::is_ascii_uppercase)
}

pub fn has_random_part(text: &str) -> bool {
    parts(text).any(is_random)
}

/// How many characters are in random parts.
pub fn random_length(text: &str) -> usize {
    parts(text).filter(|part| is_random(part)).map(str::len).sum()
}

/// Random text is longer than names are, or switches between small letters, capitals and digits far
/// more often.
fn is_random(part: &str) -> bool {
    let length = part.len();
    if has_both_cases(part) {
        length >= 32
            || length >= 20 && has(part, u8::is_ascii_digit) && switches(part) >= 3
            || length >= 12 && letters_in_words(part) * 3 < length
            || length >= 7 && switches(part) * 4 >= length
    } else {
        // Branches and folders often hold a short hash.
        length >= 24 || length >= 16 && switches(part) >= 4
    }
}

fn switches(part: &str) -> usize {
    let mut count = 0;
    for pair in part.as_bytes().windows(2) {
        let (left, right) = (pair[0], pair[1]);
        let starts_capitals = left.is_ascii_lowercase() && right.is_ascii_uppercase();
        if starts_capitals || left.is_ascii_digit() != right.is_ascii_digit() {
            count += 1;
        }
    }
    count
}

/// How many letters are in runs of three or more small ones, as most are in `camelCaseNames`.
fn letters_in_words(part: &str) -> usize {
    let runs = part.split(|c: char| !c.is_ascii_lowercase());
    runs.map(str::len).filter(|length| *length >= 3).sum()
}

fn has_uuid(text: &str) -> bool {
    text.as_bytes().windows(36).any(|window| {
        window.iter().enumerate().all(|(index, byte)| match index {
            8 | 13 | 18 | 23 => *byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
    })
}

fn is_mixed(value: &str) -> bool {
    if value.len() < 6 || value.contains(' ') {
        return false;
    }
    let mixes_letters_and_digits = |part: &str| {
        part.len() >= 6 && has(part, u8::is_ascii_alphabetic) && has(part, u8::is_ascii_digit)
    };
    let inner = value.trim_matches(['!', '@', '#', '*', '&']);
    let has_symbol = inner.contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    parts(value).any(mixes_letters_and_digits)
        || has_symbol && has(value, u8::is_ascii_alphabetic)
        || has_random_part(value)
        || has_uuid(value)
}

/// Values that say what kind of secret is meant, or that there is none.
const KEYWORDS: &str = "true false null none undefined empty unset required optional string \
    boolean text bytes read write inherit include omit same-origin hidden prompt stdin enabled \
    disabled argon2 argon2id base64 base64url ed25519 oauth2 pbkdf2 sha256 sha512";

const PLACEHOLDER_WORDS: &str = "your example placeholder redacted dummy deadbeef";
/// What source code calls a secret, and where it keeps one.
const SECRET_WORDS: &str = "password passwd pass pwd token secret key apikey";
const HOLDER_WORDS: &str = "env self this config cfg settings args opts options var secrets";

/// `list` has words between spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A reference, a placeholder or a piece of code, where a secret could have been.
fn is_stand_in(value: &str) -> bool {
    let is_elided = value.ends_with("...") || value.contains('…') || value.contains("***");
    let opens_template = ["${", "$(", "{{", "%(", "#{"].iter().any(|open| value.starts_with(open));
    let is_bracketed = value.starts_with(['<', '{', '[']) && !has_random_part(value);
    is_elided
        || opens_template
        || is_bracketed
        || value.starts_with(' ')
        || value.contains("://")
        || value.contains("::")
        || !value.contains(char::is_alphanumeric)
        || is_listed(KEYWORDS, value)
        || is_variable(value)
        || is_path(value)
        || is_code(value)
        || is_placeholder(value)
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !has_random_part(text)
}

/// `$name`, `%NAME%` or `SOME_NAME`.
fn is_variable(value: &str) -> bool {
    match value.strip_prefix(['$', '%']) {
        Some(name) => is_identifier(name.trim_end_matches('%')) && !has_both_cases(name),
        None => {
            value.contains('_')
                && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        }
    }
}

fn is_path(value: &str) -> bool {
    ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start)) && !has_random_part(value)
}

/// `read(file)`, `env["KEY"]`, `Option<String>`, `settings.key` or `db_password`.
fn is_code(value: &str) -> bool {
    if let Some((callee, rest)) = value.split_once(['(', '[', '<']) {
        let has_symbols = rest.contains(['!', '@', '#', '$', '%', '^', '*']);
        return callee.split('.').all(is_identifier) && !has_symbols && !has_random_part(rest);
    }
    if !value.split('.').all(is_identifier) {
        return false;
    }
    let names_a_secret = parts(value).last().is_some_and(|word| is_listed(SECRET_WORDS, word));
    if value.contains('.') {
        names_a_secret || parts(value).any(|word| is_listed(HOLDER_WORDS, word))
    } else {
        names_a_secret && parts(value).count() <= 2 && !has(value, u8::is_ascii_digit)
    }
}

/// `your-api-key-here` or `xxxxxxxx`.
fn is_placeholder(value: &str) -> bool {
    let is_crossed_out = value.contains("xxxxx") || value.contains("XXXXX");
    let says_so = parts(value).any(|word| is_listed(PLACEHOLDER_WORDS, word));
    is_crossed_out || says_so && !parts(value).any(is_mixed)
}
