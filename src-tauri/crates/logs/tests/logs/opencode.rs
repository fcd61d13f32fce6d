//! OpenCode's database, open and closed.

use std::fs;

use rusqlite::Connection;
use serde_json::json;
use wakeline_logs::{Agent, Cursor};

use crate::scratch::Home;

const DATABASE: &str = ".local/share/opencode/opencode.db";

fn create(home: &Home) -> Connection {
    let database = Connection::open(home.path(DATABASE)).expect("a database");
    let schema = "PRAGMA journal_mode = WAL;
        CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT);
        CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
        CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT);
        INSERT INTO session VALUES ('one', NULL, '/shop'), ('helper', 'one', '/shop'), ('fork', NULL, '/shop');";
    database.execute_batch(schema).expect("its tables");
    database
}

fn put(database: &Connection, id: &str, session: &str, created: i64, completed: Option<i64>) {
    let tokens = json!({
        "total": 117, "input": 1, "output": 4, "reasoning": 2, "cache": {"read": 100, "write": 10},
    });
    let time = json!({"created": created, "completed": completed});
    let data = json!({"role": "assistant", "modelID": "demo", "time": time, "tokens": tokens});
    let row = (id, session, created, completed.unwrap_or(created), data.to_string());
    database
        .execute("INSERT OR REPLACE INTO message VALUES (?1, ?2, ?3, ?4, ?5)", row)
        .expect("a row");
}

#[test]
fn a_message_counts_once_it_is_finished_and_its_copy_in_a_fork_does_not() {
    let mut home = Home::new();
    let database = create(&home);
    put(&database, "a", "one", 1000, Some(2000));
    put(&database, "b", "helper", 3000, None);
    assert_eq!(home.totals(), ["demo [1, 100, 10, 6]"]);
    put(&database, "b", "helper", 3000, Some(4000));
    put(&database, "copy", "fork", 1000, Some(2000));
    assert_eq!(home.totals(), ["demo [2, 200, 20, 12]"]);

    let logs = home.roots().logs_of_session(Agent::OpenCode, "one", None).logs;
    let sessions = logs[0].read(&Cursor::default()).expect("a reading").sessions;
    assert_eq!(sessions.len(), 1);
    assert_eq!(sessions[0].responses.len(), 2);
}

#[test]
fn older_messages_that_arrive_later_are_read_and_then_left_alone() {
    let mut home = Home::new();
    let database = create(&home);
    put(&database, "new", "one", 9_000_000, Some(9_001_000));
    home.read();
    put(&database, "old", "fork", 1000, Some(2000));
    assert_eq!(home.totals(), ["demo [2, 200, 20, 12]"]);
    assert!(home.read().iter().all(|session| session.id != "fork"));
}

#[test]
fn a_closed_database_is_left_as_it_was_with_nothing_beside_it() {
    let mut home = Home::new();
    put(&create(&home), "a", "one", 1000, Some(2000));
    let path = home.path(DATABASE);
    let before = fs::read(&path).expect("the database");
    assert_eq!(home.totals(), ["demo [1, 100, 10, 6]"]);
    assert!(fs::read(&path).expect("the database") == before);
    assert_eq!(fs::read_dir(path.with_file_name("")).expect("its folder").count(), 1);
}
