//! Wakeline reads a wake's work tree itself, so that a peer need not report on it.
//!
//! `observe` asks Git, and gives a `TreeReport`. `apply` turns that into events, with no I/O but SQLite.
//! `reconcile` does one and then the other, for a survey or for a read that finds a tree changed.

mod apart;
mod apply;
mod branch_state;
mod checking;
mod clashes;
mod elsewhere;
mod follow;
mod footprints;
mod observe;
mod overlaps;
mod queue;
mod recall;
mod reconcile;
mod refresh;
mod report;
mod rounds;
mod stop;
mod visits;
mod wording;

pub use apart::ClaimedBranch;
use apply::Depth;
pub use checking::{Checking, checks_due};
pub use clashes::Trials;
pub use elsewhere::{TreeNews, apply_from, look_for_server, settle_landed, try_for_server};
use follow::Occasion;
use footprints::Footprint;
use queue::Request;
use reconcile::reconcile;
pub use refresh::look_at_sources;
pub use report::TreeReport;
pub use stop::{SHORT_ID, TreeLeft, left_at};

use crate::contract::{Contributor, Section};
use crate::kernel::prelude::*;
use crate::record::claims::{self, ClaimList};
use crate::sources::credit;
use crate::sources::readings::Sources;
use crate::sources::worktrees::{self, Pace, TreeSession, Visit, unread_before};
use crate::team::leases;
use crate::team::peers::{self, PeerErased};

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

    fn migrations(&self) -> Option<Migrations> {
        Some(footprints::MIGRATIONS)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerErased>() {
            Footprint::forget(writer, &event.subject())?;
        }
        Ok(())
    }

    fn refresh(&self, call: &Call, peer: Option<&PeerId>) -> Result<()> {
        refresh::look(call, peer, Occasion::Read)?;
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        rounds::tend(call)
    }
}

impl Contributor for Surveys {
    fn open_work(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
        stop::open_work(reader, peer)
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        stop::self_view_sections(reader, peer)
    }
}

/// Credits the wake's commits, and makes its claims. It needs no lease, so the wake may be over by now.
///
/// If the same survey is waiting already, it leaves the work to that one, and returns at once.
pub fn survey(call: &Call, wake: WakeId, checking: Checking) -> Result<()> {
    credit::enter_saved(call, Pace::patient());
    // A run that has just begun is owed word of where its last wake stopped.
    let is_awaited = !call.read(|reader| unread_before(reader, wake))?.is_empty();
    survey_in_turn(call, wake, Depth::Restate, checking, is_awaited)
}

/// `is_awaited` is whether the caller needs the survey to be over when this returns.
fn survey_in_turn(
    call: &Call,
    wake: WakeId,
    depth: Depth,
    checking: Checking,
    is_awaited: bool,
) -> Result<()> {
    let visits =
        call.read(|reader| Visit::open_of_peer(reader, &leases::wake(reader, wake)?.peer))?;
    visits::reconcile_all(call, &visits, Depth::Restate, Pace::patient());
    let Some(session) = call.read(|reader| TreeSession::of(reader, wake))? else { return Ok(()) };
    // Requests are the same only if they go on to run the same checks.
    let name = match (checking, call.peer()) {
        (Checking::None, _) => format!("{wake}"),
        (_, Some(_)) => format!("{wake}-peers-checks"),
        (_, None) => format!("{wake}-all-checks"),
    };
    let request = Request::make(call, &format!("survey-{name}"))?;
    if request.is_repeated() && !is_awaited {
        return Ok(());
    }
    request.serve(call, &session.repository.to_id(), || {
        let mut wakes = call.read(|reader| unread_before(reader, wake))?;
        wakes.push(wake);
        let wakes: Vec<_> = wakes.into_iter().map(|wake| (wake, depth)).collect();
        reconcile(call, &session.repository, &wakes, Pace::patient())
    })?;

    if checking == Checking::None
        || call.read(|reader| checking::called_for(reader, &session))?.is_empty()
    {
        return Ok(());
    }
    // A check would run on other code than the peer's.
    if reconcile::has_left_its_branch(call, &session)? {
        return Ok(());
    }
    // Checks take turns by peer, so that a long one holds up no survey.
    if let Checking::Again(_) = checking {
        let _turn = Pace::patient().take_turn(call, &session.peer.to_id())?;
        return checking::run_checks(call, &session, checking);
    }
    let request = Request::make(call, &format!("run-{name}"))?;
    if request.is_repeated() && !is_awaited {
        return Ok(());
    }
    request.serve(call, &session.peer.to_id(), || checking::run_checks(call, &session, checking))
}

/// Compares the wake's work tree with the others in mid-turn, unless no further file has changed.
/// Its other claims wait for the turn's end, or for its base to move.
pub fn find_overlaps(call: &Call, wake: WakeId) -> Result<()> {
    let Some(session) = call.read(|reader| TreeSession::of(reader, wake))? else { return Ok(()) };
    let request = Request::make(call, &format!("overlaps-{wake}"))?;
    if request.is_repeated() {
        return Ok(());
    }
    request.serve(call, &session.repository.to_id(), || {
        let mut sources = Sources::within(call, refresh::TIMER_DEADLINE);
        let Some(depth) = follow::depth_due(call, &session, &[], &mut sources, Occasion::Timer)?
        else {
            return Ok(());
        };
        reconcile(call, &session.repository, &[(wake, depth)], Pace::patient())
    })
}

/// Surveys the work tree that a card's peer was last awake in.
pub fn survey_peer(call: &Call, peer: &PeerId, checking: Checking) -> Result<()> {
    credit::enter_saved(call, Pace::patient());
    let wake = call.read(|reader| match worktrees::latest_of_card(reader, peer)? {
        Some(wake) => Ok(Some(wake)),
        None => Visit::latest_wake(reader, &peers::group(reader, peer)?),
    })?;
    let wake = wake.ok_or_else(|| {
        let error = Code::NotFound.because("this peer has not run in a Git work tree");
        error.hint("Connect an agent, or wake it with --worktree DIR.")
    })?;
    survey_in_turn(call, wake, Depth::Reread, checking, true)
}

/// Check a peer's work tree now for new commits, conflicts and unsaved files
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
        look_at_sources(call, &peer)?;
        let (claims, omitted) = call.read(|reader| claims::most_pressing(reader, &peer, 100))?;
        Ok(ClaimList { claims, omitted })
    }
}
