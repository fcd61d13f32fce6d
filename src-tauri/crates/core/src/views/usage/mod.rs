//! `usage`: the team's tokens, and an estimate of their cost.

mod figures;
mod landed;
mod rows;
mod run;

use std::collections::BTreeSet;

pub use figures::{Sum, UsageFigures};
pub use landed::LandedBranch;
pub use rows::{UsageBy, UsageRow};
pub use run::of_run;

use crate::kernel::prelude::*;
use crate::record::usage::{self, Prices};
use crate::team::peers;

use landed::Landings;
use rows::Rows;

const DEFAULT_ROWS: u32 = 1000;

/// Show the tokens that agents have used, and an estimate of their cost
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowUsage {
    /// Only this peer's
    #[arg(long)]
    pub peer: Option<String>,
    /// Only this run's, by the id that `--by run` gives it in JSON
    #[arg(long, value_name = "ID")]
    pub run: Option<String>,
    /// Only what was used at or after this time
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// What each row is [default: peer]
    #[arg(long, value_enum)]
    pub by: Option<UsageBy>,
    /// The most rows to show [default: 1000]
    #[arg(long)]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub by: UsageBy,
    /// Of all rows, whatever the limit.
    pub total: UsageFigures,
    /// Days and runs come newest first, and the rest costliest first.
    pub rows: Vec<UsageRow>,
    /// Whether rows were left out.
    pub more: bool,
    /// The branches whose work reached a base branch in this span, newest first.
    pub landed: Vec<LandedBranch>,
    /// Whether earlier landings were not looked at.
    pub more_landed: bool,
    /// Models with tokens that `cost` leaves out.
    pub unpriced_models: Vec<String>,
    /// Whether parts of the logs could not be read, so that the counts may be too low.
    pub partial: bool,
    /// A log that could not be read at all counts as one line.
    pub skipped_lines: i64,
    /// A cost is an estimate from these prices, and from any in the config.
    pub prices: PriceList,
}

#[derive(Serialize, JsonSchema)]
pub struct PriceList {
    pub date: &'static str,
    pub source: &'static str,
}

impl Operation for ShowUsage {
    const NAME: &str = "usage";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "usage --by model --since \"30d ago\"";
    type Data = Usage;

    fn run(self, call: &Call) -> Result<Usage> {
        let limit = page_size(self.limit, DEFAULT_ROWS)?;
        let since = self.since.unwrap_or(Time::MIN);
        let by = self.by.unwrap_or(UsageBy::Peer);
        let mut prices = Prices::load(call)?;
        call.read(|reader| {
            let group = peers::group_or_team(reader, self.whose(reader)?.as_ref())?;
            let mut tallies = usage::tallies_since(reader, &group, since)?;
            let mut landings = Landings::default();
            match &self.run {
                Some(run) => tallies.retain(|tally| tally.session == *run),
                None => landings = landed::branches(reader, &group, since, &mut prices)?,
            }
            let mut total = Sum::default();
            let mut grouped = Rows::new(reader, by, &group)?;
            let mut unpriced_models = BTreeSet::new();
            for tally in &tallies {
                let cost = prices.cost(tally);
                total.add(tally, cost);
                grouped.add(tally, cost);
                if cost.is_none() {
                    unpriced_models.insert(tally.model.as_deref().unwrap_or("unknown"));
                }
            }
            let (rows, more) = grouped.finish(reader, limit)?;
            let skipped_lines = usage::skipped_lines(reader, &group, since)?;
            Ok(Usage {
                by,
                total: total.figures(),
                rows,
                more,
                landed: landings.branches,
                more_landed: landings.more,
                unpriced_models: unpriced_models.into_iter().map(str::to_owned).collect(),
                partial: skipped_lines > 0,
                skipped_lines,
                prices: PriceList { date: Prices::date(), source: Prices::source() },
            })
        })
    }
}

impl ShowUsage {
    /// `None` for the whole team.
    fn whose(&self, reader: &Reader) -> Result<Option<PeerId>> {
        let mut peer = None;
        if let Some(run) = &self.run {
            let Some(known) = usage::known_session(reader, run)? else {
                let cause = format!("no run has the id {:?}", text::clip(run, 40));
                return Err(Code::NotFound.because(cause));
            };
            peer = Some(known.peer);
        }
        if let Some(typed) = &self.peer {
            peer = Some(peers::resolve(reader, typed)?);
        }
        Ok(peer)
    }
}

pub struct UsageReports;

impl Concept for UsageReports {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowUsage]
    }
}
