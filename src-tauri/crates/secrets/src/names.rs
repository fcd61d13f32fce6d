//! Which names of variables, fields and flags say that their value is a secret.

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// People choose these, so one can look like anything.
    Password,
    /// A key or a token.
    Key,
    /// A name such as `STRIPE_KEY`, whose like often holds something else.
    PerhapsKey,
    /// A name such as `PASSWORD_ADMIN`, whose like often holds something else.
    PerhapsPassword,
}

/// These count even at the end of a longer word, as in `PGPASSWORD`.
const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase", "passcode"];
const KEY_ENDINGS: &[&str] = &["secret", "token", "apikey", "accesskey", "secretkey"];

/// `before` is the text up to the name, since prose writes "API key" as two words.
pub fn holds(name: &str, before: &str) -> Option<Holds> {
    if let Some(holds) = holds_by_ending(name, before) {
        return Some(holds);
    }
    // An environment variable may end in whose it is, as `API_KEY_OPENAI` does.
    if !is_shouted(name) {
        return None;
    }
    let (kind, _owner) = name.rsplit_once('_')?;
    match holds_by_ending(kind, "")? {
        Holds::Password => Some(Holds::PerhapsPassword),
        _ => Some(Holds::PerhapsKey),
    }
}

/// Written as environment variables are.
pub fn is_shouted(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_lowercase())
}

fn holds_by_ending(name: &str, before: &str) -> Option<Holds> {
    let (mut rest, mut word) = split_last_word(name);
    if is_qualifier(&word) {
        (rest, word) = split_last_word(rest);
    }
    match word.as_str() {
        "pass" | "pwd" | "pw" | "psk" | "dbpass" | "sshpass" | "storepass" | "keypass"
        | "requirepass" | "masterauth" => Some(Holds::Password),
        "auth" | "authorization" | "credential" | "credentials" | "creds" | "pat" | "cookie"
        | "sig" | "salt" => Some(Holds::PerhapsKey),
        "key" => {
            let (_, kind) = split_last_word(if rest.is_empty() { before } else { rest });
            key_holds(&kind)
        }
        _ if PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Some(Holds::Password),
        _ if KEY_ENDINGS.iter().any(|ending| word.ends_with(ending)) => Some(Holds::Key),
        _ => None,
    }
}

/// `kind` is the word before "key".
fn key_holds(kind: &str) -> Option<Holds> {
    match kind {
        "api" | "access" | "secret" | "private" | "master" | "signing" | "encryption"
        | "account" | "auth" | "license" => Some(Holds::Key),
        "public" | "pub" | "cache" | "primary" | "foreign" | "sort" | "partition" | "row"
        | "idempotency" | "retry" | "dedup" | "object" | "host" | "lookup" | "commit" => None,
        _ => Some(Holds::PerhapsKey),
    }
}

/// These may follow the telling word, as in `API_KEY_PROD`.
fn is_qualifier(word: &str) -> bool {
    matches!(word, "prod" | "production" | "staging" | "dev" | "test" | "live" | "local")
        || matches!(word, "old" | "new" | "base" | "data" | "value" | "hex")
}

/// Takes the last word off `DB_PASS_2`, `db-pass` or `dbPass`, and gives it in lower case.
fn split_last_word(name: &str) -> (&str, String) {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '_' | '-' | ' '));
    let mut rest = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    if rest.len() == name.len() {
        rest = name.trim_end_matches(|c: char| c.is_ascii_uppercase());
    } else if rest.ends_with(|c: char| c.is_ascii_uppercase()) {
        rest = &rest[..rest.len() - 1];
    }
    (rest, name[rest.len()..].to_ascii_lowercase())
}
