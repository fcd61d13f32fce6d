//! Scratch homes and repositories, and a keeper whose announcements can be waited for.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use wakeline_core::{Caller, Progress, Seq};
use wakeline_git::Git;
use wakeline_live::{Keeper, Team};

/// It only bounds a failure.
pub const DEADLINE: Duration = Duration::from_secs(60);

pub struct Home {
    /// The test's connections, which the keeper knows nothing of.
    team: Arc<Team>,
    folder: TempDir,
}

impl Home {
    pub fn new() -> Home {
        let folder = TempDir::new().unwrap();
        let team = Arc::new(Team::new(folder.path().to_owned()));
        // The operator's first call journals the configuration, which must not land in a test.
        call(&team, None, "repository.list", json!({}));
        Home { team, folder }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn head(&self) -> Seq {
        self.team.with(|app| app.head()).unwrap().seq
    }

    /// Runs an operation as the operator, or as the token's peer. Returns the receipt's data.
    pub fn call(&self, token: Option<&str>, operation: &str, request: Value) -> Value {
        call(&self.team, token, operation, request)
    }

    pub fn keep(&self) -> Kept {
        let (send, announcements) = mpsc::channel();
        let team = self.team.clone();
        let on_change = Arc::new(move || {
            // Both fail only once the test is over.
            if let Ok(head) = team.with(|app| app.head()) {
                send.send(head.seq).ok();
            }
        });
        let keeper = Keeper::start(Arc::new(Team::new(self.path().to_owned())), on_change).unwrap();
        Kept { keeper, announcements, team: self.team.clone() }
    }
}

pub struct Kept {
    pub keeper: Keeper,
    /// The trail's last seq at each announcement.
    pub announcements: Receiver<Seq>,
    team: Arc<Team>,
}

impl Kept {
    pub fn next_announcement(&self) -> Seq {
        self.announcements.recv_timeout(DEADLINE).expect("a change is announced")
    }

    /// Waits for an announcement that is made after a wanted event was stored.
    pub fn wait_for_event(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let announced = self.next_announcement();
            let log = call(&self.team, None, "log", json!({ "before": announced + 1 }));
            for event in log["events"].as_array().unwrap() {
                if is_wanted(event) {
                    return event.clone();
                }
            }
        }
    }
}

fn call(team: &Team, token: Option<&str>, operation: &str, request: Value) -> Value {
    let caller = match token {
        Some(token) => Caller::Token(token.to_owned()),
        None => Caller::Operator,
    };
    let receipt = team.with(|app| app.dispatch(&caller, operation, request, &Progress::default()));
    serde_json::to_value(receipt.unwrap().data).unwrap()
}

/// A repository with one commit on `main`.
pub struct Repository(TempDir);

impl Repository {
    pub fn new() -> Repository {
        let repository = Repository(TempDir::new().unwrap());
        repository.git(&["init", "--initial-branch=main"]);
        repository.git(&["config", "user.name", "Ada"]);
        repository.git(&["config", "user.email", "ada@example.com"]);
        repository.commit("Start the project");
        repository
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn commit(&self, message: &str) {
        std::fs::write(self.path().join("notes.txt"), message).unwrap();
        self.git(&["add", "notes.txt"]);
        self.git(&["commit", "--message", message]);
    }

    pub fn git(&self, args: &[&str]) {
        let git = Git::at(self.path());
        let mut command = git.command(args);
        // The developer's own settings might sign commits or run hooks.
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        git.output(&mut command).unwrap().text().unwrap();
    }
}
