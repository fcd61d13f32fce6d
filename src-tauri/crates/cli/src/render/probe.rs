//! The capture probe: when it runs, and what it last found.

use wakeline_core::kernel::text::counted;
use wakeline_core::views::probe::ProbeStatus;

use crate::page::Page;

pub fn status(status: &ProbeStatus, page: &mut Page) {
    let clock = page.clock;
    let last_run_at = status.last_run.as_ref().map(|run| run.at);
    page.fields([
        ("baseline period ends", clock.tell_or(status.baseline_until, "").into()),
        ("first exposed", clock.tell_or(status.exposed_at, "not yet").into()),
        ("last run", clock.tell_or(last_run_at, "never").into()),
        ("next run", clock.tell_or(status.next_run_at, "after its next start").into()),
    ]);
    if status.deeds_to_baseline > 0 {
        let more = counted(status.deeds_to_baseline, "more piece");
        page.note(format!("Its self-view will name its lanes after {more} of work."));
    }
    if let Some(run) = &status.last_run {
        page.heading(&run.summary);
        for figure in &run.figures {
            page.line(figure);
        }
    }
}
