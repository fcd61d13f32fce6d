//! Where a wake stopped.

use super::branch_state::BranchState;
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect};
use crate::sources::worktrees;
use crate::team::{leases, peers};

/// How many dirty paths, and how many unmerged commits, are kept by name.
const NAMED: usize = 8;

/// A work tree, as it was first read after a wake in it ended or lapsed.
#[derive(Serialize, Deserialize)]
pub struct TreeLeft {
    pub wake: WakeId,
    pub dirty: usize,
    pub unmerged: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Left {
    pub branch: Option<String>,
    /// The first few.
    pub dirty: Vec<String>,
    /// The newest few, each as a short id and a subject.
    pub unmerged: Vec<String>,
}

impl TreeLeft {
    pub(super) fn draft(
        peer: &PeerId,
        wake: WakeId,
        BranchState { status, unmerged, .. }: &BranchState,
    ) -> Draft {
        let commits = unmerged
            .iter()
            .rev()
            .map(|commit| format!("{:.7} {}", commit.id, text::headline(&commit.message)));
        let left = Left {
            branch: status.branch.clone(),
            dirty: status.dirty.iter().take(NAMED).cloned().collect(),
            unmerged: commits.take(NAMED).collect(),
        };
        Draft::new(
            peer,
            TreeLeft { wake, dirty: status.dirty.len(), unmerged: unmerged.len() },
            left,
        )
        .by(Id::wakeline())
    }

    fn counts(&self) -> String {
        format!(
            "{} and {}",
            text::counted(self.dirty, "uncommitted file"),
            text::counted(self.unmerged, "unmerged commit")
        )
    }
}

impl Kind for TreeLeft {
    const NAME: &str = "worktree.left";
    const PLACES: &[&str] = &["branch", "dirty"];
    type Subject = PeerId;
    type Body = Left;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let branch = entry.text(|left| left.branch.as_deref().unwrap_or("a detached HEAD"));
        Told::new("left its work tree", format!("On {branch}, with {}", entry.refs.counts()))
    }
}

/// What has been dealt with since is said to be so, and is not listed.
pub fn self_view_sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let group = peers::group(reader, peer)?;
    let latest = "SELECT max(seq) FROM view.stops WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2";
    let latest =
        reader.optional_entry::<TreeLeft>(reader.value(latest, (&group, reader.moment))?)?;
    let Some(Entry { seq, at, refs, body: Some(left), .. }) = latest else { return Ok(Vec::new()) };
    // A later wake has stopped too, and its tree has yet to be read, so this is not the last stop.
    for unread in worktrees::unread_stops(reader, &group)? {
        if unread.wake > refs.wake && leases::had_stopped(reader, unread.wake)? {
            return Ok(Vec::new());
        }
    }
    let branch = left
        .branch
        .as_deref()
        .map_or("a detached HEAD".into(), |branch| format!("branch {}", quote(branch)));
    let mut lines = vec![format!("{}: on {branch}, with {}", at.date(), refs.counts())];
    for (aspect, count, named, what) in [
        (Aspect::Uncommitted, refs.dirty, &left.dirty, "Uncommitted"),
        (Aspect::Merge, refs.unmerged, &left.unmerged, "Unmerged"),
    ] {
        match count {
            0 => {}
            _ if claims::is_open(reader, peer, aspect)? => {
                let named: Vec<String> =
                    named.iter().map(|name| quote(&text::clip(name, 80))).collect();
                lines.push(format!(
                    "{what} then: {}{}",
                    named.join(", "),
                    if count > named.len() { ", and more" } else { "" }
                ));
            }
            _ => lines.push(format!(
                "None of that work is {} in its work tree any more",
                what.to_lowercase()
            )),
        }
    }
    Ok(vec![Section::whole(
        Topic::Stop,
        lines.into_iter().map(|line| Item::new(line, seq)).collect(),
    )])
}
