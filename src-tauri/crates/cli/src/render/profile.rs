//! An operator's profile, and the catalogue that profiles are made from.

use clap::ValueEnum;
use wakeline_core::contract::Who;
use wakeline_core::views::profile::{
    Catalogue, Conformance, Coverage, Preference, Profile, ProfileExported, ProfileView, Replayed,
    Screen,
};

use super::review::cited;
use crate::page::{BAD, Cell, GOOD, Page, or_dash, row, styled};

pub fn view(view: &ProfileView, page: &mut Page) {
    profile(&view.operator, &view.profile, &view.peers, page);
    if !view.lapses.is_empty() {
        page.heading("Expired");
        for lapse in &view.lapses {
            page.line(format!("{} on {} (#{})", lapse.flag, lapse.at.date(), lapse.seq));
        }
    }
    if let Some(recorded) = &view.recorded {
        page.heading(format!("The window follows the profile recorded in #{}", recorded.seq));
    }
    if view.pending {
        page.note(
            "It changes to this one when it next opens, and asks first if that moves the sidebar.",
        );
    }
}

pub fn replayed(replayed: &Replayed, page: &mut Page) {
    page.note(match &replayed.recorded {
        Some(recorded) => format!("Recorded in #{} at {}", recorded.seq, recorded.at),
        None => "Nothing had been recorded, so this is the empty profile.".into(),
    });
    profile(&replayed.operator, &replayed.profile, &replayed.peers, page);
}

fn profile(operator: &str, profile: &Profile, peers: &[Who], page: &mut Page) {
    let layout = if profile.cohort == "standard" { "default" } else { profile.cohort.as_str() };
    page.fields([
        ("Operator", operator.into()),
        ("Layout", layout.into()),
        ("Because of", profile.cohort_flags.join(", ").into()),
        ("Catalogue", profile.catalogue_version.into()),
    ]);

    page.heading("Flags");
    let mut flags = Vec::new();
    for flag in &profile.flags {
        let held = if flag.held { "yes" } else { "no" };
        let expires = or_dash(flag.expires_at.map(|at| at.date()));
        flags.push(row![&flag.flag, held, flag.basis, expires, cited(&flag.evidence)]);
    }
    page.table(&["flag", "held", "basis", "expires", "evidence"], flags, "None.");

    page.heading("Preferences");
    let mut preferences = Vec::new();
    for preference in &profile.preferences {
        let scope = scope(preference, peers);
        preferences.push(row![preference.seq, &preference.key, &preference.value, scope]);
    }
    page.table(&["seq", "part", "place", "for"], preferences, "None.");

    page.heading("Layout, with what is collapsed in brackets");
    let mut parts = Vec::new();
    for node in profile.layout.nodes() {
        parts.push(Part { id: &node.id, collapsed: node.collapsed });
    }
    by_screen(&parts, page);
}

/// Where a preference applies.
fn scope(preference: &Preference, peers: &[Who]) -> String {
    if let Some(peer) = peers.iter().find(|who| Some(&who.id) == preference.peer.as_ref()) {
        return peer.name.clone();
    }
    match preference.screen {
        Some(screen) => format!("the {screen} screen"),
        None => "the team".into(),
    }
}

/// A part of the window. Its id is `SCREEN.NAME`.
struct Part<'a> {
    id: &'a str,
    collapsed: bool,
}

/// One line for each screen, with the names of its parts.
fn by_screen(parts: &[Part], page: &mut Page) {
    let screens: Vec<String> = Screen::value_variants().iter().map(Screen::to_string).collect();
    let mut fields = Vec::new();
    for screen in &screens {
        let prefix = format!("{screen}.");
        let mut names = Vec::new();
        for part in parts {
            if let Some(name) = part.id.strip_prefix(&prefix) {
                names.push(if part.collapsed { format!("[{name}]") } else { name.to_owned() });
            }
        }
        fields.push((screen.as_str(), names.join(" ").into()));
    }
    page.fields(fields);
}

pub fn exported(exported: &ProfileExported, page: &mut Page) {
    page.line(format!("Wrote {}", exported.file.display()));
}

pub fn catalogue(catalogue: &Catalogue, page: &mut Page) {
    page.heading(format!("Flags of catalogue {}, which take yes or no", catalogue.version));
    let mut flags = Vec::new();
    for flag in &catalogue.flags {
        let cohort = catalogue.cohorts.iter().find(|cohort| cohort.flags.contains(&flag.id));
        let earned = format!("{} within {}", flag.earned_by, flag.lasts);
        flags.push(row![&flag.id, or_dash(cohort.map(|cohort| &cohort.id)), earned]);
    }
    page.table(&["flag", "cohort", "earned by"], flags, "None.");
    page.heading("Parts, which take first, last, expanded or collapsed");
    let mut parts = Vec::new();
    for node in &catalogue.nodes {
        parts.push(Part { id: &node.id, collapsed: false });
    }
    by_screen(&parts, page);
    page.heading("The floor, which every layout shows");
    page.line(catalogue.floor.join(" "));
}

pub fn conformance(report: &Conformance, page: &mut Page) {
    let mut rows = Vec::new();
    for cohort in &report.cohorts {
        rows.push(row![
            &cohort.cohort,
            share(&cohort.floor),
            share(&cohort.capabilities),
            share(&cohort.nodes)
        ]);
    }
    let headers = ["cohort", "floor kept", "capabilities offered", "within two interactions"];
    page.table(&headers, rows, "The catalogue has no cohort.");
    page.note(format!("Catalogue {}", report.catalogue_version));
}

fn share(coverage: &Coverage) -> Cell {
    let Coverage { kept, of, dropped } = coverage;
    if dropped.is_empty() {
        styled(format!("{kept} of {of}"), GOOD)
    } else {
        styled(format!("{kept} of {of}, without {}", dropped.join(", ")), BAD)
    }
}
