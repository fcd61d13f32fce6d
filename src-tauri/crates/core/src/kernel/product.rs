//! The list of concepts that a home is opened with.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{Concept, Gatekeeper, HomeCreated, KindInfo, OperationInfo};

/// Everything that the kernel runs but does not name.
pub struct Product {
    pub(super) concepts: &'static [&'static dyn Concept],
    /// What concepts add to each other's views. Its type belongs to a layer that the kernel does not know.
    pub(crate) contributors: &'static (dyn Any + Sync),
    pub(super) gatekeeper: &'static dyn Gatekeeper,
    /// The version of the rules that receipts are drawn by.
    pub fold_version: u32,
    /// The version of the stored read models.
    pub(super) views_version: u32,
    kinds: OnceLock<BTreeMap<&'static str, KindInfo>>,
}

impl Product {
    pub const fn new(
        concepts: &'static [&'static dyn Concept],
        contributors: &'static (dyn Any + Sync),
        gatekeeper: &'static dyn Gatekeeper,
        fold_version: u32,
        views_version: u32,
    ) -> Product {
        Product {
            concepts,
            contributors,
            gatekeeper,
            fold_version,
            views_version,
            kinds: OnceLock::new(),
        }
    }

    pub fn operations(&self) -> impl Iterator<Item = OperationInfo> + use<> {
        self.concepts.iter().flat_map(|concept| concept.operations())
    }

    /// Every kind of event, by name.
    pub fn kinds(&self) -> &BTreeMap<&'static str, KindInfo> {
        self.kinds.get_or_init(|| {
            let mut kinds = vec![KindInfo::of::<HomeCreated>()];
            for concept in self.concepts {
                kinds.extend(concept.kinds());
            }
            kinds.into_iter().map(|kind| (kind.name, kind)).collect()
        })
    }
}
