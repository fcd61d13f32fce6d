use crate::kernel::Concept;

/// The version of the rules that receipts are drawn by. Raise it when the same trail gives other answers.
pub const FOLD_VERSION: u32 = 1;

/// The version of the stored read models. Raise it when a table or a fold changes, even if no answer
/// does: each home then rebuilds its views once.
pub const VIEWS_VERSION: u32 = 2;

/// Every concept. Events are folded in this order, so a concept may read the tables of those above it.
pub const CONCEPTS: &[&dyn Concept] = &[
    &crate::history::History,
    &crate::settings::Settings,
    &crate::peers::Peers,
    &crate::names::Names,
    &crate::repositories::Repositories,
    &crate::leases::Leases,
    &crate::deeds::Deeds,
    &crate::eras::Eras,
    &crate::agents::Agents,
    &crate::connections::Connections,
    &crate::drift::Drifts,
    &crate::claims::Claims,
    &crate::persona::Personas,
    &crate::packs::Packs,
    &crate::survey::Surveys,
    &crate::credit::Credits,
    &crate::import::Imports,
    &crate::attention::Attention,
    &crate::self_view::SelfViews,
    &crate::sentinel::Sentinel,
    &crate::probe::Probes,
    &crate::review::Reviews,
    &crate::profile::Profiles,
    &crate::export::Exports,
    &crate::search::Searches,
    &crate::erasure::Erasures,
    &crate::backup::Backups,
    &crate::sample::Samples,
];
