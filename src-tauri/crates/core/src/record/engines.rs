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

/// The engine that a model value names, without its note of context size. A blank value names none.
pub fn engine_name(model: &str) -> Result<Option<String>> {
    let model = model.trim();
    let note = match model.chars().last() {
        Some(']') => model.rfind('['),
        Some(')') if model.to_lowercase().ends_with("context)") => model.rfind('('),
        _ => None,
    };
    match model[..note.unwrap_or(model.len())].trim() {
        "" => Ok(None),
        engine => Ok(Some(mask_secrets(&text::label("the engine", engine)?))),
    }
}

/// The same for `Claude Opus 4.6`, `claude-opus-4-6` and `anthropic/claude-opus-4-6-20260205`.
pub fn key(engine: &str) -> String {
    let words = words(engine);
    let is_date = |word: &str| {
        word.len() == 8 && word.starts_with("20") && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    match words
        .split(' ')
        .filter(|word| *word != "claude" && !is_date(word))
        .collect::<Vec<_>>()
        .join(" ")
    {
        key if key.is_empty() => engine.to_lowercase(),
        key => key,
    }
}

pub fn same_engine(a: &str, b: &str) -> bool {
    key(a) == key(b)
}

pub fn family(engine: &str) -> String {
    let words = words(engine);
    let listed =
        FAMILIES.iter().find(|(_, marks)| words.split(' ').any(|word| marks.contains(&word)));
    let first =
        words.split(|character: char| !character.is_alphabetic()).find(|word| !word.is_empty());
    listed.map(|(family, _)| *family).or(first).unwrap_or(engine).to_owned()
}

/// Without the provider that routes to it.
fn words(engine: &str) -> String {
    text::normalised(engine.rsplit('/').next().unwrap_or(engine))
}
