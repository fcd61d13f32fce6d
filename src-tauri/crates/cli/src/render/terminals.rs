//! The operator's ways to an agent.

use wakeline_core::runs::terminals::{FolderOpened, ResumeCommand, TerminalShown, Whereabouts};

use crate::page::{Page, or_dash};

pub fn whereabouts(found: &Whereabouts, page: &mut Page) {
    page.heading(&found.peer.name);
    page.fields([
        ("terminal", or_dash(found.terminal)),
        ("folder", or_dash(found.folder.as_ref().map(|folder| folder.display()))),
        ("resume with", or_dash(found.resume.as_ref())),
    ]);
}

pub fn shown(shown: &TerminalShown, page: &mut Page) {
    match &shown.attach {
        Some(attach) => {
            page.note(format!("No terminal is attached to the tmux of {}. Run:", shown.peer.name));
            page.line(attach);
        }
        None => page.line(format!("Went to {} in {}.", shown.peer.name, shown.terminal)),
    }
}

pub fn folder(opened: &FolderOpened, page: &mut Page) {
    page.line(format!("Opened {}.", opened.folder.display()));
}

/// The command alone, so that a shell can run it.
pub fn resume(resume: &ResumeCommand, page: &mut Page) {
    page.line(&resume.command);
}
