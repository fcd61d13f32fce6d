//! The bounded record that a peer reads at boot. It describes the past, and instructs nothing.

mod budget;
mod composition;
mod operation;

pub use composition::{InputManifest, Omitted, SelfItem, SelfView, compose};
pub use operation::ShowSelf;

use crate::kernel::prelude::*;

pub struct SelfViews;

impl Concept for SelfViews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowSelf]
    }
}
