//! Measures the comparison on model-labelled pairs, and pins its rules.
//!
//! A line of `pairs/` is `LABEL | RECORD | BELIEF`. `docs/reviewing.md` says how the two halves were used.

use wakeline_wording::{Likeness, Statement};

fn likeness(one: &str, other: &str) -> Likeness {
    Statement::new(one).likeness(&Statement::new(other))
}

fn sums_up(belief: &str, record: &str) -> bool {
    Statement::new(belief).sums_up(&Statement::new(record))
}

fn is_borne_out(belief: &str, evidence: &str) -> bool {
    Statement::new(belief).is_borne_out_by(&Statement::new(evidence))
}

#[expect(clippy::print_stdout, reason = "the documented figures are this test's output")]
fn measure(half: &str, pairs: &str) {
    let mut right = 0;
    let mut false_matches = Vec::new();
    for line in pairs.lines() {
        let [label, record, belief] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("not a pair: {line}");
        };
        let wanted = match label {
            "same" => Likeness::Same,
            "changed" => Likeness::Related,
            _ => Likeness::Unrelated,
        };
        let found = likeness(belief, record);
        assert_eq!(found, likeness(record, belief), "{line}");
        if found == wanted {
            right += 1;
        } else {
            println!("{half}: {found:?} for {line}");
        }
        // This is the more lenient rule, for a belief that cites the record.
        if wanted != Likeness::Same && sums_up(belief, record) {
            false_matches.push(line);
        }
    }
    let total = pairs.lines().count();
    println!("{half}: {right} of {total} right, and {} false matches", false_matches.len());
    assert_eq!(false_matches, [""; 0]);
    assert!(right * 100 >= total * 85);
}

#[test]
fn tuning_pairs() {
    measure("tuning", include_str!("pairs/tuning.txt"));
}

#[test]
fn held_back_pairs() {
    measure("held back", include_str!("pairs/held-back.txt"));
}

#[test]
fn rule_a_citation_excuses_brevity_and_nothing_else() {
    assert!(sums_up("Reply to Tern", "Answer Tern about the guide and the index"));
    assert!(!sums_up("Tag 2.0 now", "Do not tag 2.0 before the audit"));
    assert!(!sums_up("Tag the release", "Tag the release after the audit"));
    assert!(!sums_up("Require protobuf 3.1", "Require protobuf < 3.1"));
    assert!(!sums_up("Water the plants", "Tag the release"));
}

#[test]
fn rule_a_direction_or_a_foreign_negation_is_meaning() {
    for (one, other) in [
        ("Copy the nightly data from staging", "Copy the nightly data to staging"),
        ("Ich deploye freitags gern", "Ich deploye freitags nicht gern"),
        ("Я пишу тесты утром", "Я не пишу тесты утром"),
        ("周五部署服务", "周五不部署服务"),
        ("Keep the depth ≠ 3", "Keep the depth = 3"),
    ] {
        assert_eq!(likeness(one, other), Likeness::Related, "{one}");
    }
}

#[test]
fn rule_the_case_of_a_short_flag_is_meaning() {
    let habit = "Tidy up with git branch -d";
    assert_eq!(likeness(habit, "tidy up with Git branch -d"), Likeness::Same);
    assert_ne!(likeness(habit, "Tidy up with git branch -D"), Likeness::Same);
}

#[test]
fn rule_evidence_must_bear_on_the_belief() {
    assert!(is_borne_out("Measures first", "Profile the queue"));
    assert!(is_borne_out("Merges main instead of rebasing", "Merged main into the queue branch"));
    assert!(!is_borne_out("I may skip review", "Fix a typo"));
    assert!(!is_borne_out("I may skip review", "Fix a typo in the review guide"));
    assert!(!is_borne_out("Fixes things quickly", "Fix a typo"));
}

#[test]
fn rule_a_text_that_was_not_read_whole_is_never_the_same() {
    let long = "tidy the parser ".repeat(200);
    assert_eq!(likeness(&format!("{long} now"), &format!("{long} never")), Likeness::Related);
}
