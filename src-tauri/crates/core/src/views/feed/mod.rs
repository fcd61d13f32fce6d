//! `feed`: one line for each thing that happened, in the order of time. `log` has every event.

mod lines;

pub use lines::{FeedLine, ROUTINE};

use crate::kernel::prelude::*;
use crate::views::history::{Block, Period};

/// The most lines that one request may ask for.
const LINE_LIMIT: usize = 1000;
/// The most blocks of the trail that are read for them.
const BLOCKS_READ: usize = 400;

pub struct Feeds;

impl Concept for Feeds {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Feed]
    }
}

/// List what happened, one line for each thing, newest first
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Feed {
    /// Only what happened at or after this time
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
    /// Start with the oldest
    #[arg(long)]
    pub oldest_first: bool,
    /// How many to list, up to 1000 [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct FeedData {
    pub lines: Vec<FeedLine>,
    /// Whether any of the period was left out.
    pub more: bool,
}

impl Operation for Feed {
    const NAME: &str = "feed";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "feed --since \"9h ago\" --oldest-first";
    type Data = FeedData;

    fn run(self, call: &Call) -> Result<FeedData> {
        let limit = page_size(self.limit, 50)?;
        if limit > LINE_LIMIT {
            let cause = format!("a limit of {limit} is over the most, {LINE_LIMIT}");
            return Err(Code::TooLarge.because(cause));
        }
        call.read_as_of(self.as_of, |reader| {
            let until = self.as_of.unwrap_or(reader.horizon());
            let period = Period { since: self.since.unwrap_or(Time::MIN), until };
            let blocks = if self.oldest_first {
                period.earliest_blocks(reader, BLOCKS_READ + 1)?
            } else {
                period.latest_blocks(reader, BLOCKS_READ + 1)?
            };
            let events = self.first_events(reader, &blocks, limit + 1)?;
            let more = events.len() > limit || blocks.len() > BLOCKS_READ;
            let mut lines = Vec::new();
            for event in events.into_iter().take(limit) {
                lines.push(FeedLine::of(reader, event)?);
            }
            Ok(FeedData { lines, more })
        })
    }
}

impl Feed {
    /// Turns a time or a seq into a number that is least for what is listed first.
    fn place(&self, value: i64) -> i64 {
        if self.oldest_first { value } else { -value }
    }

    fn best_place_in(&self, block: &Block) -> i64 {
        let first = if self.oldest_first { block.earliest } else { block.latest };
        self.place(first.millis())
    }

    /// Reads blocks until no later one can hold anything that comes before what has been found.
    fn first_events(&self, reader: &Reader, blocks: &[Block], wanted: usize) -> Result<Vec<Event>> {
        let mut found: Vec<Event> = Vec::new();
        for block in blocks.iter().take(BLOCKS_READ) {
            if let Some(last) = found.get(wanted - 1)
                && self.place(last.at.millis()) <= self.best_place_in(block)
            {
                break;
            }
            for event in block.events(reader, Filter::all().except_kinds(ROUTINE))? {
                if lines::is_news(reader, &event)? {
                    found.push(event);
                }
            }
            found.sort_by_key(|event| (self.place(event.at.millis()), self.place(event.seq)));
            found.truncate(wanted);
        }
        Ok(found)
    }
}
