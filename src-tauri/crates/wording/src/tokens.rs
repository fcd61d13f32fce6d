//! Cuts a text into words, numbers and symbols.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::canonical_combining_class;

use crate::vocabulary::{self, Class};

pub struct Token {
    /// For a word, its base.
    pub text: String,
    pub class: Class,
}

static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let piece = r"(?x)
        (?:^|\s) --? [[:alnum:]] (?: [[:alnum:].-]* [[:alnum:]] )?   # a flag, or a negative number
      | [0-9]+ (?: [.:,] [0-9]+ )*                          # a number or a version
      | [\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]           # these scripts have no spaces
      | [\p{L}\p{M}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+ (?: \+\+ | \#\B | '[a-z]+ )?
      | [<>=!]= | && | [%*\p{S}\p{N}--`]                    # a symbol
      | [,;:.] (?:\s|$) | [()]                              # the end of a clause
    ";
    Regex::new(piece).expect("the pattern is valid")
});

pub fn tokens(text: &str) -> Vec<Token> {
    let plain = plain(text);
    let mut words = Vec::new();
    for piece in PIECE.find_iter(&plain) {
        push_expanded(&mut words, piece.as_str().trim());
    }

    let mut tokens = Vec::new();
    let mut rest = words.as_slice();
    while let [first, later @ ..] = rest {
        let mut word = *first;
        let next = later.first().copied().unwrap_or_default();
        rest = later;
        if let Some(joined) = vocabulary::phrase(word, next) {
            word = joined;
            rest = &later[1..];
        } else if word.starts_with("stop") && next.ends_with("ing") {
            word = "not";
        }
        if !word.is_empty() {
            tokens.push(token(word));
        }
    }
    tokens
}

/// In lower case, without accents, and with one way to write each symbol.
fn plain(written: &str) -> String {
    let mut text = String::new();
    for piece in written.split_inclusive(char::is_whitespace) {
        // `git branch -D` does what `-d` refuses to.
        let is_short_flag = piece.starts_with('-') && !piece.starts_with("--");
        text += &if is_short_flag { piece.to_owned() } else { piece.to_lowercase() };
    }
    for (fancy, plain) in [("’", "'"), ("≥", ">="), ("≤", "<="), ("≠", "!="), ("−", "-")]
    {
        text = text.replace(fancy, plain);
    }
    text.nfkd().filter(|character| canonical_combining_class(*character) == 0).collect()
}

/// Of a contraction, only "not" says anything.
fn push_expanded<'t>(words: &mut Vec<&'t str>, word: &'t str) {
    if word.ends_with("n't") || ["dont", "doesnt", "wont", "cant"].contains(&word) {
        words.push("not");
    } else if let Some((head, _)) = word.split_once('\'') {
        words.push(head);
    } else {
        words.push(word);
    }
}

fn token(word: &str) -> Token {
    if [",", ";", ":", ".", "(", ")"].contains(&word) {
        return Token { text: String::new(), class: Class::Break };
    }
    let is_word = word.chars().all(char::is_alphabetic);
    let text = if is_word { vocabulary::base(word) } else { word.replace(',', "") };
    Token { class: vocabulary::class_of(&text), text }
}
