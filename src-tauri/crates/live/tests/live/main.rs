//! A keeper on a real home, with real Git. Another connection stands for another process.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod support;

use std::fs;
use std::sync::mpsc::TryRecvError;

use serde_json::json;
use support::{DEADLINE, Home, Repository};

#[test]
fn a_saved_configuration_is_announced() {
    let home = Home::new();
    let kept = home.keep();
    let head = kept.next_announcement();

    fs::write(home.path().join("config.toml"), "# Nothing is set.\n").unwrap();
    assert_eq!(kept.next_announcement(), head);
}

#[test]
fn a_new_commit_in_a_watched_folder_is_imported_and_announced() {
    let home = Home::new();
    let repository = Repository::new();
    home.call(None, "import.git", json!({ "path": repository.path() }));
    let kept = home.keep();

    // The first may be found by the import that following begins with. The second has to be heard.
    for message in ["Add the parser", "Add the queue"] {
        repository.commit(message);
        let event = kept.wait_for_event(|event| event["text"].as_str().unwrap().contains(message));
        assert_eq!(event["subject"]["name"], "Ada");
    }
}

#[test]
fn a_dropped_keeper_lets_go_of_its_callback() {
    let home = Home::new();
    let kept = home.keep();
    kept.next_announcement();

    drop(kept.keeper);
    while kept.announcements.recv_timeout(DEADLINE).is_ok() {}
    assert_eq!(kept.announcements.try_recv(), Err(TryRecvError::Disconnected));
}

#[cfg(unix)]
mod while_git_hangs {
    use std::fs::{self, File};
    use std::io::Write;
    use std::process::Command;
    use std::sync::mpsc;
    use std::thread;

    use serde_json::json;

    use crate::support::{DEADLINE, Home, Kept, Repository};

    /// A kept home whose tender waits for Git, which is reading its configuration from a pipe.
    struct Stuck {
        /// First, so that Git is let go before its folders are removed.
        pipe: File,
        kept: Kept,
        home: Home,
        token: String,
        _repository: Repository,
    }

    impl Stuck {
        fn new() -> Stuck {
            let home = Home::new();
            let repository = Repository::new();
            home.call(None, "peer.add", json!({ "handle": "heron" }));
            let granted = home.call(None, "wake", json!({ "peer": "heron" }));
            let token = granted["token"].as_str().unwrap().to_owned();
            let source = format!("git:{}#main", repository.path().display());
            let claim =
                json!({ "text": "Main builds", "ttl": "1h", "next": "Ship", "source": source });
            home.call(Some(&token), "claim.add", claim);

            let path = repository.path().join(".git/pipe");
            repository.git(&["config", "include.path", "pipe"]);
            assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
            let kept = home.keep();

            // Opening a pipe to write waits for its reader.
            let (send, opened) = mpsc::channel();
            thread::spawn(move || {
                let pipe = File::options().write(true).open(&path).unwrap();
                // No later Git can take this one's place as the reader.
                fs::remove_file(path).unwrap();
                send.send(pipe).unwrap();
            });
            let pipe = opened.recv_timeout(DEADLINE).expect("the tender runs Git");
            Stuck { pipe, kept, home, token, _repository: repository }
        }

        fn assert_git_still_hangs(&mut self) {
            self.pipe.write_all(b"\n").expect("the tender has not given up on Git yet");
        }
    }

    #[test]
    fn writes_by_another_connection_are_announced() {
        let mut stuck = Stuck::new();
        for handle in ["quill", "wren"] {
            stuck.home.call(None, "peer.add", json!({ "handle": handle }));
            stuck.kept.wait_for_event(|event| event["subject"]["name"] == handle);
        }
        stuck.assert_git_still_hangs();
    }

    #[test]
    fn the_end_of_a_ttl_is_appended_and_announced() {
        let mut stuck = Stuck::new();
        let claim = json!({ "text": "Staging is quiet", "ttl": "1s", "next": "Look again" });
        stuck.home.call(Some(&stuck.token), "claim.add", claim);

        // No call is made meanwhile, since it would append the lapse itself.
        let made = stuck.home.head();
        while stuck.kept.next_announcement() <= made {}
        stuck.assert_git_still_hangs();
        let log = stuck.home.call(None, "log", json!({ "limit": 1 }));
        assert_eq!(log["events"][0]["kind"], "claim.lapsed");
    }
}
