//! Everyday commands on a long trail, and its proof.

use std::path::Path;

use rusqlite::types::ValueRef;
use sha2::{Digest, Sha256};
use wakeline_core::{Span, Time};
use wakeline_host::{Host, System};

use crate::report::{Target, ratio};
use crate::seed::{self, PEERS, RARE_WORD, Team};
use crate::stopwatch::{run, side_by_side, wakeline};

pub const SMALL: u64 = 10_000;

pub fn at_two_sizes(dir: &Path, events: u64) {
    let homes = [events, SMALL].map(|events| {
        let home = seed::home(dir, events, PEERS);
        (Team::open(&home).wake("peer-199"), home)
    });
    let last_year = Time::from(System.now()) - Span::days(365).duration();
    let last_month = Time::from(System.now()) - Span::days(30).duration();
    for (work, line) in [
        ("`roster`", "roster".into()),
        ("`self`", "self peer-7".into()),
        ("`drift`", "drift peer-7".into()),
        ("`overview`", "overview".into()),
        ("`attention`", "attention".into()),
        // As its screen opens.
        ("`usage` of 30 days", format!("usage --since {last_month}")),
        ("`usage` of all time", "usage".into()),
        ("`team`", "team".into()),
        ("`digest`", "digest".into()),
        ("`record`", "record Work --direction queue".into()),
        ("`claim list`", "claim list".into()),
        ("`search`, ten hits", format!("search {RARE_WORD}")),
        ("`roster --as-of`", format!("roster --as-of {last_year}")),
        ("`self --as-of`", format!("self peer-7 --as-of {last_year}")),
    ] {
        let [mut large, mut small] = homes.each_ref().map(|(token, home)| {
            let mut command = wakeline(home);
            command.args(line.split(' ')).arg("--json");
            command.envs(line.starts_with("record").then_some(("WAKELINE_TOKEN", token)));
            move || run(&mut command)
        });
        let [large, small] = side_by_side(41, [&mut large, &mut small]);
        ratio(
            &format!("{work} at {events} events"),
            large,
            &format!("at {SMALL}"),
            small,
            Target::AtMost(1.5),
        );
    }
}

pub fn verify(dir: &Path, events: u64) {
    let home = seed::home(dir, events, PEERS);
    let [ours, bare] =
        side_by_side(3, [&mut || run(wakeline(&home).arg("verify")), &mut || scan_and_hash(&home)]);
    ratio(
        &format!("`verify` of {events} events"),
        ours,
        "a bare scan and hash",
        bare,
        Target::AtMost(1.5),
    );
}

/// One SHA-256 of each row.
fn scan_and_hash(home: &Path) {
    let connection = rusqlite::Connection::open(home.join("trail.sqlite")).unwrap();
    let mut statement = connection.prepare("SELECT * FROM events ORDER BY seq").unwrap();
    let columns = statement.column_count();
    let mut rows = statement.query([]).unwrap();
    while let Some(row) = rows.next().unwrap() {
        let mut hasher = Sha256::new();
        for column in 0..columns {
            match row.get_ref_unwrap(column) {
                ValueRef::Integer(number) => hasher.update(number.to_be_bytes()),
                value => hasher.update(value.as_bytes_or_null().unwrap().unwrap_or_default()),
            }
        }
        std::hint::black_box(hasher.finalize());
    }
}
