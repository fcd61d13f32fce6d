//! Measures the release build against its targets, each as a ratio within this run. `npm run bench` starts it.

#![expect(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a benchmark stops at a fault, and prints its figures"
)]

mod agent;
mod bulk;
mod hooks;
mod reads;
mod report;
mod repository;
mod rivals;
mod seed;
mod stopwatch;
mod surveys;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Only makes the homes, for the window's part
    Seed,
    Git,
    Bulk,
    Reads,
    Verify,
    Mcp,
    Processes,
    Hooks,
    Erasure,
    Surveys,
    Crowd,
}

#[derive(Parser)]
struct Options {
    /// The default is all of them
    parts: Vec<Part>,
    /// Where the seeded homes are, and the programs to compare with
    #[arg(long)]
    dir: PathBuf,
    /// A repository to import
    #[arg(long = "repository")]
    repositories: Vec<PathBuf>,
    /// The `wakeline` of an earlier version, to compare bulk work with
    #[arg(long)]
    earlier: Option<PathBuf>,
    /// The size of the large trail
    #[arg(long, default_value_t = 1_000_000)]
    events: u64,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Options { parts, dir, repositories, earlier, events, .. } = Options::parse();
    if parts != [Part::Seed] {
        report::header();
    }
    for part in
        Part::value_variants().iter().filter(|part| parts.is_empty() || parts.contains(part))
    {
        match part {
            Part::Seed => {
                drop([reads::SMALL, events].map(|size| seed::home(&dir, size, seed::PEERS)))
            }
            Part::Git => {
                repositories.iter().for_each(|repository| bulk::import_git(&dir, repository))
            }
            Part::Bulk => bulk::linear_work(&dir, events, earlier.as_deref()),
            Part::Reads => reads::at_two_sizes(&dir, events),
            Part::Verify => reads::verify(&dir, events),
            Part::Mcp => rivals::over_mcp(&dir),
            Part::Processes => rivals::as_processes(&dir),
            Part::Hooks => hooks::beside_a_bare_start(&dir, events),
            Part::Erasure => bulk::erasure(&dir, events),
            Part::Surveys => surveys::at_three_sizes(&dir),
            Part::Crowd => hooks::in_a_crowd(&dir),
        }
    }
}
