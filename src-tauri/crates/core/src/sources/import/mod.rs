//! Deeds from before Wakeline or from beside it: Git histories, and JSON Lines from any other tool.

mod git;
mod jsonl;
mod labels;
mod line;

pub use git::{GitImported, ImportGit};
pub use jsonl::{ImportJsonl, JsonlImported};

use crate::kernel::prelude::*;

fn is_future(writer: &Writer, at: Time) -> bool {
    at > writer.horizon()
}

pub struct Imports;

impl Concept for Imports {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ImportGit, ImportJsonl]
    }
}
