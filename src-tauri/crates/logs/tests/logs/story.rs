//! Prompts, answers and commits, among all else that the logs hold.

use serde_json::{Value, json};
use wakeline_logs::Story;

use crate::claude::{LOG, answer};
use crate::scratch::Home;

fn at(minute: u32) -> String {
    format!("2026-02-03T12:{minute:02}:00Z")
}

/// Each session below is asked once, commits at minute 1, and answers at minute 2.
fn assert_told(story: &Story) {
    let prompts: Vec<&str> = story.prompts.iter().map(|prompt| prompt.text.as_str()).collect();
    assert_eq!(prompts, ["Build the cart"]);
    assert_eq!(story.last_answer.as_ref().expect("an answer").text, "It is built.");
    let call = story.commit_calls.first().expect("a call");
    assert!(story.commit_calls.iter().all(|other| other == call));
    assert!(call.input.contains("Add the cart"));
    assert_eq!([call.at.to_string(), call.until.to_string()], [at(1), at(2)]);
}

const COMMAND: &str = "git commit -m 'Add the cart'";

#[test]
fn claude_code_has_user_lines_that_nobody_typed() {
    let user = |content: Value| json!({"type": "user", "timestamp": at(0), "message": {"content": content}});
    let flagged = |flag: &str| {
        let mut line = user(json!("Not typed"));
        line[flag] = true.into();
        line
    };
    let reply = |minute: u32, block: Value| {
        let message = json!({"id": at(minute), "content": [block], "usage": {"output_tokens": 5}});
        json!({"type": "assistant", "sessionId": "s", "timestamp": at(minute), "message": message})
    };
    let mut home = Home::new();
    home.append(
        ".claude/projects/shop/s.jsonl",
        &[
            flagged("isMeta"),
            user(json!([{"type": "text", "text": "Build the cart"}])),
            reply(0, json!({"name": "Write", "input": {"content": COMMAND}})),
            reply(1, json!({"name": "Bash", "input": {"command": COMMAND}})),
            user(json!([{"type": "tool_result", "content": "Done"}])),
            reply(2, json!({"type": "text", "text": "It is built."})),
            flagged("isCompactSummary"),
            flagged("isSidechain"),
        ],
    );
    assert_told(&home.read()[0].story);
}

#[test]
fn codex_has_prompts_in_two_forms_and_repeats_them_for_its_model() {
    let older = json!({"type": "user_message", "message": "Build the cart"});
    let item = json!({"type": "UserMessage", "content": [{"text": "Build the cart"}]});
    for prompt in [older, json!({"type": "item_completed", "item": item})] {
        let line = |minute: u32, kind: &str, payload: Value| json!({"timestamp": at(minute), "type": kind, "payload": payload});
        let arguments = json!({"cmd": COMMAND}).to_string();
        let usage = json!({"input_tokens": 9, "output_tokens": 5});
        let injected = json!([{"text": "Always commit"}]);
        let mut home = Home::new();
        home.append(
            ".codex/sessions/rollout-s.jsonl",
            &[
                line(0, "session_meta", json!({"id": "s"})),
                line(0, "response_item", json!({"type": "message", "role": "user", "content": injected})),
                line(0, "event_msg", prompt),
                line(1, "response_item", json!({"type": "function_call", "name": "exec_command", "arguments": arguments})),
                line(1, "token_usage_record", json!({"response_id": "r", "usage": usage})),
                line(2, "event_msg", json!({"type": "task_complete", "last_agent_message": "It is built."})),
            ],
        );
        assert_told(&home.read()[0].story);
    }
}

#[test]
fn gemini_writes_a_message_again_and_has_results_as_user_messages() {
    let tokens = json!({"input": 9, "output": 5});
    let calls = json!([{"name": "run_shell_command", "args": {"command": COMMAND}}]);
    let calling = json!({"id": "b", "timestamp": at(1), "type": "gemini", "content": "", "tokens": tokens, "toolCalls": calls});
    let mut home = Home::new();
    home.append(
        ".gemini/tmp/shop/chats/session-s.jsonl",
        &[
            json!({"sessionId": "s"}),
            json!({"id": "a", "timestamp": at(0), "type": "user", "content": [{"text": "Build the cart"}]}),
            calling.clone(),
            calling,
            json!({"id": "c", "timestamp": at(1), "type": "user", "content": [{"functionResponse": {}}]}),
            json!({"id": "d", "timestamp": at(2), "type": "gemini", "content": "It is built.", "tokens": tokens}),
        ],
    );
    assert_told(&home.read()[0].story);
}

#[test]
fn claude_code_has_prompts_in_mid_turn_and_from_other_sessions() {
    let queued = |prompt: &str, kind: &str| {
        let attachment =
            json!({"type": "queued_command", "prompt": prompt, "origin": {"kind": kind}});
        json!({"type": "attachment", "timestamp": at(1), "attachment": attachment})
    };
    let message = json!({"content": "Review my branch"});
    let mut home = Home::new();
    home.append(
        LOG,
        &[
            answer("a", 5),
            queued("Also add tax", "human"),
            queued("Please rebase", "peer"),
            json!({"type": "user", "timestamp": at(2), "origin": {"kind": "peer"}, "message": message}),
        ],
    );
    let prompts = &home.read()[0].story.prompts;
    assert_eq!(Vec::from_iter(prompts.iter().map(|prompt| &prompt.text)), ["Also add tax"]);
}

#[test]
fn a_prompt_that_is_read_before_any_response_is_not_lost() {
    let message = json!({"content": "Build the cart"});
    let mut home = Home::new();
    home.append(LOG, &[json!({"type": "user", "timestamp": at(0), "message": message})]);
    assert!(home.read().is_empty());
    home.append(LOG, &[answer("a", 5)]);
    assert_eq!(home.read()[0].story.prompts[0].text, "Build the cart");
}
