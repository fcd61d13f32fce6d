//! What an import added, and where the sample team is.

use wakeline_core::custody::sample::Sample;
use wakeline_core::kernel::text::counted;
use wakeline_core::sources::import::{GitImported, JsonlImported};

use crate::page::Page;

pub fn git(imported: &GitImported, page: &mut Page) {
    let GitImported { name, commits, .. } = imported;
    page.line(format!("{name}: {}.", counted(*commits, "new commit")));
    if imported.by_tools > 0 {
        page.note(format!(
            "A coding tool made {} alone. That work is kept, and counts for no peer.",
            counted(imported.by_tools, "commit")
        ));
    }
    future_dates(imported.future, page);
}

pub fn jsonl(imported: &JsonlImported, page: &mut Page) {
    page.line(format!("Imported {}.", counted(imported.deeds, "item")));
    if imported.names > 0 {
        page.line(format!("Past names and handles entered: {}.", imported.names));
    }
    if imported.repeated > 0 {
        page.note(format!(
            "Skipped {} that the trail already had.",
            counted(imported.repeated, "line")
        ));
    }
    if imported.erased > 0 {
        page.note(format!(
            "Left out {} of erased peers. `wakeline peer add` frees a handle again.",
            counted(imported.erased, "line")
        ));
    }
    future_dates(imported.future, page);
}

fn future_dates(deeds: u64, page: &mut Page) {
    if deeds > 0 {
        page.note(format!(
            "Check the dates of {}: work in the future sets neither its peer's model nor its last activity.",
            counted(deeds, "item")
        ));
    }
}

pub fn sample(sample: &Sample, page: &mut Page) {
    page.line("The sample team is ready. Pass its home to any command with --home:");
    page.line(sample.home.display());
}
