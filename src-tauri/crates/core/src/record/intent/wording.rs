//! What the wording of a prompt shows. The rules know English, and go by length in
//! other languages. A wrong guess loses nothing, as a self-view shows follow-ups and earlier tasks.

use super::events::ExcerptKind;
use super::questions::is_offer;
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
    continue proceed approved agreed remember note btw ja nein oui да нет";
/// So does one that begins with one of these.
const ADDING: &[&str] = &[
    "make sure",
    "be sure",
    "one more",
    "do not",
    "go ahead",
    "by the way",
    "i approve",
    "i agree",
];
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
/// After "make it", these show that the "it" points at nothing.
const ENABLING: &str = "possible impossible easy easier harder so";
/// These make a sentence a requirement, as in "The export must keep its columns".
const REQUIRING: &str = "should shouldn must mustn needs";
/// A word of so many letters can name what a task is about.
const NAMING_LETTERS: usize = 4;
/// So few words cannot describe new work, unless they begin by asking for it.
const FEW_WORDS: usize = 3;
const SHORT_PROMPT: usize = 7;

const GREETINGS: &str = "hi hello hey morning afternoon evening";
/// A question about progress begins with one of these,
const INQUIRING: &str =
    "what whats where how hows are is did have any status progress recap give tell remind";
/// has one of these,
const PROGRESS: &str = "status progress recap update where left leave stop stand going doing \
    working done finished remains remaining happened";
/// and otherwise only these, which name nothing to work on.
const PLAIN: &str = "a an the this that it things task work you your we our i me us s re was were \
    do has been get got on off of to at with so far now current currently last quick there please";

/// An answer tends to repeat a word of its question. Shorter words than this say too little.
const TELLING_LETTERS: usize = 5;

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
    if is_nudge(&all) || is_small_talk(prompt, situation) {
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

fn is_nudge(words: &[&str]) -> bool {
    words.iter().all(|word| is_in(NUDGES, word))
}

/// A greeting, or a question about how the work stands. Neither asks for any work.
pub(super) fn is_small_talk(prompt: &str, situation: Situation) -> bool {
    let normalised = text::normalised(prompt);
    let all: Vec<&str> = normalised.split_whitespace().collect();
    let is_padding = |word: &&str| is_in(FILLERS, word) || is_in(GREETINGS, word);
    let words: Vec<&str> = all.iter().copied().skip_while(is_padding).collect();
    let words = match words.as_slice() {
        [] | ["there"] => return all.iter().any(|word| is_in(GREETINGS, word)),
        // As "status" may be the answer to "Which column?".
        [_] if situation.question.is_some() && !prompt.ends_with('?') => return false,
        ["can" | "could", "you", request @ ..] if !request.is_empty() => request,
        words => words,
    };
    let is_known = |word: &&str| [INQUIRING, PROGRESS, PLAIN].iter().any(|list| is_in(list, word));
    !is_nudge(words)
        && is_in(INQUIRING, words[0])
        && words.iter().any(|word| is_in(PROGRESS, word))
        && words.iter().all(is_known)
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
    let points_back = points_back(words, is_short);
    let steers = is_short && is_in(STEERING, words[0]);
    if is_in(LEANING, words[0]) || begins_with_any(words, ADDING) || points_back || steers {
        return false;
    }
    let asks_for_work = is_in(WORK, words[0]);
    if !asks_for_work && sets_a_condition(words, task) {
        return false;
    }
    if let Some(question) = question {
        let asked = text::normalised(question);
        if words.iter().any(|word| word.len() >= TELLING_LETTERS && is_in(&asked, word)) {
            return false;
        }
        // An offer is often passed over, and a real question seldom.
        if !is_offer(question) {
            return asks_for_work && !is_short;
        }
    }
    length > FEW_WORDS || (asks_for_work && length > 1)
}

fn points_back(words: &[&str], is_short: bool) -> bool {
    match words {
        ["make", "it", how, _, ..] if is_in(ENABLING, how) => false,
        [verb, "it" | "them", ..] if is_in(WORK, verb) || is_in(STEERING, verb) => true,
        _ => is_short && words.iter().any(|word| is_in(POINTERS, word)),
    }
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
            "Make it possible to export as CSV",
            "Is it possible to add paging to the order list?",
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
            "I approve, please proceed with the plan",
            "please fix it and run the tests again until they pass",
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
    fn new_work_may_follow_a_question_about_wrapping_up() {
        let kind = |question| {
            kind_of_prompt("Fix the flaky checkout test", Situation { question, ..AT_WORK })
        };
        assert_eq!(kind(Some("Should I open a PR?")), Some(ExcerptKind::Task));
        assert_eq!(kind(Some("Should I skip it or mend it?")), Some(ExcerptKind::FollowUp));
    }

    #[test]
    fn a_greeting_or_a_question_about_progress_is_small_talk() {
        for prompt in [
            "hi",
            "Good morning!",
            "Where did you leave off?",
            "what is the current status?",
            "Hey, what's left to do?",
            "Can you give me a status update?",
            "Are you done?",
            "status",
        ] {
            assert!(is_small_talk(prompt, AT_WORK), "{prompt}");
            assert_eq!(kind_of_prompt(prompt, AT_WORK), None, "{prompt}");
        }
        for prompt in [
            "ok",
            "Hi, add paging",
            "Continue where you left off",
            "What is the status code of the health check?",
            "Can you update the status?",
            "Where is the config?",
        ] {
            assert!(!is_small_talk(prompt, AT_WORK), "{prompt}");
        }
        let asked = Situation { question: Some("Which column?"), ..AT_WORK };
        assert_eq!(kind_of_prompt("status", asked), Some(ExcerptKind::FollowUp));
    }
}
