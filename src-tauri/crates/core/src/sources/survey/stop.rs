//! Where a wake stopped.

use super::branch_state::BranchState;
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect};
use crate::record::deeds::{self, DeedCommitted};
use crate::sources::{credit, worktrees};
use crate::team::{leases, peers};

/// How many dirty paths, and how many unmerged commits, are kept by name.
const NAMED: usize = 8;
/// How many digits of a commit's id are shown.
pub const SHORT_ID: usize = 7;

/// A work tree, as it was first read after a wake in it ended or lapsed.
#[derive(Serialize, Deserialize)]
pub struct TreeLeft {
    pub wake: WakeId,
    pub dirty: usize,
    pub unmerged: usize,
    /// The unmerged commits in other work trees that the peer has committed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub elsewhere: Option<usize>,
    /// Which of the two counts Git could not tell. Those are 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<Aspect>,
}

#[derive(Serialize, Deserialize)]
pub struct Left {
    pub branch: Option<String>,
    /// The first few.
    pub dirty: Vec<String>,
    /// The ids of the newest few, whose subjects are in their deeds. Version 0.1.0 stored each as
    /// a short id and a subject.
    pub unmerged: Vec<String>,
}

impl Left {
    /// The short ids of the commits whose subjects are stored here.
    pub fn commits_with_subjects(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for commit in &self.unmerged {
            if let Some((id, _subject)) = commit.split_once(' ') {
                ids.push(id.to_owned());
            }
        }
        ids
    }
}

impl TreeLeft {
    pub(super) fn draft(
        peer: &PeerId,
        wake: WakeId,
        BranchState { report, unmerged, .. }: &BranchState,
        elsewhere: usize,
    ) -> Draft {
        let commits = unmerged.iter().rev().map(|commit| commit.id.clone());
        let dirty: Vec<&String> = report.glance.dirty.iter().flatten().collect();
        let left = Left {
            branch: report.glance.branch.clone(),
            dirty: dirty.iter().take(NAMED).map(|path| path.to_string()).collect(),
            unmerged: commits.take(NAMED).collect(),
        };
        let mut unknown = Vec::new();
        if report.glance.dirty.is_err() {
            unknown.push(Aspect::Uncommitted);
        }
        if report.comparison.is_err() {
            unknown.push(Aspect::Merge);
        }
        let elsewhere = if elsewhere == 0 { None } else { Some(elsewhere) };
        let refs =
            TreeLeft { wake, elsewhere, dirty: dirty.len(), unmerged: unmerged.len(), unknown };
        Draft::new(peer, refs, left).by(Id::wakeline())
    }

    /// "1 unmerged commit and 2 unsaved files". None if it left nothing behind.
    pub fn leftovers(&self) -> Option<String> {
        let unmerged = self.unmerged + self.elsewhere.unwrap_or_default();
        let mut parts = Vec::new();
        for (aspect, count, noun) in [
            (Aspect::Merge, unmerged, "unmerged commit"),
            (Aspect::Uncommitted, self.dirty, "unsaved file"),
        ] {
            if self.unknown.contains(&aspect) {
                parts.push(format!("an unknown number of {noun}s"));
            } else if count > 0 {
                parts.push(text::counted(count, noun));
            }
        }
        if parts.is_empty() { None } else { Some(parts.join(" and ")) }
    }

    fn counts(&self) -> String {
        let counted = |aspect: Aspect, count: usize, noun: &str| {
            if self.unknown.contains(&aspect) {
                format!("an unknown number of {noun}s")
            } else {
                text::counted(count, noun)
            }
        };
        let dirty = counted(Aspect::Uncommitted, self.dirty, "uncommitted file");
        let all = self.unmerged + self.elsewhere.unwrap_or_default();
        let unmerged = counted(Aspect::Merge, all, "unmerged commit");
        match self.elsewhere {
            Some(elsewhere) => format!("{dirty} and {unmerged} ({elsewhere} in other work trees)"),
            None => format!("{dirty} and {unmerged}"),
        }
    }
}

impl Kind for TreeLeft {
    const NAME: &str = "worktree.left";
    const PLACES: &[&str] = &["branch", "dirty"];
    type Subject = PeerId;
    type Body = Left;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let branch = entry.text(|left| left.branch.as_deref().unwrap_or("a detached HEAD"));
        let leftovers = entry.refs.leftovers().unwrap_or_else(|| "nothing open".into());
        Told::new("left its work tree", format!("On {branch}, with {leftovers}"))
    }
}

/// How many of a peer's later stops are looked through for that of one wake.
const STOPS_SEARCHED: i64 = 8;

