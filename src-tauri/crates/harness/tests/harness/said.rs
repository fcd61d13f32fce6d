use serde_json::{Value, json};
use wakeline_harness::Harness::{self, ClaudeCode, Codex, Cursor, Gemini, OpenCode};
use wakeline_harness::{Payload, SELF_VIEW_OPENING, Said, Stop, typed_prompt};

fn said(harness: Harness, event: &str, mut fields: Value) -> Said {
    fields["hook_event_name"] = event.into();
    fields["cwd"] = "/shop".into();
    Payload::read(harness, fields.to_string().as_bytes()).unwrap().said_with_log()
}

fn call(name: &str, input: Value) -> Value {
    json!({ "tool_name": name, "tool_input": input })
}

#[test]
fn only_what_a_person_typed_is_a_prompt() {
    let view = format!("{SELF_VIEW_OPENING}9.\n\n## Notes\n- “A doubt” #5\n\nLeft out: 1 item.\n");
    for (prompt, typed) in [
        (format!("<hook_context>{view}</hook_context>\n\nBuild it"), Some("Build it")),
        (format!("{view}\nBuild it"), Some("Build it")),
        (
            "Style <hook_contexts> and <b>tags</b>".into(),
            Some("Style <hook_contexts> and <b>tags</b>"),
        ),
        ("<task-notification>\n<result>cut sh".into(), None),
        ("[Request interrupted by user for tool use]".into(), None),
        ("/compact keep the plan".into(), None),
    ] {
        assert_eq!(typed_prompt(&prompt).as_deref(), typed, "{prompt}");
    }
}

#[test]
fn a_tool_call_is_told_in_a_few_words() {
    let patch = json!({ "command": "*** Begin Patch\n*** Add File: cart.js\n+secret" });
    for (harness, event, fields, step) in [
        (ClaudeCode, "PreToolUse", call("Bash", json!({ "command": "make" })), "Running make"),
        (Gemini, "AfterTool", call("read_file", json!({ "file_path": "/shop/a" })), "Reading a"),
        (OpenCode, "PostToolUse", call("edit", json!({ "filePath": "/etc/a" })), "Editing /etc/a"),
        (Codex, "PostToolUse", call("apply_patch", patch), "Editing cart.js"),
        (Codex, "PostToolUse", call("mcp__a__b", json!({ "command": "x" })), "Using mcp__a__b"),
    ] {
        assert_eq!(said(harness, event, fields).step.as_deref(), Some(step));
    }
}

#[test]
fn each_harness_says_why_it_stopped() {
    let notice = |details| json!({ "notification_type": "ToolPermission", "details": details });
    let permission = |detail: &str| Stop::Permission(Some(detail.into()));
    for (harness, event, fields, stop) in [
        (
            Gemini,
            "Notification",
            notice(json!({"type": "exec", "command": "ls"})),
            permission("ls"),
        ),
        (Gemini, "Notification", notice(json!({"type": "mcp", "toolName": "x"})), permission("x")),
        (Gemini, "Notification", notice(json!({"type": "ask_user"})), Stop::Question(None)),
        (Codex, "Interrupt", json!({}), Stop::Interrupted),
        (Cursor, "stop", json!({"status": "aborted"}), Stop::Interrupted),
        (Cursor, "stop", json!({"status": "error"}), Stop::Error(None)),
        (Cursor, "stop", json!({"status": "completed"}), Stop::Finished),
    ] {
        assert_eq!(said(harness, event, fields).stop, Some(stop));
    }
}

#[test]
fn a_log_that_is_torn_or_no_file_loses_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log.jsonl");
    let row = json!({ "type": "assistant", "timestamp": "now", "message": { "content": "Half" } });
    std::fs::write(&log, format!("{row}\r\n{{\"type\":\"assistant\",\"mess")).unwrap();
    for (path, aside) in [(log.as_path(), Some("Half")), (folder.path(), None)] {
        let mut fields = call("Bash", json!({ "command": "make" }));
        fields["transcript_path"] = json!(path);
        let said = said(ClaudeCode, "PostToolUse", fields);
        assert_eq!(said.aside.map(|logged| logged.text).as_deref(), aside);
        assert_eq!(said.step.as_deref(), Some("Ran make"));
    }
}
