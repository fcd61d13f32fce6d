//! Rows of a Markdown table.

use std::time::Duration;

pub enum Target {
    AtMost(f64),
    /// The other takes at least this many times as long.
    Faster(f64),
}

pub fn header() {
    println!("| Work | Measured | Against | Ratio | Target | |\n|---|---|---|---|---|---|");
}

fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{:.2} ms", seconds * 1000.0),
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "**missed**" }
}

pub fn ratio(work: &str, ours: Duration, other: &str, theirs: Duration, target: Target) {
    let ratio = ours.div_duration_f64(theirs);
    let (shown, wanted, met) = match target {
        Target::AtMost(most) => (format!("{ratio:.2}×"), format!("≤ {most}×"), ratio <= most),
        Target::Faster(least) => {
            (format!("{:.1}× faster", 1.0 / ratio), format!("≥ {least}×"), 1.0 / ratio >= least)
        }
    };
    println!(
        "| {work} | {} | {other}: {} | {shown} | {wanted} | {} |",
        time(ours),
        time(theirs),
        verdict(met)
    );
}

pub fn bound(work: &str, measured: f64, most: f64, unit: &str) {
    println!(
        "| {work} | {measured:.0} {unit} | | | ≤ {most} {unit} | {} |",
        verdict(measured <= most)
    );
}
