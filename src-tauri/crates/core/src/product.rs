//! Puts the concepts together. This is the only module that knows all of them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use schemars::{JsonSchema, Schema};
use serde_json::Value;
use wakeline_host::Host;

use crate::contract::Contributors;
use crate::custody::{backup, erasure, export, proof, sample};
use crate::kernel::prelude::*;
use crate::kernel::{
    Admission, Caller, Gatekeeper, Identity, PATIENCE, Product, Wakeline, schemas,
};
use crate::record::{activity, boots, claims, deeds, eras, intent, messages, names, packs, usage};
use crate::runs::{agents, connections, messaging, terminals, waking};
use crate::sources::{
    claiming, commits, credit, import, persona, readings, session_logs, survey, worktrees,
};
use crate::team::{access, leases, peers, repositories, settings, tombstones};
use crate::views::overview::Overviews;
use crate::views::team::Teams;
use crate::views::usage::UsageReports;
use crate::views::{
    attention, deed_list, drift, history, link_suggestions, probe, profile, review, roster, search,
    self_view, sentinel, wakes,
};
use crate::views::{changes, digest, feed};

/// The version of the rules that receipts are drawn by. Raise it when the same trail gives other answers.
const FOLD_VERSION: u32 = 2;

/// The version of the stored read models. Raise it when a table or a fold changes, even if no answer
/// does: each home then rebuilds its views once.
const VIEWS_VERSION: u32 = 5;

pub static PRODUCT: Product =
    Product::new(CONCEPTS, &CONTRIBUTORS, &Gate, FOLD_VERSION, VIEWS_VERSION);

/// Each event is folded, and then reacted to, in this order.
const CONCEPTS: &[&dyn Concept] = &[
    &tombstones::Tombstones,
    &settings::Settings,
    &repositories::Repositories,
    &peers::Peers,
    &leases::Leases,
    &access::AccessKeys,
    &names::Names,
    &deeds::Deeds,
    &eras::Eras,
    &activity::Activities,
    &intent::Intents,
    &claims::Claims,
    &messages::Messages,
    &boots::Boots,
    &usage::Usages,
    // Before packs, so that a cycle has ended when its wake is scored.
    &persona::Personas,
    &packs::Packs,
    &commits::Commits,
    &worktrees::WorkTrees,
    &readings::Readings,
    &credit::Credits,
    &survey::Surveys,
    &claiming::Claiming,
    &import::Imports,
    &session_logs::SessionLogs,
    &history::History,
    &feed::Feeds,
    &digest::Digests,
    &changes::ChangeViews,
    &wakes::Wakes,
    &roster::Rosters,
    &Teams,
    &link_suggestions::LinkSuggestions,
    &Overviews,
    &deed_list::DeedLists,
    &drift::Drifts,
    &attention::Attention,
    &self_view::SelfViews,
    &sentinel::Sentinel,
    &probe::Probes,
    &review::Reviews,
    &profile::Profiles,
    &search::Searches,
    &UsageReports,
    &waking::Waking,
    &agents::Agents,
    &terminals::Terminals,
    &connections::Connections,
    &messaging::Messaging,
    &export::Exports,
    &proof::Proofs,
    &erasure::Erasures,
    &backup::Backups,
    &sample::Samples,
];

/// Lines on one topic of a self-view come in this order.
static CONTRIBUTORS: Contributors = Contributors(&[
    &names::Names,
    &deeds::Deeds,
    &eras::Eras,
    &activity::Activities,
    &intent::Intents,
    &claims::Claims,
    &messages::Messages,
    &persona::Personas,
    &survey::Surveys,
    &credit::Credits,
    &wakes::Wakes,
    &attention::Attention,
    &link_suggestions::LinkSuggestions,
    &drift::Drifts,
    &sentinel::Sentinel,
    &probe::Probes,
    &agents::Agents,
]);

/// Answers the kernel's questions about callers.
struct Gate;

impl Gatekeeper for Gate {
    fn admit(&self, reader: &Reader, caller: &Caller) -> Result<Admission> {
        let mut is_guess = false;
        let identity = match caller {
            Caller::Operator => Identity::Operator,
            Caller::Guest => Identity::Guest,
            Caller::Token(token) => leases::bearer(reader, token)?,
            Caller::Holder { peer, fence } => Identity::Peer { peer: peer.clone(), fence: *fence },
            Caller::Process { pid, dir } => {
                let placed = agents::identify(reader, *pid, dir.as_deref())?;
                is_guess = placed.is_guess;
                placed.identity
            }
        };
        access::expect_in_scope(reader, &identity)?;
        let Identity::Peer { peer, fence } = &identity else {
            return Ok(Admission { identity, is_live: false, is_unratified: false });
        };
        Ok(Admission {
            is_live: !is_guess && leases::is_live(reader, peer, *fence)?,
            is_unratified: packs::is_unratified(reader, peer, *fence)?,
            identity,
        })
    }

    fn check_fence(&self, writer: &Writer, peer: &PeerId, fence: i64) -> Result<()> {
        leases::hold(writer, peer, fence)?;
        Ok(())
    }

    fn operator(&self, writer: &Writer) -> Result<OperatorId> {
        settings::operator_id(writer)
    }
}

impl Wakeline {
    /// Opens a home, creating it on first use.
    pub fn open(home: &Path, host: Arc<dyn Host>) -> Result<Wakeline> {
        PRODUCT.open(home, host, PATIENCE)
    }

    /// For a door that must not hold anyone up: no wait for the lock or a source is longer than `patience`.
    pub fn open_within(home: &Path, host: Arc<dyn Host>, patience: Duration) -> Result<Wakeline> {
        PRODUCT.open(home, host, patience)
    }
}

pub fn known_operations() -> impl Iterator<Item = OperationInfo> {
    PRODUCT.operations()
}

/// The contents of `schemas/`, by file name.
pub fn schema_files() -> Vec<(String, Schema)> {
    let mut files = schemas::files(&PRODUCT);
    files.extend([
        ("persona-manifest.json".to_owned(), schemas::input(persona::Manifest::json_schema)),
        ("queued.receipt.json".to_owned(), schemas::output(agents::QueuedReceipt::json_schema)),
    ]);
    files
}

/// One schema of every operation, from which the UI's types are made.
pub fn schema_bundle() -> Value {
    schemas::bundle(&PRODUCT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_feed_passes_over_kinds_of_event_that_exist() {
        for kind in feed::ROUTINE {
            assert!(PRODUCT.kinds().contains_key(kind), "{kind}");
        }
    }

    #[test]
    fn every_flag_of_a_profile_counts_kinds_of_event_that_exist() {
        for flag in profile::Catalogue::all().iter().flat_map(|catalogue| &catalogue.flags) {
            for kind in &flag.kinds {
                assert!(PRODUCT.kinds().contains_key(kind.as_str()), "{kind}");
            }
        }
    }
}
