//! Whether an answer ends in a question, and what kind of question that is. The rules know English.

use crate::kernel::text;

/// An answer that ends in one of these needs no reply.
const COURTESIES: &[&str] = &["anything else", "what else", "can i help", "what would you like"];
/// A line that begins with one of these leaves a question before it open.
const AWAITING: &[&str] = &[
    "let me know",
    "just let me know",
    "please let me know",
    "please confirm",
    "tell me",
    "once you",
    "i ll wait",
    "i recommend",
    "i d recommend",
    "i would recommend",
    "my recommendation",
    "i suggest",
    "i d suggest",
    "i d go with",
    "i lean",
];
/// A question with one of these is put to the reader, where "What changed?" is a heading.
const ADDRESSING: &[&str] =
    &["you", "your", "should", "shall", "want", "which", "may", "ok", "okay"];

const OFFERS: &[&str] = &["want me", "do you want me", "would you like me", "shall i"];
/// With one of these, "Should I" offers a step beyond the work that was asked for.
const EXTRAS: &[&str] = &["also", "pr", "pull request", "commit", "push", "merge", "deploy"];

/// The question that an answer ends in. A list of choices may follow it, one more sentence, or
/// words that wait for the reply.
pub fn closing_question(answer: &str) -> Option<&str> {
    let mut lines = answer.lines().rev().filter(|line| !line.trim().is_empty()).peekable();
    let mut has_postscript = false;
    while lines.next_if(|line| awaits_reply(line) && end_of_question(line).is_none()).is_some() {
        has_postscript = true;
    }
    let line = above_list(lines)?;
    let (asking, after) = line.split_at(end_of_question(line)?);
    if after.contains(". ") && !awaits_reply(after) {
        return None;
    }
    let sentence_ends = [". ", "! ", "。"].map(|end| Some(asking.rfind(end)? + end.len()));
    let start = sentence_ends.into_iter().flatten().max().unwrap_or(0);
    let question = asking[start..].trim_start_matches(['-', '*', '#', '>', ' ']);
    let is_rhetorical =
        !after.trim_matches(['*', ' ']).is_empty() && begins_with(question, &["why"]);
    let is_heading = has_postscript && !mentions(question, ADDRESSING);
    if is_rhetorical || is_heading || mentions(question, COURTESIES) {
        return None;
    }
    Some(question)
}

/// Whether a question offers more work, and so holds up none.
pub fn is_offer(question: &str) -> bool {
    begins_with(question, OFFERS)
        || (begins_with(question, &["should i"]) && mentions(question, EXTRAS))
}

/// The first of `lines`, which go upwards, that has a question or is no part of a list.
fn above_list<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut lacks_item = false;
    for line in lines {
        let is_indented = line.starts_with([' ', '\t']);
        let line = line.trim();
        let is_item = is_list_item(line);
        if lacks_item && !is_item && !is_indented {
            // What was indented below it is code or a quotation.
            return None;
        }
        if end_of_question(line).is_some() || !(is_item || is_indented) {
            return Some(line);
        }
        lacks_item = !is_item;
    }
    None
}

/// Just after the last question mark that ends a sentence, and is not part of code or an address.
fn end_of_question(line: &str) -> Option<usize> {
    for (at, mark) in line.rmatch_indices(['?', '？']) {
        let end = at + mark.len();
        let is_in_code = line[..at].matches('`').count() % 2 == 1;
        let ends_sentence = mark != "?" || end == line.len() || line[end..].starts_with([' ', '*']);
        if ends_sentence && !is_in_code && !line[..at].ends_with(' ') {
            return Some(end);
        }
    }
    None
}

fn is_list_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let is_numbered = after_number.len() < line.len() && after_number.starts_with(['.', ')']);
    is_numbered || line.starts_with("- ") || line.starts_with("* ")
}

fn awaits_reply(line: &str) -> bool {
    begins_with(line, AWAITING) && !mentions(line, COURTESIES)
}

fn begins_with(sentence: &str, openings: &[&str]) -> bool {
    let words = format!("{} ", text::normalised(sentence));
    openings.iter().any(|opening| words.starts_with(&format!("{opening} ")))
}

fn mentions(sentence: &str, phrases: &[&str]) -> bool {
    let words = format!(" {} ", text::normalised(sentence));
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_question_at_the_end_waits_for_a_reply() {
        for (answer, question) in [
            ("The cart is in. Should prices include tax?", Some("Should prices include tax?")),
            ("Done.\n\n**Which one?**\n1. Redis\n2. SQLite", Some("Which one?")),
            ("Keep the flag? I can do either.", Some("Keep the flag?")),
            ("Is it the cache?\n\nIt was. Fixed.", None),
            ("Why did it fail? The cache was stale.", None),
            ("It now uses `a ? b : c` and /list?page=2", None),
            ("All done. Is there anything else?", None),
        ] {
            assert_eq!(closing_question(answer), question, "{answer}");
        }
    }

    #[test]
    fn choices_and_advice_leave_a_question_open() {
        let question = "Which approach do you prefer?";
        for rest in [
            "\n\nLet me know and I'll continue.",
            "\n\n- **A**: keep the column.\n- **B**: drop it.\n\nI recommend A.",
            "\n\n1. Keep it\n   Old clients go on working.\n\n2. Drop it\n   It is simpler.\n   And final.",
            " I'd go with A. It is safer.",
        ] {
            assert_eq!(closing_question(&format!("{question}{rest}")), Some(question), "{rest}");
        }
        for answer in [
            "**What changed?**\n- The cache\n\nLet me know if it fails again.",
            "Which test failed?\n\n    cart::totals",
            "Should it be cached?\n\nIt is now.\n\nI recommend a restart.",
        ] {
            assert_eq!(closing_question(answer), None, "{answer}");
        }
    }
}
