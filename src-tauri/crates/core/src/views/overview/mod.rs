//! The Overview's rows: who has been at work lately, in an order that does not change as they work.

mod row;

pub use row::{OverviewRow, RunFigures};

use crate::kernel::prelude::*;
use crate::record::usage::Prices;
use crate::team::leases::{self, PeerState};
use crate::views::roster::{Line, Roster};

/// A peer keeps its row for this long after its run has ended.
const LINGERS: Span = Span::days(1);
/// While no agent runs, the most recently active peers fill the list up to this many rows.
const FILLED_TO: usize = 12;

pub struct Overviews;

impl Concept for Overviews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowOverview]
    }
}

/// Show the agents that are running or ran today, each with its task, state, commits and cost
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowOverview {
    /// Only peers that have worked in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show the team as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Those that ran in the last day, the oldest peer first. If none is running, the most recently active follow.
    pub rows: Vec<OverviewRow>,
    /// How many peers are running, listed or not.
    pub running: usize,
    /// How many peers are not listed, and have never run under Wakeline.
    pub from_history: usize,
    /// How many other peers are not listed.
    pub others: usize,
}

impl Operation for ShowOverview {
    const NAME: &str = "overview";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "overview";
    type Data = Overview;

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(self.as_of)))
    }

    fn run(self, call: &Call) -> Result<Overview> {
        let limit = page_size(self.limit, 50)?;
        let mut prices = Prices::load(call)?;
        let roster = Roster { repository: self.repository, ..Roster::default() };
        call.read_as_of(self.as_of, |reader| {
            let have_run = leases::states(reader)?;
            let mut overview = Overview::default();
            let mut listed = Vec::new();
            let mut rest = Vec::new();
            // Running peers come first here, so they are the last to be cut by the limit.
            for line in roster.in_order(reader)? {
                if line.state == PeerState::Awake {
                    overview.running += 1;
                }
                if listed.len() < limit
                    && have_run.contains_key(&line.id)
                    && ran_lately(reader, &line)?
                {
                    listed.push(line);
                } else {
                    rest.push(line);
                }
            }
            listed.sort_by_key(|line| line.born_seq);
            for line in rest {
                if overview.running == 0 && listed.len() < FILLED_TO.min(limit) {
                    listed.push(line);
                } else if have_run.contains_key(&line.id) {
                    overview.others += 1;
                } else {
                    overview.from_history += 1;
                }
            }
            for line in listed {
                overview.rows.push(OverviewRow::read(reader, &line.id, &mut prices)?);
            }
            Ok(overview)
        })
    }
}

fn ran_lately(reader: &Reader, line: &Line) -> Result<bool> {
    if line.state == PeerState::Awake {
        return Ok(true);
    }
    let ended_at = leases::latest_wake(reader, &line.id)?.and_then(|wake| wake.ended_at);
    Ok(ended_at.is_some_and(|at| reader.now() < at + LINGERS))
}
