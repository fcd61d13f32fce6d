//! Work that takes in or goes over a whole history.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
use std::time::Duration;

use serde_json::json;

use crate::report::{Target, bound, ratio};
use crate::seed::{self, PEERS, Team};
use crate::stopwatch::{peak_memory, run, side_by_side, time, wakeline};

pub fn import_git(dir: &Path, repository: &Path) {
    let (homes, mut round) = (dir.join("imports"), 0);
    seed::remove(&homes);
    let mut import = || {
        round += 1;
        run(wakeline(&homes.join(round.to_string())).args(["import", "git"]).arg(repository));
    };
    let mut log = || {
        run(Command::new("git").arg("-C").arg(repository).args([
            "log",
            "--no-renames",
            "--name-only",
        ]))
    };
    let [ours, git] = side_by_side(7, [&mut import, &mut log]);
    ratio(
        &format!("`import git {}`", repository.display()),
        ours,
        "`git log`",
        git,
        Target::AtMost(2.5),
    );
}

struct Cost {
    time: Duration,
    megabytes: f64,
    /// The longest that another writer's `record` took meanwhile.
    wait: Duration,
}

fn cost(home: &Path, command: &mut Command) -> Cost {
    let token = Team::open(home).wake("bystander");
    std::thread::scope(|scope| {
        // A failure drops it too, and so ends the bystander.
        let (working, done) = channel::<()>();
        let bystander = scope.spawn(move || {
            let (team, mut longest) = (Team::open(home), Duration::ZERO);
            while done.recv_timeout(Duration::from_millis(100)) == Err(Timeout) {
                longest = longest.max(time(|| {
                    drop(team.run(Some(&token), "record", json!({"text": "Meanwhile"})))
                }));
            }
            longest
        });
        let mut megabytes = 0.0;
        let time = time(|| megabytes = peak_memory(command));
        drop(working);
        Cost { time, megabytes, wait: bystander.join().unwrap() }
    })
}

pub fn linear_work(dir: &Path, events: u64) {
    let [small, large] = [events / 10, events].map(|events| {
        let (home, file, bundle) =
            (dir.join("bulk"), dir.join("deeds.jsonl"), dir.join("bulk-bundle"));
        seed::remove(&home);
        seed::deeds(&file, events, PEERS);
        run(wakeline(&home).args(["peer", "add", "bystander"]));
        let costs = [
            cost(&home, wakeline(&home).args(["import", "jsonl"]).arg(&file)),
            cost(&home, wakeline(&home).arg("rebuild")),
            cost(&home, wakeline(&home).arg("export").arg(&bundle)),
        ];
        seed::remove(&home);
        std::fs::remove_file(bundle).unwrap();
        costs
    });
    for ((work, small), large) in
        ["`import jsonl`", "`rebuild`", "`export`"].iter().zip(small).zip(large)
    {
        // Linear would be 10. The rest allows for noise and for deeper indexes.
        ratio(
            &format!("{work} of {events} events"),
            large.time,
            "of a tenth",
            small.time,
            Target::AtMost(12.5),
        );
        bound(&format!("{work}, peak memory"), large.megabytes, 200.0, "MB");
        bound(
            &format!("{work}, another writer's longest wait"),
            large.wait.as_secs_f64() * 1000.0,
            250.0,
            "ms",
        );
    }
}

pub fn erasure(dir: &Path, events: u64) {
    for events in [events / 50, events] {
        let home = seed::home(dir, events, 50);
        let refold = time(|| run(wakeline(&home).arg("rebuild")));
        let purge = time(|| run(wakeline(&home).args(["peer", "erase", "peer-7", "--yes"])));
        ratio(
            &format!("`peer erase`, 1 of 50 at {events} events"),
            purge,
            "`rebuild`",
            refold,
            Target::AtMost(1.0),
        );
        seed::remove(&home);
    }
}
