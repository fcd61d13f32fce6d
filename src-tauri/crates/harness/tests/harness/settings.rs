use std::fs;

use serde_json::json;
use wakeline_harness::Harness::{self, ClaudeCode, Codex, Cursor, Gemini, OpenCode};
use wakeline_harness::{Change, Error, Files, Installed, Launch, has_note};

use crate::project::{Project, launch};

const CLAUDE_SETTINGS: &str = r#"{
    "permissions": { "allow": ["Bash(ls:*)"] },
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "echo wakeline hook claude-code" }] }
        ]
    },
    "big": 12345678901234567890123
}
"#;
const SERVERS: &str = "{\n\t\"mcpServers\": {\n\t\t\"db\": { \"command\": \"db\" }\n\t}\n}\n";
const GEMINI_SETTINGS: &str = "{\n  // Easier on the eyes.\n  \"theme\": \"dark\"\n}\n";
const CODEX_CONFIG: &str = "# Ours.\nmodel = 'o3'\n\n[mcp_servers.db]\ncommand = \"db\" # local\n";

const LIVED_IN: [(&str, &str); 7] = [
    (".claude/settings.json", CLAUDE_SETTINGS),
    (".mcp.json", SERVERS),
    (".cursor/mcp.json", SERVERS),
    (".gemini/settings.json", GEMINI_SETTINGS),
    (".codex/config.toml", CODEX_CONFIG),
    ("AGENTS.md", "# Rules\n\nBe kind.\n"),
    ("CLAUDE.md", "No final newline"),
];

#[test]
fn an_empty_project_is_connected_once_and_left_empty_by_undo() {
    let launch = Launch { home: Some("/my home".into()), peer: Some("ada".into()), ..launch("wl") };
    for harness in Harness::ALL {
        let project = Project::with(&[]);
        let files = project.files(harness).list.len();
        assert_eq!(project.connect(harness, &launch).unwrap(), files + 1);
        let found = project.installed(harness);
        let (hooks, server) = (Some(launch.clone()), Some(launch.clone()));
        assert_eq!(found, Installed { hooks, server, ..Installed::default() });
        assert!(has_note(harness, project.root()));
        assert_eq!(project.connect(harness, &launch).unwrap(), 0);

        project.disconnect(harness);
        assert_eq!(fs::read_dir(project.root()).unwrap().count(), 0, "{harness}");
    }
}

#[test]
fn each_harness_gets_its_own_format() {
    let project = Project::with(&[]);
    for harness in Harness::ALL {
        project.connect(harness, &launch("wakeline")).unwrap();
    }
    let claude = &project.json(".claude/settings.json")["hooks"]["SessionStart"][0]["hooks"][0];
    assert_eq!((&claude["type"], &claude["timeout"]), (&json!("command"), &json!(3)));
    let gemini = project.json(".gemini/settings.json");
    assert_eq!(gemini["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"], 3000);
    assert_eq!(gemini["mcpServers"]["wakeline"], json!({"command": "wakeline", "args": ["mcp"]}));
    let cursor = project.json(".cursor/hooks.json");
    assert_eq!(cursor["version"], 1);
    assert!(cursor["hooks"]["stop"][0]["command"].as_str().unwrap().ends_with("hook cursor"));
    assert_eq!(project.json(".cursor/mcp.json")["mcpServers"]["wakeline"]["type"], "stdio");
    let codex = project.text(".codex/config.toml");
    let head = "[mcp_servers.wakeline]\ncommand = \"wakeline\"\nargs = [\"mcp\"]\n\
         env_vars = [\"WAKELINE_HOME\", \"WAKELINE_PEER\", \"XDG_DATA_HOME\", \
         \"WAKELINE_SERVER\", \"WAKELINE_KEY\", \"WAKELINE_CA\", \"WAKELINE_PATIENCE\"]\n\
         tools.self_view.approval_mode = \"approve\"\n";
    assert!(codex.starts_with(head), "{codex}");
    assert!(codex.ends_with("tools.claim_refresh.approval_mode = \"prompt\"\n"), "{codex}");
}

#[test]
fn undo_restores_every_byte_however_the_files_were_saved() {
    let savers: [fn(&str) -> String; 3] =
        [str::to_owned, |text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}")];
    for (save, harness) in savers.into_iter().flat_map(|save| Harness::ALL.map(|h| (save, h))) {
        let saved = LIVED_IN.map(|(name, text)| (name, save(text)));
        let project = Project::with(&saved.each_ref().map(|(name, text)| (*name, text.as_str())));
        project.connect(harness, &launch("/old/wakeline")).unwrap();
        project.connect(harness, &launch("/new/wakeline")).unwrap();
        let found = project.installed(harness);
        assert_eq!(found.hooks, Some(launch("/new/wakeline")));
        for (name, before) in &saved {
            let text = project.text(name);
            assert!(!text.contains("/old/"), "{text}");
            assert!(!before.contains('\r') || !text.replace("\r\n", "").contains('\n'), "{text}");
        }
        project.disconnect(harness);
        for (name, before) in &saved {
            assert_eq!(&project.text(name), before);
        }
    }
}

