//! Runs a check, and binds its result to all that could alter it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wakeline_git::{Git, Repository, on_disk};
use wakeline_host::{ShellOutcome, run_shell};

use super::inputs::Inputs;
use super::last_lines::last_lines;
use super::written::{Writers, Written};
use super::{Check, SourceRead};
use crate::kernel::prelude::*;
use crate::record::activity;
use crate::record::claims::{CheckedState, Reading, Source};

/// How long the files may take to read, before the run and again after it.
const READ_LIMIT: Duration = Duration::from_secs(60);

/// What a result of the check would be bound to now.
pub(super) fn fingerprint(
    call: &Call,
    name: &str,
    dir: &Path,
    deadline: Instant,
) -> Result<String> {
    let check = Check::named(call, name)?;
    let inputs = Inputs::read(call, dir, deadline)?;
    let root = root_of(dir);
    call.read(|reader| Ok(state(reader, &check, &inputs, &Written::of(reader, &root)?)))
}

/// Runs the check for a claim of `owner`.
pub(super) fn run(call: &Call, name: &str, dir: &Path, owner: &PeerId) -> Result<SourceRead> {
    let first = run_once(call, name, dir, owner)?;
    if first.is_in_doubt { Ok(run_once(call, name, dir, owner)?.read) } else { Ok(first.read) }
}

struct Run {
    read: SourceRead,
    /// It passed, and an untracked file changed meanwhile. That may be its report, or a test that it never saw.
    is_in_doubt: bool,
}

fn run_once(call: &Call, name: &str, dir: &Path, owner: &PeerId) -> Result<Run> {
    let check = Check::startable(call, name)?;
    let began = call.read(|reader| Ok(reader.last_seq()))?;
    let before = Inputs::read(call, dir, Instant::now() + READ_LIMIT)?;
    let limit = check.time_limit();
    let ran =
        run_shell(&check.command, &on_disk(dir), limit.duration(), || call.progress.is_withdrawn());
    let ran = ran.map_err(Error::file(dir))?;
    let failure = match ran.outcome {
        ShellOutcome::Exited(status) if status.success() => None,
        ShellOutcome::Exited(status) => Some(format!("failed ({status})")),
        ShellOutcome::TimedOut => Some(format!("was stopped at its limit of {limit}")),
        ShellOutcome::Cancelled => return Err(Code::Cancelled.because("cancelled")),
    };
    let after = Inputs::read(call, dir, Instant::now() + READ_LIMIT)?;
    let output = if failure.is_some() { last_lines(&ran.output) } else { None };

    let root = root_of(dir);
    call.write_unfenced(|writer| {
        if output.as_ref().is_some_and(|output| output.contains(wakeline_secrets::MASK)) {
            writer.mark_masked();
        }
        // A peer that started the check itself is waiting for it.
        let is_shared = call.peer().is_none() && activity::worked_since(writer, owner, began)?;
        let writers = if is_shared { Writers::CheckOrPeer } else { Writers::CheckAlone };
        let mut written = Written::of(writer, &root)?;
        // If more changed than the check wrote, the result is about the files as they were.
        let mut inputs = &before;
        let mut is_in_doubt = false;
        if let Some(now_written) = written.after_run(&before, &after, writers) {
            is_in_doubt = failure.is_none() && written.has_unknown_change(&before, &after);
            now_written.keep(writer, &root)?;
            written = now_written;
            inputs = &after;
        } else if failure.is_some() && !is_shared && before.head == after.head {
            // A formatter may fail and rewrite files, and that must still read as a failure.
            inputs = &after;
        }
        let on = match &inputs.head {
            Some(head) if written.leaves_edits(inputs) => {
                format!(" on {head:.7} with uncommitted edits")
            }
            Some(head) => format!(" on {head:.7}"),
            None => String::new(),
        };
        let saw = format!("{name} {}{on}", failure.as_deref().unwrap_or("passed"));
        let checked = state(writer, &check, inputs, &written);
        let now = state(writer, &check, &after, &written);
        let mut outdated = None;
        if checked != now {
            let source = Source::Check { name: name.into(), dir: dir.into() };
            outdated = Some(source.describe_change(&checked, &now));
        }
        let reading =
            Reading { saw, fingerprint: Some(checked), contradicts: failure.is_some(), output };
        Ok(Run { read: SourceRead { reading, outdated }, is_in_doubt })
    })
}

fn state(db: &Db, check: &Check, inputs: &Inputs, written: &Written) -> String {
    let dir = check.dir.as_deref().unwrap_or(Path::new("")).to_string_lossy();
    let command = db.keyed("check", &[&check.command, &dir]);
    let state = CheckedState {
        head: inputs.head.as_deref().unwrap_or_default(),
        files: &written.digest_of_rest(inputs),
        command: &format!("{command:.12}"),
    };
    state.to_string()
}

/// Checks in any folder of a work tree share what they wrote.
fn root_of(dir: &Path) -> PathBuf {
    match Repository::enclosing(&Git::at(dir)) {
        Some(repository) => repository.root().to_owned(),
        None => dir.to_owned(),
    }
}
