//! Identity packs, and the scores that they give to a wake's work.

use wakeline_core::record::packs::{
    Measurements, Origin, PackComparison, PackList, PackView, Score, Trial, WakePack, WakeResult,
};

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
    let mut rows = Vec::new();
    for pack in &list.packs {
        let mark = if pack.id == list.default { " (default)" } else { "" };
        let name = format!("{}{mark}", pack.id);
        rows.push(row![name, pack.origin.describe(), standing(pack), &pack.description]);
    }
    page.table(&["pack", "from", "seal", "description"], rows, "No pack loads.");
    for faulty in &list.faulty {
        page.line(styled(&faulty.fault, BAD));
    }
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
    axes(pack, page);
    gates(pack, page);
    boundaries(pack, page);
}

fn axes(pack: &PackView, page: &mut Page) {
    let mut rows = Vec::new();
    for axis in &pack.axes {
        let [evidence, standing, scope] = axis.direction;
        rows.push(row![&axis.id, axis.weight, evidence, standing, scope]);
    }
    page.heading("Axes");
    let headers = ["axis", "weight", "evidence", "standing", "scope"];
    page.table(&headers, rows, "A safety pack has none.");
}

fn gates(pack: &PackView, page: &mut Page) {
    let mut rows = Vec::new();
    for gate in &pack.gates {
        let verdict = if gate.passed { styled("passed", GOOD) } else { styled("failed", BAD) };
        rows.push(row![&gate.name, verdict, &gate.measurement]);
    }
    page.heading("Gates");
    page.table(&["gate", "result", "measured"], rows, "It has no report.");
}

fn boundaries(pack: &PackView, page: &mut Page) {
    let mut fields = Vec::new();
    for boundary in &pack.boundaries {
        let rule = match &boundary.rule {
            Some(rule) => rule.into(),
            None => styled("Declared, but not enforced.", WARNING),
        };
        fields.push((boundary.id.as_str(), rule));
    }
    page.heading("Boundaries");
    page.fields(fields);
}

pub fn changes(pack: &PackView, page: &mut Page) {
    let mut rows = Vec::new();
    for change in &pack.changes {
        let before = or_dash(change.before.as_ref());
        let after = or_dash(change.after.as_ref());
        rows.push(row![&change.field, before, after]);
    }
    page.table(
        &["field", "before", "after"],
        rows,
        "No field differs from the pack that it replaces.",
    );
}

pub fn promoted(pack: &PackView, page: &mut Page) {
    page.line(format!("{} is promoted. A run takes it with --identity {0}.", pack.id));
}

fn verdict(score: &Score) -> Cell {
    let Some(value) = score.score else {
        return styled("not measured: nothing in it can be checked", QUIET);
    };
    let threshold = score.threshold;
    if !score.deviation_axes.is_empty() {
        styled(format!("{value}, deviating on {}", score.deviation_axes.join(", ")), WARNING)
    } else if score.flagged {
        styled(format!("{value}, under the threshold of {threshold}"), WARNING)
    } else {
        styled(format!("{value}, within the threshold of {threshold}"), GOOD)
    }
}

fn measured(measurements: &Measurements) -> Cell {
    let Measurements { evidence, standing, scope } = measurements;
    let mut shares = Vec::new();
    for (name, measure) in [("evidence", evidence), ("standing", standing), ("scope", scope)] {
        if let Some(measure) = measure {
            shares.push(format!("{name} {}", measure.share));
        }
    }
    shares.join(", ").into()
}

pub fn result(pack: &WakePack, result: Option<&WakeResult>, page: &mut Page) {
    let mut fields = vec![("pack", name(pack))];
    if let Some(result) = result {
        fields.push(("score", verdict(&result.score)));
        fields.push(("measured", measured(&result.measurements)));
    } else {
        fields.push(("score", styled("given when the run ends", QUIET)));
    }
    page.fields(fields);
    let Some(result) = result else { return };
    for shown in &result.shortfalls {
        page.line(format!("#{} “{}”: {}.", shown.shortfall.seq, shown.text, shown.reason));
    }
    if result.shortfalls_omitted > 0 {
        page.note(format!("And {} more that fell short.", result.shortfalls_omitted));
    }
}

pub fn trial(trial: &Trial, page: &mut Page) {
    page.fields([
        ("pack", name(&trial.pack)),
        ("score", verdict(&trial.score)),
        ("measured", measured(&trial.measurements)),
    ]);
}

pub fn comparison(comparison: &PackComparison, page: &mut Page) {
    page.heading(format!("Run {} of {}", comparison.wake, comparison.peer.name));
    // Every pack scores the same measurements.
    if let Some(trial) = comparison.trials.first() {
        page.fields([("measured", measured(&trial.measurements))]);
    }
    let mut rows = Vec::new();
    for trial in &comparison.trials {
        rows.push(row![name(&trial.pack), verdict(&trial.score)]);
    }
    page.table(&["pack", "score"], rows, "");
}
