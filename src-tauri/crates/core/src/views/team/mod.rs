//! `team`: who does the lasting work, whose address each commits under, and who works with whom.

mod acts;
mod edges;
mod selection;
mod shared_work;
mod timeline;

use std::collections::HashMap;

pub use edges::{Edge, Tie, TieKind};
pub use selection::{AddressGroup, Folded, is_service_bot};
pub use timeline::{Axis, LoggedRun, Run, Work};

use self::selection::{Candidate, Selection};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::eras;
use crate::team::leases::PeerState;
use crate::team::peers::{self, Aliases};

const PEERS_SHOWN: u32 = 30;
/// Each peer that is shown has its latest commits compared with those of all the others.
const PEERS_LIMIT: u32 = 200;

pub struct Teams;

impl Concept for Teams {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowTeam]
    }
}

/// Show who does the lasting work, and who works with whom
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowTeam {
    /// Only what happened from this time on
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// How many peers to show, up to 200 [default: 30]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show the team as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TeamData {
    /// Those whose work is most sustained come first.
    pub peers: Vec<Teammate>,
    /// The addresses that those peers commit under, in the same order.
    pub groups: Vec<AddressGroup>,
    /// One for each pair of those peers that worked together, the closest first.
    pub edges: Vec<Edge>,
    /// In a crowded team, each peer keeps only its closest edges.
    pub edges_omitted: usize,
    /// Shared commits and files are looked for in this many of each peer's latest deeds.
    pub deeds_compared: usize,
    /// How many peers were at work in the period, shown or not.
    pub total: usize,
    /// Those that are not shown.
    pub folded: Folded,
    /// The time that `work` and `runs` cover. Null if no peer is shown.
    pub axis: Option<Axis>,
}

/// One peer's part in the period.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Teammate {
    pub id: PeerId,
    pub name: String,
    pub handle: Option<String>,
    /// If another peer bears the same name: whose address this one commits under.
    pub with: Option<String>,
    /// The address of its group, if it has signed with any.
    pub address: Option<String>,
    pub state: PeerState,
    pub engine: Option<String>,
    pub deeds: i64,
    /// In how many weeks it has a deed.
    pub active_weeks: usize,
    /// Other peers that are shown, sign with this name and address, and are likely this one.
    pub likely_same: Vec<PeerId>,
    /// Its deeds in each step of the axis that has any, oldest first.
    pub work: Vec<Work>,
    /// Its latest runs, oldest first.
    pub runs: Vec<Run>,
    /// Its latest runs that only an import has told of, oldest first.
    pub logged_runs: Vec<LoggedRun>,
    /// Whether earlier runs of the period were left out.
    pub more_runs: bool,
}

impl Operation for ShowTeam {
    const NAME: &str = "team";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "team --since \"30d ago\"";
    type Data = TeamData;

    fn run(self, call: &Call) -> Result<TeamData> {
        let limit = self.limit.unwrap_or(PEERS_SHOWN);
        if limit > PEERS_LIMIT {
            let cause = format!("a limit of {limit} is over the most, {PEERS_LIMIT}");
            return Err(Code::TooLarge
                .because(cause)
                .hint("`wakeline roster --all` lists everyone."));
        }
        if self.since.is_some() && self.as_of.is_some() && self.since > self.as_of {
            return Err(Code::Invalid.because("--since is later than --as-of"));
        }
        call.read_as_of(self.as_of, |reader| team(reader, self.since, limit as usize))
    }
}

fn team(reader: &Reader, asked_since: Option<Time>, limit: usize) -> Result<TeamData> {
    let since = asked_since.unwrap_or(Time::MIN);
    let mut links = acts::between_peers(reader, since)?;
    let Selection { shown, groups, folded, total } = Selection::of(reader, since, &links, limit)?;

    let mut aliases = HashMap::new();
    for candidate in &shown {
        aliases.insert(candidate.id.clone(), Aliases::of(reader, &candidate.id)?);
    }
    links.retain(|link| aliases.contains_key(&link.from) && aliases.contains_key(&link.to));
    let mut shared = shared_work::between(reader, &shown, since)?;
    // One peer under two signatures is on the same commits and files all the time.
    shared.retain(|link| !aliases[&link.from].overlap(&aliases[&link.to]));
    links.extend(shared);
    let (edges, edges_omitted) = edges::from_links(links);

    let axis = Axis::covering(reader, &shown, asked_since);
    let mut teammates = Vec::new();
    for candidate in &shown {
        let mut teammate = teammate(reader, candidate, axis, since)?;
        for other in &shown {
            let shares_address = other.address == candidate.address && other.address.is_some();
            if other.id != candidate.id
                && shares_address
                && aliases[&other.id].overlap(&aliases[&candidate.id])
            {
                teammate.likely_same.push(other.id.clone());
            }
        }
        teammates.push(teammate);
    }
    let deeds_compared = shared_work::DEEDS_COMPARED;
    Ok(TeamData {
        peers: teammates,
        groups,
        edges,
        edges_omitted,
        deeds_compared,
        total,
        folded,
        axis,
    })
}

fn teammate(
    reader: &Reader,
    candidate: &Candidate,
    axis: Option<Axis>,
    since: Time,
) -> Result<Teammate> {
    let Who { id, name, handle } = peers::who(reader, &candidate.id)?;
    let group = peers::group(reader, &id)?;
    let (runs, more_runs) = timeline::runs(reader, &id, since)?;
    // Where a run is left out, its session would pass for one that no hook saw.
    let (logged_runs, more_logged) = if candidate.sessions > 0 && !more_runs {
        timeline::logged_runs(reader, &group, since, &runs)?
    } else {
        (Vec::new(), false)
    };
    let work = match axis {
        Some(axis) => axis.work(reader, candidate, &group)?,
        None => Vec::new(),
    };
    Ok(Teammate {
        with: peers::told_apart_by(reader, &group, &id, &name)?,
        address: candidate.address.clone(),
        state: candidate.state,
        engine: eras::current_engine(reader, &id)?,
        deeds: candidate.deeds(),
        active_weeks: candidate.weeks.len(),
        likely_same: Vec::new(),
        work,
        runs,
        logged_runs,
        more_runs: more_runs || more_logged,
        id,
        name,
        handle,
    })
}
