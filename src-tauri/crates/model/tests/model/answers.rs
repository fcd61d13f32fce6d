use serde_json::json;
use wakeline_model::Inference::{Confirmed, Unconfirmed};
use wakeline_model::{Cause, without_thinking};

use crate::server::{Server, complete, respond, say};
use crate::{ask, client, failure};

#[test]
fn a_question_carries_the_schema_and_no_tools() {
    let server = Server::play([say(r#"{"ok": true}"#)]);
    assert_eq!(ask(&client(&server.url)).unwrap().json, json!({"ok": true}));

    let request = &server.requests()[0];
    assert!(request.head.starts_with("post /v1/chat/completions "));
    assert!(!request.head.contains("authorization"));
    let expected = json!({
        "model": "small",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": true, "schema": {"type": "object"}},
        },
        "stream": false,
    });
    assert_eq!(request.body, expected);
}

#[test]
fn reasoning_is_dropped_wherever_a_server_puts_it() {
    let parts =
        json!([{"type": "thinking", "text": "hmm"}, {"type": "text", "text": r#"{"n":1}"#}]);
    for message in [
        json!({"content": r#"{"n":1}"#, "reasoning_content": "hmm", "reasoning": "hmm"}),
        json!({"content": "<think>{\"n\":2}</think>\n{\"n\":1}", "tool_calls": []}),
        json!({"content": "hmm</think>{\"n\":1}<thinking>hmm</thinking>", "refusal": null}),
        json!({"content": "[THINK]hmm[/THINK]```json\n{\"n\":1}\n```"}),
        json!({"content": parts}),
    ] {
        let server = Server::play([complete(message, "stop")]);
        assert_eq!(ask(&client(&server.url)).unwrap().json, json!({"n": 1}));
    }
    assert_eq!(without_thinking("a<think>1</think>b<think>never closed"), "ab");
}

#[test]
fn a_think_tag_inside_the_json_is_data() {
    let answer = json!({"quote": "Models write <think>like this</think>."});
    let server = Server::play([say(&answer)]);
    assert_eq!(ask(&client(&server.url)).unwrap().json, answer);
}

#[test]
fn an_unusable_answer_is_named_and_not_asked_again() {
    for (step, cause, inference) in [
        (say("<think>hmm</think>It depends."), Cause::NotJson, Confirmed),
        (say("<think>{}"), Cause::NotJson, Confirmed),
        (complete(json!({"content": null}), "stop"), Cause::NotJson, Confirmed),
        (complete(json!({"content": "{}"}), "length"), Cause::CutOff, Confirmed),
        (complete(json!({"refusal": "No."}), "stop"), Cause::Declined, Confirmed),
        (complete(json!({}), "content_filter"), Cause::Declined, Confirmed),
        (complete(json!({"tool_calls": [{}]}), "tool_calls"), Cause::CalledTool, Confirmed),
        (respond(200, &[], "<html>"), Cause::NotACompletion, Unconfirmed),
        (respond(200, &[], json!({"choices": []})), Cause::NotACompletion, Unconfirmed),
        (say("x".repeat(1 << 20)), Cause::TooLarge(1 << 20), Unconfirmed),
    ] {
        let server = Server::play([step]);
        assert_eq!(failure(ask(&client(&server.url))), (cause, inference, 1));
    }
}
