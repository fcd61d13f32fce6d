//! `digest`: what each peer was asked, did, landed and spent in a period, and where it is stuck.

mod gather;
mod markdown;

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::usage::Prices;
use crate::views::history::Period;
use crate::views::usage::UsageFigures;

const USUAL_PERIOD: Span = Span::days(1);

pub struct Digests;

impl Concept for Digests {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowDigest]
    }
}

/// Sum up what happened while you were away, as Markdown
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowDigest {
    /// When you left [default: 24h ago]
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// How many peers to tell of [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    pub since: Time,
    /// Of all peers, whatever the limit.
    pub totals: DigestTotals,
    /// Those that are stuck come first, then those with work to merge, then the busiest.
    pub peers: Vec<PeerDigest>,
    pub peers_omitted: usize,
    /// All of this as Markdown.
    pub text: String,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct DigestTotals {
    pub peers: usize,
    pub commits: usize,
    /// Commits that reached a base branch in the period, whenever they were made.
    pub landed: usize,
    /// Branches that are ready to merge now.
    pub ready: usize,
    pub crashes: usize,
    pub spent: UsageFigures,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PeerDigest {
    pub peer: Who,
    /// The tasks that it was given, or else the one that it was still on.
    pub asked: DigestList,
    /// Its commits, and the work that it recorded.
    pub done: DigestList,
    pub commits: usize,
    pub landed: DigestList,
    /// Its crashes and blockers in the period, and what it needs now.
    pub stuck: DigestList,
    /// Its finished work, if that can be merged now.
    pub ready: Option<DigestItem>,
    pub last_said: Option<DigestItem>,
    /// Null if no usage was logged, which is not to say that it was free.
    pub spent: Option<UsageFigures>,
}

/// The latest few, oldest first.
#[derive(Default, Serialize, JsonSchema)]
pub struct DigestList {
    pub items: Vec<DigestItem>,
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct DigestItem {
    /// The event behind it, and its kind.
    pub seq: Seq,
    pub kind: String,
    pub at: Time,
    pub text: String,
}

impl Operation for ShowDigest {
    const NAME: &str = "digest";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "digest --since \"9h ago\"";
    type Data = Digest;

    fn refresh(&self, _: &Call) -> Result<Option<Refresh>> {
        Ok(Some(Refresh::team(None)))
    }

    fn run(self, call: &Call) -> Result<Digest> {
        let limit = page_size(self.limit, 50)?;
        let mut prices = Prices::load(call)?;
        call.read(|reader| {
            let since = self.since.unwrap_or(reader.now() - USUAL_PERIOD.duration());
            if reader.is_ahead(since) {
                return Err(Code::Invalid.because(format!("{since} has yet to come")));
            }
            let period = Period { since, until: reader.latest_reading() };
            let (totals, peers) = gather::gather(reader, period, &mut prices, limit)?;
            let peers_omitted = totals.peers - peers.len();
            let mut digest = Digest { since, totals, peers, peers_omitted, text: String::new() };
            digest.text = markdown::of(&digest);
            Ok(digest)
        })
    }
}
