//! Whatever happens, views follow from the trail alone, the past stays as it was, and private text stays in.

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::{Value, json};

use crate::world::{PEERS, World};

const PRIVATE: &str = "zqxprivate";

#[derive(Clone, Debug)]
enum Act {
    Wake(&'static str),
    Sleep,
    Record {
        kind: &'static str,
        directions: Vec<&'static str>,
        private: bool,
    },
    Claim {
        class: &'static str,
        ttl: &'static str,
        on_lease: bool,
        private: bool,
    },
    /// An operation on an earlier record or claim, if it is of the right sort.
    Revisit(&'static str, Index),
    Boot,
    Acknowledge,
    Wait(i64),
    /// These two are knowledge about the past, so they change what `--as-of` shows.
    Link(Option<usize>),
    Era(&'static str),
}

fn live_act() -> impl Strategy<Value = Act> {
    let kind = select(&["deed", "deed", "deed", "note", "commitment", "habit", "stall"][..]);
    let private = || prop::bool::weighted(0.3);
    let claim =
        (select(&["note", "lane-state"][..]), select(&["10m", "3d"][..]), any::<bool>(), private());
    prop_oneof![
        4 => select(&["", "gpt-5", "claude-opus-4-6"][..]).prop_map(Act::Wake),
        1 => Just(Act::Sleep),
        8 => (kind, subsequence(&["core", "docs", "ui"][..], 0..=3), private())
            .prop_map(|(kind, directions, private)| Act::Record { kind, directions, private }),
        3 => claim.prop_map(|(class, ttl, on_lease, private)| Act::Claim { class, ttl, on_lease, private }),
        3 => (select(&["retire", "claim.close", "claim.refresh"][..]), any::<Index>())
            .prop_map(|(operation, index)| Act::Revisit(operation, index)),
        1 => Just(Act::Boot),
        1 => Just(Act::Acknowledge),
        4 => select(&[5, 90, 1500, 12_000][..]).prop_map(Act::Wait),
    ]
}

fn any_act() -> impl Strategy<Value = Act> {
    prop_oneof![
        10 => live_act(),
        1 => prop::option::of(0..PEERS.len()).prop_map(Act::Link),
        1 => select(&["gpt-5", "gemini-3"][..]).prop_map(Act::Era),
    ]
}

fn history(act: impl Strategy<Value = Act>) -> impl Strategy<Value = Vec<(usize, Act)>> {
    prop::collection::vec((0..PEERS.len(), act), 5..45)
}

struct Team {
    world: World,
    tokens: [Option<String>; PEERS.len()],
    written: Vec<i64>,
}

impl Team {
    fn new() -> Team {
        let mut team = Team { world: World::new(), tokens: Default::default(), written: vec![1] };
        (0..PEERS.len()).for_each(|peer| team.act(peer, Act::Wake("")));
        team
    }

    /// A refusal is as legal an outcome as any.
    fn act(&mut self, peer: usize, act: Act) {
        self.world.advance(1000);
        let (handle, own) = (PEERS[peer], self.tokens[peer].as_deref());
        let text = |private: bool| if private { format!("work {PRIVATE}") } else { "work".into() };
        let (token, operation, request) = match act {
            Act::Wait(minutes) => return self.world.advance(minutes * 60_000),
            Act::Wake(model) => {
                (None, "wake", json!({"peer": handle, "model": model, "ttl": "1h"}))
            }
            Act::Sleep => (own, "sleep", json!({})),
            Act::Boot => (own, "self", json!({})),
            Act::Record { kind, directions, private } => {
                let directions = if private { vec![PRIVATE] } else { directions };
                (
                    own,
                    "record",
                    json!({"text": text(private), "kind": kind, "directions": directions, "private": private}),
                )
            }
            Act::Claim { class, ttl, on_lease, private } => {
                let (text, source) = (text(private), on_lease.then_some("lease:heron"));
                let claim = json!({"text": text, "next": text, "class": class, "ttl": ttl, "source": source, "private": private});
                (own, "claim.add", claim)
            }
            Act::Revisit("retire", index) => {
                (own, "retire", json!({"seq": index.get(&self.written)}))
            }
            Act::Revisit(operation, index) => {
                (own, operation, json!({"id": format!("c{}", index.get(&self.written))}))
            }
            Act::Acknowledge => (None, "acknowledge", json!({"all": true})),
            Act::Link(Some(into)) => {
                (None, "peer.link", json!({"peer": handle, "into": PEERS[into]}))
            }
            Act::Link(None) => (None, "peer.unlink", json!({"peer": handle})),
            Act::Era(model) => {
                let since = self.world.now() - std::time::Duration::from_secs(7200);
                (None, "era.add", json!({"peer": handle, "model": model, "since": since}))
            }
        };
        let Ok(data) = self.world.run(token, operation, request) else { return };
        self.written.extend(data["seq"].as_i64());
        if let Some(token) = data["token"].as_str() {
            self.tokens[peer] = Some(token.into());
        }
    }

    /// What the operator is shown.
    fn views(&self, as_of: Value) -> Vec<Value> {
        let of_team =
            ["roster", "claim.list", "attention", "log"].map(|view| (view, json!({"asOf": as_of})));
        let of_peers = ["drift", "era.list", "deeds", "wake.list", "boots"]
            .into_iter()
            .flat_map(|view| PEERS.map(|peer| (view, json!({"peer": peer, "asOf": as_of}))));
        let found = ("search", json!({"query": "work", "asOf": as_of}));
        let requests = of_team.into_iter().chain(of_peers).chain([found]);
        requests.map(|(view, request)| self.world.run(None, view, request).unwrap()).collect()
    }

    fn self_views(&self) -> [Value; 3] {
        PEERS.map(|peer| self.world.run(None, "self", json!({"peer": peer})).unwrap())
    }
}

/// A lease's expiry is runtime state, which the trail does not keep.
fn without_lease_expiry(mut value: Value) -> Value {
    if value.get("fence").is_some() {
        value["expiresAt"] = Value::Null;
    }
    match value {
        Value::Array(items) => items.into_iter().map(without_lease_expiry).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, field)| (key, without_lease_expiry(field))).collect()
        }
        other => other,
    }
}

