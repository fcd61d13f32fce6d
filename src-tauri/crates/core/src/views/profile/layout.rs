//! An order of nodes, each expanded or collapsed. Nothing here can add or remove one.

use std::collections::BTreeSet;
use std::iter::successors;

use super::catalogue::{Catalogue, CohortRule};
use crate::kernel::prelude::*;

/// The places whose parts can be arranged.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Screen {
    Sidebar,
    Overview,
    /// Every peer's page
    Peer,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// For a part: expanded, and ahead of the others
    First,
    /// For a part: expanded, and behind the others
    Last,
    /// For a part: in view
    Expanded,
    /// For a part: one click from view
    Collapsed,
    /// For a flag: you do this
    #[value(alias = "true")]
    Yes,
    /// For a flag: you do not, whatever is observed
    #[value(alias = "false")]
    No,
}
named_variants!(Screen, Choice);

impl Choice {
    pub(super) fn is_for_flag(self) -> bool {
        matches!(self, Choice::Yes | Choice::No)
    }
}

impl Screen {
    pub fn node(self, part: &str) -> String {
        format!("{self}.{part}")
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LayoutNode {
    pub id: String,
    pub title: String,
    pub collapsed: bool,
    /// What last happened to it, such as "collapsed by the reviewer cohort".
    pub because: Option<String>,
}

/// Only the order among the nodes of one screen matters.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Layout(Vec<LayoutNode>);

impl Layout {
    pub fn standard(catalogue: &Catalogue) -> Layout {
        let nodes = catalogue.nodes.iter().map(|rule| LayoutNode {
            id: rule.id.clone(),
            title: rule.title.clone(),
            collapsed: false,
            because: None,
        });
        Layout(nodes.collect())
    }

    pub fn of_cohort(catalogue: &Catalogue, cohort: &CohortRule) -> Layout {
        let mut layout = Layout::standard(catalogue);
        let by = format!("the {} cohort", cohort.id);
        for id in cohort.first.iter().rev() {
            layout.place(id, Choice::First, &by);
        }
        for id in &cohort.collapsed {
            layout.place(id, Choice::Collapsed, &by);
        }
        layout
    }

    pub fn nodes(&self) -> &[LayoutNode] {
        &self.0
    }

    pub fn place(&mut self, id: &str, choice: Choice, by: &str) {
        let Some(index) = self.0.iter().position(|node| node.id == id) else { return };
        let mut node = self.0.remove(index);
        let (index, how) = match choice {
            Choice::First => (0, "moved up"),
            Choice::Last => (self.0.len(), "moved down"),
            Choice::Collapsed => (index, "collapsed"),
            _ => (index, "expanded"),
        };
        node.collapsed = choice == Choice::Collapsed;
        node.because = Some(format!("{how} by {by}"));
        self.0.insert(index, node);
    }

    pub fn is_collapsed(&self, id: &str) -> bool {
        self.0.iter().any(|node| node.id == id && node.collapsed)
    }

    /// How many collapsed nodes must be opened on the way to a node, itself included.
    fn collapsed_on_the_way(&self, catalogue: &Catalogue, id: &str) -> usize {
        successors(Some(id), |id| catalogue.via(id)).filter(|id| self.is_collapsed(id)).count()
    }

    /// The nodes that nothing hides.
    pub fn shown(&self, catalogue: &Catalogue) -> BTreeSet<&str> {
        let ids = self.0.iter().map(|node| node.id.as_str());
        ids.filter(|id| self.collapsed_on_the_way(catalogue, id) == 0).collect()
    }

    /// One click to go to the node's screen, and one for each collapsed node on the way.
    /// None if the layout lacks the node.
    pub fn interactions(&self, catalogue: &Catalogue, id: &str) -> Option<usize> {
        if !self.0.iter().any(|node| node.id == id) {
            return None;
        }
        Some(1 + self.collapsed_on_the_way(catalogue, id))
    }
}
