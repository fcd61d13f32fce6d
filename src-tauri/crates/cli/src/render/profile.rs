use clap::ValueEnum;
use wakeline_core::peers::Who;
use wakeline_core::profile::{
    Catalogue, Conformance, Coverage, Preference, Profile, ProfileExported, ProfileView, Replayed,
    Screen,
};

use super::review::cited;
use crate::page::{BAD, GOOD, Page, or_dash, row, styled};

pub fn view(view: &ProfileView, page: &mut Page) {
    profile(&view.operator, &view.profile, &view.peers, page);
    if !view.lapses.is_empty() {
        page.heading("Lapsed");
        for lapse in &view.lapses {
            page.line(format!("{} on {} (#{})", lapse.flag, lapse.at.date(), lapse.seq));
        }
    }
    if let Some(recorded) = &view.recorded {
        page.heading(format!("The window follows the profile recorded in #{}", recorded.seq));
    }
    if view.pending {
        page.note("It changes to this one when it next opens.");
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
    page.fields([
        ("Operator", operator.into()),
        ("Cohort", (&profile.cohort).into()),
        ("Because of", profile.cohort_flags.join(", ").into()),
        ("Catalogue", profile.catalogue_version.into()),
    ]);

    page.heading("Flags");
    let flags = profile.flags.iter().map(|flag| {
        let (held, expires) =
            (if flag.held { "yes" } else { "no" }, flag.expires_at.map(|at| at.date()));
        row![&flag.flag, held, flag.basis, or_dash(expires), cited(&flag.evidence)]
    });
    page.table(&["flag", "held", "basis", "expires", "evidence"], flags, "None.");

    page.heading("Preferences");
    let preferences =
        profile.preferences.iter().map(|Preference { key, value, screen, peer, seq }| {
            let peer = peers.iter().find(|who| Some(&who.id) == peer.as_ref());
            let screen = screen.map_or("the team".into(), |screen| format!("the {screen} screen"));
            row![seq, key, value, peer.map_or(screen, |who| who.name.clone())]
        });
    page.table(&["seq", "part", "place", "for"], preferences, "None.");

    page.heading("Layout, with what is collapsed in brackets");
    let nodes = profile.layout.nodes().iter().map(|node| (node.id.as_str(), node.collapsed));
    by_screen(&nodes.collect::<Vec<_>>(), page);
}

fn by_screen(nodes: &[(&str, bool)], page: &mut Page) {
    let screens: Vec<String> = Screen::value_variants().iter().map(Screen::to_string).collect();
    page.fields(screens.iter().map(|screen| {
        let parts = nodes.iter().filter_map(|(id, collapsed)| {
            let part = id.strip_prefix(screen.as_str())?.strip_prefix('.')?;
            Some(if *collapsed { format!("[{part}]") } else { part.to_owned() })
        });
        (screen.as_str(), parts.collect::<Vec<_>>().join(" ").into())
    }));
}

pub fn exported(exported: &ProfileExported, page: &mut Page) {
    page.line(format!("Wrote {}", exported.file.display()));
}

pub fn catalogue(catalogue: &Catalogue, page: &mut Page) {
    page.heading(format!("Flags of catalogue {}, which take yes or no", catalogue.version));
    let flags = catalogue.flags.iter().map(|flag| {
        let cohort = catalogue.cohorts.iter().find(|cohort| cohort.flags.contains(&flag.id));
        let earned = format!("{} within {}", flag.earned_by, flag.lasts);
        row![&flag.id, or_dash(cohort.map(|cohort| &cohort.id)), earned]
    });
    page.table(&["flag", "cohort", "earned by"], flags, "None.");
    page.heading("Parts, which take first, last, expanded or collapsed");
    let nodes = catalogue.nodes.iter().map(|node| (node.id.as_str(), false));
    by_screen(&nodes.collect::<Vec<_>>(), page);
    page.heading("The floor, which every layout shows");
    page.line(catalogue.floor.join(" "));
}

pub fn conformance(report: &Conformance, page: &mut Page) {
    let share = |Coverage { kept, of, dropped }: &Coverage| match dropped.is_empty() {
        true => styled(format!("{kept} of {of}"), GOOD),
        false => styled(format!("{kept} of {of}, without {}", dropped.join(", ")), BAD),
    };
    let rows = report.cohorts.iter().map(|cohort| {
        row![
            &cohort.cohort,
            share(&cohort.floor),
            share(&cohort.capabilities),
            share(&cohort.nodes)
        ]
    });
    let headers = ["cohort", "floor kept", "capabilities offered", "within two interactions"];
    page.table(&headers, rows, "The catalogue has no cohort.");
    page.note(format!("Catalogue {}", report.catalogue_version));
}
