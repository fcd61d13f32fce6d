//! Names of models, which tools spell in many ways.

use crate::kernel::{Result, mask_secrets, text};

/// Words that place an engine in a family, where that is not its first word.
const FAMILIES: [(&str, &[&str]); 7] = [
    ("claude", &["claude", "opus", "sonnet", "haiku"]),
    ("gpt", &["gpt", "chatgpt", "codex", "o1", "o3", "o4"]),
    ("gemini", &["gemini"]),
    ("deepseek", &["deepseek"]),
    ("llama", &["llama"]),
    ("mistral", &["mistral", "codestral", "devstral"]),
    ("grok", &["grok"]),
];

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

/// The same for `Claude Opus 4.6`, `claude-opus-4-6` and `anthropic/claude-opus-4-6-20260205`.
pub fn key(engine: &str) -> String {
    let words = words(engine);
    let telling: Vec<&str> =
        words.split(' ').filter(|word| *word != "claude" && !is_date(word)).collect();
    let key = telling.join(" ");
    if key.is_empty() { engine.to_lowercase() } else { key }
}

/// Whether a word is a release date, such as `20260205`.
fn is_date(word: &str) -> bool {
    word.len() == 8 && word.starts_with("20") && word.bytes().all(|byte| byte.is_ascii_digit())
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

/// Without the provider that routes to it.
fn words(engine: &str) -> String {
    text::normalised(engine.rsplit('/').next().unwrap_or(engine))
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
        assert_eq!(key("Claude"), "claude");
        assert!(!same_engine("claude-opus-4-6", "claude-opus-4-5"));
    }

    #[test]
    fn a_family_is_a_listed_one_or_the_first_word() {
        assert_eq!(family("Sonnet 4"), "claude");
        assert_eq!(family("openai/o3-mini"), "gpt");
        assert_eq!(family("Qwen3-Coder"), "qwen");
        assert_eq!(family("42"), "42");
    }
}
