//! The bounded record that a peer reads at boot. It describes the past, and instructs nothing.

mod budget;
mod operation;

pub use operation::{InputManifest, Omitted, SelfItem, SelfView, ShowSelf, compose};

use crate::kernel::prelude::*;

pub struct SelfViews;

impl Concept for SelfViews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowSelf]
    }
}
