//! One peer at a glance.

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::activity::{self, Presence};
use crate::record::claims::{self, Claim};
use crate::record::intent::{self, Doing, PlanStep, Waiting};
use crate::record::{deeds, engines, eras};
use crate::team::leases::{self, PeerState};
use crate::team::peers::{self, Group, Member, Signature};
use crate::views::wakes::WakeView;

const CLAIMS_SHOWN: usize = 12;
const COMMITMENTS_SHOWN: usize = 5;

/// A peer at a glance.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: PeerId,
    pub name: String,
    /// If another peer bears the same name: whose address this one commits under.
    pub with: Option<String>,
    /// The present handle first. The others still resolve.
    pub handles: Vec<String>,
    pub signatures: Vec<Signature>,
    /// The peers that were linked into this one, under their own names.
    pub linked: Vec<Who>,
    pub state: PeerState,
    /// The latest wake, if there was one.
    pub wake: Option<WakeView>,
    #[serde(flatten)]
    pub presence: Option<Presence>,
    /// What it was last asked to do. This text and those below are for the operator and the peer.
    pub task: Option<String>,
    pub task_at: Option<Time>,
    pub task_seq: Option<Seq>,
    /// The agent's own name for the task.
    pub title: Option<String>,
    pub last_said: Option<String>,
    pub last_said_at: Option<Time>,
    pub last_said_seq: Option<Seq>,
    pub plan: Vec<PlanStep>,
    pub doing: Option<Doing>,
    pub waiting: Option<Waiting>,
    pub engine: Option<String>,
    pub family: Option<String>,
    pub deeds: i64,
    /// Deeds a week, oldest first, ending with its last active week.
    pub sparkline: Vec<i64>,
    pub first_seen_at: Time,
    pub last_active_at: Option<Time>,
    /// Its open claims, the most pressing first.
    pub claims: Vec<Claim>,
    pub claims_omitted: usize,
    /// Its open commitments for other peers, and theirs for it, newest first.
    pub commitments: Vec<deeds::Promise>,
    pub commitments_omitted: usize,
}

pub fn card(reader: &Reader, peer: &PeerId) -> Result<Card> {
    let Who { id, name, .. } = peers::who(reader, peer)?;
    let group = peers::group(reader, &id)?;

    let mut state = PeerState::Dormant;
    let mut presence = None;
    let mut doing = None;
    let mut waiting = None;
    let mut wake = None;
    if let Some(latest) = leases::latest_wake(reader, &id)? {
        state = latest.state;
        if state == PeerState::Awake {
            presence = Some(activity::presence(reader, &latest)?);
            doing = intent::doing(reader, &latest)?;
            waiting = intent::waiting(reader, &latest)?;
        }
        wake = Some(WakeView::of(reader, latest)?);
    }

    let members = peers::members(reader, &group)?;
    let first_seen_at = members.iter().map(|member| member.born_at).min().unwrap_or(reader.now());
    let mut last_active_at = None;
    for member in &members {
        last_active_at = last_active_at.max(last_active(reader, member)?);
    }

    let intent = intent::of_peer(reader, &id)?;
    let engine = eras::current_engine(reader, &id)?;
    let (claims, claims_omitted) = claims::most_pressing(reader, &id, CLAIMS_SHOWN)?;
    let (commitments, commitments_omitted) = deeds::promises(reader, &id, COMMITMENTS_SHOWN)?;
    Ok(Card {
        with: peers::told_apart_by(reader, &group, &id, &name)?,
        name,
        handles: peers::handles(reader, &group, &id)?,
        signatures: peers::signatures(reader, &group)?,
        linked: linked(reader, &group, &id)?,
        state,
        wake,
        presence,
        task_at: intent.task.as_ref().map(|task| task.at),
        task_seq: intent.task.as_ref().map(|task| task.seq),
        task: intent.task.map(|task| task.text),
        title: intent.title.map(|title| title.text),
        last_said_at: intent.last_said.as_ref().map(|said| said.at),
        last_said_seq: intent.last_said.as_ref().map(|said| said.seq),
        last_said: intent.last_said.map(|said| said.text),
        plan: intent.plan,
        doing,
        waiting,
        family: engine.as_deref().map(engines::family),
        engine,
        deeds: deeds::count(reader, &id)?,
        sparkline: deeds::sparkline(reader, &group)?,
        first_seen_at,
        last_active_at,
        claims,
        claims_omitted,
        commitments,
        commitments_omitted,
        id,
    })
}

/// When this very peer last did something, up to the reader's horizon.
pub(super) fn last_active(reader: &Reader, member: &Member) -> Result<Option<Time>> {
    let reader = &reader.at(reader.horizon());
    if member.last_at <= Some(reader.moment) {
        return Ok(member.last_at);
    }
    let recorded = deeds::last_recorded_at(reader, &member.id)?;
    let woke = leases::last_woke_or_slept_at(reader, &member.id)?;
    let claimed = claims::last_claimed_at(reader, &member.id)?;
    Ok(recorded.max(woke).max(claimed))
}

fn linked(reader: &Reader, group: &Group, root: &PeerId) -> Result<Vec<Who>> {
    let mut linked = Vec::new();
    for member in group.iter().filter(|member| *member != root) {
        linked.push(Who {
            id: member.clone(),
            name: peers::name(reader, member)?.map(|name| name.text).unwrap_or_default(),
            handle: peers::present_handle(reader, member)?,
        });
    }
    Ok(linked)
}

/// Show one peer's card
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowPeer {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Show it as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

impl Operation for ShowPeer {
    const NAME: &str = "peer.show";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "peer show heron";
    type Data = Card;

    fn refresh(&self, call: &Call) -> Result<Option<Refresh>> {
        let peer = call.read(|reader| peers::resolve(reader, &self.peer))?;
        Ok(Some(Refresh::card(peer, self.as_of)))
    }

    fn run(self, call: &Call) -> Result<Card> {
        call.read_as_of(self.as_of, |reader| card(reader, &peers::resolve(reader, &self.peer)?))
    }
}
