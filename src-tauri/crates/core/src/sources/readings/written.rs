//! The untracked files that checks wrote, such as reports. While they stay as a check left them, they are no change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sha2::{Digest, Sha256};
use wakeline_git::Difference;

use super::inputs::{Input, Inputs, is_untracked};
use crate::kernel::prelude::*;

/// Runtime state, with HMACs for all that is text.
pub(super) const MIGRATIONS: Migrations = Migrations {
    name: "checks",
    steps: &["CREATE TABLE check_files (folder TEXT PRIMARY KEY, written TEXT NOT NULL);"],
};

/// By the keys of [`Inputs::files`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Written(BTreeMap<String, WrittenFile>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct WrittenFile {
    state: String,
    /// False if a check only rewrote it. Then it may be a source file, and its deletion is a change.
    is_created: bool,
}

/// Who may have written files while a check ran.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    CheckAlone,
    /// The peer was at work too, so only a file that checks wrote before is taken for the check's.
    CheckOrPeer,
}

impl Written {
    pub fn of(db: &Db, root: &Path) -> Result<Written> {
        let stored: Option<Json<Written>> =
            db.value("SELECT written FROM check_files WHERE folder = ?1", [folder_key(db, root)])?;
        Ok(stored.unwrap_or_default().0)
    }

    pub fn keep(&self, writer: &Writer, root: &Path) -> Result<()> {
        let replace = "INSERT OR REPLACE INTO check_files (folder, written) VALUES (?1, ?2)";
        writer.execute(replace, (folder_key(writer, root), Json(self)))?;
        Ok(())
    }

    /// What checks have written once one more has run. None if something else changed meanwhile: `HEAD`,
    /// or a tracked file that no check wrote before. The result is then about neither state.
    pub fn after_run(&self, before: &Inputs, after: &Inputs, writers: Writers) -> Option<Written> {
        if before.head != after.head {
            return None;
        }
        let mut written = Written::default();
        let paths: BTreeSet<&String> = before.files.keys().chain(after.files.keys()).collect();
        for path in paths {
            let old = before.files.get(path);
            let new = after.files.get(path);
            let earlier = self.0.get(path);
            if old.map(|old| &old.state) == new.map(|new| &new.state) {
                written.0.extend(earlier.map(|file| (path.clone(), file.clone())));
                continue;
            }
            let is_untracked = old.into_iter().chain(new).all(|it| is_untracked(&it.difference));
            if earlier.is_none() && !(is_untracked && writers == Writers::CheckAlone) {
                return None;
            }
            if let Some(new) = new {
                let is_created = old.is_none() || earlier.is_some_and(|file| file.is_created);
                written
                    .0
                    .insert(path.clone(), WrittenFile { state: new.state.clone(), is_created });
            }
        }
        Some(written)
    }

    /// Whether a file that Git lists as untracked, and that no check is known to write, came or
    /// changed during a run.
    pub fn has_unknown_change(&self, before: &Inputs, after: &Inputs) -> bool {
        after.files.iter().any(|(path, input)| {
            let is_same = before.files.get(path).is_some_and(|old| old.state == input.state);
            input.difference == Difference::Untracked && !is_same && !self.0.contains_key(path)
        })
    }

    /// Stands for all of the inputs but `HEAD` and what checks wrote. Empty if that leaves nothing.
    pub fn digest_of_rest(&self, inputs: &Inputs) -> String {
        let mut rest = String::new();
        for (path, input) in &inputs.files {
            // It is a build's output, which the peer's own builds write as well.
            if input.difference == Difference::InIgnoredFolder && self.0.contains_key(path) {
                continue;
            }
            match self.as_left(path, input) {
                Some(file) if file.is_created => {}
                Some(_) => rest += &format!("{path} rewritten\n"),
                None => rest += &format!("{path} {}\n", input.state),
            }
        }
        if rest.is_empty() { rest } else { format!("{:.40}", hex::encode(Sha256::digest(rest))) }
    }

    /// Whether Git shows any file as uncommitted that no check created.
    pub fn leaves_edits(&self, inputs: &Inputs) -> bool {
        inputs.files.iter().any(|(path, input)| {
            let is_edit = matches!(input.difference, Difference::Changed | Difference::Untracked);
            is_edit && !self.as_left(path, input).is_some_and(|file| file.is_created)
        })
    }

    fn as_left(&self, path: &str, input: &Input) -> Option<&WrittenFile> {
        self.0.get(path).filter(|file| file.state == input.state)
    }
}

fn folder_key(db: &Db, root: &Path) -> String {
    db.keyed("checked folder", &[&root.to_string_lossy()])
}

#[cfg(test)]
mod tests {
    use super::Writers::{CheckAlone, CheckOrPeer};
    use super::*;

    /// `name=state` for each file. A name in capitals is tracked.
    fn inputs(files: &str) -> Inputs {
        let mut inputs = Inputs::default();
        for (path, state) in files.split(' ').filter_map(|file| file.split_once('=')) {
            let is_tracked = path.starts_with(char::is_uppercase);
            let difference = if is_tracked { Difference::Changed } else { Difference::Untracked };
            inputs.files.insert(path.into(), Input { state: state.into(), difference });
        }
        inputs
    }

    fn run(earlier: &Written, before: &str, after: &str, writers: Writers) -> Option<Written> {
        earlier.after_run(&inputs(before), &inputs(after), writers)
    }

    fn is_same(written: &Written, one: &str, other: &str) -> bool {
        written.digest_of_rest(&inputs(one)) == written.digest_of_rest(&inputs(other))
    }

    #[test]
    fn what_a_check_created_is_no_change_until_someone_edits_it() {
        let written = run(&Written::default(), "new=1", "new=1 log=1", CheckAlone).unwrap();
        assert!(is_same(&written, "new=1 log=1", "new=1"));
        assert!(!is_same(&written, "new=1 log=1", "new=1 log=2"));
        assert!(!is_same(&written, "new=1 log=1", "new=2 log=1"));
    }

    #[test]
    fn a_file_that_a_check_only_rewrote_is_missed_when_it_goes() {
        let written = run(&Written::default(), "new=1", "new=2", CheckAlone).unwrap();
        assert!(!is_same(&written, "new=2", ""));
    }

    #[test]
    fn a_tracked_file_that_changes_during_the_run_outdates_it() {
        assert!(run(&Written::default(), "", "Main=1", CheckAlone).is_none());
        assert!(run(&Written::default(), "Main=1", "", CheckAlone).is_none());
    }

    #[test]
    fn a_checks_file_stays_its_own_once_it_is_committed() {
        let written = run(&Written::default(), "", "log=1", CheckAlone).unwrap();
        let mut after = inputs("log=2");
        after.files.get_mut("log").unwrap().difference = Difference::Changed;
        assert!(written.after_run(&inputs(""), &after, CheckAlone).is_some());
    }

    #[test]
    fn beside_a_working_peer_only_known_files_are_the_checks() {
        let written = run(&Written::default(), "", "log=1", CheckAlone).unwrap();
        assert!(run(&written, "log=1", "log=2", CheckOrPeer).is_some());
        assert!(run(&written, "log=1", "log=2 new=1", CheckOrPeer).is_none());
    }
}
