//! Credit for a run on another machine. Its hooks keep the same lookout, and what they saved is sent here.

use std::path::{Path, PathBuf};

use super::acts::Read;
use super::evidence::Evidence;
use super::fits::Testimony;
use super::ledger;
use super::lookout::{self, SavedSighting, SeenAct};
use super::runs::{Maker, RunKey};
use crate::kernel::prelude::*;
use crate::team::repositories::RemoteClone;

/// What one hook saw in one work tree.
#[derive(Serialize, Deserialize)]
pub struct SeenCommits {
    clone: RemoteClone,
    acts: Vec<SeenAct>,
    commits: Vec<Read>,
}

/// A sighting on this machine that the server does not have yet.
pub struct UnsentCommits {
    pub run: RunKey,
    pub seen: SeenCommits,
    /// To be removed once the server has it.
    pub file: PathBuf,
}

/// Oldest first. `folder` is the one that the lookout was given as its home.
pub fn unsent_commits(folder: &Path) -> Vec<UnsentCommits> {
    let mut unsent = Vec::new();
    for SavedSighting { file, sighting } in lookout::sightings(folder) {
        let clone = RemoteClone::observe(&sighting.main_tree());
        let seen = SeenCommits { clone, acts: sighting.acts, commits: sighting.commits };
        unsent.push(UnsentCommits { run: sighting.run, seen, file });
    }
    unsent
}

impl SeenCommits {
    /// Entering the same again adds nothing.
    pub fn enter(
        self,
        writer: &Writer,
        machine: &str,
        run: &RunKey,
        peer: &PeerId,
        wake: Option<WakeId>,
    ) -> Result<()> {
        if self.commits.iter().any(|commit| !commit.credit.is_sound()) {
            return Err(Code::Invalid.because("a commit has no author, or its id is none of Git's"));
        }
        let maker = Maker { peer: peer.clone(), wake };
        let mut evidence = Evidence::default();
        evidence.keep(self.commits);
        for SeenAct { act, fit } in self.acts {
            if let Some(commit) = act.change.handmade() {
                let (commit, seen_by) = (commit.clone(), run.as_str().to_owned());
                evidence.testimonies.push(Testimony { commit, seen_by, maker: maker.clone(), fit });
            }
            evidence.acts.push(act);
        }
        ledger::enter(writer, &self.clone.register(writer, machine)?, &evidence)
    }
}
