//! One row of the Overview: a card, and the figures of its latest run.

use crate::kernel::prelude::*;
use crate::record::activity::{self, Stretch};
use crate::record::deeds;
use crate::record::usage::Prices;
use crate::team::leases::Wake;
use crate::views::roster::{Card, card};
use crate::views::usage::{self, UsageFigures};

/// How far back a row shows when its agent was working.
const WORK_SHOWN: Span = Span::minutes(6 * 60);

#[derive(Serialize, JsonSchema)]
pub struct OverviewRow {
    pub card: Card,
    /// Null for a peer that has never run under Wakeline.
    pub run: Option<RunFigures>,
}

#[derive(Serialize, JsonSchema)]
pub struct RunFigures {
    pub commits: i64,
    /// Null if no usage is known, and for a past moment.
    pub usage: Option<UsageFigures>,
    /// When it was working in the last six hours, oldest first.
    pub worked: Vec<Stretch>,
}

impl OverviewRow {
    pub(super) fn read(reader: &Reader, peer: &PeerId, prices: &mut Prices) -> Result<OverviewRow> {
        let card = card(reader, peer)?;
        let run = match &card.wake {
            Some(view) => Some(RunFigures::read(reader, &view.wake, prices)?),
            None => None,
        };
        Ok(OverviewRow { card, run })
    }
}

impl RunFigures {
    fn read(reader: &Reader, wake: &Wake, prices: &mut Prices) -> Result<RunFigures> {
        Ok(RunFigures {
            commits: deeds::commits_of_wake(reader, &wake.peer, wake.id, wake.began_at)?,
            usage: usage::of_run(reader, wake, prices)?,
            worked: activity::worked(reader, wake, reader.now() - WORK_SHOWN.duration())?,
        })
    }
}
