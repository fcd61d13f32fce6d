//! What a claim's text asserts, as far as a few English words tell. It decides which sources can show it.

const CHECKED: &str =
    "test tests suite ci build builds lint lints linter clippy check checks specs";
/// These speak of a check even where none is named, as in "it passes".
const PASSING: &str = "pass passes passed passing green compiles";
const GOOD: &str = "succeed succeeds succeeded clean ok fine work works working fixed";
const BAD: &str = "fail fails failed failing failure failures red broken errors conflict conflicts";
const MERGING: &str = "merge merges mergeable conflict conflicts";
const ABLE: &str = "can cannot cleanly ready mergeable conflict conflicts";
const NEGATING: &str = "no not cannot never none nothing without zero 0";
/// After "the", these only say which thing is meant, as in "the failing tests now pass".
const DESCRIBING: &str = "failing failed broken red";
/// Each of these begins a new clause.
const JOINING: &str = "and but with";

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
        let has = |list: &str| words.iter().any(|word| is_in(list, word));
        let outcome = if has(PASSING) || (has(CHECKED) && (has(GOOD) || has(BAD))) {
            Outcome::Check
        } else if has(MERGING) && has(ABLE) {
            Outcome::Merge
        } else {
            return None;
        };
        Some(Assertion { outcome, is_bad_news: reports_failure(&text) })
    }
}

/// Whether any clause does. A negation reaches no further than its own.
fn reports_failure(text: &str) -> bool {
    for part in text.replace(". ", ";").split([',', ';', '(', '\n']) {
        let mut words = Vec::new();
        for word in part.split_whitespace() {
            words.push(word.trim_matches(|character: char| !character.is_alphanumeric()));
        }
        if words.split(|word| is_in(JOINING, word)).any(is_failure) {
            return true;
        }
    }
    false
}

/// A clause's first verdict decides, and what follows it is detail.
fn is_failure(clause: &[&str]) -> bool {
    let is_describing =
        |at: usize| at > 0 && clause[at - 1] == "the" && is_in(DESCRIBING, clause[at]);
    let first_of = |lists: [&str; 2]| {
        let is_listed = |at: usize| lists.iter().any(|list| is_in(list, clause[at]));
        (0..clause.len()).find(|&at| is_listed(at) && !is_describing(at))
    };
    let Some(at) = first_of([PASSING, BAD]).or(first_of([GOOD, MERGING])) else { return false };
    let negates =
        |word: &&str| is_in(NEGATING, word) || word.ends_with("n't") || word.ends_with("n’t");
    // The second is as in "failures: 0".
    let is_negated = clause[..at].iter().any(negates) || matches!(clause[at + 1..], ["0" | "none"]);
    is_in(BAD, clause[at]) != is_negated
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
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
            ("Tests pass on 2.0", Outcome::Check, false),
            ("Tests pass with no changes", Outcome::Check, false),
            ("Tests pass without the flag", Outcome::Check, false),
            ("40 tests pass, 0 skipped, failures: 0", Outcome::Check, false),
            ("The failing tests now pass", Outcome::Check, false),
            ("Fixed the broken import, and tests are green", Outcome::Check, false),
            ("38 tests pass, 2 fail", Outcome::Check, true),
            ("The 1.0 tests fail, and I do not know why", Outcome::Check, true),
            ("The tests are not fixed", Outcome::Check, true),
            ("It cannot merge", Outcome::Merge, true),
            ("It merges without conflicts", Outcome::Merge, false),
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
