//! Wakes as readers see them, now or at a past moment.

use std::collections::BTreeMap;

use super::lease::Lapse;
use super::{BoundPack, Lease, LeaseLapsed, Place, WakeBegan, WakeEnded, lease};
use crate::kernel::prelude::*;
use crate::team::peers;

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
    #[serde(rename = "seq")]
    pub id: WakeId,
    pub peer: PeerId,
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
    pub repository: Option<RepositoryId>,
    #[serde(skip)]
    pub pack: BoundPack,
    #[serde(flatten)]
    pub place: Place,
}

/// A row of `view.wakes`: one change of a peer's state.
struct Change {
    wake: WakeId,
    state: PeerState,
    at: Time,
    seq: Seq,
}
from_row!(Change { wake, state, at, seq });

impl Change {
    /// Of the wakes of linked peers, the greatest decides their card's state.
    fn rank(&self) -> (bool, WakeId) {
        (self.state == PeerState::Awake, self.wake)
    }
}

pub fn wake(reader: &Reader, id: WakeId) -> Result<Wake> {
    let began = reader.entry::<WakeBegan>(id.seq())?;
    let latest = "SELECT wake, state, at, seq FROM view.wakes WHERE wake = ?1 AND at <= ?2
                  ORDER BY seq DESC LIMIT 1";
    let beginning = Change { wake: id, state: PeerState::Awake, at: began.at, seq: began.seq };
    let change = reader.row(latest, (id, reader.moment))?.unwrap_or(beginning);
    let mut wake = Wake {
        id,
        fence: began.refs.fence,
        state: change.state,
        began_at: began.at,
        ended_at: None,
        state_seq: change.seq,
        reason: None,
        expires_at: None,
        pack: began.refs.pack,
        repository: began.refs.repository,
        place: began.body.unwrap_or_default(),
        peer: began.subject,
    };
    match change.state {
        PeerState::Lapsed => {
            wake.ended_at = Some(change.at);
            wake.reason =
                Some(reader.entry::<LeaseLapsed>(change.seq)?.refs.cause.describe().into());
        }
        PeerState::Dormant => {
            let reason = reader.entry::<WakeEnded>(change.seq)?.body.map(|reason| reason.text);
            wake.ended_at = Some(change.at);
            wake.reason = reason.filter(|reason| !reason.is_empty());
        }
        PeerState::Awake => follow_lease(reader, &mut wake)?,
    }
    Ok(wake)
}

/// Adds what only the runtime state of an awake peer tells: when it expires, or that it has.
fn follow_lease(reader: &Reader, wake: &mut Wake) -> Result<()> {
    let lease = Lease::of(reader, &wake.peer)?;
    let Some(lease) = lease.filter(|lease| lease.wake == wake.id && !lease.lapsed) else {
        return Ok(());
    };
    if let Some(lapse) = unwritten_lapse(reader, &lease) {
        wake.state = PeerState::Lapsed;
        wake.ended_at = Some(lapse.at);
        wake.reason = Some(lapse.cause.describe().into());
    } else if reader.is_present() {
        wake.expires_at = Some(lease.expires_at);
    }
    Ok(())
}

/// A lease that is overdue at the reader's moment renders as lapsed, even if the trail does not say so yet.
fn unwritten_lapse(reader: &Reader, lease: &Lease) -> Option<Lapse> {
    lease.overdue(reader).filter(|lapse| lapse.at <= reader.moment)
}

/// This very peer's last change of state, up to the reader's moment.
fn last_change(reader: &Reader, peer: &PeerId) -> Result<Option<Change>> {
    if reader.is_present() {
        // By seq, since a wrong clock may have dated any of them.
        let last =
            "SELECT wake, state, at, seq FROM view.wakes WHERE peer = ?1 ORDER BY seq DESC LIMIT 1";
        return reader.row(last, [peer]);
    }
    let last = "SELECT wake, state, at, seq FROM view.wakes WHERE peer = ?1 AND at <= ?2
                  ORDER BY at DESC, seq DESC LIMIT 1";
    reader.row(last, (peer, reader.moment))
}

/// The wake that decides a card's state: the live one, or else the one that began last.
pub fn latest_wake(reader: &Reader, peer: &PeerId) -> Result<Option<Wake>> {
    match latest_wake_id(reader, peer)? {
        Some(id) => Ok(Some(wake(reader, id)?)),
        None => Ok(None),
    }
}

pub fn latest_wake_id(reader: &Reader, peer: &PeerId) -> Result<Option<WakeId>> {
    let mut changes = Vec::new();
    for member in peers::group(reader, peer)?.iter() {
        changes.extend(last_change(reader, member)?);
    }
    Ok(changes.iter().max_by_key(|change| change.rank()).map(|change| change.wake))
}

/// The state of each card that has ever woken.
pub fn states(reader: &Reader) -> Result<BTreeMap<PeerId, PeerState>> {
    let mut changes = Vec::new();
    for peer in reader.values("SELECT peer FROM view.fences", [])? {
        if let Some(card) = peers::card_of(reader, &peer)?
            && let Some(change) = last_change(reader, &peer)?
        {
            changes.push((card, change));
        }
    }
    changes.sort_by_key(|(_, change)| change.rank());
    let mut states = BTreeMap::new();
    for (card, change) in changes {
        states.insert(card, change.state);
    }
    for lease in lease::running(reader)? {
        if unwritten_lapse(reader, &lease).is_some() {
            states.insert(peers::root(reader, &lease.peer)?, PeerState::Lapsed);
        }
    }
    Ok(states)
}

/// A card's latest wakes up to the reader's moment, newest first.
pub fn newest_wakes(reader: &Reader, peer: &PeerId, limit: usize) -> Result<Vec<WakeId>> {
    let newest = "SELECT wake FROM view.wakes WHERE peer IN (SELECT value FROM json_each(?1))
                  AND at <= ?2 AND seq = wake ORDER BY seq DESC LIMIT ?3";
    reader.values(newest, (peers::group(reader, peer)?, reader.moment, limit as i64))
}

/// Whether a wake of this card began after `since`, and by the reader's moment.
pub fn woke_since(reader: &Reader, peer: &PeerId, since: Time) -> Result<bool> {
    let woke = "SELECT 1 FROM view.wakes
                WHERE peer IN (SELECT value FROM json_each(?1)) AND at > ?2 AND at <= ?3 AND seq = wake";
    reader.exists(woke, (peers::group(reader, peer)?, since, reader.moment))
}

/// Whether the wake had ended or lapsed at any time up to the reader's moment.
pub fn had_stopped(reader: &Reader, wake: WakeId) -> Result<bool> {
    reader.exists(
        "SELECT 1 FROM view.wakes WHERE wake = ?1 AND state != 'awake' AND at <= ?2",
        (wake, reader.moment),
    )
}

/// When this very peer last woke, resumed or went dormant, up to the reader's moment.
pub fn last_woke_or_slept_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    reader.value(
        "SELECT max(at) FROM view.wakes WHERE peer = ?1 AND at <= ?2 AND state != 'lapsed'",
        (peer, reader.moment),
    )
}
