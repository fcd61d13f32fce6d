//! Wakeline reads a wake's work tree itself, so that a peer need not report on it.

mod branch_state;
mod follow;
mod overlaps;
mod reconcile;
mod refresh;
mod stop;
mod wording;

use follow::Occasion;
use reconcile::{Depth, reconcile, run_checks};
pub use stop::{SHORT_ID, TreeLeft};

use crate::contract::{Contributor, Section};
use crate::kernel::prelude::*;
use crate::record::claims::{self, ClaimList, Source};
use crate::sources::worktrees::{self, Pace, TreeSession, unread_before};
use crate::team::peers;

/// How often a long-running process reads the sources of fresh claims.
const SOURCE_POLL: Span = Span::millis(5000);

pub struct Surveys;

impl Concept for Surveys {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Survey]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![TreeLeft]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.stops (peer TEXT, seq INTEGER, at INTEGER NOT NULL, PRIMARY KEY (peer, seq)) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<TreeLeft>() {
            fold.execute(
                "INSERT INTO view.stops (peer, seq, at) VALUES (?1, ?2, ?3)",
                (&event.subject, event.seq, event.at),
            )?;
        }
        Ok(())
    }

    fn refresh(&self, call: &Call, peer: Option<&PeerId>) -> Result<()> {
        refresh::look(call, peer, Occasion::Read)?;
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        let has_sources = refresh::look(call, None, Occasion::Timer)?;
        if !has_sources {
            return Ok(None);
        }
        Ok(Some(call.app.now() + SOURCE_POLL))
    }
}

impl Contributor for Surveys {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        stop::self_view_sections(reader, peer)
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
pub fn survey(call: &Call, wake: WakeId, checking: Checking) -> Result<()> {
    let Some(session) = call.read(|reader| TreeSession::of(reader, wake))? else { return Ok(()) };
    let turn = Pace::patient().take_turn(call, &session.repository.to_id())?;
    let earlier = call.read(|reader| unread_before(reader, wake))?;
    let wakes: Vec<_> =
        earlier.into_iter().chain([wake]).map(|wake| (wake, Depth::Restate)).collect();
    let checks = reconcile(call, &session.repository, &wakes, Pace::patient())?;
    drop(turn);
    match checking {
        Checking::Outdated if !checks.is_empty() => run_checks(call, &session, checks, None),
        Checking::Again(source) => run_checks(call, &session, checks, Some(source)),
        _ => Ok(()),
    }
}

/// Surveys the work tree that a card's peer was last awake in.
pub fn survey_peer(call: &Call, peer: &PeerId, checking: Checking) -> Result<()> {
    let wake = call.read(|reader| worktrees::latest_of_card(reader, peer))?.ok_or_else(|| {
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
            let caller = match call.peer() {
                Some(caller) => Some(peers::root(reader, caller)?),
                None => None,
            };
            let named = match &self.peer {
                Some(typed) => Some(peers::resolve(reader, typed)?),
                None => None,
            };
            match (named, caller) {
                (Some(named), Some(caller)) if named != caller => {
                    Err(Code::Denied.because("a peer surveys only its own work tree"))
                }
                (named, caller) => named
                    .or(caller)
                    .ok_or_else(|| Code::Invalid.because("name the peer, or pass its token")),
            }
        })?;
        survey_peer(call, &peer, Checking::Outdated)?;
        call.refresh(&Refresh::card(peer.clone(), None))?;
        let (claims, omitted) = call.read(|reader| claims::most_pressing(reader, &peer, 100))?;
        Ok(ClaimList { claims, omitted })
    }
}
