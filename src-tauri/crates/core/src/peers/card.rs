use super::lookup::present_handle;
use super::{GROUP, Signature, Who, members, name, resolve, who};
use crate::agents::{self, Presence};
use crate::claims::{self, Claim};
use crate::kernel::prelude::*;
use crate::leases::{self, PeerState, Wake};
use crate::{deeds, eras};

const CLAIMS_SHOWN: usize = 12;

/// A peer at a glance.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: Id,
    pub name: String,
    /// The present handle first. The others still resolve.
    pub handles: Vec<String>,
    pub signatures: Vec<Signature>,
    /// The peers that were linked into this one, under their own names.
    pub linked: Vec<Who>,
    pub state: PeerState,
    /// The latest wake, if there was one.
    pub wake: Option<Wake>,
    #[serde(flatten)]
    pub presence: Option<Presence>,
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
}

pub fn card(reader: &Reader, peer: &Id) -> Result<Card> {
    let Who { id, name, .. } = who(reader, peer)?;
    let wake = leases::latest_wake(reader, &id)?;
    let state = wake.as_ref().map_or(PeerState::Dormant, |wake| wake.state);
    let awake = wake.as_ref().filter(|_| state == PeerState::Awake);
    let presence = awake.map(|wake| agents::presence(reader, wake)).transpose()?;
    let engine = eras::current_engine(reader, &id)?;
    let (claims, claims_omitted) = claims::most_pressing(reader, &id, CLAIMS_SHOWN)?;
    let handles = format!(
        "SELECT handle FROM view.handles WHERE peer IN {GROUP} GROUP BY handle ORDER BY peer != ?1, max(seq) DESC"
    );
    let signatures = format!(
        "SELECT name, email FROM view.signatures WHERE peer IN {GROUP} AND name NOT NULL ORDER BY seq"
    );
    let seen =
        format!("SELECT min(born_at), max({LAST_ACTIVE}) FROM view.peers p WHERE id IN {GROUP}");
    let (first_seen_at, last_active_at) =
        reader.row(&seen, (&id, reader.moment))?.unwrap_or((reader.now(), None));
    Ok(Card {
        name,
        handles: reader.values(&handles, [&id])?,
        signatures: reader
            .rows(&signatures, [&id])?
            .into_iter()
            .map(|(name, email)| Signature { name, email })
            .collect(),
        linked: linked(reader, &id)?,
        state,
        wake,
        presence,
        family: engine.as_deref().map(eras::family),
        engine,
        deeds: deeds::count(reader, &id)?,
        sparkline: deeds::sparkline(reader, &id)?,
        first_seen_at,
        last_active_at,
        claims,
        claims_omitted,
        id,
    })
}

/// In SQL, when the row `p` of `view.peers` last did something, up to the moment `?2`.
pub(super) const LAST_ACTIVE: &str = "iif(p.last_at <= ?2, p.last_at, (SELECT max(at) FROM (
    SELECT max(at) AS at FROM view.records WHERE peer = p.id AND at <= ?2
    UNION ALL SELECT max(at) FROM view.wakes WHERE peer = p.id AND at <= ?2 AND state != 'lapsed'
    UNION ALL SELECT max(made_at) FROM view.claims WHERE peer = p.id AND made_at <= ?2 AND aspect IS NULL)))";

fn linked(reader: &Reader, root: &Id) -> Result<Vec<Who>> {
    let describe = |id: Id| {
        let handle = present_handle(reader, &id)?;
        Ok(Who { name: name(reader, &id)?.map(|name| name.text).unwrap_or_default(), handle, id })
    };
    members(reader, root)?.into_iter().filter(|member| member != root).map(describe).collect()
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

    fn run(self, call: &Call) -> Result<Card> {
        let peer = call.read(|reader| resolve(reader, &self.peer))?;
        claims::read_probed(call, Some(&peer), self.as_of, |reader| card(reader, &peer))
    }
}
