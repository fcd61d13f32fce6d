//! All the places where a work tree may differ from its commit, in its submodules too.

use std::path::{Path, PathBuf};

use crate::status::Unlisted;
use crate::{Repository, Result};

/// With the bytes of the files that it names, this fixes all that a work tree holds, but for the depths of
/// vast ignored folders.
#[derive(Debug, Default)]
pub struct Contents {
    /// None before the first commit.
    pub head: Option<String>,
    /// By their paths from the root. If a path comes twice, the later one says more of it.
    pub differences: Vec<(PathBuf, Difference)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// A tracked file that was changed, added or deleted.
    Changed,
    Untracked,
    /// A file that Git ignores, such as `.env`, outside any folder that it ignores whole.
    Ignored,
    /// A file in a folder that Git ignores whole, or a folder there that was too deep to enter.
    InIgnoredFolder,
    /// A file that Git was told not to look at.
    Unwatched,
    /// A submodule or another repository, with the commit that it has checked out.
    Nested {
        head: Option<String>,
    },
}

impl Repository {
    /// Other work trees of this repository that lie inside this one are left out.
    pub fn contents(&self) -> Result<Contents> {
        let listing = self.git.listing()?;
        let mut contents = Contents { head: listing.head, differences: Vec::new() };
        let ignored = self.ignored()?;
        for path in ignored.in_folders {
            contents.differences.push((path, Difference::InIgnoredFolder));
        }
        for change in listing.changes {
            if change.is_tracked {
                contents.differences.push((change.path, Difference::Changed));
            } else if let Some(nested) = self.git.nested_at(&change.path) {
                if nested.common_dir != self.common_dir {
                    contents.add_nested(&change.path, &nested)?;
                }
            } else {
                contents.differences.push((change.path, Difference::Untracked));
            }
        }
        for path in ignored.files {
            contents.differences.push((path, Difference::Ignored));
        }
        for entry in self.git.unlisted()? {
            match entry {
                Unlisted::File(path) => contents.differences.push((path, Difference::Unwatched)),
                Unlisted::Submodule(path) => {
                    if let Some(submodule) = self.git.nested_at(&path) {
                        contents.add_nested(&path, &submodule)?;
                    }
                }
            }
        }
        Ok(contents)
    }
}

impl Contents {
    fn add_nested(&mut self, folder: &Path, nested: &Repository) -> Result<()> {
        let Contents { head, differences } = nested.contents()?;
        self.differences.push((folder.to_owned(), Difference::Nested { head }));
        for (path, difference) in differences {
            self.differences.push((folder.join(path), difference));
        }
        Ok(())
    }
}
