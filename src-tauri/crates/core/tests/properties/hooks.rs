//! Rival runs of one peer send hooks in any order and with any fields, and crash.

use proptest::prelude::*;
use serde_json::{Value, json};
use wakeline_core::runs::agents::{Arrival, Hook};
use wakeline_harness::{Harness, Moment, Payload};
use wakeline_host::Host;

use crate::world::World;

/// Above any real id, so that no real process lends its environment to these.
const PIDS: std::ops::Range<u32> = 9_000_000..9_000_003;
const PROMPT: &str = "the-words-of-a-prompt";
/// The least that any harness injects whole.
const CONTEXT_LIMIT: usize = 10_000;

#[derive(Clone, Debug)]
enum Step {
    Hook { pid: u32, event: prop::sample::Index, payload: Value },
    Crash { pid: u32 },
    Wait { minutes: i64 },
}

fn step() -> impl Strategy<Value = Step> {
    let value = prop_oneof![
        4 => "compact|clear|auto|idle_prompt|[a-c]|gpt-[45]".prop_map(Value::from),
        3 => "(?s).{0,300}".prop_map(Value::from),
        1 => prop::sample::select(vec![json!(null), json!(-1.5), json!([[]]), json!({"id": "\0"})]),
    ];
    let name = "model|to_model|background_tasks|source|reason|trigger|notification_type|agent_id";
    let fields = prop::collection::vec((name, value), 0..4);
    let hook = (PIDS, any::<prop::sample::Index>(), fields).prop_map(|(pid, event, fields)| {
        let mut payload = Value::from_iter(fields);
        payload["session_id"] = format!("session-{pid}").into();
        payload["prompt"] = PROMPT.into();
        Step::Hook { pid, event, payload }
    });
    prop_oneof![
        10 => hook,
        1 => PIDS.prop_map(|pid| Step::Crash { pid }),
        1 => (1..3000i64).prop_map(|minutes| Step::Wait { minutes }),
    ]
}

/// What the hook is about, and what it tells its agent.
fn send(world: &World, pid: u32, harness: Harness, payload: &Value) -> (Moment, Option<String>) {
    let payload = Payload::read(harness, payload.to_string().as_bytes()).unwrap();
    let process = world.machine.process(pid).unwrap().into();
    let mut arrival = Arrival::new(process, world.app().home().into());
    arrival.peer = Some("heron".into());
    (payload.moment, Hook::of(&payload, arrival, world.now()).hear(world.app()).unwrap().context)
}

/// The process that a new wake would be refused for.
fn holder(world: &World) -> Option<u32> {
    let card = world.run(None, "peer.show", json!({"peer": "heron"})).unwrap();
    let db = rusqlite::Connection::open(world.app().home().join("trail.sqlite")).unwrap();
    (card["state"] == "awake")
        .then(|| db.query_row("SELECT pid FROM leases", [], |row| row.get(0)).unwrap())
}

proptest! {
    #![proptest_config(crate::config(24))]

    #[test]
    fn no_hook_fails_or_unseats_another_run(
        harnesses in prop::collection::vec(prop::sample::select(&Harness::ALL), 3),
        steps in prop::collection::vec(step(), 1..40),
    ) {
        let world = World::new();
        for step in steps {
            match step {
                Step::Crash { pid } => *world.machine.reuses.lock().unwrap().entry(pid).or_default() += 1,
                Step::Wait { minutes } => world.advance(minutes * 60_000),
                Step::Hook { pid, event, mut payload } => {
                    let harness = harnesses[pid as usize % 3];
                    payload["hook_event_name"] = (*event.get(&harness.events().collect::<Vec<_>>())).into();
                    let rival = holder(&world).filter(|holder| *holder != pid);
                    let (moment, context) = send(&world, pid, harness, &payload);
                    match (rival, moment) {
                        (Some(_), _) => prop_assert_eq!(holder(&world), rival),
                        (None, Moment::Started) => prop_assert_eq!(holder(&world), Some(pid)),
                        (None, Moment::Ended) => prop_assert_eq!(holder(&world), None),
                        _ => {}
                    }
                    let is_dropped = harness == Harness::Gemini && payload["source"] == "clear";
                    if moment == Moment::Started && !is_dropped {
                        let context = context.as_deref().unwrap_or_default();
                        prop_assert!(context.contains("Called “heron”"), "{}", context);
                        prop_assert_eq!(context.starts_with("Wakeline: this run is read-only"), rival.is_some());
                    }
                    prop_assert!(context.is_none_or(|text| text.len() < CONTEXT_LIMIT));
                }
            }
        }
        let log = world.run(None, "log", json!({"limit": 1000})).unwrap();
        prop_assert!(!log.to_string().contains(PROMPT));
        world.run(None, "verify", json!({})).unwrap();
    }
}