proptest! {
    #![proptest_config(crate::config(12))]

    #[test]
    fn rebuilt_views_equal_live_ones_and_hold_nothing_private(history in history(any_act())) {
        let mut team = Team::new();
        history.into_iter().for_each(|(peer, act)| team.act(peer, act));
        let live = (team.views(Value::Null), team.self_views());
        team.world.run(None, "rebuild", json!({})).unwrap();
        prop_assert_eq!(&live, &(team.views(Value::Null), team.self_views()));
        prop_assert!(!json!(live).to_string().contains(PRIVATE));
        let guessed = team.world.run(None, "search", json!({"query": PRIVATE})).unwrap();
        prop_assert_eq!(guessed, json!({"hits": [], "more": false}));
    }

    #[test]
    fn the_past_is_shown_as_it_was(history in history(live_act())) {
        let (mut team, mut shown) = (Team::new(), Vec::new());
        for (index, (peer, act)) in history.into_iter().enumerate() {
            team.act(peer, act);
            if index % 4 == 0 {
                shown.push((team.world.now(), team.views(Value::Null)));
            }
        }
        team.world.advance(1000);
        for (moment, then) in shown {
            for (replayed, live) in team.views(json!(moment)).into_iter().zip(then) {
                prop_assert_eq!(without_lease_expiry(replayed), without_lease_expiry(live), "as of {}", moment);
            }
        }
    }

    #[test]
    fn shares_sum_to_one(history in history(any_act())) {
        let mut team = Team::new();
        history.into_iter().for_each(|(peer, act)| team.act(peer, act));
        let sum = |items: &Value, field: &str| -> f64 {
            items.as_array().unwrap().iter().filter_map(|item| item[field].as_f64()).sum()
        };
        for peer in PEERS {
            let ask = |view| team.world.run(None, view, json!({"peer": peer})).unwrap();
            let (drift, deeds) = (ask("drift"), ask("peer.show")["deeds"].as_f64().unwrap());
            prop_assert!((sum(&drift["directions"], "v") - deeds).abs() < 1e-9);
            prop_assert!((sum(&drift["windows"], "v") - deeds).abs() < 1e-9);
            // Two sets of shares that each sum to 1 differ by shifts that sum to 0.
            prop_assert!(sum(&drift["directions"], "r").abs() < 1e-9);
        }
    }
}
