//! Claude Code's ways of repeating and hiding usage.

use serde_json::{Value, json};

use crate::scratch::{Home, NOON};

pub const LOG: &str = ".claude/projects/-shop/one.jsonl";

pub fn answer(id: &str, output: u64) -> Value {
    let usage = json!({
        "input_tokens": 1, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 10,
        "cache_creation": {"ephemeral_1h_input_tokens": 4}, "output_tokens": output,
    });
    json!({
        "type": "assistant", "sessionId": "one", "timestamp": NOON, "cwd": "/shop", "gitBranch": "cart",
        "message": {"id": id, "model": "opus", "content": [], "usage": usage},
    })
}

#[test]
fn the_lines_of_one_response_count_once_with_the_largest_output() {
    let mut home = Home::new();
    home.append(LOG, &[answer("a", 5), answer("a", 631), answer("a", 7)]);
    let sessions = home.read();
    assert_eq!(sessions[0].folder.as_deref(), Some("/shop".as_ref()));
    assert_eq!(sessions[0].responses[0].branch.as_deref(), Some("cart"));
    assert_eq!(sessions[0].responses[0].tokens.cache_write_hour, 4);
    assert_eq!(home.totals(), ["opus [1, 100, 10, 631]"]);
}

#[test]
fn a_fork_repeats_the_keys_of_its_original() {
    let mut home = Home::new();
    home.append(LOG, &[answer("a", 20)]);
    for mut line in [answer("a", 20), answer("b", 3)] {
        line["sessionId"] = json!("two");
        home.append(".claude/projects/-shop/two.jsonl", &[line]);
    }
    assert_eq!(home.totals(), ["opus [2, 200, 20, 23]"]);
}

#[test]
fn a_subagent_belongs_to_its_parent_whose_summary_of_it_is_not_added() {
    let mut home = Home::new();
    let mut helper = answer("h", 9);
    helper["isSidechain"] = json!(true);
    helper["message"]["model"] = json!("haiku");
    home.append(".claude/projects/-shop/one/subagents/deep/agent-1.jsonl", &[helper]);
    let result = json!({"type": "user", "toolUseResult": {"usage": {"output_tokens": 9}}});
    home.append(LOG, &[answer("a", 20), result]);

    let sessions = home.read();
    assert_eq!([&sessions[0].id, &sessions[1].id], ["one", "one"]);
    assert!(!sessions[0].responses[0].is_helper && sessions[1].responses[0].is_helper);
    assert_eq!(home.totals(), ["haiku [1, 100, 10, 9]", "opus [1, 100, 10, 20]"]);
    assert_eq!(home.skipped(), 0);
}

#[test]
fn an_advisor_counts_under_its_own_model_and_an_error_under_none() {
    let mut home = Home::new();
    let mut advised = answer("a", 20);
    advised["message"]["usage"]["iterations"] = json!([
        {"type": "message", "input_tokens": 1, "output_tokens": 20},
        {"type": "advisor_message", "model": "sage", "input_tokens": 500, "output_tokens": 70},
    ]);
    let mut error = answer("e", 1);
    error["message"]["model"] = json!("<synthetic>");
    home.append(LOG, &[advised, error]);
    assert_eq!(home.totals(), ["opus [1, 100, 10, 20]", "sage [500, 0, 0, 70]"]);
}
