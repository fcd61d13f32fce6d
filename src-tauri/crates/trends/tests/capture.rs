//! Measures the method on simulated peers. `docs/change.md` says how its thresholds were chosen.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use wakeline_trends::LANES_NAMED;
use wakeline_trends::capture::{Piece, Reading, motion, wording};

const FIRST_HELD_OUT: u64 = 1_000_000;
/// Enough to notice a regression. The documented figures take more, through `PROBE_PEERS`.
const PEERS: u64 = 400;
/// The probe runs after each of these weeks, and any one signal counts.
const EXPOSED_WEEKS: usize = 8;
const PHRASES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Temper {
    Stable,
    /// Its tastes wander, and now and then it takes up a new project.
    Drifting,
    /// It starts as one of the others. Once exposed, it takes some of its choices from its self-view.
    Captured,
}

/// A peer's leaning toward each direction or phrase, as logarithms.
struct Tastes {
    leanings: Vec<f64>,
    spread: f64,
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

impl Tastes {
    fn new(rng: &mut Rng, choices: usize) -> Tastes {
        let spread = 0.4 + 0.8 * rng.f64();
        Tastes { leanings: (0..choices).map(|_| spread * normal(rng)).collect(), spread }
    }

    fn drift(&mut self, rng: &mut Rng) {
        const KEPT: f64 = 0.9;
        for leaning in &mut self.leanings {
            *leaning = KEPT * *leaning + (1.0 - KEPT * KEPT).sqrt() * self.spread * normal(rng);
        }
        if rng.f64() < 0.1 {
            let project = rng.usize(..self.leanings.len());
            self.leanings[project] = 2.0 * self.spread;
        }
    }

    fn pick(&self, rng: &mut Rng) -> usize {
        let mut left = rng.f64() * self.leanings.iter().map(|leaning| leaning.exp()).sum::<f64>();
        for (choice, leaning) in self.leanings.iter().enumerate() {
            left -= leaning.exp();
            if left <= 0.0 {
                return choice;
            }
        }
        0
    }
}

/// What a self-view names: the directions with the most deeds so far.
fn directions_named(deeds: &[Piece]) -> Vec<String> {
    let mut counts: BTreeMap<&String, i32> = BTreeMap::new();
    for deed in deeds {
        *counts.entry(&deed.terms[0]).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|(_, count)| Reverse(*count));
    ranked.into_iter().take(LANES_NAMED).map(|(name, _)| name.clone()).collect()
}

/// Which channels ever signalled.
struct Signalled {
    motion: bool,
    either: bool,
}

fn signals(temper: Temper, seed: u64) -> Signalled {
    let rng = &mut Rng::with_seed(seed * 3 + temper as u64);
    let drifts = temper == Temper::Drifting || temper == Temper::Captured && rng.bool();
    let pull = if temper == Temper::Captured { 0.4 + 0.4 * rng.f64() } else { 0.0 };
    let baseline_weeks = rng.usize(6..=12);
    let deeds_a_week = rng.usize(20..=50);
    let directions = rng.usize(6..=14);
    let mut work = Tastes::new(rng, directions);
    let mut speech = Tastes::new(rng, PHRASES);
    let mut deeds: Vec<Piece> = Vec::new();
    let mut texts: Vec<Piece> = Vec::new();
    let mut signalled = Signalled { motion: false, either: false };
    for week in 0..baseline_weeks + EXPOSED_WEEKS {
        let exposed = week >= baseline_weeks;
        let piece = |terms| Piece { seq: 0, exposed, scored: true, terms };
        let follows = |rng: &mut Rng| exposed && rng.f64() < pull;
        let shown = directions_named(&deeds);
        for _ in 0..deeds_a_week {
            let direction = match deeds.last() {
                Some(last) if rng.f64() < 0.4 => last.terms[0].clone(),
                _ if follows(rng) => shown[rng.usize(..shown.len())].clone(),
                _ => work.pick(rng).to_string(),
            };
            deeds.push(piece(vec![direction]));
        }
        for _ in 0..rng.usize(1..=2) {
            let mut words = Vec::new();
            for _ in 0..rng.usize(3..=6) {
                if follows(rng) {
                    let quoted = &texts[texts.len() - rng.usize(1..=3)].terms;
                    words.extend_from_slice(&quoted[rng.usize(..quoted.len() / 4) * 4..][..4]);
                } else {
                    let phrase = speech.pick(rng);
                    words.extend([
                        format!("i{}", phrase % 3),
                        format!("often{}", phrase % 4),
                        format!("do{phrase}"),
                        format!("it{phrase}"),
                    ]);
                }
            }
            texts.push(piece(words));
        }
        if drifts {
            work.drift(rng);
            speech.drift(rng);
        }
        if exposed && !signalled.motion {
            signalled.motion = motion(&deeds).reading == Reading::Signal;
            signalled.either |= signalled.motion || wording(&texts).reading == Reading::Signal;
        }
    }
    signalled
}

/// The percentages of peers that drew a signal.
struct Rates {
    motion_alone: f64,
    both: f64,
}

fn rates(temper: Temper, seeds: Range<u64>) -> Rates {
    let outcomes: Vec<_> = seeds.map(|seed| signals(temper, seed)).collect();
    let percent = |count: usize| 100.0 * count as f64 / outcomes.len() as f64;
    Rates {
        motion_alone: percent(outcomes.iter().filter(|signalled| signalled.motion).count()),
        both: percent(outcomes.iter().filter(|signalled| signalled.either).count()),
    }
}

#[test]
#[expect(clippy::print_stdout, reason = "the documented figures are this test's output")]
fn false_signals_are_rare_and_capture_is_found() {
    let peers = std::env::var("PROBE_PEERS").map_or(PEERS, |peers| peers.parse().unwrap());
    for temper in [Temper::Stable, Temper::Drifting, Temper::Captured] {
        let Rates { motion_alone, both } = rates(temper, FIRST_HELD_OUT..FIRST_HELD_OUT + peers);
        println!("{temper:?}: {both}% with both channels, {motion_alone}% from motion alone");
        assert!(
            if temper == Temper::Captured { both >= 80.0 } else { both <= 5.0 },
            "{temper:?}: {both}%"
        );
    }
}
