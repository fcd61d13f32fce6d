//! Seeded teams: two years of deeds, wakes, commitments, claims and usage, made through the real operations.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use wakeline_core::{Caller, Progress, Time, Wakeline};
use wakeline_host::{Host, SetBack, System};

use crate::stopwatch::{run, wakeline};

pub const PEERS: u64 = 200;
/// Occurs in ten deeds of any trail.
pub const RARE_WORD: &str = "quokka";
const AWAKE: u64 = 15;
const HISTORY_MS: i64 = 730 * 86_400_000;
/// About how many events one seeded wake leaves. They make up a fiftieth of a trail.
const EVENTS_PER_WAKE: u64 = 8;
/// A trail has one imported session for every so many events.
const EVENTS_PER_SESSION: u64 = 200;

const ENGINES: [&str; 4] = ["claude-sonnet-4-5", "gpt-5.2", "claude-opus-4-6", "gemini-3-pro"];
const AREAS: [&str; 8] =
    ["queue", "parser", "storage", "forms", "charts", "deploy", "alerts", "docs"];
const VERBS: [&str; 6] = ["Fix", "Simplify", "Speed up", "Test", "Document", "Split"];

pub struct Team {
    app: Wakeline,
    clock: Arc<SetBack>,
}

impl Team {
    pub fn open(home: &Path) -> Team {
        let clock = SetBack::new(Arc::new(System));
        Team { app: Wakeline::open(home, clock.clone()).unwrap(), clock }
    }

    pub fn run(&self, token: Option<&str>, operation: &str, request: Value) -> Value {
        let caller = Caller::Operator.or_token(token.map(str::to_owned));
        self.app.dispatch(&caller, operation, request, &Progress::default()).unwrap().data
    }

    /// Takes the peer's lease, from whoever holds it.
    pub fn wake(&self, peer: &str) -> String {
        if self.run(None, "peer.show", json!({"peer": peer}))["state"] == "awake" {
            self.run(None, "wake.end", json!({"peer": peer, "reason": "Benchmark"}));
        }
        self.run(None, "wake", json!({"peer": peer, "ttl": "30d"}))["token"]
            .as_str()
            .unwrap()
            .into()
    }

    fn work(&self, peer: u64, finish: bool) {
        let token = self.wake(&format!("peer-{peer}"));
        let run = |operation, request| self.run(Some(&token), operation, request);
        let commitment =
            run("record", json!({"kind": "commitment", "text": "Finish the migration"}));
        let claim =
            run("claim.add", json!({"text": "The tests pass", "ttl": "30d", "next": "Run them"}));
        run("record", json!({"kind": "note", "text": "The queue drains slowly under load"}));
        if finish {
            run("retire", json!({"seq": commitment["seq"]}));
            run("claim.close", json!({"id": claim["id"]}));
            run("sleep", json!({}));
        }
    }
}

pub fn remove(home: &Path) {
    if home.exists() {
        std::fs::remove_dir_all(home).unwrap();
    }
}

/// Writes `count` deeds as JSON Lines, evenly over two years.
pub fn deeds(file: &Path, count: u64, peers: u64) {
    let mut lines = std::io::BufWriter::new(std::fs::File::create(file).unwrap());
    let start = Time::from(System.now()).millis() - HISTORY_MS;
    let mut state = 2026u64;
    let mut below = |limit: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % limit
    };
    for index in 0..count {
        let (peer, era) = (below(peers), index * 4 / count);
        let area = AREAS[((peer + era + below(3)) % 8) as usize];
        let rare = if index % (count / 10) == 0 { RARE_WORD } else { "" };
        let line = json!({
            "peer": format!("peer-{peer}"),
            "at": Time::from_millis(start + HISTORY_MS / count as i64 * index as i64),
            "text": format!("{} the {area} in module{} for ticket {} {rare}", VERBS[below(6) as usize], below(500), below(20_000)),
            "directions": [area],
            "engine": ENGINES[((peer + era) % 4) as usize],
        });
        writeln!(lines, "{line}").unwrap();
    }
    // Or the system would write it out later, in the middle of a measurement.
    lines.into_inner().unwrap().sync_all().unwrap();
}

/// Imports `count` logs of Claude Code, evenly over two years and ten folders, with twenty responses each.
fn import_sessions(home: &Path, count: u64) {
    let user = home.with_file_name("user");
    let logs = user.join(".claude/projects/shop");
    remove(&user);
    std::fs::create_dir_all(&logs).unwrap();
    let now = Time::from(System.now()).millis();
    for session in 0..count {
        let began = now - 3_600_000 - HISTORY_MS / count as i64 * session as i64;
        let mut log = String::new();
        for response in 0..20 {
            let line = json!({
                "type": "assistant",
                "sessionId": format!("session-{session}"),
                "cwd": user.join(format!("project-{}", session % 10)),
                "timestamp": Time::from_millis(began + response * 10_000),
                "message": {
                    "id": format!("msg_{session}_{response}"),
                    "model": ENGINES[0],
                    "usage": {"input_tokens": 5, "cache_read_input_tokens": 40_000, "output_tokens": 300},
                },
            });
            log += &format!("{line}\n");
        }
        std::fs::write(logs.join(format!("session-{session}.jsonl")), log).unwrap();
    }
    run(wakeline(home).args(["import", "sessions"]));
}

/// A home of about `events` events. It is made once, and kept.
pub fn home(dir: &Path, events: u64, peers: u64) -> PathBuf {
    let (home, making) = (dir.join(format!("homes/{events}-{peers}")), dir.join("homes/making"));
    if home.exists() {
        return home;
    }
    remove(&making);
    let team = Team::open(&making);
    team.clock.by(HISTORY_MS);
    for peer in 0..peers {
        team.run(None, "peer.add", json!({"handle": format!("peer-{peer}")}));
    }
    // A peer that has never woken has a cheaper card, which would flatter the shorter trail.
    let wakes = peers.max(events / 50 / EVENTS_PER_WAKE);
    for wake in 0..wakes {
        team.clock.by(HISTORY_MS - HISTORY_MS / wakes as i64 * wake as i64);
        team.work(wake % peers, true);
    }
    team.clock.by(0);
    (0..AWAKE).for_each(|peer| team.work(peer, false));
    import_sessions(&making, events / EVENTS_PER_SESSION);
    let counted = &team.run(None, "usage", json!({}))["total"]["output"];
    assert_eq!(counted.as_u64(), Some(events / EVENTS_PER_SESSION * 20 * 300));
    let file = dir.join("deeds.jsonl");
    deeds(&file, events - team.app.head().unwrap().seq as u64, peers);
    team.run(None, "import.jsonl", json!({"file": file}));
    drop(team);
    std::fs::rename(making, &home).unwrap();
    home
}
