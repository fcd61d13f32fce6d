//! Commits that a peer makes while awake are its deeds, and stay so when they are rewritten.

mod decisions;
mod entries;
mod events;
mod evidence;
mod ledger;
mod matching;

mod credited;
mod suggestions;

pub use decisions::{AcceptCredit, CreditDecision, DeclineCredit};
pub use events::{
    Basis, Carrier, CreditDecided, CreditSuggested, DeedsCarried, DeedsLanded, Doubt, Suggested,
};

pub use credited::{
    Landed, accounts_for, first_deed_in, has_landed, is_carrier, landing, rewritten_as,
};
pub use suggestions::{ListCredit, Suggestion, SuggestionList};
use wakeline_git::Repository;

use crate::contract::{Contributor, ReviewItem};
use crate::kernel::prelude::*;
use crate::sources::worktrees::{self, Pace};
use crate::team::leases::LeaseResumed;

/// The version of the rules that match commits with deeds.
const RULES: u32 = 1;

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
        Some(credited::MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        credited::fold(fold, event)
    }

    /// Commits that were passed over during a lapse were the wake's after all, so its reflog is read again.
    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if let Some(resumed) = event.decode::<LeaseResumed>()? {
            writer.execute(
                "DELETE FROM traced WHERE key = ?1",
                [worktrees::tree_of(writer, resumed.refs.wake)?],
            )?;
        }
        Ok(())
    }
}

impl Contributor for Credits {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        suggestions::for_review(reader)
    }
}

/// Brings credit up to date with Git: the reflogs of the repository's work trees, and the new commits
/// on its base branches and at the `HEAD` of each of `also`. Whoever comes first finds the same.
/// Returns whether anything was new.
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
    pace.write(call, |writer| {
        ledger::Ledger::open(writer, repository, &evidence.on_base)?.enter(&evidence)
    })?;
    Ok(true)
}
