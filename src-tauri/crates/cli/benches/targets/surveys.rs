//! A survey of one work tree, in teams of three sizes.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::report::{Target, bound, ratio};
use crate::repository;
use crate::seed::Team;
use crate::stopwatch::{run, side_by_side, wakeline};

const SIZES: [usize; 3] = [2, 20, 200];

/// A home in which each peer is awake in a work tree of its own, with one unmerged commit.
fn team_of(dir: &Path, size: usize) -> PathBuf {
    let main = repository::create(&dir.join(format!("surveys/{size}")));
    let home = main.with_file_name("home");
    let team = Team::open(&home);
    for number in 0..size {
        let peer = format!("peer-{number}");
        let tree = repository::add_tree(&main, &peer);
        team.run(None, "peer.add", json!({"handle": peer}));
        team.run(None, "wake", json!({"peer": peer, "worktree": tree, "ttl": "1d"}));
        repository::commit(&tree, &peer);
        team.run(None, "survey", json!({"peer": peer}));
    }
    home
}

fn survey(home: &Path) -> Command {
    let mut command = wakeline(home);
    command.args(["survey", "peer-0"]);
    command
}

/// Git notes each of its own starts in a trace.
fn git_runs(home: &Path) -> f64 {
    let trace = home.with_file_name("trace");
    run(survey(home).env("GIT_TRACE", &trace));
    std::fs::read_to_string(trace).unwrap().matches("trace: built-in: git").count() as f64
}

pub fn at_three_sizes(dir: &Path) {
    let homes = SIZES.map(|size| team_of(dir, size));
    let runs = homes.each_ref().map(|home| git_runs(home));
    let [mut small, mut medium, mut large] = homes.map(|home| move || run(&mut survey(&home)));
    let times = side_by_side(21, [&mut small, &mut medium, &mut large]);
    for (index, size) in SIZES.iter().enumerate().skip(1) {
        let work = format!("`survey` among {size} work trees");
        bound(&format!("{work}, runs of Git"), runs[index], runs[0], "runs");
        ratio(&work, times[index], &format!("among {}", SIZES[0]), times[0], Target::AtMost(2.0));
    }
}
