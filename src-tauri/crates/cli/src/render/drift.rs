//! How a peer's work has been changing, with one row for each direction.

use wakeline_core::views::drift::{DirectionFigures, DriftData, Lane};

use crate::page::{Cell, Page, or_dash, row};

/// The receipt holds more.
const DIRECTIONS_SHOWN: usize = 25;

pub fn drift(drift: &DriftData, page: &mut Page) {
    page.heading(&drift.peer.name);
    let shown = drift.directions.iter().take(DIRECTIONS_SHOWN).map(direction_row);
    page.table(
        &["direction", "repository", "   work", "stall", "shift", "lane"],
        shown,
        "No work in this span.",
    );
    let left_out =
        drift.directions.len().saturating_sub(DIRECTIONS_SHOWN) + drift.directions_omitted;
    if left_out > 0 {
        let listed = if drift.directions_omitted == 0 { "them" } else { "the largest of them" };
        page.note(format!("And {left_out} smaller ones. --json lists {listed}."));
    }
    moves(drift, page);
}

fn moves(drift: &DriftData, page: &mut Page) {
    if !drift.enough_work {
        page.note("There is too little work to tell a change from chance.");
    } else if drift.moves.is_empty() {
        page.note("The mix of work has not changed by more than chance gives.");
    }
    if drift.moves_omitted > 0 {
        page.note(format!("{} older moves are left out.", drift.moves_omitted));
    }
    for found in &drift.moves {
        let (date, heading) = (found.at.date(), found.heading(str::to_owned));
        let (before, after) = (found.deeds_before, found.deeds_after);
        page.line(format!(
            "{date}: moved {heading} ({before} pieces of work before, {after} after)."
        ));
    }
    if let Some(rate) = drift.evolution_rate {
        page.note(format!("Evolution rate {rate:.2} over {} active windows.", drift.windows.len()));
    }
}

fn direction_row(figures: &DirectionFigures) -> Vec<Cell> {
    let lane = figures.lane.map(|lane| match lane {
        Lane::New => "new",
        Lane::Steady => match figures.r {
            Some(shift) if shift > 0.0 => "grown",
            Some(_) => "shrunk",
            None => "steady",
        },
        Lane::Quiet => "gone quiet",
    });
    row![
        &figures.direction,
        or_dash(figures.repository.as_ref()),
        format!("{:7.1}", figures.v),
        format!("{:5.1}", figures.s),
        or_dash(figures.r.map(|shift| format!("{shift:+.2}"))),
        or_dash(lane),
    ]
}
