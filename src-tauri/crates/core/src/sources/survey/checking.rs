//! The operator's automatic checks, which run after a survey.

use std::time::Duration;

use super::footprints::Footprint;
use crate::kernel::prelude::*;
use crate::record::claims::{self, Derived, Source, Standing};
use crate::sources::readings::{Check, Checks, SourceRead, Sources};
use crate::sources::worktrees::TreeSession;
use crate::team::repositories;

/// How long it may take to see whether a check's last result still holds.
const READ_LIMIT: Duration = Duration::from_secs(60);

/// Which of the operator's automatic checks a survey runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Checking<'a> {
    None,
    /// Those whose last result is not about the tree as it is now.
    Outdated,
    /// Those, and this one in any case.
    Again(&'a Source),
}

/// The sources of the checks that run by themselves in the session's work tree.
pub fn automatic_checks(reader: &Reader, session: &TreeSession) -> Result<Vec<Source>> {
    let repository = repositories::name(reader, &session.repository)?;
    let is_here = |wanted: &String| {
        wanted == session.repository.as_str() || Some(wanted) == repository.as_ref()
    };
    let Checks(checks) = reader.setting()?;
    let mut sources = Vec::new();
    for (name, check) in &checks {
        if check.automatic && check.repository.as_ref().is_none_or(is_here) {
            sources.push(check.source(reader.home(), name, &session.root));
        }
    }
    Ok(sources)
}

/// Those that the work tree calls for, as it was last read.
pub fn called_for(reader: &Reader, session: &TreeSession) -> Result<Vec<Source>> {
    let has_work = Footprint::last(reader, session)?.is_some_and(|footprint| !footprint.is_done);
    if !has_work || session.is_former(reader)? {
        return Ok(Vec::new());
    }
    automatic_checks(reader, session)
}

/// How many checks the wake's work tree calls for.
pub fn checks_due(reader: &Reader, wake: WakeId) -> Result<usize> {
    let Some(session) = TreeSession::of(reader, wake)? else { return Ok(0) };
    Ok(called_for(reader, &session)?.len())
}

/// The caller holds the peer's turn.
pub fn run_checks(call: &Call, session: &TreeSession, checking: Checking) -> Result<()> {
    for source in call.read(|reader| called_for(reader, session))? {
        let Source::Check { name, .. } = &source else { continue };
        // A peer's own survey passes over a check that the peer may not start.
        if call.peer().is_some() && Check::startable(call, name).is_err() {
            continue;
        }
        let mut sources = Sources::within(call, READ_LIMIT);
        if checking != Checking::Again(&source) && holds(call, session, &source, &mut sources)? {
            continue;
        }
        let SourceRead { reading, outdated } = sources.read(&source, &session.peer);
        let claim = Derived::of_check(name, source.clone(), reading);
        call.write(|writer| {
            claims::state(writer, &session.peer, session.wake, claim)?;
            if let Some(why) = &outdated
                && let Some(result) = last_result(writer, session, &source)?
            {
                claims::lapse(writer, result.claim, None, Some(why))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether the check's last result is about the tree as it is now.
fn holds(
    call: &Call,
    session: &TreeSession,
    source: &Source,
    sources: &mut Sources,
) -> Result<bool> {
    let Ok(now) = sources.fingerprint(source) else { return Ok(false) };
    let last = call.read(|reader| last_result(reader, session, source))?;
    Ok(last.and_then(|claim| claim.reading?.fingerprint) == Some(now))
}

/// The peer's claim on the check, unless it has lapsed.
fn last_result(
    reader: &Reader,
    session: &TreeSession,
    source: &Source,
) -> Result<Option<Standing>> {
    let standing = claims::standing(reader, &session.peer)?;
    Ok(standing.into_iter().find(|claim| claim.source == *source && !claim.lapsed))
}
