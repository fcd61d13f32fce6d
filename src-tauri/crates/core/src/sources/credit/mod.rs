//! The commits that a peer makes are its deeds, and count once however they are rewritten.
//!
//! A run's hooks keep a `lookout` for its commits, and save what they saw in files. A trace gathers that and the
//! reflogs as `evidence`, and the `ledger` turns it into events. The rules are in `fits` (whose a
//! commit is) and `matching` (which commits hold the same work).

mod acts;
mod branches;
mod credited;
mod decisions;
mod elsewhere;
mod entries;
mod events;
mod evidence;
mod fits;
mod imported;
mod ledger;
mod logged;
mod lookout;
mod matching;
mod runs;
mod saved;
mod suggestions;
mod traced;

use std::time::{Duration, Instant};

pub use credited::{
    Landed, accounts_for, first_deed_in, has_landed, is_carrier, landing, rewritten_as,
};
pub use decisions::{AcceptCredit, CreditDecision, DeclineCredit};
pub use elsewhere::{
    BranchesRead, CloneQuery, SeenCommits, UnsentCommits, landed_commits, unsent_commits,
};
pub use events::{
    Basis, Carrier, CreditDecided, CreditSuggested, DeedsCarried, DeedsLanded, Doubt, Suggested,
};
pub use evidence::has_news_for;
pub use imported::follow_rewrites;
pub use logged::{LoggedCommit, follow_logged, logged_commits};
pub use lookout::Lookout;
pub use runs::{RunKey, assign_run};
pub use saved::{enter_saved, forget_saved};
pub use suggestions::{ListCredit, Suggestion, SuggestionList};
use wakeline_git::Repository;

use crate::contract::{Contributor, ReviewItem};
use crate::kernel::prelude::*;
use crate::sources::worktrees::{self, Pace};
use crate::team::leases::LeaseResumed;

/// The version of the rules that match commits with deeds.
const RULES: u32 = 2;

/// How long a read waits for saved evidence to be entered. The next read does the rest.
const READ_DEADLINE: Duration = Duration::from_secs(2);

const MIGRATIONS: Migrations =
    Migrations { name: "credit", steps: &[traced::TABLE, runs::TABLE, fits::TABLE] };

pub struct Credits;

impl Concept for Credits {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListCredit, AcceptCredit, DeclineCredit]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![DeedsCarried, DeedsLanded, CreditSuggested, CreditDecided]
    }

    fn views(&self) -> &'static str {
        credited::TABLES
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        credited::fold(fold, event)
    }

    /// Commits that were passed over during a lapse were the wake's after all, so its reflog is read again.
    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if let Some(resumed) = event.decode::<LeaseResumed>()?
            && let Some(tree) = worktrees::tree_of(writer, resumed.refs.wake)?
        {
            traced::forget(writer, &tree)?;
        }
        Ok(())
    }

    fn refresh(&self, call: &Call, _: Option<&PeerId>) -> Result<()> {
        enter_saved(call, Pace::in_read(Instant::now() + READ_DEADLINE.min(call.patience())));
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        enter_saved(call, Pace::patient());
        Ok(None)
    }
}

impl Contributor for Credits {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        suggestions::for_review(reader)
    }
}

/// Brings credit up to date with what hooks have saved and with Git: the reflogs of the repository's
/// work trees, and the new commits on its base branches and at the `HEAD` of each of `also`.
/// Whoever comes first finds the same. Returns whether anything was new. If not, Git was not run.
pub fn trace(
    call: &Call,
    repository: &RepositoryId,
    also: &[Repository],
    pace: Pace,
) -> Result<bool> {
    let evidence = evidence::gather(call, repository, also, pace)?;
    if evidence.is_empty() {
        return Ok(false);
    }
    pace.write(call, |writer| ledger::enter(writer, repository, &evidence))?;
    for file in &evidence.files {
        lookout::remove(file)?;
    }
    Ok(true)
}
