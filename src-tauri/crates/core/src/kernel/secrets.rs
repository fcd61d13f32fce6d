//! Masks credentials before they are stored. It goes by their shapes, not by entropy, so commit hashes survive.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::{Captures, Regex};
use serde_json::Value;

const MASK: &str = "[masked]";

struct Shape {
    /// Compiling every pattern costs more than a whole command, so one is compiled only when a cue appears.
    cues: &'static [&'static str],
    /// The group `secret` is masked, or the whole match without one.
    pattern: &'static str,
}

const SHAPES: &[Shape] = &[
    Shape {
        cues: &["private key"],
        pattern: r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?su:.*?)(-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|\z)",
    },
    Shape { cues: &["sk-"], pattern: r"\bsk-[\w-]{20,}" },
    Shape {
        cues: &["k_live_", "k_test_", "whsec_"],
        pattern: r"\b([sr]k_(live|test)|whsec)_\w{16,}",
    },
    Shape {
        cues: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"],
        pattern: r"\b(gh[pousr]_|github_pat_|glpat-)[\w-]{20,}",
    },
    Shape { cues: &["akia", "asia"], pattern: r"\b(AKIA|ASIA)[A-Z0-9]{16}\b" },
    Shape { cues: &["aiza", "ya29."], pattern: r"\b(AIza|ya29\.)[\w-]{30,}" },
    Shape { cues: &["xox", "xapp-"], pattern: r"\b(xox[a-z]|xapp)-[\w-]{10,}" },
    Shape {
        cues: &["hf_", "npm_", "gsk_", "xai-", "wl_", "pplx-"],
        pattern: r"\b(hf_|npm_|gsk_|xai-|wl_|pplx-)[A-Za-z0-9]{30,}",
    },
    Shape { cues: &["pypi-ag"], pattern: r"\bpypi-Ag[\w-]{30,}" },
    Shape { cues: &["eyj"], pattern: r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}" },
    Shape {
        cues: &["bearer ", "authorization:"],
        pattern: r"(?i)\b(bearer|authorization: *basic) +(?<secret>[\w.~+/=-]{20,})",
    },
    Shape { cues: &["://"], pattern: r"://[\w.%+~-]*:(?<secret>(?u:[^\x00- /@])+)@" },
    Shape {
        cues: &["password", "passwd", "secret", "token", "_key", "-key", "apikey"],
        // The value needs a digit, which prose and identifiers after such a word seldom have.
        pattern: r#"(?i)(password|passwd|secret|token|(api|access|private|secret)[_-]?key)["']? *[=:] *["']?(?<secret>[\w+/=.~!@#$%^&*-]{7,}\d[\w+/=.~!@#$%^&*-]*|[\w+/=.~!@#$%^&*-]*\d[\w+/=.~!@#$%^&*-]{7,})"#,
    },
];

static CUES: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let cues = SHAPES
        .iter()
        .enumerate()
        .flat_map(|(index, shape)| shape.cues.iter().map(move |cue| (*cue, index)));
    let (cues, shapes): (Vec<&str>, Vec<usize>) = cues.unzip();
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
    (builder.build(cues).expect("the cues are few and short"), shapes)
});

static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

/// What stands in for a match.
type Replace = fn(&Captures) -> String;

pub fn mask_secrets(text: &str) -> String {
    replace_shapes(text, masked)
}

fn replace_shapes(text: &str, replace: Replace) -> String {
    let (cues, shapes) = &*CUES;
    let mut cued = [false; SHAPES.len()];
    for cue in cues.find_overlapping_iter(text) {
        cued[shapes[cue.pattern().as_usize()]] = true;
    }
    (0..SHAPES.len()).filter(|&index| cued[index]).fold(text.to_owned(), |text, index| {
        let compile = || {
            Regex::new(&format!("(?-u){}", SHAPES[index].pattern)).expect("the patterns are tested")
        };
        PATTERNS[index].get_or_init(compile).replace_all(&text, replace).into_owned()
    })
}

fn masked(found: &Captures) -> String {
    let whole = found.get_match();
    let secret = found.name("secret").unwrap_or(whole);
    let text = whole.as_str();
    format!(
        "{}{MASK}{}",
        &text[..secret.start() - whole.start()],
        &text[secret.end() - whole.start()..]
    )
}

/// A branch or a folder can start like a key, as `sk-fix-login-redirect-loop` does, and must be found again.
/// Prose has no such exception, because keys that people choose themselves are words too.
fn masked_unless_words(found: &Captures) -> String {
    let is_word = |part: &str| match part.len() {
        ..=6 => true,
        7..=20 => part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()),
        _ => false,
    };
    let words = found.name("secret").is_none() && found[0].split(['-', '_']).all(is_word);
    if words { found[0].to_owned() } else { masked(found) }
}

/// Masks every string in a body. `places` are its fields that name a branch or a folder.
pub(super) fn mask_json(json: String, places: &[&str]) -> String {
    if !CUES.0.is_match(&json) {
        return json;
    }
    let mut value = serde_json::from_str(&json).expect("a body was serialised a moment ago");
    mask_strings(&mut value, places, masked);
    value.to_string()
}

fn mask_strings(value: &mut Value, places: &[&str], replace: Replace) {
    match value {
        Value::String(text) => *text = replace_shapes(text, replace),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| mask_strings(item, places, replace))
        }
        Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| {
            let is_place = places.contains(&name.as_str());
            mask_strings(field, places, if is_place { masked_unless_words } else { replace });
        }),
        _ => {}
    }
}
