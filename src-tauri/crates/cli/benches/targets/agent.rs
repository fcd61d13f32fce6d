//! A stand-in for Claude Code: a process that does nothing, and the hooks that it would run.

use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::stopwatch::wakeline;

pub struct Agent {
    process: Child,
    home: PathBuf,
    pub tree: PathBuf,
    peer: String,
}

impl Agent {
    /// `peer` is the handle of the tree's peer.
    pub fn new(home: &Path, tree: &Path, peer: &str) -> Agent {
        let process = Command::new("sleep").arg("3600").spawn().unwrap();
        Agent { process, home: home.into(), tree: tree.into(), peer: peer.into() }
    }

    /// Returns the hook's answer.
    pub fn hook(&self, event: &str, mut payload: Value) -> String {
        let pid = self.process.id().to_string();
        payload["hook_event_name"] = event.into();
        payload["session_id"] = pid.as_str().into();
        payload["cwd"] = json!(self.tree);
        let mut command = wakeline(&self.home);
        command.args(["hook", "claude-code", "--pid", &pid]);
        command.current_dir(&self.tree).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut hook = command.spawn().unwrap();
        hook.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
        String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap()
    }

    pub fn start(&self) {
        let answer = self.hook("SessionStart", json!({"source": "startup"}));
        assert!(answer.contains(&self.peer), "no self-view in {answer}");
    }

    pub fn prompt(&self) {
        self.hook("UserPromptSubmit", json!({"prompt": "Add a cart to the shop, with its tests"}));
    }

    pub fn end_turn(&self) {
        self.hook("Stop", json!({"last_assistant_message": "The cart is in."}));
    }

    pub fn quit(self) {
        self.hook("SessionEnd", json!({"reason": "other"}));
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// How many processes are doing work that this home's hooks have left to them.
pub fn follow_ups(home: &Path) -> usize {
    let ending = [b"follow-up\0--home\0", home.as_os_str().as_bytes(), b"\0"].concat();
    let mut count = 0;
    for process in Path::new("/proc").read_dir().unwrap().flatten() {
        if std::fs::read(process.path().join("cmdline")).is_ok_and(|line| line.ends_with(&ending)) {
            count += 1;
        }
    }
    count
}

pub fn wait_for_follow_ups(home: &Path) {
    while follow_ups(home) > 0 {
        std::thread::sleep(Duration::from_millis(10));
    }
}
