use wakeline_core::export::{Bodies, BundleFacts, ExportFormat, Exported};
use wakeline_core::kernel::text::counted;

use crate::page::Page;

fn bodies(Bodies { included, withheld, erased }: &Bodies, page: &mut Page) {
    page.line(format!("Bodies: {included} included, {withheld} withheld, {erased} erased."));
}

pub fn exported(exported: &Exported, page: &mut Page) {
    let whose = exported.peer.as_ref().map_or("the team", |peer| &peer.name);
    page.line(format!(
        "Wrote the record of {whose} to {}, from {}.",
        exported.file.display(),
        counted(exported.events, "event")
    ));
    exported.bodies.iter().for_each(|counts| bodies(counts, page));
    page.note(match exported.format {
        ExportFormat::Bundle => {
            "Hand this head over apart from the file, for `verify --bundle FILE --against HEAD`:"
        }
        ExportFormat::Html => "A page proves nothing by itself. It was drawn from this head:",
    });
    page.line(&exported.witness);
}

pub fn bundle(bundle: &BundleFacts, page: &mut Page) {
    let ids = bundle
        .peers
        .as_ref()
        .map(|peers| peers.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
    page.line(format!(
        "A bundle of {}, exported {}.",
        ids.as_deref().unwrap_or("the whole team"),
        bundle.exported_at
    ));
    bodies(&bundle.bodies, page);
}
