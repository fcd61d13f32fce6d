//! Damaged, growing and rewritten files, and where logs are looked for.

use std::fs;
use std::time::SystemTime;

use serde_json::json;
use wakeline_logs::Roots;

use crate::claude::{LOG, answer};
use crate::scratch::Home;

#[test]
fn an_unfinished_line_is_read_once_it_is_whole_and_earlier_ones_are_not_read_again() {
    let mut home = Home::new();
    home.append(LOG, &[answer("a", 20)]);
    let next = format!("{}\n", answer("b", 3));
    home.append_bytes(LOG, &next.as_bytes()[..70]);
    assert_eq!(home.totals(), ["opus [1, 100, 10, 20]"]);
    home.append_bytes(LOG, &next.as_bytes()[70..]);
    let responses = &home.read()[0].responses;
    assert_eq!(Vec::from_iter(responses.iter().map(|response| &response.key)), ["b"]);
    assert_eq!(home.skipped(), 0);
}

#[test]
fn the_last_line_of_an_old_log_needs_no_newline_and_is_counted_if_it_is_torn() {
    let line = answer("a", 20).to_string();
    for (length, responses, skipped) in [(line.len(), 1, 0), (70, 0, 1)] {
        let mut home = Home::new();
        home.append_bytes(LOG, &line.as_bytes()[..length]);
        let log = fs::File::options().append(true).open(home.path(LOG)).expect("the log");
        log.set_modified(SystemTime::UNIX_EPOCH).expect("its time");
        assert_eq!((home.totals().len(), home.skipped()), (responses, skipped));
        home.append(LOG, &[answer("b", 3)]);
        assert_eq!((home.read().len(), home.skipped()), (1, skipped));
    }
}

#[test]
fn a_byte_order_mark_is_no_part_of_the_first_line() {
    let mut home = Home::new();
    home.append_bytes(LOG, "\u{feff}".as_bytes());
    home.append(LOG, &[answer("a", 20)]);
    home.read();
    home.append(LOG, &[answer("b", 3)]);
    assert_eq!(home.totals(), ["opus [2, 200, 20, 23]"]);
    assert_eq!(home.skipped(), 0);
}

#[test]
fn torn_huge_and_unknown_lines_are_skipped_and_counted_once() {
    let mut home = Home::new();
    home.append_bytes(LOG, b"{\"type\":\"assistant\",\"mess\n\n");
    let mut huge = vec![b' '; 33 << 20];
    huge.extend(format!("{}\n", answer("huge", 1)).bytes());
    home.append_bytes(LOG, &huge);
    let mut unknown = answer("unknown", 1);
    unknown["message"]["usage"] = json!({"tokens": 5});
    home.append(LOG, &[unknown, answer("absurd", u64::MAX), answer("a", 20)]);
    assert_eq!(home.totals(), ["opus [1, 100, 10, 20]"]);
    home.append(LOG, &[json!({"type": "ai-title"})]);
    home.read();
    assert_eq!(home.skipped(), 4);
}

#[test]
fn a_log_that_was_rewritten_to_the_same_size_is_read_from_its_start() {
    let mut home = Home::new();
    home.append(LOG, &[answer("a", 20)]);
    home.read();
    fs::remove_file(home.path(LOG)).expect("the log");
    home.append(LOG, &[answer("b", 30)]);
    assert_eq!(home.totals(), ["opus [2, 200, 20, 50]"]);
}

#[test]
fn each_agents_variable_moves_its_logs() {
    let home = Home::new();
    let moved = [
        "CLAUDE_CONFIG_DIR/projects/-shop/one.jsonl",
        "CODEX_HOME/sessions/rollout-1.jsonl",
        "GEMINI_CLI_HOME/.gemini/tmp/shop/chats/session-1.jsonl",
        "XDG_DATA_HOME/opencode/opencode.db",
    ];
    for file in moved {
        home.append_bytes(file, b"");
    }
    home.append_bytes(&format!("HOME/{LOG}"), b"");
    let found =
        Roots::from_environment(|name| Some(home.path(name).display().to_string())).all_logs();
    let paths = Vec::from_iter(found.logs.into_iter().map(|log| log.path));
    assert_eq!(paths, moved.map(|file| home.path(file)));
    assert!(found.unreadable.is_empty());
}
