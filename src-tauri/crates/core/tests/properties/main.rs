//! Random histories, checked against what must always hold. `PROPTEST_CASES` makes the runs longer.

#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod flags;
mod hooks;
mod leases;
mod month;
mod replay;
mod world;

use proptest::test_runner::{Config, RngSeed};

/// A short run under a fixed seed, unless the environment asks for a number of cases.
fn config(cases: u32) -> Config {
    let asked = Config { failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => asked,
        None => Config { cases, rng_seed: RngSeed::Fixed(2026), ..asked },
    }
}
