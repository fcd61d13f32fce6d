//! What an export wrote, and what a bundle holds.

use wakeline_core::custody::export::{Bodies, BundleFacts, ExportFormat, Exported};
use wakeline_core::kernel::text::counted;

use crate::page::{Page, joined};

fn bodies(counts: &Bodies, page: &mut Page) {
    let Bodies { included, withheld, erased } = counts;
    page.line(format!("Texts: {included} included, {withheld} withheld, {erased} erased."));
}

pub fn exported(exported: &Exported, page: &mut Page) {
    let whose = exported.peer.as_ref().map_or("the team", |peer| &peer.name);
    page.line(format!(
        "Wrote the record of {whose} to {}, from {}.",
        exported.file.display(),
        counted(exported.events, "event")
    ));
    if let Some(counts) = &exported.bodies {
        bodies(counts, page);
    }
    page.note(match exported.format {
        ExportFormat::Bundle => {
            "Hand this head over apart from the file, for `verify --bundle FILE --against HEAD`:"
        }
        ExportFormat::Html => "A page proves nothing by itself. It was drawn from this head:",
    });
    page.line(&exported.witness);
}

pub fn bundle(bundle: &BundleFacts, page: &mut Page) {
    let whose = match &bundle.peers {
        Some(peers) => joined(peers, ", "),
        None => "the whole team".into(),
    };
    page.line(format!("A bundle of {whose}, exported {}.", bundle.exported_at));
    bodies(&bundle.bodies, page);
}
