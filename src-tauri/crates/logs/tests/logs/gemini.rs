//! Gemini CLI's repeated messages and two formats.

use serde_json::{Value, json};

use crate::scratch::{Home, NOON};

fn message(id: &str) -> Value {
    let tokens = json!({"input": 110, "cached": 100, "tool": 1, "output": 4, "thoughts": 2});
    json!({"id": id, "timestamp": NOON, "type": "gemini", "model": "pro", "tokens": tokens})
}

#[test]
fn a_message_counts_once_in_either_format_even_if_it_was_rewound() {
    let mut home = Home::new();
    home.append_bytes(".gemini/tmp/shop/.project_root", b"/shop\n");
    let document =
        json!({"sessionId": "one", "messages": [{"id": "u", "type": "user"}, message("a")]});
    home.append_bytes(".gemini/tmp/shop/chats/session-1.json", format!("{document:#}").as_bytes());
    let log = ".gemini/tmp/shop/chats/session-1.jsonl";
    home.append(log, &[json!({"sessionId": "one"}), json!({"$set": {"messages": [message("a")]}})]);
    assert_eq!(home.totals(), ["pro [11, 100, 0, 6]"]);

    home.append(log, &[message("b"), message("b"), json!({"$rewindTo": "b"})]);
    let helper = ".gemini/tmp/shop/chats/one/two.jsonl";
    home.append(helper, &[json!({"sessionId": "two"}), message("c")]);
    let sessions = home.read();
    assert_eq!(sessions.len(), 2);
    for session in sessions {
        assert_eq!(session.id, "one");
        assert_eq!(session.folder.as_deref(), Some("/shop".as_ref()));
    }
    assert_eq!(home.totals(), ["pro [33, 300, 0, 18]"]);
    assert_eq!(home.skipped(), 0);
}
