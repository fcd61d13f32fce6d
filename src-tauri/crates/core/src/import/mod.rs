//! Deeds from before Wakeline or from beside it: Git histories, and JSON Lines from any other tool.

mod git;
mod jsonl;
mod marks;
mod message;
mod signers;

pub use git::{Credit, GitImported, ImportGit, read_commits};
pub use jsonl::{ImportJsonl, JsonlImported};
pub use signers::sign_as;

use crate::kernel::prelude::*;

/// How far the reading thread may run ahead of the writing one.
const READ_AHEAD: usize = 512;

pub struct Imports;

impl Concept for Imports {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ImportGit, ImportJsonl]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<marks::MarkTable>()]
    }
}
