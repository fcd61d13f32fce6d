//! Codex's running sums, copied histories and moving files.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::scratch::{Home, NOON};

const LOG: &str = ".codex/sessions/2026/02/03/rollout-1-one.jsonl";

fn line(kind: &str, payload: Value) -> Value {
    json!({"timestamp": NOON, "type": kind, "payload": payload})
}

fn header(id: &str) -> Value {
    line("session_meta", json!({"id": id, "cwd": "/shop", "git": {"branch": "cart"}}))
}

fn turn(id: &str, model: &str) -> Value {
    line("turn_context", json!({"turn_id": id, "model": model}))
}

fn usage(responses: u64) -> Value {
    json!({
        "input_tokens": 110 * responses, "cached_input_tokens": 100 * responses,
        "output_tokens": 6 * responses, "reasoning_output_tokens": 2 * responses,
    })
}

/// The running sum after this many responses.
fn sum(responses: u64) -> Value {
    let info = json!({"total_token_usage": usage(responses), "last_token_usage": usage(1)});
    line("event_msg", json!({"type": "token_count", "info": info}))
}

fn record(turn: &str, response: &str) -> Value {
    line("token_usage_record", json!({"turn_id": turn, "response_id": response, "usage": usage(1)}))
}

/// An old log, resumed by a version that keeps records. One of those is a compaction's.
fn long_session() -> Vec<Value> {
    let empty = line("event_msg", json!({"type": "token_count", "info": null}));
    let mut lines = vec![header("one"), turn("t1", "old"), empty, sum(1), sum(1), sum(2)];
    lines.extend([turn("t2", "new"), sum(2), record("t2", "r1"), sum(3), record("t2", "r2")]);
    lines.extend([turn("t3", "old"), sum(4)]);
    lines
}
const LONG_TOTALS: [&str; 2] = ["new [20, 200, 0, 12]", "old [30, 300, 0, 18]"];

#[test]
fn each_response_counts_once_under_the_model_of_its_turn() {
    let mut home = Home::new();
    home.append(LOG, &long_session());
    assert_eq!(home.totals(), LONG_TOTALS);
}

#[test]
fn stopping_after_any_line_changes_nothing_and_the_cursor_holds_no_text() {
    let mut home = Home::new();
    let mut responses = 0;
    for line in long_session() {
        home.append(LOG, &[line]);
        for session in home.read() {
            assert_eq!(session.responses[0].branch.as_deref(), Some("cart"));
            responses += session.responses.len();
        }
    }
    assert_eq!(responses, 5);
    assert_eq!(home.totals(), LONG_TOTALS);
    for text in ["shop", "cart", "old", "one"] {
        assert!(!home.cursors_as_json().contains(text), "{text}");
    }
}

#[test]
fn a_subagent_adds_only_its_own_turns_to_its_parent() {
    let mut home = Home::new();
    let parent = [header("one"), turn("t1", "gpt"), sum(1), sum(2)];
    home.append(LOG, &parent);
    let child = ".codex/sessions/2026/02/03/rollout-2-two.jsonl";
    let mut own = header("two");
    own["payload"]["source"] = json!({"subagent": {"thread_spawn": {"parent_thread_id": "one"}}});
    home.append(child, &[own]);
    home.append(child, &parent);
    home.append(child, &[turn("t2", "gpt"), sum(3)]);
    // The parent's next response happens to reach the same sum.
    home.append(LOG, &[turn("t3", "gpt"), sum(3)]);
    assert!(home.read().iter().all(|session| session.id == "one"));
    assert_eq!(home.totals(), ["gpt [40, 400, 0, 24]"]);
}

#[test]
fn a_log_with_sums_alone_gives_their_differences_and_no_model() {
    let mut home = Home::new();
    home.append(LOG, &[header("one")]);
    for responses in [2, 5, 1] {
        let mut bare = sum(responses);
        bare["payload"]["info"]["last_token_usage"] = Value::Null;
        home.append(LOG, &[bare]);
    }
    assert_eq!(home.totals(), ["unknown [60, 600, 0, 36]"]);
}

#[test]
fn a_compressed_log_is_read_once_and_gives_way_to_the_plain_one() {
    let mut home = Home::new();
    let text: String = long_session().iter().map(|line| format!("{line}\n")).collect();
    let archived = ".codex/archived_sessions/rollout-1-one.jsonl.zst";
    home.append_bytes(archived, &compress_to_vec(text.as_bytes(), CompressionLevel::Fastest));
    assert_eq!(home.totals(), LONG_TOTALS);
    assert_eq!(home.read(), []);

    home.append(LOG, &long_session());
    home.append(LOG, &[sum(5)]);
    assert_eq!(home.roots().all_logs().logs.len(), 1);
    assert_eq!(home.totals(), ["new [20, 200, 0, 12]", "old [40, 400, 0, 24]"]);
}
