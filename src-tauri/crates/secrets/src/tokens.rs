//! Tokens that their issuers mark with a prefix, and that need no other hint.

use std::ops::Range;

use crate::looks::{has_both_cases, random_length};

/// The characters that follow a prefix.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Alphanumeric,
    /// Also `-` and `_`.
    Dashed,
    /// Also `-`, `_`, `+`, `/` and `=`.
    Base64,
}

impl Alphabet {
    /// How many bytes at the start of `text` are in the alphabet.
    fn span(self, text: &[u8]) -> usize {
        let is_in = |byte: &&u8| match byte {
            b'-' | b'_' => self != Alphabet::Alphanumeric,
            b'+' | b'/' | b'=' => self == Alphabet::Base64,
            _ => byte.is_ascii_alphanumeric(),
        };
        text.iter().take_while(is_in).count()
    }
}

struct Format {
    prefixes: &'static [&'static str],
    alphabet: Alphabet,
    /// The fewest characters after the prefix.
    length: usize,
}

const fn alphanumeric(length: usize, prefixes: &'static [&'static str]) -> Format {
    Format { prefixes, alphabet: Alphabet::Alphanumeric, length }
}

const fn dashed(length: usize, prefixes: &'static [&'static str]) -> Format {
    Format { prefixes, alphabet: Alphabet::Dashed, length }
}

const fn base64(length: usize, prefixes: &'static [&'static str]) -> Format {
    Format { prefixes, alphabet: Alphabet::Base64, length }
}

const FORMATS: &[Format] = &[
    alphanumeric(30, &["wl_"]),                            // Wakeline
    dashed(20, &["sk-"]),                                  // Anthropic, OpenAI and many others
    alphanumeric(30, &["gsk_", "xai-", "pplx-", "csk-"]),  // Groq, xAI, Perplexity, Cerebras
    alphanumeric(30, &["hf_", "r8_"]),                     // Hugging Face, Replicate
    dashed(30, &["nvapi-", "tvly-", "lsv2_", "pcsk_"]),    // NVIDIA, Tavily, LangSmith, Pinecone
    base64(60, &["ABSK"]),                                 // Amazon Bedrock
    dashed(20, &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"]), // GitHub
    dashed(20, &["github_pat_"]),                          // GitHub
    dashed(20, &["glpat-", "glrt-", "gldt-", "glptt-"]),   // GitLab
    base64(40, &["ATATT", "ATCTT"]),                       // Atlassian
    dashed(28, &["AIza", "ya29.", "GOCSPX-"]),             // Google
    alphanumeric(40, &["dop_v1_", "doo_v1_", "dor_v1_"]),  // DigitalOcean
    alphanumeric(30, &["dapi", "sbp_", "nfp_"]),           // Databricks, Supabase, Netlify
    dashed(24, &["sb_secret_", "pscale_", "HRKU-"]),       // Supabase, PlanetScale, Heroku
    dashed(24, &["hvs.", "hvb.", "tskey-"]),               // Vault, Tailscale
    base64(40, &["ops_eyJ", "AGE-SECRET-KEY-"]),           // 1Password, age
    alphanumeric(30, &["npm_", "rubygems_"]),              // npm, RubyGems
    dashed(24, &["pypi-Ag", "dckr_pat_", "dckr_oat_"]),    // PyPI, Docker
    dashed(20, &["xoxa-", "xoxb-", "xoxc-", "xoxe-"]),     // Slack
    dashed(20, &["xoxp-", "xoxr-", "xoxs-", "xapp-"]),     // Slack
    dashed(16, &["sk_live_", "sk_test_", "whsec_"]),       // Stripe
    dashed(16, &["rk_live_", "rk_test_"]),                 // Stripe
    alphanumeric(32, &["shpat_", "shpss_", "shpca_"]),     // Shopify
    dashed(22, &["SG.", "xkeysib-"]),                      // SendGrid, Brevo
    alphanumeric(40, &["lin_api_", "ntn_"]),               // Linear, Notion
    dashed(30, &["figd_", "PMAK-"]),                       // Figma, Postman
    base64(32, &["glsa_", "glc_", "sntrys_", "sntryu_"]),  // Grafana, Sentry
];

/// No token is shorter than this.
const SHORTEST: usize = 20;
/// How much of a token is looked at to judge it.
const JUDGED: usize = 128;

pub fn find(text: &str, found: &mut Vec<Range<usize>>) {
    let bytes = text.as_bytes();
    let mut start = 0;
    while start + SHORTEST <= bytes.len() {
        if starts_word(bytes, start)
            && let Some(length) = token_length(&text[start..])
        {
            found.push(start..start + length);
            start += length;
        } else {
            start += 1;
        }
    }
}

fn starts_word(text: &[u8], at: usize) -> bool {
    if !text[at].is_ascii_alphabetic() {
        return false;
    }
    match text[..at] {
        // An escape ends a word too, as in `\n` and `%20`.
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        [.., before] => !before.is_ascii_alphanumeric(),
    }
}

/// The length of the token that `text` starts with.
fn token_length(text: &str) -> Option<usize> {
    // Nearly every word ends here.
    if text.as_bytes()[..SHORTEST].iter().any(|byte| !byte.is_ascii_graphic()) {
        return None;
    }
    for format in FORMATS {
        for prefix in format.prefixes {
            let Some(body) = text.strip_prefix(prefix) else { continue };
            let judged = format.alphabet.span(&body.as_bytes()[..body.len().min(JUDGED)]);
            if judged >= format.length && is_generated(prefix, &body[..judged]) {
                return Some(prefix.len() + body_length(body.as_bytes(), format.alphabet));
            }
        }
    }
    None
}

/// `sk-fix-login-redirect-loop` is a branch. Many names start like that, and hardly any with another
/// prefix, where even a body that dashes cut into short pieces is a token's.
fn is_generated(prefix: &str, body: &str) -> bool {
    random_length(body) >= 10 || prefix != "sk-" && has_both_cases(body)
}

/// Some tokens go on after a dot. A sentence's full stop or a file's extension is not part of one.
fn body_length(body: &[u8], alphabet: Alphabet) -> usize {
    let mut length = alphabet.span(body);
    while body.get(length) == Some(&b'.') {
        let more = alphabet.span(&body[length + 1..]);
        if more < 7 {
            break;
        }
        length += 1 + more;
    }
    length
}
