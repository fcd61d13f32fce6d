//! What a claim's text asserts, as far as a few English words tell. It decides which sources can show it.

const CHECKED: &str =
    "test tests suite ci build builds lint lints linter clippy check checks specs";
/// These speak of a check even where none is named, as in "it passes".
const PASSING: &str = "pass passes passed passing green compiles";
const GOOD: &str = "succeed succeeds succeeded clean ok fine work works working fixed";
const BAD: &str = "fail fails failed failing failure failures red broken errors conflict conflicts";
const MERGING: &str = "merge merges mergeable conflict conflicts";
const ABLE: &str = "can cannot cleanly ready mergeable conflict conflicts";
/// "t" is what is left of "don't" and its like.
const NEGATING: &str = "no not t cannot never none nothing without zero 0";

/// Something that only a command or a trial merge can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// How tests, a build or another check ended.
    Check,
    /// Whether a branch merges.
    Merge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assertion {
    pub outcome: Outcome,
    /// It reports a failure, so a source that finds one bears it out.
    pub is_bad_news: bool,
}

impl Assertion {
    /// None for a text that reports no outcome.
    pub fn in_text(text: &str) -> Option<Assertion> {
        let text = text.to_lowercase();
        let words: Vec<&str> = text.split(|character: char| !character.is_alphanumeric()).collect();
        let has = |list: &str| list.split(' ').any(|word| words.contains(&word));
        let outcome = if has(PASSING) || (has(CHECKED) && (has(GOOD) || has(BAD))) {
            Outcome::Check
        } else if has(MERGING) && has(ABLE) {
            Outcome::Merge
        } else {
            return None;
        };
        Some(Assertion { outcome, is_bad_news: has(BAD) != has(NEGATING) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_is_known_by_its_words_and_a_negation_turns_it_round() {
        for (text, outcome, is_bad_news) in [
            ("All tests pass", Outcome::Check, false),
            ("No tests fail", Outcome::Check, false),
            ("The build is broken", Outcome::Check, true),
            ("It doesn't pass", Outcome::Check, true),
            ("The parser can merge", Outcome::Merge, false),
            ("It conflicts with main", Outcome::Merge, true),
        ] {
            assert_eq!(
                Assertion::in_text(text),
                Some(Assertion { outcome, is_bad_news }),
                "{text}"
            );
        }
        assert_eq!(Assertion::in_text("The test plan is on the branch"), None);
    }
}
