//! `wake list` and `wake show`.

use super::{WakeReport, WakeView, wake_report};
use crate::kernel::prelude::*;
use crate::team::{leases, peers};

/// List a peer's runs, newest first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListWakes {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// How many to list [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct WakeList {
    pub wakes: Vec<WakeView>,
    /// Whether older ones were left out.
    pub more: bool,
}

impl Operation for ListWakes {
    const NAME: &str = "wake.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "wake list heron";
    type Data = WakeList;

    fn run(self, call: &Call) -> Result<WakeList> {
        let limit = page_size(self.limit, 20)?;
        call.read_as_of(self.as_of, |reader| {
            let peer = peers::resolve(reader, &self.peer)?;
            let newest = leases::newest_wakes(reader, &peer, limit + 1)?;
            let mut wakes = Vec::new();
            for id in newest.iter().take(limit) {
                wakes.push(WakeView::of(reader, leases::wake(reader, *id)?)?);
            }
            Ok(WakeList { wakes, more: newest.len() > limit })
        })
    }
}

/// Show one run: how it ended, what it left, and what its identity pack made of its work
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowWake {
    /// The run's number, as `wake list` shows it
    pub wake: WakeId,
}

impl Operation for ShowWake {
    const NAME: &str = "wake.show";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "wake show 42";
    type Data = WakeReport;

    fn run(self, call: &Call) -> Result<WakeReport> {
        call.read(|reader| wake_report(reader, self.wake))
    }
}
