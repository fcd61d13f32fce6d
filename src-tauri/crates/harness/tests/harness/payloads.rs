use std::io::{self, Read};

use proptest::prelude::*;
use serde_json::{Value, json};
use wakeline_harness::Harness::{self, ClaudeCode, Codex, Cursor, Gemini};
use wakeline_harness::{BackgroundTask, Error, Moment, Payload};

fn read(harness: Harness, event: &str, mut fields: Value) -> Payload {
    fields["hook_event_name"] = event.into();
    Payload::read(harness, fields.to_string().as_bytes()).unwrap()
}

#[test]
fn events_mean_the_same_in_every_harness() {
    let notice = |kind| json!({ "notification_type": kind });
    for (harness, event, fields, moment) in [
        (ClaudeCode, "SessionStart", json!({"source": "clear"}), Moment::Started),
        (ClaudeCode, "SessionStart", json!({"source": "compact"}), Moment::Compacted),
        (ClaudeCode, "Notification", notice("permission_prompt"), Moment::Asked),
        (ClaudeCode, "Notification", notice("idle_prompt"), Moment::TurnEnded),
        (ClaudeCode, "Notification", notice("auth_success"), Moment::Other),
        (ClaudeCode, "SessionEnd", json!({"reason": "clear"}), Moment::Other),
        (ClaudeCode, "SessionEnd", json!({"reason": "prompt_input_exit"}), Moment::Ended),
        (ClaudeCode, "AddedNextYear", json!({}), Moment::Other),
        (Codex, "PermissionRequest", json!({"tool_name": "Bash"}), Moment::Asked),
        (Codex, "Interrupt", json!({}), Moment::TurnEnded),
        (Gemini, "Notification", notice("ToolPermission"), Moment::Asked),
        (Gemini, "PreCompress", json!({"trigger": "manual"}), Moment::Compacting),
        (Gemini, "PreCompress", json!({"trigger": "auto"}), Moment::MaybeCompacting),
        (Cursor, "preCompact", json!({"trigger": "auto"}), Moment::Compacting),
        (Cursor, "beforeSubmitPrompt", json!({"prompt": "Go"}), Moment::TurnStarted),
    ] {
        assert_eq!(read(harness, event, fields).moment, moment, "{harness} {event}");
    }
}

#[test]
fn a_shell_command_is_reported_once_it_has_returned() {
    let call = |harness, event, tool| {
        let input = json!({"command": "git commit", "dir_path": "lib", "is_background": true});
        read(harness, event, json!({"tool_name": tool, "tool_input": input})).shell_call
    };
    let returned = call(Gemini, "AfterTool", "run_shell_command").unwrap();
    assert_eq!(returned.command, "git commit");
    assert_eq!(returned.dir, Some("lib".into()));
    assert!(returned.in_background);
    assert!(call(ClaudeCode, "PostToolUseFailure", "Bash").is_some());
    assert!(call(Codex, "PermissionRequest", "Bash").is_none());
    assert!(call(Codex, "PostToolUse", "apply_patch").is_none());

    let tasks = json!([{"type": "shell", "command": "make"}, {"type": "subagent"}]);
    assert_eq!(
        read(ClaudeCode, "Stop", json!({"background_tasks": tasks})).background_tasks,
        Some(vec![BackgroundTask::Command("make".into()), BackgroundTask::Subagent])
    );
}

#[test]
fn only_the_main_agents_real_model_is_reported() {
    for (harness, event, fields, model) in [
        (ClaudeCode, "SessionStart", json!({"model": "opus[1m]"}), Some("opus[1m]")),
        (ClaudeCode, "SessionStart", json!({"model": {"id": "opus"}}), Some("opus")),
        (ClaudeCode, "SessionStart", json!({"model": 4}), None),
        (ClaudeCode, "PostModelSwitch", json!({"from_model": "a", "to_model": "b"}), Some("b")),
        (Codex, "PostToolUse", json!({"model": "mini", "agent_id": "7"}), None),
        (Gemini, "BeforeModel", json!({"llm_request": {"model": "pro"}}), Some("pro")),
        (Cursor, "stop", json!({"model": "default"}), None),
    ] {
        assert_eq!(read(harness, event, fields).model.as_deref(), model);
    }
}

#[test]
fn cursor_is_recognised_when_it_runs_claude_codes_hooks() {
    let fields = json!({"conversation_id": "c", "workspace_roots": ["/repo"], "cwd": ""});
    let payload = read(ClaudeCode, "sessionStart", fields);
    assert_eq!((payload.harness, payload.moment), (Cursor, Moment::Started));
    assert_eq!(payload.answer(Some("view")), json!({"additional_context": "view"}));
    assert_eq!((payload.session, payload.dir), (Some("c".into()), Some("/repo".into())));
}

#[test]
fn context_goes_only_where_the_event_can_carry_it() {
    let answer = |harness, event| read(harness, event, json!({})).answer(Some("view"));
    assert_eq!(
        answer(Gemini, "BeforeAgent"),
        json!({"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": "view"}})
    );
    assert_eq!(answer(Codex, "PermissionRequest"), json!({}));
    assert_eq!(answer(Cursor, "beforeSubmitPrompt"), json!({"continue": true}));
}

#[test]
fn a_prompt_is_neither_kept_nor_quoted() {
    // JavaScript writes half an emoji as a lone surrogate, and PowerShell adds a byte-order mark.
    let input = "\u{feff}{\"hook_event_name\": \"Stop\", \"prompt\": \"secret \\ud83d\"}\r\n";
    let payload = Payload::read(Codex, input.as_bytes()).unwrap();
    assert!(!format!("{payload:?}").contains("secret"));
    for input in ["\"secret\"", r#"{"llm_request": "secret"}"#, r#"{"prompt": "secret"}"#, ""] {
        let message = Payload::read(Codex, input.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("the hook's input") && !message.contains("secret"));
    }
}

#[test]
fn endless_input_is_refused() {
    let endless = b"{\"prompt\": \"".chain(io::repeat(b'a'));
    assert!(matches!(Payload::read(Codex, endless), Err(Error::PayloadTooLarge)));
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<f64>().prop_map(Value::from),
        ".{0,8}|compact|clear|auto".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("id|model|.", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #[test]
    fn no_bytes_make_the_parser_panic(bytes: Vec<u8>, cut in 0..60usize) {
        let start = br#"{"hook_event_name": "SessionStart", "model": {"id": ["\u00e9", 1]}}"#;
        let input = [&start[..cut], &bytes].concat();
        if let Err(error) = Payload::read(ClaudeCode, input.as_slice()) {
            prop_assert!(matches!(error, Error::Payload(_)));
        }
    }

    #[test]
    fn a_field_of_any_type_leaves_the_event_readable(
        fields in prop::collection::vec(
            ("model|to_model|cwd|workspace_roots|source|reason|session_id|agent_id|.", any_json()),
            0..6,
        ),
        harness in prop::sample::select(&Harness::ALL),
    ) {
        let payload = read(harness, "SessionStart", Value::from_iter(fields));
        let is_start = matches!(payload.moment, Moment::Started | Moment::Compacted);
        prop_assert_eq!(is_start, payload.details.subagent.is_none());
    }
}
