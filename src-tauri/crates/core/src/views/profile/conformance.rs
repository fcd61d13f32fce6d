//! Whether a layout keeps the floor, and leaves everything within reach.

use std::collections::BTreeSet;

use super::catalogue::{Catalogue, CohortRule};
use super::layout::Layout;
use crate::kernel::prelude::*;

const WITHIN_REACH: usize = 2;

/// Each floor node that is not among those shown.
pub fn dropped(floor: &BTreeSet<&str>, shown: &BTreeSet<&str>) -> Vec<String> {
    floor.difference(shown).map(ToString::to_string).collect()
}

#[derive(Serialize, JsonSchema)]
pub struct Coverage {
    pub kept: usize,
    pub of: usize,
    pub dropped: Vec<String>,
}

impl Coverage {
    fn of(wanted: &BTreeSet<&str>, found: &BTreeSet<&str>) -> Coverage {
        let dropped = dropped(wanted, found);
        Coverage { kept: wanted.len() - dropped.len(), of: wanted.len(), dropped }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct CohortConformance {
    pub cohort: String,
    /// Floor nodes that are in view.
    pub floor: Coverage,
    /// Flags whose act is offered within two interactions.
    pub capabilities: Coverage,
    /// Nodes within two interactions.
    pub nodes: Coverage,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conformance {
    pub catalogue_version: u32,
    /// Whether no cohort drops anything.
    pub conforms: bool,
    pub cohorts: Vec<CohortConformance>,
}

pub fn floor(catalogue: &Catalogue, layout: &Layout) -> Coverage {
    Coverage::of(&catalogue.floor.iter().map(String::as_str).collect(), &layout.shown(catalogue))
}

impl CohortConformance {
    fn of(catalogue: &Catalogue, cohort: &CohortRule) -> CohortConformance {
        let layout = Layout::of_cohort(catalogue, cohort);
        let is_near = |id: &str| {
            layout.interactions(catalogue, id).is_some_and(|count| count <= WITHIN_REACH)
        };
        let mut flags = BTreeSet::new();
        let mut near_flags = BTreeSet::new();
        for flag in &catalogue.flags {
            flags.insert(flag.id.as_str());
            if is_near(&flag.offered_at) {
                near_flags.insert(flag.id.as_str());
            }
        }
        let nodes: BTreeSet<&str> = catalogue.nodes.iter().map(|node| node.id.as_str()).collect();
        let near_nodes = nodes.iter().copied().filter(|id| is_near(id)).collect();
        CohortConformance {
            cohort: cohort.id.clone(),
            floor: floor(catalogue, &layout),
            capabilities: Coverage::of(&flags, &near_flags),
            nodes: Coverage::of(&nodes, &near_nodes),
        }
    }
}

impl Conformance {
    pub fn of(catalogue: &Catalogue) -> Conformance {
        let cohorts: Vec<_> = catalogue
            .cohorts
            .iter()
            .map(|cohort| CohortConformance::of(catalogue, cohort))
            .collect();
        let conforms = cohorts
            .iter()
            .flat_map(|row| [&row.floor, &row.capabilities, &row.nodes])
            .all(|coverage| coverage.dropped.is_empty());
        Conformance { catalogue_version: catalogue.version, conforms, cohorts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_catalogue_conforms_and_names_only_what_exists() {
        for catalogue in Catalogue::all() {
            assert!(Conformance::of(catalogue).conforms);
            let is_node = |id: &String| catalogue.nodes.iter().any(|node| node.id == *id);
            assert!(catalogue.nodes.iter().flat_map(|node| &node.via).all(is_node));
            for cohort in &catalogue.cohorts {
                assert!(cohort.first.iter().chain(&cohort.collapsed).all(is_node));
                assert!(cohort.flags.iter().all(|flag| catalogue.flag(flag).is_some()));
            }
        }
    }

    #[test]
    fn a_cohort_that_hides_the_cards_is_reported_node_by_node() {
        let mut catalogue = Catalogue::current().clone();
        catalogue.cohorts[0].collapsed = vec!["overview.cards".into(), "peer.wakes".into()];
        catalogue.nodes.retain(|node| node.id != "frame.search");
        let Conformance { conforms, cohorts, .. } = Conformance::of(&catalogue);
        let CohortConformance { floor, capabilities, nodes, .. } = &cohorts[0];
        assert!(!conforms);
        assert_eq!(floor.dropped, ["card.stale-badges", "frame.search", "overview.cards"]);
        assert_eq!((floor.kept, floor.of), (2, 5));
        assert_eq!(capabilities.dropped, ["ends-wakes"]);
        assert_eq!(nodes.dropped, ["peer.wakes"]);
    }
}
