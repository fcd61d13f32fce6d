//! The closed, versioned rules: the window's nodes, its floor, the flags and the cohorts.

use std::sync::LazyLock;

use crate::kernel::prelude::*;

/// Oldest first.
const SOURCES: [&str; 3] = [
    include_str!("catalogue-1.toml"),
    include_str!("catalogue-2.toml"),
    include_str!("catalogue-3.toml"),
];

static CATALOGUES: LazyLock<[Catalogue; SOURCES.len()]> = LazyLock::new(|| {
    SOURCES.map(|source| toml_edit::de::from_str(source).expect("a built-in catalogue is valid"))
});

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Catalogue {
    pub version: u32,
    /// In the order of the standard layout.
    pub nodes: Vec<NodeRule>,
    /// The nodes that every layout shows.
    pub floor: Vec<String>,
    pub flags: Vec<FlagRule>,
    /// The first is for an operator who holds no flag.
    pub cohorts: Vec<CohortRule>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct NodeRule {
    /// `SCREEN.PART`.
    pub id: String,
    pub title: String,
    /// The node that leads to this one, or holds it.
    pub via: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlagRule {
    pub id: String,
    /// `kinds` and `needs` in plain words.
    pub earned_by: String,
    /// The kinds of event that count, when the operator is their actor.
    pub kinds: Vec<String>,
    /// It holds while this many of them are younger than `lasts`.
    pub needs: u32,
    pub lasts: Span,
    /// The node where this is done. Holding the flag keeps it expanded.
    pub offered_at: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct CohortRule {
    pub id: String,
    /// The flags that count toward it.
    pub flags: Vec<String>,
    pub first: Vec<String>,
    pub collapsed: Vec<String>,
}

impl Catalogue {
    pub fn all() -> &'static [Catalogue] {
        &*CATALOGUES
    }

    pub fn current() -> &'static Catalogue {
        &CATALOGUES[SOURCES.len() - 1]
    }

    /// That very version, or else the current one if none is named.
    pub fn of(version: Option<u32>) -> Result<&'static Catalogue> {
        let Some(version) = version else { return Ok(Catalogue::current()) };
        Catalogue::all().iter().find(|catalogue| catalogue.version == version).ok_or_else(|| {
            Code::Unavailable
                .because(format!("this build lacks version {version} of the profile catalogue"))
                .hint("`wakeline profile replay` serves what was recorded under it.")
        })
    }

    pub fn flag(&self, id: &str) -> Option<&FlagRule> {
        self.flags.iter().find(|flag| flag.id == id)
    }

    pub fn via(&self, node: &str) -> Option<&str> {
        self.nodes.iter().find(|rule| rule.id == node)?.via.as_deref()
    }
}