#[test]
fn a_users_additions_to_wakelines_entries_are_kept() {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [
        {"type": "command", "command": "wakeline hook claude-code"},
        {"type": "command", "command": "say done"},
    ]}]}});
    let servers = json!({"mcpServers": {"wakeline": {"command": "old", "env": {"A": "b"}}}});
    let project = Project::with(&[
        (".claude/settings.json", &hooks.to_string()),
        (".mcp.json", &servers.to_string()),
    ]);
    project.connect(ClaudeCode, &launch("wakeline")).unwrap();
    let stop = &project.json(".claude/settings.json")["hooks"]["Stop"];
    assert!(stop[0]["hooks"][0]["command"].as_str().unwrap().starts_with("sh -c"));
    assert_eq!(stop[0]["hooks"][1], json!({"type": "command", "command": "say done"}));
    assert_eq!(stop.as_array().unwrap().len(), 1);
    assert_eq!(
        project.json(".mcp.json")["mcpServers"]["wakeline"],
        json!({"command": "wakeline", "env": {"A": "b"}, "args": ["mcp"]})
    );
}

#[test]
fn codex_servers_may_be_an_inline_table() {
    let project = Project::with(&[(".codex/config.toml", "mcp_servers = { db = { url = 'u' } }")]);
    project.connect(Codex, &launch("wakeline")).unwrap();
    assert_eq!(project.installed(Codex).server, Some(launch("wakeline")));
    assert!(project.text(".codex/config.toml").contains("db = { url = 'u' }"));
}

