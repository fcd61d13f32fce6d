//! The claims that a branch's state calls for.

use super::branch_state::BranchState;
use crate::kernel::prelude::*;
use crate::record::claims::{Aspect, Derived, Source};
use crate::sources::readings::Checks;
use crate::sources::worktrees::TreeSession;
use crate::team::leases::PeerState;
use crate::team::repositories;

/// All but overlaps, which take two branches. A merged branch with nothing uncommitted calls for none.
pub fn claims_of(
    call: &Call,
    session: &TreeSession,
    branch_state: &BranchState,
) -> Result<Vec<Derived>> {
    let mut claims = of_branch(session, branch_state);
    if !branch_state.status.dirty.is_empty() {
        let text = text::counted(branch_state.status.dirty.len(), "uncommitted file");
        let source = Source::Status { worktree: session.root.clone() };
        claims.push(Derived {
            aspect: Aspect::Uncommitted,
            text,
            next: "Commit or discard them",
            source,
        });
    }
    if !branch_state.merged || !claims.is_empty() {
        claims.extend(of_checks(call, session)?);
    }
    Ok(claims)
}

fn of_branch(session: &TreeSession, branch_state: &BranchState) -> Vec<Derived> {
    let Some(base) = branch_state.base.as_ref().map(|tip| tip.name.clone()) else {
        return Vec::new();
    };
    let (repository, branch) = match &branch_state.status.branch {
        Some(branch) => (branch_state.main_folder.clone(), branch.clone()),
        None => (session.root.clone(), "HEAD".to_owned()),
    };
    let commits = |count| text::counted(count, "commit");
    let standing = match (branch_state.unmerged.len(), branch_state.behind) {
        // Being behind matters only to a peer that is about to build on it.
        (0, behind) if behind == 0 || branch_state.merged || session.state != PeerState::Awake => {
            return Vec::new();
        }
        (0, behind) => format!("{} behind {base}", commits(behind)),
        (ahead, 0) => format!("{} ahead of {base}", commits(ahead)),
        (ahead, behind) => format!("{} ahead of {base} and {behind} behind", commits(ahead)),
    };
    let mut claims = vec![Derived {
        aspect: Aspect::Branch,
        text: format!("{branch} is {standing}"),
        next: "Bring it level with its base branch",
        source: Source::Branch {
            repository: repository.clone(),
            base: base.clone(),
            branch: branch.clone(),
        },
    }];
    if !branch_state.unmerged.is_empty() {
        let text = format!("{branch} merges cleanly into {base}");
        let source = Source::Merge { repository, base, branch };
        claims.push(Derived {
            aspect: Aspect::Merge,
            text,
            next: "Resolve any conflict, then merge it",
            source,
        });
    }
    claims
}

fn of_checks(call: &Call, session: &TreeSession) -> Result<Vec<Derived>> {
    let repository = call.read(|reader| repositories::name(reader, &session.repository))?;
    let is_here = |wanted: &String| {
        wanted == session.repository.as_str() || Some(wanted) == repository.as_ref()
    };
    let Checks(checks) = call.setting()?;
    let enabled = checks
        .iter()
        .filter(|(_, check)| check.automatic && check.repository.as_ref().is_none_or(is_here));
    Ok(enabled
        .map(|(name, check)| Derived {
            aspect: Aspect::Check,
            text: format!("The check {name} passes"),
            next: "Mend any failure before merging",
            source: check.source(call, name, &session.root),
        })
        .collect())
}
