//! The lease manager against a model that is small enough to be plainly right.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use wakeline_core::Code;

use crate::world::{PEERS, World};

const MINUTE: i64 = 60_000;

#[derive(Clone, Debug)]
enum Step {
    Wake {
        peer: usize,
        minutes: i64,
        pid: Option<u32>,
    },
    /// Any token that was ever issued is tried.
    Use(Index, &'static str),
    End(usize),
    /// The process dies, and another gets its id.
    Kill(u32),
    /// A pause, a laptop's sleep, or the clock going back.
    Jump(i64),
}

fn step() -> impl Strategy<Value = Step> {
    let (peer, pid) = (0..2usize, 100..103u32);
    let usage = prop::sample::select(&["record", "record", "renew", "sleep"][..]);
    prop_oneof![
        3 => (peer.clone(), 1..20i64, prop::option::of(pid.clone())).prop_map(|(peer, minutes, pid)| Step::Wake { peer, minutes, pid }),
        6 => (any::<Index>(), usage).prop_map(|(token, usage)| Step::Use(token, usage)),
        1 => peer.prop_map(Step::End),
        1 => pid.prop_map(Step::Kill),
        3 => prop_oneof![4 => 0..15i64, 1 => Just(480), 1 => Just(-60)].prop_map(Step::Jump),
    ]
}

struct Holder {
    fence: i64,
    ttl: i64,
    expires: i64,
    /// Its expiry from before the clock went back.
    uncut: Option<i64>,
    pid: Option<u32>,
    lapsed: bool,
    /// Its process died after the lapse. It cannot resume, but the operator can still end it.
    dead: bool,
}

#[derive(Default)]
struct Model {
    now: i64,
    holders: [Option<Holder>; 2],
    fences: [i64; 2],
    tokens: Vec<(String, usize, i64)>,
    deeds: [i64; 2],
}

impl Holder {
    fn follow_clock(&mut self, now: i64) {
        let reach = now + self.ttl + 1;
        if self.expires > reach {
            self.uncut.get_or_insert(self.expires);
            self.expires = now + self.ttl;
        } else if self.expires <= now
            && let Some(uncut) = self.uncut.take_if(|uncut| *uncut <= reach)
        {
            self.expires = uncut;
        }
        self.lapsed |= self.expires <= now;
    }
}

impl Model {
    fn has_primary(&self, peer: usize) -> bool {
        self.holders[peer].as_ref().is_some_and(|holder| !holder.lapsed)
    }

    fn take(&mut self, step: Step, world: &World) {
        match step {
            Step::Wake { peer, minutes, pid } => self.wake(world, peer, minutes, pid),
            Step::Use(_, _) if self.tokens.is_empty() => {}
            Step::Use(index, usage) => self.use_token(world, index, usage),
            Step::End(peer) => {
                let ended =
                    world.run(None, "wake.end", json!({"peer": PEERS[peer], "reason": "Stuck"}));
                assert_eq!(ended.is_ok(), self.holders[peer].take().is_some());
            }
            Step::Kill(pid) => {
                *world.machine.reuses.lock().unwrap().entry(pid).or_default() += 1;
                for holder in &mut self.holders {
                    holder.take_if(|holder| holder.pid == Some(pid) && !holder.lapsed);
                    holder.iter_mut().for_each(|holder| holder.dead |= holder.pid == Some(pid));
                }
            }
            Step::Jump(minutes) => {
                world.advance(minutes * MINUTE);
                self.now += minutes;
                for holder in self.holders.iter_mut().flatten() {
                    holder.follow_clock(self.now);
                }
            }
        }
    }

    fn wake(&mut self, world: &World, peer: usize, ttl: i64, pid: Option<u32>) {
        let granted = world.run(
            None,
            "wake",
            json!({"peer": PEERS[peer], "ttl": format!("{ttl}m"), "pid": pid}),
        );
        if self.has_primary(peer) {
            return assert_eq!(granted, Err(Code::LeaseHeld));
        }
        let granted = granted.unwrap();
        let fence = granted["fence"].as_i64().unwrap();
        assert!(fence > self.fences[peer], "fences only rise");
        self.fences[peer] = fence;
        self.holders[peer] = Some(Holder {
            fence,
            ttl,
            expires: self.now + ttl,
            uncut: None,
            pid,
            lapsed: false,
            dead: false,
        });
        self.tokens.push((granted["token"].as_str().unwrap().into(), peer, fence));
    }

    fn use_token(&mut self, world: &World, index: Index, usage: &str) {
        // The latest tokens are the ones that can still matter.
        let (token, peer, fence) = index.get(&self.tokens[self.tokens.len().saturating_sub(4)..]);
        let request = if usage == "record" { json!({"text": "Work"}) } else { json!({}) };
        let outcome = world.run(Some(token), usage, request).map(drop);
        let Some(holder) =
            self.holders[*peer].as_mut().filter(|holder| holder.fence == *fence && !holder.dead)
        else {
            return assert_eq!(outcome, Err(Code::Fenced));
        };
        assert_eq!(outcome, Ok(()));
        if holder.lapsed || usage == "renew" {
            (holder.lapsed, holder.expires) = (false, self.now + holder.ttl);
            holder.uncut = None;
        }
        match usage {
            "record" => self.deeds[*peer] += 1,
            "sleep" => self.holders[*peer] = None,
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(crate::config(24))]

    #[test]
    fn there_is_never_a_second_primary(steps in prop::collection::vec(step(), 1..60)) {
        let (world, mut model) = (World::new(), Model::default());
        for step in steps {
            model.take(step, &world);
            for (peer, handle) in PEERS[..2].iter().enumerate() {
                let card = world.run(None, "peer.show", json!({"peer": handle})).unwrap();
                prop_assert_eq!(card["state"] == "awake", model.has_primary(peer));
                prop_assert_eq!(&card["deeds"], model.deeds[peer]);
            }
        }
        let log = world.run(None, "log", json!({"limit": 1000})).unwrap();
        let recorded = log["events"].as_array().unwrap().iter().map(|event| event["recordedAt"].as_str().unwrap());
        prop_assert!(recorded.rev().is_sorted());
    }
}
