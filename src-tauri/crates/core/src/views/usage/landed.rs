//! What each branch cost whose work has reached a base branch.

use std::collections::HashSet;

use super::UsageFigures;
use super::figures::Sum;
use crate::kernel::prelude::*;
use crate::record::activity;
use crate::record::deeds::DeedCommitted;
use crate::record::usage::{self, Prices};
use crate::sources::credit::DeedsLanded;
use crate::team::peers::Group;
use crate::team::{leases, repositories};

const LANDINGS_READ: usize = 100;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LandedBranch {
    pub branch: String,
    pub repository: Option<String>,
    pub landed_at: Time,
    /// The event of its latest landing.
    pub seq: Seq,
    /// All that was used on it, by any peer, up to the day of that landing. Its name may be used again.
    #[serde(flatten)]
    pub figures: UsageFigures,
}

#[derive(Default)]
pub struct Landings {
    pub branches: Vec<LandedBranch>,
    pub more: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Branch {
    repository: RepositoryId,
    name: String,
}

pub fn branches(
    reader: &Reader,
    group: &Group,
    since: Time,
    prices: &mut Prices,
) -> Result<Landings> {
    let latest = Filter::of::<DeedsLanded>().about(&group[..]).newest_first();
    let mut events = reader.events(latest.limit(LANDINGS_READ + 1))?;
    events.retain(|event| event.at >= since);
    let more = events.len() > LANDINGS_READ;
    events.truncate(LANDINGS_READ);

    let mut seen = HashSet::new();
    let mut branches = Vec::new();
    for event in events {
        let landing = event.entry::<DeedsLanded>()?;
        let base = landing.text(|base| &base.text);
        for &deed in &landing.refs.deeds {
            let Some(branch) = branch_of(reader, deed)? else { continue };
            let is_base = base == branch.name || base == format!("origin/{}", branch.name);
            if is_base || !seen.insert(branch.clone()) {
                continue;
            }
            let tallies =
                usage::tallies_of_branch(reader, &branch.repository, &branch.name, landing.at)?;
            if tallies.is_empty() {
                continue;
            }
            let mut sum = Sum::default();
            for tally in &tallies {
                sum.add(tally, prices.cost(tally));
            }
            branches.push(LandedBranch {
                repository: repositories::name(reader, &branch.repository)?,
                branch: branch.name,
                landed_at: landing.at,
                seq: landing.seq,
                figures: sum.figures(),
            });
        }
    }
    Ok(Landings { branches, more })
}

/// The branch that the commit's run was on when the commit was credited to it.
fn branch_of(reader: &Reader, deed: Seq) -> Result<Option<Branch>> {
    let Some(commit) = reader.event(deed)?.decode::<DeedCommitted>()? else { return Ok(None) };
    let name = match commit.refs.wake {
        None => usage::branch_of_logged(reader, deed)?,
        Some(wake) => match activity::last_branch(&reader.at(commit.recorded_at), wake)? {
            Some(name) => Some(name),
            None => leases::wake(reader, wake)?.place.branch,
        },
    };
    Ok(name.map(|name| Branch { repository: commit.refs.repository, name }))
}
