//! Wakeline reads a wake's work tree itself, so that a peer need not report on it.

mod follow;
mod lane;
mod overlaps;
mod pace;
mod reconcile;
mod stays;
mod stop;
mod wording;

pub use follow::{Occasion, follow, followed};
pub use lane::bases;
pub use pace::Pace;
use reconcile::{Depth, reconcile, run_checks};
pub use stays::{Stay, last_mark, latest_in_each_tree, mark, unread_before};
pub use stop::TreeLeft;

use crate::claims::{self, ClaimList, Source};
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};
use crate::self_view::Section;

pub struct Surveys;

impl Concept for Surveys {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Survey]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![TreeLeft]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<lane::BaseBranches>()]
    }

    fn tables(&self) -> &'static str {
        stays::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.kind == TreeLeft::NAME {
            fold.execute(
                "INSERT INTO view.stops VALUES (?1, ?2, ?3)",
                (&event.subject, event.seq, event.at),
            )?;
        }
        Ok(())
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        stays::react(writer, event)
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        stop::recall(reader, peer)
    }
}

/// Which of the operator's automatic checks a survey runs.
#[derive(Clone, Copy)]
pub enum Checking<'a> {
    None,
    /// Those whose last result is not about the tree as it is now.
    Outdated,
    /// Those, and this one in any case.
    Again(&'a Source),
}

/// Credits the wake's commits, and makes its claims. It needs no lease, so the wake may be over by now.
pub fn survey(call: &Call, wake: Seq, checking: Checking) -> Result<()> {
    let Some(stay) = call.read(|reader| Stay::of(reader, wake))? else { return Ok(()) };
    let turn = Pace::patient().take_turn(call, &stay.repository)?;
    let earlier = call.read(|reader| unread_before(reader, wake))?;
    let wakes: Vec<_> =
        earlier.into_iter().chain([wake]).map(|wake| (wake, Depth::Restate)).collect();
    let checks = reconcile(call, &stay.repository, &wakes, Pace::patient())?;
    drop(turn);
    match checking {
        Checking::Outdated if !checks.is_empty() => run_checks(call, &stay, checks, None),
        Checking::Again(source) => run_checks(call, &stay, checks, Some(source)),
        _ => Ok(()),
    }
}

/// Surveys the work tree that a card's peer was last awake in.
pub fn survey_peer(call: &Call, peer: &Id, checking: Checking) -> Result<()> {
    let latest = format!("SELECT max(wake) FROM stays WHERE peer IN {GROUP}");
    let wake = call.read(|reader| Ok(reader.value(&latest, [peer])?))?.ok_or_else(|| {
        let error = Code::NotFound.because("this peer has not been awake in a Git work tree");
        error.hint("Connect an agent, or wake it with --worktree DIR.")
    })?;
    survey(call, wake, checking)
}

/// Read a peer's work tree now, as the end of a turn does: credit its commits and make its claims
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Survey {
    /// The default is the calling peer
    pub peer: Option<String>,
}

impl Operation for Survey {
    const NAME: &str = "survey";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "survey heron";
    type Data = ClaimList;

    fn run(self, call: &Call) -> Result<ClaimList> {
        let peer = call.read(|reader| {
            let caller = call.peer().map(|caller| peers::root(reader, caller)).transpose()?;
            match (self.peer.map(|typed| peers::resolve(reader, &typed)).transpose()?, caller) {
                (Some(named), Some(caller)) if named != caller => {
                    Err(Code::Denied.because("a peer surveys only its own work tree"))
                }
                (named, caller) => named
                    .or(caller)
                    .ok_or_else(|| Code::Invalid.because("name the peer, or pass its token")),
            }
        })?;
        survey_peer(call, &peer, Checking::Outdated)?;
        let (claims, omitted) = claims::read_probed(call, Some(&peer), None, |reader| {
            claims::most_pressing(reader, &peer, 100)
        })?;
        Ok(ClaimList { claims, omitted })
    }
}
