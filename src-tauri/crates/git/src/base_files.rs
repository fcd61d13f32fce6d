//! Finds the base branch from Git's files. Every turn asks for it, and Git would read all other branches too.

use crate::branches::USUAL_BASES;
use crate::repository::line_in;
use crate::{Repository, Tip};

impl Repository {
    /// What [`crate::Branches::bases`] gives, without running a program. None where that takes all
    /// branches to tell, or the refs are not plain files.
    pub fn bases_in_files(&self, configured: Option<&str>) -> Option<Vec<Tip>> {
        wakeline_host::expect_no_transaction("a repository's refs");
        if self.common_dir.join("reftable").exists() {
            return None;
        }
        if let Some(name) = configured {
            return self.copies_in_files(name);
        }
        if let Some(link) = line_in(&self.common_dir.join("refs/remotes/origin/HEAD")) {
            let copies = self.copies_in_files(link.strip_prefix("ref: refs/remotes/origin/")?)?;
            let is_on_origin = copies.last()?.name.starts_with("origin/");
            return is_on_origin.then_some(copies);
        }
        for name in USUAL_BASES {
            let copies = self.copies_in_files(name)?;
            if !copies.is_empty() {
                return Some(copies);
            }
        }
        None
    }

    /// The local branch, then that of `origin`, as far as they exist. None if either holds no commit's id.
    fn copies_in_files(&self, name: &str) -> Option<Vec<Tip>> {
        let places = [("refs/heads", name.to_owned()), ("refs/remotes", format!("origin/{name}"))];
        let mut copies = Vec::new();
        for (folder, name) in places {
            let Some(commit) = self.ref_in_files(&format!("{folder}/{name}")) else { continue };
            if commit.len() < 40 || !commit.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                return None;
            }
            copies.push(Tip { name, commit });
        }
        Some(copies)
    }

    /// Its own file comes first, since Git packs a ref before it removes that.
    fn ref_in_files(&self, name: &str) -> Option<String> {
        if let Some(own) = line_in(&self.common_dir.join(name)) {
            return Some(own);
        }
        let packed = std::fs::read(self.common_dir.join("packed-refs")).ok()?;
        let packed = String::from_utf8_lossy(&packed);
        let (before, _) = packed.split_once(&format!(" {name}\n"))?;
        before.rsplit('\n').next().map(str::to_owned)
    }
}
