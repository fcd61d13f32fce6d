//! Commits that a peer makes while awake are its deeds, and stay so when they are rewritten.

mod decisions;
mod entries;
mod events;
mod evidence;
mod ledger;
mod matching;
mod print;
mod suggestions;
mod works;

pub use decisions::{AcceptCredit, CreditDecision, DeclineCredit};
pub use events::{
    Basis, Carrier, CreditDecided, CreditSuggested, DeedsCarried, DeedsLanded, Doubt, Suggested,
};
pub use print::Print;
pub use suggestions::{ListCredit, Suggestion, SuggestionList};
use wakeline_git::Repository;
pub use works::{Landed, accounts_for, has_landed, is_carrier, landing, rewritten_as};

use crate::kernel::prelude::*;
use crate::leases::LeaseResumed;
use crate::review::ReviewItem;
use crate::survey::Pace;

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

    fn tables(&self) -> &'static str {
        works::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        works::fold(fold, event)
    }

    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        suggestions::for_review(reader)
    }

    /// Commits that were passed over during a lapse were the wake's after all, so its reflog is read again.
    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if let Some(resumed) = event.decode::<LeaseResumed>()? {
            writer.execute(
                "DELETE FROM traced WHERE key = (SELECT tree FROM stays WHERE wake = ?1)",
                [resumed.refs.wake],
            )?;
        }
        Ok(())
    }
}

/// Brings credit up to date with Git: the reflogs of the repository's work trees, and the new commits
/// on its base branches and at the `HEAD` of each of `also`. Whoever comes first finds the same.
/// Returns whether anything was new.
pub fn trace(call: &Call, repository: &Id, also: &[Repository], pace: Pace) -> Result<bool> {
    let evidence = evidence::gather(call, repository, also, pace)?;
    if evidence.is_empty() {
        return Ok(false);
    }
    pace.write(call, |writer| {
        ledger::Ledger::open(writer, repository, &evidence.on_base)?.enter(&evidence)
    })?;
    Ok(true)
}
