//! The events of a wake: it begins, may lapse and resume, and ends.

use std::path::PathBuf;

use crate::kernel::prelude::*;

/// A lease was granted. This event's seq is the wake's id.
#[derive(Serialize, Deserialize)]
pub struct WakeBegan {
    pub fence: i64,
    pub repository: Option<RepositoryId>,
    pub pack: BoundPack,
}

/// Where a wake runs, as far as is known.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub harness: Option<String>,
    pub worktree: Option<PathBuf>,
    pub branch: Option<String>,
    /// For a run on another machine, in place of `worktree`: `MACHINE:PATH`. It is text, and is never opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder_elsewhere: Option<String>,
}

impl Kind for WakeBegan {
    const NAME: &str = "wake.began";
    const PLACES: &[&str] = &["worktree", "branch", "folderElsewhere"];
    type Subject = PeerId;
    type Body = Place;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let place = entry.body.clone().unwrap_or_default();
        let text = match (place.harness, place.branch) {
            (Some(harness), Some(branch)) => format!("In {harness}, on {branch}"),
            (Some(harness), None) => format!("In {harness}"),
            (None, Some(branch)) => format!("On {branch}"),
            (None, None) => String::new(),
        };
        Told::new("started a run", text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndCause {
    Slept,
    /// By the operator, or by something that the operator did.
    Ended,
}

/// Final: the holder cannot resume. The body is the reason, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct WakeEnded {
    pub wake: WakeId,
    pub fence: i64,
    pub cause: EndCause,
}

impl Kind for WakeEnded {
    const NAME: &str = "wake.ended";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let reason = entry.text(|reason| &reason.text);
        let verb = match entry.refs.cause {
            EndCause::Slept => "ended its run",
            EndCause::Ended => "had its run ended",
        };
        Told::new(verb, reason)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LapseCause {
    Expired,
    ProcessExited,
}

impl LapseCause {
    pub fn describe(self) -> &'static str {
        match self {
            LapseCause::Expired => "It was not renewed in time",
            LapseCause::ProcessExited => "Its process exited",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LeaseLapsed {
    pub wake: WakeId,
    pub fence: i64,
    pub cause: LapseCause,
}

impl Kind for LeaseLapsed {
    const NAME: &str = "lease.lapsed";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        match entry.refs.cause {
            LapseCause::Expired => Told::new("stopped answering", ""),
            LapseCause::ProcessExited => Told::new("crashed", ""),
        }
    }
}

/// A lapsed holder came back before any successor. This cancels the stall.
#[derive(Serialize, Deserialize)]
pub struct LeaseResumed {
    pub wake: WakeId,
    pub fence: i64,
}

impl Kind for LeaseResumed {
    const NAME: &str = "lease.resumed";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("came back", "")
    }
}

/// The identity pack that a wake began with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BoundPack {
    /// The event that keeps the pack's text.
    pub version: Seq,
    pub ratified: bool,
}
