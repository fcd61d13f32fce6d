//! What a backup saved, and what a restore did.

use wakeline_core::custody::backup::{Restored, Saved};
use wakeline_core::kernel::text::counted;

use crate::page::{Page, WARNING, styled};

pub fn saved(saved: &Saved, page: &mut Page) {
    page.line(format!(
        "Saved and verified {} in {}.",
        counted(saved.events, "event"),
        saved.file.display()
    ));
    page.note("It holds private text and the home's key, so keep it as safe as the home.");
}

pub fn restored(restored: &Restored, page: &mut Page) {
    page.line(format!("Restored {}.", counted(restored.events, "event")));
    page.fields([
        ("Replaced head", (&restored.replaced).into()),
        ("Kept in", restored.kept.display().into()),
        ("Erasures applied again", restored.erasures_applied.into()),
        ("Wakes ended", restored.wakes_ended.into()),
        ("Fences start above", restored.fence.into()),
    ]);
    if let Some(obstacle) = &restored.obstacle {
        page.line(styled(format!("An erasure is not complete: {obstacle}"), WARNING));
    }
}
