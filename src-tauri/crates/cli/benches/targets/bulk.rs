//! Work that takes in or goes over a whole history.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
use std::time::Duration;

use serde_json::json;

use crate::report::{Target, bound, ratio};
use crate::seed::{self, PEERS, Team};
use crate::stopwatch::{build_of_wakeline, peak_memory, run, side_by_side, time, wakeline};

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
        Target::AtMost(2.0),
    );
}

#[derive(Clone, Copy)]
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

pub fn linear_work(dir: &Path, events: u64, earlier: Option<&Path>) {
    let (home, file, bundle) = (dir.join("bulk"), dir.join("deeds.jsonl"), dir.join("bulk-bundle"));
    let mut bytes = 0;
    let [small, large] = [events / 10, events].map(|events| {
        seed::remove(&home);
        seed::deeds(&file, events, PEERS);
        run(wakeline(&home).args(["peer", "add", "bystander"]));
        let import = cost(&home, wakeline(&home).args(["import", "jsonl"]).arg(&file));
        bytes = home.join("trail.sqlite").metadata().unwrap().len();
        let rebuild = cost(&home, wakeline(&home).arg("rebuild"));
        let export = cost(&home, wakeline(&home).arg("export").arg(&bundle));
        std::fs::remove_file(&bundle).unwrap();
        [import, rebuild, export]
    });
    // Linear would be 10. The rest allows for noise and for deeper indexes.
    let targets = [("`import jsonl`", 11.0), ("`rebuild`", 12.5), ("`export`", 12.5)];
    for (index, (work, most)) in targets.into_iter().enumerate() {
        let Cost { time, megabytes, wait } = large[index];
        let whole = format!("{work} of {events} events");
        ratio(&whole, time, "of a tenth", small[index].time, Target::AtMost(most));
        bound(&format!("{work}, peak memory"), megabytes, 200.0, "MB");
        let waited = wait.as_secs_f64() * 1000.0;
        bound(&format!("{work}, another writer's longest wait"), waited, 250.0, "ms");
    }
    bound("Size on disk for each imported deed", bytes as f64 / events as f64, 450.0, "bytes");

    if let Some(earlier) = earlier {
        let [import, rebuild] = alone(&home, &file, || wakeline(&home));
        let [import_then, rebuild_then] = alone(&home, &file, || build_of_wakeline(earlier, &home));
        let other = "the earlier version";
        ratio(
            "`import jsonl`, with no other writer",
            import,
            other,
            import_then,
            Target::AtMost(0.5),
        );
        ratio("`rebuild`, with no other writer", rebuild, other, rebuild_then, Target::AtMost(1.1));
    }
    seed::remove(&home);
}

/// How long a build takes to import `file` into a new home, and then to rebuild that.
fn alone(home: &Path, file: &Path, build: impl Fn() -> Command) -> [Duration; 2] {
    seed::remove(home);
    let import = time(|| run(build().args(["import", "jsonl"]).arg(file)));
    [import, time(|| run(build().arg("rebuild")))]
}

/// A peer with a hundred deeds is erased from two trails, of which one is twenty times the other.
pub fn erasure(dir: &Path, events: u64) {
    let (home, file) = (dir.join("erasure"), dir.join("deeds.jsonl"));
    let sizes = [events / 100, events / 5];
    let [small, large] = sizes.map(|events| {
        seed::remove(&home);
        seed::deeds(&file, events, PEERS);
        run(wakeline(&home).args(["import", "jsonl"]).arg(&file));
        let team = Team::open(&home);
        team.run(None, "peer.add", json!({"handle": "guest"}));
        let token = team.wake("guest");
        for step in 0..100 {
            team.run(
                Some(&token),
                "record",
                json!({"text": format!("Tune the queue, step {step}")}),
            );
        }
        team.run(Some(&token), "sleep", json!({}));
        drop(team);
        time(|| run(wakeline(&home).args(["peer", "erase", "guest", "--yes"])))
    });
    let work = format!("Erasing 100 events among {}", sizes[1]);
    ratio(&work, large, &format!("among {}", sizes[0]), small, Target::AtMost(2.0));
    let rebuild = time(|| run(wakeline(&home).arg("rebuild")));
    ratio(&work, large, "`rebuild`", rebuild, Target::AtMost(1.0));
    seed::remove(&home);
}
