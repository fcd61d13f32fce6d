//! What version 0.1 kept in a repository's Git folder: a `post-checkout` hook that copied the
//! settings into each new work tree, and patterns that hid the copies. Connecting again removes both.

use std::path::Path;

use super::block::Block;
use super::{Edit, Plan};
use crate::{Harness, Result};

const FILES: [&str; 2] = ["hooks/post-checkout", "info/exclude"];
const CHECKOUT_HOOK_HEAD: &str = "\
#!/bin/sh
# Written by `wakeline connect`, to connect each new work tree.
# Only a first checkout has a previous commit of all zeros.
case \"$1\" in *[!0]*) exit 0 ;; esac
";

pub fn has_repository_entries(harness: Harness, git_dir: &Path) -> bool {
    FILES.iter().any(|name| has_block(harness, &git_dir.join(name)))
}

/// Another program's hook may be a binary, which holds no block.
fn has_block(harness: Harness, path: &Path) -> bool {
    let Ok(file) = Edit::open(path.to_owned()) else { return false };
    !matches!(file.view(|text| Block::commented(harness.id()).find(text)), Ok(None))
}

impl Plan {
    pub fn release_repository(&mut self, harness: Harness, git_dir: &Path) -> Result<()> {
        for name in FILES {
            let path = git_dir.join(name);
            if !has_block(harness, &path) {
                continue;
            }
            let file = self.open(git_dir, &path)?;
            let rest = file.view(|text| Block::commented(harness.id()).remove(text))?;
            let is_empty = rest.is_empty() || rest == CHECKOUT_HOOK_HEAD;
            file.set(if is_empty { None } else { Some(rest) });
        }
        Ok(())
    }
}
