//! What the wording of a prompt or an answer shows. The rules know English, and go by length in
//! other languages. A wrong guess loses nothing, as a self-view shows follow-ups and earlier tasks.

use super::events::ExcerptKind;
use crate::kernel::text;

/// A prompt of only these asks the agent to go on, and says nothing new.
const NUDGES: &str =
    "continue resume carry go on keep going please where you left off from pick up";
/// These say nothing of what follows them.
const FILLERS: &str = "ok okay k thanks thank you great good nice cool perfect fine alright right \
    lgtm looks sounds please hi hello hey so well done awesome";
/// A prompt that begins with one of these leans on what was said before.
const LEANING: &str = "yes yeah yep y no nope n sure also and but or plus actually wait hmm oh \
    don dont not never only still again that it those they both either neither same option \
    continue proceed remember note btw ja nein oui да нет";
/// So does one that begins with one of these.
const ADDING: &[&str] = &["make sure", "be sure", "one more", "do not", "go ahead", "by the way"];
/// And a short one that begins with one of these.
const STEERING: &str = "use try retry keep go carry just why commit push run rerun merge";
/// A prompt that begins with one of these turns to other work.
const TURNING: &[&str] = &[
    "new task",
    "next task",
    "another task",
    "different task",
    "change of plan",
    "change of plans",
    "forget",
    "never mind",
    "drop that",
    "scrap that",
    "leave that",
    "unrelated",
    "separately",
];
/// A prompt that begins with one of these asks for work.
const WORK: &str = "add build change convert create debug delete design document explain find fix \
    implement improve investigate make migrate move optimise optimize port refactor remove rename \
    replace review rewrite set speed split update upgrade write now next";
/// In a short prompt, these point back at the work in hand.
const POINTERS: &str = "it that them those too again instead";
/// These make a sentence a requirement, as in "The export must keep its columns".
const REQUIRING: &str = "should shouldn must mustn needs";
/// A word of so many letters can name what a task is about.
const NAMING_LETTERS: usize = 4;
/// So few words cannot describe new work, unless they begin by asking for it.
const FEW_WORDS: usize = 3;
const SHORT_PROMPT: usize = 7;

/// An answer tends to repeat a word of its question. Shorter words than this say too little.
const TELLING_LETTERS: usize = 5;
const OFFERS: &[&str] = &["want me", "do you want me", "would you like me", "shall i"];

/// An answer that ends in one of these needs no reply.
const COURTESIES: &[&str] = &["anything else", "what else", "can i help", "what would you like"];

/// What came before a prompt.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub task: Option<&'a str>,
    /// What the agent has asked about that task.
    pub question: Option<&'a str>,
}

/// A task or a follow-up. `None` for a prompt that is not worth keeping.
pub(super) fn kind_of_prompt(prompt: &str, situation: Situation) -> Option<ExcerptKind> {
    let normalised = text::normalised(prompt);
    let all: Vec<&str> = normalised.split_whitespace().collect();
    if all.iter().all(|word| is_in(NUDGES, word)) {
        return None;
    }
    let words: Vec<&str> = all.into_iter().skip_while(|word| is_in(FILLERS, word)).collect();
    let is_task = match (words.as_slice(), situation.task) {
        ([], Some(_)) if situation.question.is_some() => false,
        ([], _) => return None,
        ([only], None) if is_in(LEANING, only) => return None,
        (_, None) => true,
        (_, Some(task)) => {
            prompt.starts_with('/') || asks_for_other_work(&words, task, situation.question)
        }
    };
    Some(if is_task { ExcerptKind::Task } else { ExcerptKind::FollowUp })
}

fn asks_for_other_work(words: &[&str], task: &str, question: Option<&str>) -> bool {
    // As in "No, forget that" and "Actually, new task".
    for start in 0..words.len().min(3) {
        if begins_with_any(&words[start..], TURNING) {
            return words.len() > start + FEW_WORDS;
        }
        if !matches!(words[start], "no" | "actually" | "wait" | "stop" | "oh") {
            break;
        }
    }
    let length = length_in_words(words);
    let is_short = length <= SHORT_PROMPT;
    let points_back = is_short && words.iter().any(|word| is_in(POINTERS, word));
    let steers = is_short && is_in(STEERING, words[0]);
    if is_in(LEANING, words[0]) || begins_with_any(words, ADDING) || points_back || steers {
        return false;
    }
    let asks_for_work = is_in(WORK, words[0]);
    if !asks_for_work && sets_a_condition(words, task) {
        return false;
    }
    if let Some(question) = question {
        let question = text::normalised(question);
        let asked: Vec<&str> = question.split(' ').collect();
        if words.iter().any(|word| word.len() >= TELLING_LETTERS && asked.contains(word)) {
            return false;
        }
        // An offer is often passed over, and a real question seldom.
        if !begins_with_any(&asked, OFFERS) {
            return asks_for_work && !is_short;
        }
    }
    length > FEW_WORDS || (asks_for_work && length > 1)
}

