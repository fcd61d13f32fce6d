use wakeline_core::probe::ProbeStatus;

use crate::page::Page;

pub fn status(status: &ProbeStatus, page: &mut Page) {
    let clock = page.clock;
    let when =
        |at: Option<_>, otherwise: &str| at.map_or(otherwise.into(), |at| clock.tell(at)).into();
    page.fields([
        ("baseline period ends", when(status.baseline_until, "")),
        ("first exposed", when(status.exposed_at, "not yet")),
        ("last run", when(status.last_run.as_ref().map(|run| run.at), "never")),
        ("next run", when(status.next_run_at, "after its next boot")),
    ]);
    if let Some(run) = &status.last_run {
        page.heading(&run.summary);
        run.figures.iter().for_each(|line| page.line(line));
    }
}