#[test]
fn a_file_that_is_not_understood_is_named_and_nothing_is_written() {
    for (harness, name, text, cause) in [
        (ClaudeCode, ".mcp.json", "{\n\"a\": 1,\n}", "line 2"),
        (ClaudeCode, ".mcp.json", "// No.\n{}", "not valid JSON"),
        (ClaudeCode, ".mcp.json", "[]", "does not hold a JSON object"),
        (Cursor, ".cursor/hooks.json", r#"{"hooks": {"stop": 1}}"#, "`stop` is not a list"),
        (Gemini, ".gemini/settings.json", r#"{"hooks": {}, "hooks": {}}"#, "appears twice"),
        (Codex, ".codex/config.toml", "a = 1\nkey = 'secret", "on line 2"),
        (Codex, ".codex/config.toml", "mcp_servers = 1", "`mcp_servers` is not a table"),
        (OpenCode, ".opencode/plugins/wakeline.js", "// Mine.", "did not write it"),
        (Codex, "AGENTS.md", "<!-- wakeline:begin -->\nMine.", "not one pair"),
        (Codex, "AGENTS.md", &"x".repeat(65 << 20), "larger than 64 MiB"),
    ] {
        let project = Project::with(&[(name, text)]);
        let message = project.connect(harness, &launch("wakeline")).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
        assert!(!message.contains("secret"));
        assert_eq!(project.text(name), text);
        assert_eq!(fs::read_dir(project.root()).unwrap().count(), 1);
    }
}

#[test]
fn a_plan_previews_and_gives_way_to_a_later_edit() {
    let project = Project::with(&[(".mcp.json", SERVERS)]);
    let mut plan = project.plan();
    plan.connect(&project.files(ClaudeCode), &launch("wakeline")).unwrap();
    let changes: Vec<_> = plan.edits().map(|edit| edit.change()).collect();
    assert_eq!(changes, [Change::Create, Change::Update]);
    assert!(plan.edits().last().unwrap().diff().contains("+\t\t\"wakeline\": {\n"));

    fs::write(project.path(".mcp.json"), "{}").unwrap();
    assert!(matches!(plan.apply(), Err(Error::ChangedMeanwhile(_))));
    assert!(!project.path(".claude").exists());
}

#[test]
fn undo_restores_empty_files_empty_frames_and_objects_on_one_line() {
    for (harness, name, text) in [
        (ClaudeCode, ".claude/settings.json", "{}"),
        (
            ClaudeCode,
            ".claude/settings.json",
            r#"{"hooks":{"Stop":[]},"permissions":{"allow":[]}}"#,
        ),
        (
            ClaudeCode,
            ".claude/settings.json",
            r#"{"permissions":{"allow":["mcp__wakeline__event"]}}"#,
        ),
        (ClaudeCode, ".mcp.json", r#"{"mcpServers": {"é": {"command": "db"}}, "key": "secret"}"#),
        (ClaudeCode, "CLAUDE.md", ""),
        (Gemini, ".gemini/settings.json", "\n"),
        (Cursor, ".cursor/hooks.json", r#"{"version": 1, "hooks": {}}"#),
        (Codex, ".codex/config.toml", "key = 'secret'"),
        (Codex, ".codex/config.toml", "mixed = 1\r\nends = 2\n"),
        (Codex, ".codex/config.toml", "mcp_servers = { db = { url = 'secret' } }\n"),
        (Codex, ".codex/config.toml", "mcp_servers.db.url = 'secret'\n"),
    ] {
        let project = Project::with(&[(name, text)]);
        project.connect(harness, &launch("wakeline")).unwrap();
        assert!(!project.installed(harness).is_outdated, "{text}");
        assert!(!format!("{:?}", project.plan().layouts()).contains("secret"));
        project.disconnect(harness);
        assert_eq!(project.text(name), text);
    }
}

#[test]
fn codexs_table_stays_out_of_another_tools_block() {
    let theirs = "model = 'o3'\n\n# BEGIN tool\n[mcp_servers.db]\ncommand = 'db'\n# END tool\n";
    let project = Project::with(&[(".codex/config.toml", theirs)]);
    project.connect(Codex, &launch("/old/wakeline")).unwrap();
    project.connect(Codex, &launch("wakeline")).unwrap();
    let connected = project.text(".codex/config.toml");
    assert!(connected.starts_with(theirs), "{connected}");

    let later = "\n# Trusted.\n[projects.shop]\ntrust_level = 'trusted'\n";
    fs::write(project.path(".codex/config.toml"), connected + later).unwrap();
    project.disconnect(Codex);
    assert_eq!(project.text(".codex/config.toml"), format!("{theirs}{later}"));
}

#[test]
fn connecting_again_completes_the_variables_that_codex_passes_on() {
    let entry = "[mcp_servers.wakeline]\ncommand = 'wakeline'\nargs = ['mcp']\n\
                 env_vars = ['WAKELINE_HOME', 'MINE']\n";
    let project = Project::with(&[(".codex/config.toml", entry)]);
    project.connect(Codex, &launch("wakeline")).unwrap();
    let connected = project.text(".codex/config.toml");
    for name in ["MINE", "WAKELINE_HOME", "WAKELINE_SERVER", "WAKELINE_KEY", "WAKELINE_CA"] {
        assert_eq!(connected.matches(name).count(), 1, "{connected}");
    }
    assert!(!project.installed(Codex).is_outdated);
}

#[test]
fn connecting_again_moves_none_of_the_users_hooks() {
    let group =
        |command| json!({"hooks": [{"type": "command", "command": command, "timeout": 60}]});
    let hooks = json!({"hooks": {
        "Stop": [group("/old/wakeline hook codex"), group("say done")],
        "NoLongerUsed": [group("wakeline hook codex")],
    }});
    let project = Project::with(&[(".codex/hooks.json", &hooks.to_string())]);
    assert!(project.installed(Codex).is_outdated);
    project.connect(Codex, &launch("wakeline")).unwrap();
    let hooks = &project.json(".codex/hooks.json")["hooks"];
    assert_eq!(hooks["Stop"][1], group("say done"));
    assert_eq!(hooks["Stop"][0]["hooks"][0]["timeout"], 60);
    assert!(hooks["NoLongerUsed"].is_null());
}

#[test]
fn a_server_that_the_user_registered_for_every_folder_stays() {
    let theirs =
        r#"{"mcpServers": {"wakeline": {"command": "ssh", "args": ["host", "wakeline", "mcp"]}}}"#;
    let user = Project::with(&[(".claude.json", theirs)]);
    let files = Files::personal_in(ClaudeCode, user.root());
    let mut plan = user.plan();
    plan.connect(&files, &Launch { if_connected: vec!["/home".into()], ..launch("wl") }).unwrap();
    user.apply(&plan).unwrap();
    assert!(Installed::read(&files).unwrap().has_users_server);

    let mut plan = user.plan();
    for file in &files.list {
        plan.disconnect(&files, file, None).unwrap();
    }
    user.apply(&plan).unwrap();
    assert_eq!(user.text(".claude.json"), theirs);
    assert!(!user.path(".claude").exists());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_no_link_leads_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with(&[("AGENTS.md", "Rules.\n"), (".mcp.json", SERVERS)]);
    symlink("AGENTS.md", project.path("CLAUDE.md")).unwrap();
    fs::set_permissions(project.path(".mcp.json"), fs::Permissions::from_mode(0o600)).unwrap();
    project.connect(ClaudeCode, &launch("wakeline")).unwrap();
    assert!(project.path("CLAUDE.md").is_symlink());
    assert!(project.text("AGENTS.md").contains("`attest`"));
    assert_eq!(project.path(".mcp.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let elsewhere = Project::with(&[]);
    symlink(elsewhere.root(), project.path(".gemini")).unwrap();
    let refusal = project.connect(Gemini, &launch("wakeline")).unwrap_err();
    assert!(refusal.to_string().contains("is a link"), "{refusal}");
    assert_eq!(fs::read_dir(elsewhere.root()).unwrap().count(), 0);
}
