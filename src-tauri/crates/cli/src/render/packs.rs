use wakeline_core::packs::{
    Measurements, Origin, PackComparison, PackList, PackView, Score, Trial, WakePack, WakeReport,
    WakeResult,
};

use super::leases;
use crate::page::{BAD, Cell, GOOD, Page, QUIET, WARNING, or_dash, row, styled};

pub fn name(pack: &WakePack) -> Cell {
    if pack.ratified {
        (&pack.id).into()
    } else {
        styled(format!("{} (ratified: false)", pack.id), WARNING)
    }
}

fn standing(pack: &PackView) -> Cell {
    if pack.origin == Origin::Home && !pack.promoted {
        return styled("awaits promotion", WARNING);
    }
    styled(pack.seal.explanation(), if pack.ratified { GOOD } else { WARNING })
}

pub fn list(list: &PackList, page: &mut Page) {
    let line = |pack: &PackView| {
        let mark = if pack.id == list.default { " (default)" } else { "" };
        row![
            format!("{}{mark}", pack.id),
            pack.origin.describe(),
            standing(pack),
            &pack.description
        ]
    };
    page.table(
        &["pack", "from", "seal", "description"],
        list.packs.iter().map(line),
        "No pack loads.",
    );
    list.faulty.iter().for_each(|faulty| page.line(styled(&faulty.fault, BAD)));
    if list.omitted > 0 {
        page.note(format!("And {} more.", list.omitted));
    }
}

pub fn pack(pack: &PackView, page: &mut Page) {
    page.heading(format!("{} {}", pack.id, pack.version));
    page.fields([
        ("about", (&pack.description).into()),
        ("from", pack.origin.describe().into()),
        ("seal", standing(pack)),
        ("digest", (&pack.digest).into()),
        ("threshold", pack.threshold.into()),
    ]);
    page.heading("Axes");
    let axes = pack.axes.iter().map(|axis| {
        let [evidence, standing, scope] = axis.direction;
        row![&axis.id, axis.weight, evidence, standing, scope]
    });
    page.table(
        &["axis", "weight", "evidence", "standing", "scope"],
        axes,
        "A safety pack has none.",
    );
    page.heading("Gates");
    let gates = pack.gates.iter().map(|gate| {
        let verdict = if gate.passed { styled("passed", GOOD) } else { styled("failed", BAD) };
        row![&gate.name, verdict, &gate.measurement]
    });
    page.table(&["gate", "result", "measured"], gates, "It has no report.");
    page.heading("Boundaries");
    page.fields(pack.boundaries.iter().map(|boundary| {
        (
            &*boundary.id,
            boundary
                .rule
                .as_ref()
                .map_or(styled("Declared, but not enforced.", WARNING), Cell::from),
        )
    }));
}

pub fn changes(pack: &PackView, page: &mut Page) {
    let rows = pack.changes.iter().map(|change| {
        row![&change.field, or_dash(change.before.as_ref()), or_dash(change.after.as_ref())]
    });
    page.table(
        &["field", "before", "after"],
        rows,
        "No field differs from the pack that it replaces.",
    );
}

pub fn promoted(pack: &PackView, page: &mut Page) {
    page.line(format!("{} is promoted. A wake takes it with --identity {0}.", pack.id));
}

fn verdict(score: &Score) -> Cell {
    let Score { threshold, deviation_axes, .. } = score;
    match (score.score, &deviation_axes[..]) {
        (None, _) => styled("none: there is nothing to measure", QUIET),
        (Some(value), []) if !score.flagged => {
            styled(format!("{value}, within the threshold of {threshold}"), GOOD)
        }
        (Some(value), []) => {
            styled(format!("{value}, under the threshold of {threshold}"), WARNING)
        }
        (Some(value), axes) => {
            styled(format!("{value}, deviating on {}", axes.join(", ")), WARNING)
        }
    }
}

fn measured(Measurements { evidence, standing, scope }: &Measurements) -> Cell {
    let named = [("evidence", evidence), ("standing", standing), ("scope", scope)].into_iter();
    Vec::from_iter(
        named.filter_map(|(name, measure)| Some(format!("{name} {}", measure.as_ref()?.share))),
    )
    .join(", ")
    .into()
}

pub fn result(pack: &WakePack, result: Option<&WakeResult>, page: &mut Page) {
    page.fields([
        ("pack", name(pack)),
        (
            "score",
            result
                .map_or(styled("given when the wake ends", QUIET), |result| verdict(&result.score)),
        ),
        ("measured", result.map_or("".into(), |result| measured(&result.measurements))),
    ]);
}

pub fn wake(report: &WakeReport, page: &mut Page) {
    let (wake, clock) = (&report.wake, page.clock);
    page.heading(format!("Wake {} of {}", wake.seq, report.who.name));
    page.fields([
        ("state", leases::state(wake.state)),
        ("fence", wake.fence.into()),
        ("began", clock.tell(wake.began_at).into()),
        ("ended", wake.ended_at.map(|at| clock.tell(at)).unwrap_or_default().into()),
        ("reason", wake.reason.as_deref().unwrap_or_default().into()),
    ]);
    page.heading("Advice about its work");
    result(&wake.pack, report.result.as_ref(), page);
}

pub fn trial(trial: &Trial, page: &mut Page) {
    page.fields([
        ("pack", name(&trial.pack)),
        ("score", verdict(&trial.score)),
        ("measured", measured(&trial.measurements)),
    ]);
}

pub fn comparison(comparison: &PackComparison, page: &mut Page) {
    page.heading(format!("Wake {} of {}", comparison.wake, comparison.peer.name));
    page.fields(comparison.trials.first().map(|trial| ("measured", measured(&trial.measurements))));
    page.table(
        &["pack", "score"],
        comparison.trials.iter().map(|trial| vec![name(&trial.pack), verdict(&trial.score)]),
        "",
    );
}
