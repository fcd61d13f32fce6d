//! Names of models, which tools spell in many ways.

use crate::kernel::{Result, mask_secrets, text};

/// Words that place an engine in a family, where that is not its first word.
const FAMILIES: [(&str, &[&str]); 10] = [
    ("claude", &["claude", "opus", "sonnet", "haiku", "fable", "mythos"]),
    ("gpt", &["gpt", "chatgpt", "codex", "o1", "o3", "o4"]),
    ("gemini", &["gemini"]),
    ("deepseek", &["deepseek"]),
    ("llama", &["llama"]),
    ("mistral", &["mistral", "codestral", "devstral"]),
    ("grok", &["grok"]),
    ("qwen", &["qwen"]),
    ("glm", &["glm"]),
    ("kimi", &["kimi"]),
];

/// What Amazon Bedrock puts before a model's id, each with a dot: a region, and a vendor.
const ROUTES: [&str; 11] =
    ["us", "us-gov", "eu", "apac", "jp", "au", "global", "anthropic", "openai", "meta", "mistral"];

/// Who serves a model, which a name for people may begin with.
const PROVIDERS: [&str; 6] = ["aws ", "azure ", "anthropic ", "openai ", "google ", "z ai "];

/// The engine that a model value names, as it is stored.
pub fn engine_name(model: &str) -> Result<Option<String>> {
    Ok(unmasked_engine_name(model)?.as_deref().map(mask_secrets))
}

/// The engine that a model value names, without its note of context size. A blank value names none.
pub fn unmasked_engine_name(model: &str) -> Result<Option<String>> {
    let model = model.trim();
    let note_start = match model.chars().last() {
        Some(']') => model.rfind('['),
        Some(')') if model.to_lowercase().ends_with("context)") => model.rfind('('),
        _ => None,
    };
    let engine = model[..note_start.unwrap_or(model.len())].trim();
    if engine.is_empty() {
        return Ok(None);
    }
    Ok(Some(text::label("the engine", engine)?))
}

/// The same for `Claude Opus 4.6`, `claude-4.6-opus` and `anthropic/claude-opus-4-6-20260205`.
pub fn key(engine: &str) -> String {
    let words = words(engine);
    let mut telling: Vec<&str> = words.split(' ').collect();
    remove_date(&mut telling);
    telling.retain(|word| *word != "latest");
    if family(engine) == "claude" {
        telling.retain(|word| !matches!(*word, "claude" | "thinking" | "0" | "v1" | "v2"));
        // The version stands before the size in some spellings, and after it in others.
        telling.sort_by_key(|word| is_number(word));
    }
    let key = telling.join(" ");
    if key.is_empty() { engine.to_lowercase() } else { key }
}

/// Removes a release date, whether it is written `20260205` or `2026-02-05`.
fn remove_date(words: &mut Vec<&str>) {
    for lengths in [&[8_usize][..], &[4, 2, 2]] {
        let is_date = |parts: &[&str]| {
            let fits = parts.iter().map(|part| part.len()).eq(lengths.iter().copied());
            fits && parts[0].starts_with("20") && parts.iter().all(|part| is_number(part))
        };
        if let Some(start) = words.windows(lengths.len()).position(is_date) {
            words.drain(start..start + lengths.len());
        }
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn same_engine(a: &str, b: &str) -> bool {
    key(a) == key(b)
}

pub fn family(engine: &str) -> String {
    let words = words(engine);
    for (family, members) in FAMILIES {
        if words.split(' ').any(|word| members.contains(&word)) {
            return family.to_owned();
        }
    }
    let first_word =
        words.split(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty());
    first_word.unwrap_or(engine).to_owned()
}

/// Whether a name is that of a model of a well-known family.
pub fn has_listed_family(name: &str) -> bool {
    let family = family(name);
    FAMILIES.iter().any(|(listed, _)| *listed == family)
}

/// Without the provider that routes to it.
fn words(engine: &str) -> String {
    let mut id = engine.rsplit('/').next().unwrap_or(engine);
    while let Some((route, rest)) = id.split_once('.')
        && ROUTES.contains(&route)
    {
        id = rest;
    }
    let words = text::normalised(without_revision(id));
    let bare = PROVIDERS.iter().find_map(|provider| words.strip_prefix(provider));
    bare.unwrap_or(&words).to_owned()
}

/// Bedrock's ids end in a revision, such as `-v1:0`.
fn without_revision(id: &str) -> &str {
    let Some((model, revision)) = id.rsplit_once('-') else { return id };
    match revision.trim_start_matches('v').split_once(':') {
        Some((major, minor)) if is_number(major) && is_number(minor) => model,
        _ => id,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_drops_its_note_of_context_size() {
        for model in ["opus[1m]", " opus (1M context) ", "opus"] {
            assert_eq!(engine_name(model).unwrap().as_deref(), Some("opus"), "{model}");
        }
        assert_eq!(engine_name("opus (beta)").unwrap().as_deref(), Some("opus (beta)"));
        assert_eq!(engine_name(" ").unwrap(), None);
        assert_eq!(engine_name("[1m]").unwrap(), None);
    }

    #[test]
    fn spellings_of_one_engine_share_a_key() {
        for engine in ["Claude Opus 4.6", "claude-opus-4-6", "anthropic/claude-opus-4-6-20260205"] {
            assert_eq!(key(engine), "opus 4 6");
        }
        for (one, other) in [
            ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-4.5-sonnet"),
            ("claude-3-5-sonnet-v2@20241022", "Claude Sonnet 3.5"),
            ("claude-sonnet-4-0", "claude-4-sonnet-thinking"),
            ("claude-3-5-haiku-latest", "claude-3-5-haiku-20241022"),
            ("AWS Claude Opus 4.6", "claude-opus-4-6"),
            ("Z.ai: GLM 5.1", "glm-5.1"),
            ("gpt-5-2025-08-07", "GPT-5"),
            ("openai.gpt-oss-120b-1:0", "gpt-oss:120b"),
        ] {
            assert_eq!(key(one), key(other));
        }
        assert!(!same_engine("deepseek-v3", "deepseek-v4"));
        assert!(!same_engine("claude-opus-4-5", "claude-opus-5-4"));
        assert_eq!(key("Claude"), "claude");
        assert!(!same_engine("claude-opus-4-6", "claude-opus-4-5"));
    }

    #[test]
    fn a_family_is_a_listed_one_or_the_first_word() {
        assert_eq!(family("Sonnet 4"), "claude");
        assert_eq!(family("Fable"), "claude");
        assert_eq!(family("openai/o3-mini"), "gpt");
        assert_eq!(family("Qwen3-Coder"), "qwen");
        assert_eq!(family("42"), "42");
    }
}
