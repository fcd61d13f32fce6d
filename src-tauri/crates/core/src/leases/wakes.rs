//! Wakes as readers see them, now or at a past moment.

use std::collections::BTreeMap;

use super::{Lease, LeaseLapsed, Place, WakeBegan, WakeEnded, lease};
use crate::kernel::CONCEPTS;
use crate::kernel::prelude::*;
use crate::packs::{self, WakePack};
use crate::peers::{self, GROUP};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PeerState {
    Awake,
    Dormant,
    Lapsed,
}
named_variants!(PeerState);

/// One stretch of being a peer's primary.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wake {
    /// The event that began it, which is also its id.
    pub seq: Seq,
    pub peer: Id,
    pub fence: i64,
    pub state: PeerState,
    pub began_at: Time,
    pub ended_at: Option<Time>,
    /// The event behind its state.
    pub state_seq: Seq,
    /// Why it lapsed or was ended.
    pub reason: Option<String>,
    /// When a live lease runs out unless it is renewed.
    pub expires_at: Option<Time>,
    pub repository: Option<Id>,
    /// The identity pack that its work is checked against.
    pub pack: WakePack,
    #[serde(flatten)]
    pub place: Place,
}

/// The wake that began with the event `seq`.
pub fn wake(reader: &Reader, seq: Seq) -> Result<Wake> {
    let began = reader.entry::<WakeBegan>(seq)?;
    let latest = "SELECT state, at, seq FROM view.wakes WHERE wake = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    let (state, at, state_seq) =
        reader.row(latest, (seq, reader.moment))?.unwrap_or((PeerState::Awake, began.at, seq));
    let mut wake = Wake {
        seq,
        fence: began.refs.fence,
        state,
        began_at: began.at,
        ended_at: (state != PeerState::Awake).then_some(at),
        state_seq,
        reason: None,
        expires_at: None,
        pack: packs::wake_pack(reader, began.refs.pack)?,
        repository: began.refs.repository,
        place: began.body.unwrap_or_default(),
        peer: began.subject,
    };
    match state {
        PeerState::Lapsed => {
            wake.reason = Some(reader.entry::<LeaseLapsed>(state_seq)?.refs.cause.describe().into())
        }
        PeerState::Dormant => {
            let reason = reader.entry::<WakeEnded>(state_seq)?.body.map(|reason| reason.text);
            wake.reason = reason.filter(|reason| !reason.is_empty());
        }
        PeerState::Awake => {
            let lease =
                Lease::of(reader, &wake.peer)?.filter(|lease| lease.wake == seq && !lease.lapsed);
            match lease.as_ref().and_then(|lease| unwritten_lapse(reader, lease)) {
                Some((at, reason)) => {
                    (wake.state, wake.ended_at, wake.reason) =
                        (PeerState::Lapsed, Some(at), Some(reason.into()))
                }
                None => {
                    wake.expires_at =
                        lease.filter(|_| reader.is_present()).map(|lease| lease.expires_at)
                }
            }
        }
    }
    Ok(wake)
}

/// A lease that is overdue at the reader's moment renders as lapsed, even if the trail does not say so yet.
fn unwritten_lapse(reader: &Reader, lease: &Lease) -> Option<(Time, &'static str)> {
    let (at, cause) = lease.overdue(reader).filter(|(at, _)| *at <= reader.moment)?;
    Some((at, cause.describe()))
}

/// In SQL, a column of the last row of `view.wakes` for the row `p` of `view.peers`, up to the moment `?2`.
fn last(column: &str) -> String {
    format!(
        "(SELECT {column} FROM view.wakes WHERE peer = p.id AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT 1)"
    )
}

/// The wake that decides a card's state: the live one, or else the one that began last.
pub fn latest_wake(reader: &Reader, peer: &Id) -> Result<Option<Wake>> {
    latest_wake_seq(reader, peer)?.map(|seq| wake(reader, seq)).transpose()
}

pub fn latest_wake_seq(reader: &Reader, peer: &Id) -> Result<Option<Seq>> {
    let latest = format!(
        "SELECT {} AS wake FROM view.peers p WHERE id IN {GROUP} ORDER BY {} = 'awake' DESC, wake DESC LIMIT 1",
        last("wake"),
        last("state")
    );
    Ok(reader.value(&latest, (peer, reader.moment))?)
}

/// The state of each card that has ever woken.
pub fn states(reader: &Reader) -> Result<BTreeMap<Id, PeerState>> {
    let latest = format!(
        "SELECT root, state FROM (
             SELECT root, {} AS state, {} AS wake FROM view.fences JOIN view.peers p ON id = peer WHERE NOT erased
         ) WHERE state NOT NULL ORDER BY state = ?1, wake",
        last("state"),
        last("wake")
    );
    // Later rows replace earlier ones.
    let mut states = BTreeMap::new();
    states.extend(reader.rows::<(Id, PeerState)>(&latest, (PeerState::Awake, reader.moment))?);
    for lease in
        lease::running(reader)?.iter().filter(|lease| unwritten_lapse(reader, lease).is_some())
    {
        states.insert(peers::root(reader, &lease.peer)?, PeerState::Lapsed);
    }
    Ok(states)
}

/// A lapse that left work open, which is open still and which no later wake has taken up.
pub struct Stall {
    pub wake: Seq,
    /// The lapse's event.
    pub seq: Seq,
    pub at: Time,
    pub open_work: Vec<String>,
}

pub fn stall(reader: &Reader, peer: &Id) -> Result<Option<Stall>> {
    let Some(Wake {
        state: PeerState::Lapsed, seq: wake, state_seq: seq, ended_at: Some(at), ..
    }) = latest_wake(reader, peer)?
    else {
        return Ok(None);
    };
    let mut open_work = Vec::new();
    for concept in CONCEPTS {
        open_work.extend(concept.open_work(reader, peer)?);
    }
    Ok((!open_work.is_empty()).then_some(Stall { wake, seq, at, open_work }))
}