/// Whether it begins by requiring something of a thing that the task names.
fn sets_a_condition(words: &[&str], task: &str) -> bool {
    let mut opening = words.iter().take(SHORT_PROMPT);
    let Some(verb) = opening.position(|word| is_in(REQUIRING, word)) else { return false };
    let task = text::normalised(task);
    let subject = &words[..verb];
    subject.iter().any(|word| word.len() >= NAMING_LETTERS && is_in(&task, word))
}

/// A script without spaces comes character by character, and it takes a few of those to make a word.
fn length_in_words(words: &[&str]) -> usize {
    let mut quarters: usize = 0;
    for word in words {
        quarters += match word.chars().next() {
            // Han.
            Some('\u{3400}'..='\u{9fff}') => 2,
            // Thai, Lao and kana.
            Some('\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}') => 1,
            _ => 4,
        };
    }
    quarters.div_ceil(4)
}

fn begins_with_any(words: &[&str], openings: &[&str]) -> bool {
    openings.iter().any(|opening| words.starts_with(&Vec::from_iter(opening.split(' '))))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The question that an answer ends in. A list of choices, or one more sentence, may follow it.
pub fn closing_question(answer: &str) -> Option<&str> {
    let mut lines = answer.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.find(|line| !is_list_item(line) || end_of_question(line).is_some())?;
    let (asking, after) = line.split_at(end_of_question(line)?);
    if after.contains(". ") {
        return None;
    }
    let sentence_ends = [". ", "! ", "。"].map(|end| Some(asking.rfind(end)? + end.len()));
    let start = sentence_ends.into_iter().flatten().max().unwrap_or(0);
    let question = asking[start..].trim_start_matches(['-', '*', '#', '>', ' ']);
    let words = text::normalised(question);
    let is_rhetorical = !after.trim_matches(['*', ' ']).is_empty() && words.starts_with("why");
    if is_rhetorical || COURTESIES.iter().any(|courtesy| words.contains(courtesy)) {
        return None;
    }
    Some(question)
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

#[cfg(test)]
mod tests {
    use wakeline_harness::typed_prompt;

    use super::*;

    const AT_WORK: Situation = Situation { task: Some("Speed up the gift cards"), question: None };

    fn is_task(prompt: &str) -> bool {
        let kind = typed_prompt(prompt).and_then(|typed| kind_of_prompt(&typed, AT_WORK));
        kind == Some(ExcerptKind::Task)
    }

    #[test]
    fn new_work_is_a_task() {
        for prompt in [
            "Fix the login",
            "Thanks! Now add paging to the order list",
            "The export drops the last row of each page",
            "No, forget that. Rewrite the install guide",
            "Bitte die Rechnungen als CSV exportieren",
            "The sitemap should list every product",
            "New task: the gift cards should expire",
            "修复登录页面的错误",
        ] {
            assert!(is_task(prompt), "{prompt}");
        }
    }

    #[test]
    fn what_leans_on_the_task_is_none() {
        for prompt in [
            "yes",
            "Yes, and keep the old columns readable until March",
            "ok, go ahead",
            "Also cover the refund path in the tests",
            "Don't forget the changelog",
            "fix it",
            "commit and push your work",
            "ja bitte",
            "好的，继续吧",
            "はい、お願いします",
            "The gift cards must keep their numbers",
            "<task-notification>Read the docs and report</task-notification>",
        ] {
            assert!(!is_task(prompt), "{prompt}");
        }
    }

    #[test]
    fn what_follows_a_question_answers_it() {
        let asked = Situation { question: Some("Which limit, and what tax?"), ..AT_WORK };
        let kind = |prompt| kind_of_prompt(prompt, asked);
        assert_eq!(kind("Set the limit to 500 rows, as in the API"), Some(ExcerptKind::FollowUp));
        assert_eq!(kind("Gross prices for shops in the EU"), Some(ExcerptKind::FollowUp));
        assert_eq!(kind("ok"), Some(ExcerptKind::FollowUp));
        assert_eq!(kind("New task: export invoices as CSV"), Some(ExcerptKind::Task));
        assert_eq!(kind("Continue, please"), None);
    }

    #[test]
    fn an_offer_can_be_passed_over() {
        let offer = Situation { question: Some("Want me to open a pull request?"), ..AT_WORK };
        assert_eq!(kind_of_prompt("The export drops a row", offer), Some(ExcerptKind::Task));
        assert_eq!(kind_of_prompt("Yes, as a draft", offer), Some(ExcerptKind::FollowUp));
    }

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
}
