//! What a backup saved, and what a restore did.

use wakeline_core::custody::backup::{Restored, RestoredFiles, Saved};
use wakeline_core::kernel::text::counted;

use crate::page::{Page, WARNING, styled};

pub fn saved(saved: &Saved, page: &mut Page) {
    page.line(format!(
        "Saved and verified {} in {}.",
        counted(saved.events, "event"),
        saved.file.display()
    ));
    if !saved.files.is_empty() {
        page.line(format!("It also holds {}.", saved.files.join(", ")));
    }
    for endpoint in &saved.keys_left_out {
        page.line(styled(format!("The key for {endpoint} is not in it."), WARNING));
    }
    page.note("It holds private text and the home's key, so keep it as safe as the home.");
}

pub fn restored(restored: &Restored, page: &mut Page) {
    page.line(format!("Restored {}.", counted(restored.events, "event")));
    page.fields([
        ("Replaced head", (&restored.replaced).into()),
        ("Kept in", restored.kept.display().into()),
        ("Erasures applied again", restored.erasures_applied.into()),
        ("Runs ended", restored.wakes_ended.into()),
    ]);
    if let Some(obstacle) = &restored.obstacle {
        page.line(styled(format!("An erasure is not complete: {obstacle}"), WARNING));
    }
    match &restored.files {
        Some(restored) => files(restored, page),
        None => page.line(styled(
            "This backup holds the trail alone, so the config and the packs are as they were.",
            WARNING,
        )),
    }
}

fn files(files: &RestoredFiles, page: &mut Page) {
    if !files.written.is_empty() {
        page.line(format!("Restored {}.", files.written.join(", ")));
    }
    for kept in &files.kept {
        page.note(format!("The home's own is kept as {}", kept.display()));
    }
    if let Some(fault) = &files.config_fault {
        page.line(styled(format!("The backup's config was not restored: {fault}"), WARNING));
    }
    for endpoint in &files.endpoints_without_keys {
        page.line(styled(format!("Put the key for {endpoint} into config.toml again."), WARNING));
    }
    if files.waiting_checks.is_empty() {
        return;
    }
    page.heading("These checks do not run until you allow them");
    for check in &files.waiting_checks {
        page.line(format!("{}: {}", check.name, check.command));
    }
    page.note("To allow one later: wakeline config set checks.NAME.approved true");
}
