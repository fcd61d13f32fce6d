//! Wakeline beside other tools that agents call on every turn.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::report::{Target, ratio};
use crate::seed::{self, PEERS, Team};
use crate::stopwatch::{in_turns_of, run, side_by_side, wakeline};

/// A bare MCP client, which adds as little as it can to either server's time.
struct Session {
    server: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
}

impl Session {
    fn start(command: &mut Command) -> Session {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut session =
            Session { answers: BufReader::new(server.stdout.take().unwrap()), server, calls: 0 };
        let client = json!({"name": "bench", "version": "1"});
        session.ask(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        session.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, message: &Value) {
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) {
        self.calls += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}));
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        assert!(answer.contains("\"result\"") && !answer.contains("\"isError\":true"), "{answer}");
    }

    fn call(&mut self, tool: &str, arguments: impl FnOnce(String) -> Value) {
        let text = format!("Tune the queue, step {}", self.calls);
        self.ask("tools/call", json!({"name": tool, "arguments": arguments(text)}));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it.
        self.server.wait().unwrap();
    }
}

fn memory_server(dir: &Path, entries: u64) -> Session {
    let file = dir.join("memory.jsonl");
    let entity = |peer| {
        let observations: Vec<_> = (0..entries / PEERS)
            .map(|step| format!("Fix the queue in module{step} for ticket {peer}"))
            .collect();
        json!({"type": "entity", "name": format!("peer-{peer}"), "entityType": "agent", "observations": observations}).to_string()
    };
    std::fs::write(&file, (0..PEERS).map(entity).collect::<Vec<_>>().join("\n")).unwrap();
    let program = dir.join("rivals/node_modules/@modelcontextprotocol/server-memory/dist/index.js");
    Session::start(Command::new("node").arg(program).env("MEMORY_FILE_PATH", file))
}

pub fn over_mcp(dir: &Path) {
    let bare = rusqlite::Connection::open(dir.join("bare.sqlite")).unwrap();
    bare.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS notes (text)").unwrap();
    let mut commit =
        || assert_eq!(bare.execute("INSERT INTO notes VALUES ('Tune the queue')", []), Ok(1));
    for (entries, speedup) in [(10_000, 8.0), (100_000, 60.0)] {
        let mut ours = Session::start(
            wakeline(&seed::home(dir, entries, PEERS))
                .args(["mcp", "--peer", "peer-198"])
                .current_dir(dir),
        );
        let mut record = || ours.call("record", |text| json!({"text": text}));
        let work = format!("`record` over MCP at {entries} events");
        let [recorded, committed] = side_by_side(501, [&mut record, &mut commit]);
        ratio(&work, recorded, "a bare durable commit", committed, Target::AtMost(2.0));

        let mut theirs = memory_server(dir, entries);
        let mut observe = || {
            theirs.call(
                "add_observations",
                |text| json!({"observations": [{"entityName": "peer-7", "contents": [text]}]}),
            )
        };
        // It does not sync, so the first record of a turn waits for the disk to take its whole file.
        let [recorded, observed] = in_turns_of(25, 9, [&mut record, &mut observe]);
        let other = "server-memory's `add_observations`";
        ratio(&work, recorded, other, observed, Target::Faster(speedup));
    }
}

pub fn as_processes(dir: &Path) {
    const TEAM: u64 = 15;
    let (home, scratch) = (dir.join("processes/wakeline"), dir.join("processes/hcom"));
    seed::remove(&dir.join("processes"));
    std::fs::create_dir_all(&scratch).unwrap();
    let hcom = |line: &str| {
        let mut command = Command::new(dir.join("rivals/venv/bin/hcom"));
        command
            .args(line.split(' '))
            .env_clear()
            .env("HOME", &scratch)
            .env("HCOM_DIR", scratch.join(".hcom"))
            .current_dir(&scratch);
        command
    };
    let (team, mut token) = (Team::open(&home), String::new());
    for peer in 0..TEAM {
        team.run(None, "peer.add", json!({"handle": format!("peer-{peer}")}));
        token = team.wake(&format!("peer-{peer}"));
        run(&mut hcom("start"));
    }
    drop(team);
    let mut record = || run(wakeline(&home).args(["record", "Work", "--token", &token]));
    let [ours, theirs] =
        side_by_side(101, [&mut record, &mut || run(&mut hcom("send --from bench -- Work"))]);
    ratio(
        &format!("`record` as a process, {TEAM} peers"),
        ours,
        "`hcom send`",
        theirs,
        Target::AtMost(1.0),
    );
    let [ours, theirs] = side_by_side(
        101,
        [&mut || run(wakeline(&home).arg("roster")), &mut || run(&mut hcom("list"))],
    );
    ratio(
        &format!("`roster` as a process, {TEAM} peers"),
        ours,
        "`hcom list`",
        theirs,
        Target::AtMost(1.0),
    );
}