/// What a wake's work tree held when it stopped at the event `stop`, once that has been read.
pub fn left_at(
    reader: &Reader,
    peer: &PeerId,
    wake: WakeId,
    stop: Seq,
) -> Result<Option<Entry<TreeLeft>>> {
    let later = "SELECT seq FROM view.stops WHERE peer = ?1 AND seq > ?2 ORDER BY seq LIMIT ?3";
    for seq in reader.values(later, (peer, stop, STOPS_SEARCHED))? {
        let left = reader.entry::<TreeLeft>(seq)?;
        if left.refs.wake == wake {
            return Ok(Some(left));
        }
    }
    Ok(None)
}

/// What the peer's work tree still holds, counted as it was when its last wake stopped.
pub(super) fn open_work(reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
    let (mut unmerged, mut dirty) = (0, 0);
    if let Some(wake) = leases::latest_wake(reader, peer)?
        && let Some(Entry { refs, .. }) = left_at(reader, &wake.peer, wake.id, wake.state_seq)?
    {
        unmerged = refs.unmerged + refs.elsewhere.unwrap_or_default();
        dirty = refs.dirty;
    }
    let counted = |count: usize, noun: &str| {
        if count == 0 { format!("{noun}s") } else { text::counted(count, noun) }
    };
    let mut work = Vec::new();
    if claims::is_open(reader, peer, Aspect::Merge)? {
        work.push(counted(unmerged, "unmerged commit"));
    }
    if claims::is_open(reader, peer, Aspect::Uncommitted)? {
        work.push(counted(dirty, "unsaved file"));
    }
    Ok(work)
}

/// What has been dealt with since is said to be so, and is not listed.
pub fn self_view_sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let group = peers::group(reader, peer)?;
    let latest = "SELECT max(seq) FROM view.stops WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2";
    let latest =
        reader.optional_entry::<TreeLeft>(reader.value(latest, (&group, reader.moment))?)?;
    let Some(Entry { seq, at, subject, refs, body: Some(left), .. }) = latest else {
        return Ok(Vec::new());
    };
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
    let mut items =
        vec![Item::new(format!("{}: on {branch}, with {}", at.date(), refs.counts()), seq)];
    if refs.dirty > 0 {
        let line = if claims::is_open(reader, peer, Aspect::Uncommitted)? {
            format!("Uncommitted then: {}", listed(&left.dirty, refs.dirty))
        } else {
            "None of that work is uncommitted in its work tree any more".to_owned()
        };
        items.push(Item::new(line, seq));
    }
    if refs.unmerged > 0 {
        let item = if claims::is_open(reader, peer, Aspect::Merge)? {
            unmerged_item(reader, "Unmerged then", seq, &left, refs.unmerged)?
        } else if have_landed(reader, &subject, &left.unmerged)? {
            Item::new("None of that work is unmerged in its work tree any more", seq)
        } else {
            // Its claims also close when the branch is deleted, or the peer goes on to other work.
            let label = "No longer followed, and not known to be merged";
            unmerged_item(reader, label, seq, &left, refs.unmerged)?
        };
        items.push(item);
    }
    Ok(vec![Section::whole(Topic::Stop, items)])
}

fn have_landed(reader: &Reader, peer: &PeerId, commits: &[String]) -> Result<bool> {
    for commit in commits {
        if !credit::has_landed(reader, peer, commit)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Each subject is read from the commit's deed. A commit that has none is shown by its id alone.
fn unmerged_item(
    reader: &Reader,
    label: &str,
    stop: Seq,
    left: &Left,
    count: usize,
) -> Result<Item> {
    let mut commits = Vec::new();
    let mut quoted = Vec::new();
    for commit in &left.unmerged {
        if commit.contains(' ') {
            commits.push(commit.clone());
        } else if let Some(Entry { seq, body: Some(deed), .. }) = deed_of(reader, commit)? {
            commits.push(format!("{commit:.SHORT_ID$} {}", text::headline(&deed.message)));
            quoted.push(seq);
        } else {
            commits.push(format!("{commit:.SHORT_ID$}"));
        }
    }
    Ok(Item::new(format!("{label}: {}", listed(&commits, count)), stop).quoting(quoted))
}

fn deed_of(reader: &Reader, commit: &str) -> Result<Option<Entry<DeedCommitted>>> {
    let key = deeds::commit_key(reader, commit);
    let deed = match deeds::of_commit(reader, &key)?.first() {
        Some(&deed) => Some(deed),
        None => credit::first_deed_in(reader, &key)?,
    };
    reader.optional_entry(deed)
}

/// The few that are named, of `count` in all.
fn listed(named: &[String], count: usize) -> String {
    let quoted: Vec<String> = named.iter().map(|name| quote(&text::clip(name, 80))).collect();
    let more = if count > named.len() { ", and more" } else { "" };
    format!("{}{more}", quoted.join(", "))
}
