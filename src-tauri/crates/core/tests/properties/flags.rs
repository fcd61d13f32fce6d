//! Observed flags over time, which takes a clock that the test controls.

use serde_json::{Value, json};

use crate::world::World;

const DAY: i64 = 86_400_000;

fn end_a_wake(world: &World) {
    world.run(None, "wake", json!({"peer": "heron"})).unwrap();
    world.run(None, "wake.end", json!({"peer": "heron", "reason": "Stuck"})).unwrap();
}

fn ask(world: &World, operation: &str) -> Value {
    world.run(None, operation, json!({})).unwrap()
}

#[test]
fn an_observed_flag_lapses_once_and_the_recorded_profile_holds() {
    let world = World::new();
    end_a_wake(&world);
    assert_eq!(ask(&world, "profile.show")["flags"], json!([]));
    world.advance(DAY);
    end_a_wake(&world);
    let opened = ask(&world, "profile.open");
    assert_eq!(opened["cohort"], "dispatcher");

    // The older of the two acts that it needs is fourteen days old a millisecond from now.
    world.advance(13 * DAY - 1);
    assert_eq!(ask(&world, "profile.show")["cohort"], "dispatcher");
    world.advance(30 * DAY);
    let lapsed = ask(&world, "profile.show");
    assert_eq!((&lapsed["cohort"], &lapsed["pending"]), (&json!("standard"), &json!(true)));
    assert_eq!(lapsed["lapses"].as_array().unwrap().len(), 1);
    assert_eq!(lapsed["lapses"][0]["at"], opened["flags"][0]["expiresAt"]);
    assert_eq!(ask(&world, "profile.replay"), opened);

    ask(&world, "rebuild");
    assert_eq!(ask(&world, "profile.show"), lapsed);
}

#[test]
fn a_declared_flag_does_not_expire() {
    let world = World::new();
    world.run(None, "profile.set", json!({"key": "ends-wakes", "value": "yes"})).unwrap();
    world.advance(1000 * DAY);
    let profile = ask(&world, "profile.show");
    assert_eq!((&profile["cohort"], &profile["lapses"]), (&json!("dispatcher"), &json!([])));
}
