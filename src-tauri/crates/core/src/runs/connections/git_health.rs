//! What `doctor` and `connect` find about Git itself, and about the project's repository.

use std::path::Path;

use wakeline_git::{Git, Repository};

use super::{Finding, Verdict};
use crate::kernel::prelude::*;
use crate::sources::worktrees::{self, WorkTree};

const OLDEST_GIT: [u32; 2] = [2, 34];

pub(super) fn findings(call: &Call, dir: &Path) -> Vec<Finding> {
    let mut findings = vec![version(dir)];
    match Repository::find(Git::at(dir)) {
        Ok(repository) => {
            findings.extend(base_branch(call, &repository));
            findings.extend(reflog(&repository));
        }
        Err(wakeline_git::Error::NotARepository { cause, is_refused: true, .. }) => {
            let refused = Verdict::Problem.on("Repository", format!("Git refuses it: {cause}"));
            let fix = "Until Git opens it, no commit there is credited and no claim is made.";
            findings.push(refused.fix(fix));
        }
        // An agent may work in a plain folder, and a missing Git has been reported.
        Err(_) => {}
    }
    findings
}

/// Refuses a repository that would be connected as if it were a plain folder.
pub(super) fn expect_not_refused(here: &WorkTree) -> Result<()> {
    if here.repository.is_none()
        && let Err(error @ wakeline_git::Error::NotARepository { is_refused: true, .. }) =
            Repository::find(Git::at(&here.root))
    {
        return Err(error.into());
    }
    Ok(())
}

fn version(dir: &Path) -> Finding {
    let version = match Git::at(dir).run(["version"]) {
        Ok(answer) => answer.trim_start_matches("git ").to_owned(),
        Err(error) => return Finding::of_error("Git", error.into()).fix("Install Git."),
    };
    let numbers: Vec<u32> =
        version.split([' ', '.']).filter_map(|part| part.parse().ok()).collect();
    if numbers.as_slice() >= OLDEST_GIT.as_slice() {
        return Verdict::Ok.on("Git", version);
    }
    let [major, minor] = OLDEST_GIT;
    let too_old = Verdict::Problem.on("Git", format!("{version} is too old"));
    too_old.fix(format!("Install {major}.{minor} or later."))
}

fn reflog(repository: &Repository) -> Option<Finding> {
    let is_on = repository.git.run(["config", "--type=bool", "core.logAllRefUpdates"]).ok()?;
    if is_on != "false" {
        return None;
    }
    let off = Verdict::Problem.on("Reflog", "it is turned off, so no commit is credited to a run");
    Some(off.fix("Run `git config core.logAllRefUpdates true`."))
}

fn base_branch(call: &Call, repository: &Repository) -> Option<Finding> {
    let why = match worktrees::why_no_base(call, repository) {
        Ok(why) => why?,
        Err(error) => error.message,
    };
    let unknown = Verdict::Warning.on("Base branch", format!("{why}, so unmerged work is unknown"));
    let name = repository.name();
    Some(
        unknown.fix(format!(
            "Name it in Settings, or for {name:?} under [base_branches] in config.toml."
        )),
    )
}
