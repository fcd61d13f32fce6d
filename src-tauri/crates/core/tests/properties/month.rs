//! A month of fifteen agents in real work trees. Each evening, what needs a look is what a small model says is open.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wakeline_git::Git;

use crate::world::World;

const AGENTS: usize = 15;
const HOUR: i64 = 3_600_000;
/// The agents from here on never wake again after the tenth day.
const FIRST_TO_LEAVE: usize = 10;

#[derive(Default)]
struct Agent {
    handle: String,
    tree: PathBuf,
    deeds: i64,
    unmerged: bool,
    lapsed: bool,
    /// The day on which it left a claim to go stale, if it has not woken since.
    claimed_on: Option<usize>,
}

struct Team {
    world: World,
    main: PathBuf,
}

impl Team {
    fn run(&self, token: Option<&str>, operation: &str, request: Value) -> Value {
        self.world.run(token, operation, request).unwrap()
    }

    /// Runs Git on the simulated clock, and without the user's config.
    fn git(&self, dir: &Path, line: &str) {
        let git = Git::at(dir);
        let mut command = git.command("-c user.name=Ada -c user.email=ada@example.com".split(' '));
        let now = format!("@{} +0000", self.world.now().millis() / 1000);
        command
            .args(line.split(' '))
            .envs([("GIT_AUTHOR_DATE", &now), ("GIT_COMMITTER_DATE", &now)]);
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        git.output(&mut command).unwrap().text().unwrap();
    }

    fn merge(&self, agent: &mut Agent) {
        self.git(&self.main, &format!("merge --squash {}", agent.handle));
        self.git(&self.main, "commit --message=Merged");
        agent.unmerged = false;
    }

    /// One wake, which goes one of five ways.
    fn work(&self, agent: &mut Agent, day: usize, way: usize) {
        if !agent.unmerged {
            self.git(&agent.tree, "reset --hard main");
        }
        let granted = self.run(
            None,
            "wake",
            json!({"peer": agent.handle, "worktree": agent.tree, "ttl": "2h"}),
        );
        let token = granted["token"].as_str();
        (agent.lapsed, agent.claimed_on) = (way >= 2, (way % 2 == 1).then_some(day));
        if agent.claimed_on.is_some() {
            self.run(
                token,
                "claim.add",
                json!({"text": "Staging is quiet", "ttl": "1h", "next": "Look again"}),
            );
        }
        if way != 4 {
            std::fs::write(agent.tree.join(format!("{}-{day}.txt", agent.handle)), "work\n")
                .unwrap();
            self.git(&agent.tree, "add --all");
            self.git(&agent.tree, &format!("commit --message=Day-{day}"));
            (agent.deeds, agent.unmerged) = (agent.deeds + 1, true);
        }
        if !agent.lapsed {
            self.run(token, "survey", json!({}));
            self.run(token, "sleep", json!({}));
        }
    }

    fn listed(&self) -> BTreeSet<(String, String)> {
        let list = self.run(None, "attention", json!({}));
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let items = list["items"].as_array().unwrap().iter();
        let items: BTreeSet<_> =
            items.map(|item| (text(&item["kind"]), text(&item["peer"]["name"]))).collect();
        assert_eq!(list["total"], items.len(), "an item is listed twice: {list}");
        items
    }
}

fn still_open(agents: &[Agent], today: usize) -> BTreeSet<(String, String)> {
    let stalled =
        agents.iter().filter(|agent| agent.lapsed && agent.unmerged).map(|agent| ("lapsed", agent));
    let stale = agents
        .iter()
        .filter(|agent| agent.claimed_on.is_some_and(|day| today < day + 7))
        .map(|agent| ("stale", agent));
    stalled.chain(stale).map(|(kind, agent)| (kind.to_owned(), agent.handle.clone())).collect()
}

#[test]
fn after_a_month_the_list_holds_only_what_is_still_open() {
    let folder = tempfile::tempdir().unwrap();
    let team = Team { world: World::new(), main: folder.path().join("shop") };
    team.git(folder.path(), "init --initial-branch=main shop");
    team.git(&team.main, "commit --allow-empty --message=Start");
    let join = |number| {
        let handle = format!("agent-{number}");
        team.git(&team.main, &format!("worktree add ../{handle}"));
        team.run(None, "peer.add", json!({"handle": handle}));
        Agent { tree: folder.path().join(&handle), handle, ..Agent::default() }
    };
    let mut agents: Vec<Agent> = (0..AGENTS).map(join).collect();

    for day in 0..30 {
        for (number, agent) in agents.iter_mut().enumerate() {
            if (day + number) % 4 == 0 && (number < FIRST_TO_LEAVE || day < 10) {
                team.work(agent, day, (day / 4 + number) % 5);
            }
        }
        team.world.advance(12 * HOUR);
        // The operator merges some branches each day, and forgets those of every other agent that left.
        for (number, agent) in agents.iter_mut().enumerate() {
            if agent.unmerged
                && (day + number) % 6 == 0
                && (number < FIRST_TO_LEAVE || number % 2 == 0)
            {
                team.merge(agent);
            }
        }
        assert_eq!(team.listed(), still_open(&agents, day), "on day {day}");
        team.world.advance(12 * HOUR);
    }

    let abandoned = |agent: &Agent| agent.lapsed && agent.unmerged;
    assert!(
        agents[FIRST_TO_LEAVE..].iter().any(abandoned),
        "the story must leave an old stall on the list"
    );
    team.run(None, "import.git", json!({"path": team.main}));
    for agent in &agents {
        assert_eq!(
            team.run(None, "peer.show", json!({"peer": agent.handle}))["deeds"],
            agent.deeds,
            "{}",
            agent.handle
        );
    }
    assert_eq!(team.run(None, "peer.show", json!({"peer": "Ada"}))["deeds"], 1);

    let own_claims = |all: bool| {
        let list = team.run(None, "claim.list", json!({"peer": "agent-12", "all": all}));
        list["claims"].as_array().unwrap().iter().filter(|claim| claim["aspect"].is_null()).count()
    };
    assert!(
        own_claims(false) == 0 && own_claims(true) > 0,
        "long-stale claims fold away, and stay on the record"
    );
}
