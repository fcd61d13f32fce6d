//! `digest`: what each peer was asked, did, landed and spent in a period, and where it is stuck.

mod gather;
mod markdown;
mod scope;

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::usage::Prices;
use crate::team::repositories;
use crate::views::history::Period;
use crate::views::usage::UsageFigures;
use scope::Scope;

const USUAL_PERIOD: Span = Span::days(1);

pub struct Digests;

impl Concept for Digests {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowDigest]
    }
}

/// Sum up what happened while you were away, as Markdown
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowDigest {
    /// When you left [default: 24h ago]
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// End the period at this time, and tell what was stuck or ready then
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
    /// Only what happened in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
    /// How many peers to tell of [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    pub since: Time,
    /// Null if the period runs up to now.
    pub until: Option<Time>,
    /// The name of the repository that it is narrowed to.
    pub repository: Option<String>,
    /// Of all peers, whatever the limit.
    pub totals: DigestTotals,
    /// Those that are stuck come first, the most urgent leading, then those with work to merge, then the busiest.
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
    /// If another peer bears the same name: whose address this one commits under.
    pub with: Option<String>,
    /// The tasks that it was given or handed, or else the one that it was still on.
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
        Ok(Some(Refresh::team(self.as_of)))
    }

    fn run(self, call: &Call) -> Result<Digest> {
        let limit = page_size(self.limit, 50)?;
        let mut prices = Prices::load(call)?;
        call.read_as_of(self.as_of, |reader| {
            let since = self.since.unwrap_or(reader.now() - USUAL_PERIOD.duration());
            let until = self.as_of.unwrap_or(reader.latest_reading());
            if since > until {
                let end = if self.as_of.is_some() {
                    "is after the period's end"
                } else {
                    "has yet to come"
                };
                return Err(Code::Invalid.because(format!("{since} {end}")));
            }
            let repository = match &self.repository {
                Some(typed) => Some(repositories::resolve(reader, typed)?),
                None => None,
            };
            let scope = Scope::new(reader, repository)?;
            let (totals, peers) =
                gather::gather(reader, Period { since, until }, &scope, &mut prices, limit)?;
            let mut digest = Digest {
                since,
                until: self.as_of,
                repository: repositories::name_if_any(reader, scope.repository.as_ref())?,
                peers_omitted: totals.peers - peers.len(),
                totals,
                peers,
                text: String::new(),
            };
            digest.text = markdown::of(&digest);
            Ok(digest)
        })
    }
}
