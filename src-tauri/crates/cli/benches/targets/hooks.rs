//! What hooks cost one agent, and what a crowd of agents costs the machine.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::agent::{Agent, follow_ups, wait_for_follow_ups};
use crate::report::{Target, bound, ratio};
use crate::repository;
use crate::seed::{self, PEERS};
use crate::stopwatch::{median, run, side_by_side, time, wakeline};

const CROWD: u32 = 200;
const TURN: Duration = Duration::from_secs(30);
const TURNS: u32 = 2;

pub fn beside_a_bare_start(dir: &Path, events: u64) {
    let home = seed::home(dir, events, PEERS);
    let tree = repository::create(&dir.join("hooks"));
    run(wakeline(&home).args(["worktree", "adopt", "peer-196"]).current_dir(&tree));
    let mut version = || run(wakeline(&home).arg("--version"));
    let other = "`wakeline --version`";

    let mut starts = Vec::new();
    let mut versions = Vec::new();
    for _ in 0..21 {
        let agent = Agent::new(&home, &tree, "peer-196");
        versions.push(time(version));
        starts.push(time(|| agent.start()));
        wait_for_follow_ups(&home);
        agent.quit();
        wait_for_follow_ups(&home);
    }
    let work = format!("The start hook with its self-view, at {events} events");
    ratio(&work, median(starts), other, median(versions), Target::AtMost(5.0));

    let agent = Agent::new(&home, &tree, "peer-196");
    agent.start();
    agent.prompt();
    wait_for_follow_ups(&home);
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "ls"}});
    let mut before = || assert_eq!(agent.hook("PreToolUse", call.clone()), "{}\n");
    let mut after = || assert_eq!(agent.hook("PostToolUse", call.clone()), "{}\n");
    let [before, after, bare] = side_by_side(201, [&mut before, &mut after, &mut version]);
    ratio("A hook before a command, with nothing to do", before, other, bare, Target::AtMost(2.0));
    ratio("A hook after a command, with nothing to do", after, other, bare, Target::AtMost(2.0));
    agent.quit();
    wait_for_follow_ups(&home);
}

/// Each agent has a work tree with an unmerged commit, and changes a file in each of its turns.
pub fn in_a_crowd(dir: &Path) {
    let main = repository::create(&dir.join("crowd"));
    let home = main.with_file_name("home");
    run(wakeline(&home).args(["config", "set", "keep_text", "true"]));
    let mut agents = Vec::new();
    for number in 0..CROWD {
        let name = format!("agent-{number}");
        let agent = Agent::new(&home, &repository::add_tree(&main, &name), &name);
        agent.start();
        agent.prompt();
        repository::commit(&agent.tree, &name);
        agent.end_turn();
        agents.push(agent);
    }
    wait_for_follow_ups(&home);

    let began = Instant::now();
    let busy_before = busy_seconds();
    let mut backlog = 0;
    for turn in 0..CROWD * TURNS {
        std::thread::sleep((TURN / CROWD * turn).saturating_sub(began.elapsed()));
        // Not every time, since looking is counted as work too.
        if turn % 20 == 0 {
            backlog = backlog.max(follow_ups(&home));
        }
        let number = turn % CROWD;
        let agent = &agents[number as usize];
        agent.prompt();
        std::fs::write(agent.tree.join(format!("agent-{number}")), turn.to_string()).unwrap();
        agent.end_turn();
    }
    wait_for_follow_ups(&home);
    let share = 100.0 * (busy_seconds() - busy_before) / began.elapsed().as_secs_f64();
    let work = format!("{CROWD} agents, each ending a turn every {} s", TURN.as_secs());
    bound(&format!("{work}, most surveys under way"), backlog as f64, 2.0, "surveys");
    bound(&format!("{work}, load"), share, 25.0, "% of a core");
}

/// Of the whole machine, since a hook's follow-up and its runs of Git are nobody's children.
fn busy_seconds() -> f64 {
    let stat = std::fs::read_to_string("/proc/stat").unwrap();
    let ticks: Vec<f64> =
        stat.split_whitespace().skip(1).take(7).map(|field| field.parse().unwrap()).collect();
    let [user, nice, system, _idle, _disk, interrupts, soft_interrupts] = ticks[..] else {
        panic!("/proc/stat begins with seven counts")
    };
    (user + nice + system + interrupts + soft_interrupts) / 100.0
}
