//! Secrets that the syntax around them gives away: URLs, headers, key files and some commands.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

use crate::looks::{self, Evidence};

struct Pattern {
    /// In lower case. Compiling every regex costs more than a whole command, so one is compiled only
    /// when a cue appears.
    cues: &'static [&'static str],
    /// The first group that took part is the secret, or else the whole match.
    regex: &'static str,
    is_secret: fn(&str) -> bool,
}

/// These are credentials even in a path.
const UNMISTAKABLE: &[Pattern] = &[
    // A header alone is no key. Lines may be escaped, quoted, numbered or joined.
    Pattern {
        cues: &["private key"],
        regex: r#"(?x) -----BEGIN [A-Z0-9\x20]* PRIVATE\x20KEY [A-Z\x20]* -----
            (?: (?: \s | \\[nr] )+ (?: Proc-Type | DEK-Info | Version | Comment ) : [^\n\\]* )*
            (?: (?: [\s"',>\#+-] | \\[nr] | \d+ (?: [\t:|] | (?u:→) ) )* [A-Za-z0-9+/=]{20,} )+
            (?: (?: [\s"',>\#+-] | \\[nr] | [:|] | (?u:→) | [A-Za-z0-9+/=] ){0,64}?
                -----END [A-Z0-9\x20]* PRIVATE\x20KEY [A-Z\x20]* ----- )?"#,
        is_secret: holds_key,
    },
    // A URL's password, and a token as its user.
    Pattern { cues: &["://"], regex: r#"://[\w.%+~@-]*:([^\s/"'`<>]+)@"#, is_secret: is_in_url },
    Pattern {
        cues: &["://"],
        regex: r"://[\w.%+~-]*:([\w+=-]*/[\w+=/-]*)@\w",
        is_secret: is_no_path,
    },
    Pattern { cues: &["://"], regex: r"://([\w.%+~=-]{16,})(?::[^\s/]*)?@", is_secret: generated },
    // AWS, a JWT, Terraform, Doppler and Telegram.
    Pattern { cues: &["akia", "asia"], regex: r"\bA[KS]IA[A-Z0-9]{16}\b", is_secret: always },
    Pattern { cues: &["eyj"], regex: r"\beyJ[\w-]{8,}(?:\.[\w-]{8,}){2,}", is_secret: always },
    Pattern { cues: &[".atlasv1."], regex: r"\w+\.atlasv1\.[\w=-]{40,}", is_secret: always },
    Pattern {
        cues: &["dp."],
        regex: r"\bdp\.[a-z]{2,5}\.(?:[\w-]+\.)?[[:alnum:]]{40,}",
        is_secret: always,
    },
    Pattern { cues: &[":aa"], regex: r"\d{8,}:AA[\w-]{30,}", is_secret: always },
];

const IN_TEXT: &[Pattern] = &[
    // Whoever has a webhook's URL can post to it.
    Pattern {
        cues: &["://hook", "webhook", "/hook"],
        regex: r"https?://(?:hooks?\.[\w.-]+/\w+|[\w.:/-]+?/(?:web)?hook(?:s|b2)?)/([\w@/-]+)",
        is_secret: |path| generated(path) && !path.contains("commit/") && !path.contains("blob/"),
    },
    Pattern { cues: &["/hooks/catch/"], regex: r"/hooks/catch/(\d+/\w+)", is_secret: always },
    Pattern { cues: &["-signature="], regex: r"(?i)x-\w+-signature=(\w+)", is_secret: generated },
    Pattern { cues: &["@tcp("], regex: r"\w:([^\s:]+)@tcp\(", is_secret: any },
    // Headers.
    Pattern { cues: &["bearer "], regex: r"(?i)\bbearer +([\w.~+/=|-]{12,})", is_secret: mixed },
    Pattern {
        cues: &["authorization"],
        regex: r#"(?i)authorization["']? *[:=] *["']?[a-z-]+ +([\w.~+/=:-]{12,})"#,
        is_secret: |value| mixed(value) || value.ends_with('=') && looks::has_both_cases(value),
    },
    Pattern {
        cues: &["cookie: "],
        regex: r#"(?i)cookie: ([\w.-]+=[^\s;"'`]*(?:; [\w.-]+=[^\s;"'`]*)*)"#,
        is_secret: looks::has_random_part,
    },
    // XML, and lists of names and values.
    Pattern { cues: &["password>"], regex: r"(?i)<[\w:]*password>([^<\n]+)</", is_secret: any },
    Pattern {
        cues: &["secret>", "token>", "key>"],
        regex: r"(?i)<[\w:]*(?:secret|token|(?:api|access)_?key)>([^<\n]+)</",
        is_secret: mixed,
    },
    Pattern {
        cues: &[" value: ", "\" value=\"", "\"value\":"],
        regex: r#"(?i)(?:password|_pass|secret|token|(?:api|access)_?key)"?,?\s+"?value"?[:=] *["']?([^\s"']+)"#,
        is_secret: mixed,
    },
    // Commands that take a password under a short flag, or under none.
    Pattern {
        cues: &["mysql", "mariadb"],
        regex: r#"\b(?:mysql|mariadb)[^\n|;&]*? -p(?:'([^'\n]+)'|"([^"\n]+)"|([^\s'"`]+))"#,
        is_secret: is_no_port,
    },
    Pattern {
        cues: &["sshpass", " login ", "mongo", "redis-cli", "sqlcmd"],
        regex: r#"(?x) \b (?: sshpass \x20-p | (?: \x20login | mongo\w* ) [^\n|;&]*? \x20-p
                | redis-cli [^\n|;&]*? \x20-a | sqlcmd [^\n|;&]*? \x20-P )
            \x20 (?: '([^'\n]+)' | "([^"\n]+)" | ([^\s'"`-][^\s'"`]*) )"#,
        is_secret: is_no_port,
    },
    Pattern {
        cues: &["curl "],
        regex: r#"\bcurl\b(?:[^\n|;]|\\\n)*? (?:-u|--user)[ =]?["']?[^\s:"']*:([^\s"'`]+)"#,
        is_secret: any,
    },
    Pattern {
        cues: &["curl "],
        regex: r#"\bcurl\b(?:[^\n|;]|\\\n)*? (?:-u|--user)[ =]?["']?([\w-]+):"#,
        is_secret: generated,
    },
    Pattern {
        cues: &["--password-stdin", "--with-token", "chpasswd"],
        regex: r#"\becho (?:-n )?["']?(?:\w+:)?([^\s"']+)["']? *\|[^\n|]*(?:--password-stdin|--with-token|chpasswd)"#,
        is_secret: any,
    },
    Pattern {
        cues: &["secret set "],
        regex: r#"secret set [^\n|;&]*(?:--body|-b)[ =]["']?([^\s"'`]+)"#,
        is_secret: any,
    },
    Pattern { cues: &[" pass:"], regex: r#"-pass\w* pass:([^\s"'`]+)"#, is_secret: any },
    // SQL and Python.
    Pattern {
        cues: &["identified ", "password '"],
        regex: r"(?:(?i:identified (?:with \w+ )?by|with password)|PASSWORD) '([^'\n]+)'",
        is_secret: any,
    },
    Pattern {
        cues: &["auth=(", "basicauth("],
        regex: r#"(?:auth=|BasicAuth)\([^,()\n]+, *["']([^"'\n]+)["']\)"#,
        is_secret: any,
    },
];

fn always(_: &str) -> bool {
    true
}

fn any(value: &str) -> bool {
    Evidence::Any.is_met_by(value)
}

fn mixed(value: &str) -> bool {
    Evidence::Mixed.is_met_by(value)
}

fn generated(value: &str) -> bool {
    Evidence::Generated.is_met_by(value)
}

/// A commit hash after a header is no key.
fn holds_key(block: &str) -> bool {
    let mut runs = block.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
    runs.any(|run| run.len() >= 20 && looks::has_both_cases(run) && looks::has_random_part(run))
}

/// In `docker run --name mongo -p 27017:27017`, the flag is Docker's.
fn is_no_port(value: &str) -> bool {
    let is_port = value.contains(':') && !value.contains(char::is_alphabetic);
    any(value) && !is_port
}

/// In `https://host:8443?from=a@b`, what follows the colon is a port and a query.
fn is_in_url(password: &str) -> bool {
    let after_digits = password.trim_start_matches(|c: char| c.is_ascii_digit());
    any(password) && !after_digits.starts_with(['?', '#'])
}

/// Base64 has slashes, but in `http://host:8080/v2/left@1` the colon leads to a port and a path.
fn is_no_path(password: &str) -> bool {
    let (first, _) = password.split_once('/').unwrap_or_default();
    let is_port = first.len() > 1 && first.parse::<u16>().is_ok();
    !is_port && mixed(password) && looks::has_both_cases(password)
}

static UNMISTAKABLE_REGEXES: [OnceLock<Regex>; UNMISTAKABLE.len()] =
    [const { OnceLock::new() }; UNMISTAKABLE.len()];
static IN_TEXT_REGEXES: [OnceLock<Regex>; IN_TEXT.len()] =
    [const { OnceLock::new() }; IN_TEXT.len()];

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    find_unmistakable(text, found);
    find_each(IN_TEXT, &IN_TEXT_REGEXES, text, found);
}

pub fn find_unmistakable(text: &str, found: &mut Vec<Range<usize>>) {
    find_each(UNMISTAKABLE, &UNMISTAKABLE_REGEXES, text, found);
}

fn find_each(
    patterns: &[Pattern],
    regexes: &[OnceLock<Regex>],
    text: &str,
    found: &mut Vec<Range<usize>>,
) {
    let lower_case = text.to_ascii_lowercase();
    for (pattern, regex) in patterns.iter().zip(regexes) {
        if !pattern.cues.iter().any(|cue| lower_case.contains(cue)) {
            continue;
        }
        // Unicode classes are slow to compile. Each secret lies between ASCII characters, so its
        // range is still a range of whole characters.
        let regex = regex.get_or_init(|| {
            Regex::new(&format!("(?-u){}", pattern.regex)).expect("the patterns are tested")
        });
        for groups in regex.captures_iter(text.as_bytes()) {
            let secret = groups.iter().skip(1).flatten().next().unwrap_or(groups.get_match());
            if (pattern.is_secret)(&text[secret.range()]) {
                found.push(secret.range());
            }
        }
    }
}
