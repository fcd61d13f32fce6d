//! The rules of Wakeline 0.1, which must never change. They decide nothing about what is stored now.
//! That version derived retry keys from text as it masked it, and an erased record leaves only its
//! key, so nothing else can tell that it has imported a line before.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::{Captures, Regex};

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

struct Cues {
    finder: AhoCorasick,
    /// For each cue, the index of its shape.
    shapes: Vec<usize>,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    let mut cues: Vec<&str> = Vec::new();
    let mut shapes = Vec::new();
    for (index, shape) in SHAPES.iter().enumerate() {
        cues.extend(shape.cues);
        shapes.resize(cues.len(), index);
    }
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
    Cues { finder: builder.build(cues).expect("the cues are few and short"), shapes }
});

static PATTERNS: [OnceLock<Regex>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

/// `text` as Wakeline 0.1 stored it.
pub fn mask(text: &str) -> String {
    let mut cued = [false; SHAPES.len()];
    for cue in CUES.finder.find_overlapping_iter(text) {
        cued[CUES.shapes[cue.pattern().as_usize()]] = true;
    }
    let mut text = text.to_owned();
    for (index, shape) in SHAPES.iter().enumerate() {
        if cued[index] {
            let pattern = PATTERNS[index].get_or_init(|| {
                Regex::new(&format!("(?-u){}", shape.pattern)).expect("the patterns are tested")
            });
            text = pattern.replace_all(&text, masked).into_owned();
        }
    }
    text
}

fn masked(found: &Captures) -> String {
    let whole = found.get_match();
    let secret = found.name("secret").unwrap_or(whole);
    let before = &whole.as_str()[..secret.start() - whole.start()];
    let after = &whole.as_str()[secret.end() - whole.start()..];
    format!("{before}[masked]{after}")
}
