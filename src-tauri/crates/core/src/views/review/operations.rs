//! `review list` and `review resolve`.

use std::cmp::Reverse;

use super::{ReviewResolved, Verdict, resolution};
use crate::contract::{ReviewItem, ReviewKind, contributors};
use crate::kernel::prelude::*;
use crate::team::peers;

fn open_items(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let mut items = Vec::new();
    for contributor in contributors(reader) {
        for item in contributor.review(reader)? {
            if resolution(reader, &item.id)?.is_none() {
                items.push(item);
            }
        }
    }
    items.sort_by_key(|item| (item.kind, Reverse(item.at)));
    Ok(items)
}

/// List losses, unclassified divergences, probe signals, open name rounds, likely links and uncertain credit
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListReview {
    /// Only those about this peer
    #[arg(long)]
    pub peer: Option<String>,
    /// Only items of this kind
    #[arg(long, value_name = "K")]
    pub kind: Option<ReviewKind>,
    /// How many to list [default: 100]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// How many to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<u32>,
    /// Show the queue as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReviewList {
    /// By kind, then newest first.
    pub items: Vec<ReviewItem>,
    /// How many match, listed or not.
    pub total: usize,
    /// How many there are of each kind, whichever kind was asked for.
    pub kinds: Vec<KindCount>,
}

#[derive(Serialize, JsonSchema)]
pub struct KindCount {
    pub kind: ReviewKind,
    pub count: usize,
}

impl Operation for ListReview {
    const NAME: &str = "review.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "review list --kind loss";
    type Data = ReviewList;

    fn run(self, call: &Call) -> Result<ReviewList> {
        let limit = page_size(self.limit, 100)?;
        call.read_as_of(self.as_of, |reader| {
            let mut items = open_items(reader)?;
            if let Some(typed) = &self.peer {
                let peer = peers::resolve(reader, typed)?;
                items.retain(|item| {
                    item.peer.id == peer
                        || item.other.as_ref().is_some_and(|other| other.id == peer)
                });
            }
            let kinds = items
                .chunk_by(|a, b| a.kind == b.kind)
                .map(|same| KindCount { kind: same[0].kind, count: same.len() })
                .collect();
            items.retain(|item| self.kind.is_none_or(|kind| item.kind == kind));
            let total = items.len();
            let offset = self.offset.unwrap_or_default() as usize;
            let items = items.into_iter().skip(offset).take(limit).collect();
            Ok(ReviewList { items, total, kinds })
        })
    }
}

/// Take an item off the review queue. Nothing about the peer changes
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// As `review list` shows it
    pub id: String,
    /// What it turned out to be [default: noted]
    #[arg(long)]
    pub verdict: Option<Verdict>,
    /// Why, in a few words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Resolution {
    /// The event that records it.
    pub seq: Seq,
    pub verdict: Verdict,
    pub item: ReviewItem,
}

impl Operation for Resolve {
    const NAME: &str = "review.resolve";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str =
        "review resolve 48190 --verdict growth --reason \"It has moved on to the timeline\"";
    type Data = Resolution;

    fn run(self, call: &Call) -> Result<Resolution> {
        let id = text::label("the id", &self.id)?;
        let verdict = self.verdict.unwrap_or_default();
        let text = text::optional_prose("the reason", self.reason.as_deref())?.unwrap_or_default();
        call.write(|writer| {
            let item = open_item(writer, id.trim_start_matches('#'))?;
            if peers::is_calling(writer, &item.peer.id)? {
                return Err(Code::Denied.because(
                    "an item about a peer is for the operator or another peer to resolve",
                ));
            }
            if item.kind == ReviewKind::Link && call.peer().is_some() {
                return Err(Code::Denied.because("links are for the operator to decide"));
            }
            if item.kind == ReviewKind::Credit {
                return Err(Code::Invalid
                    .because("credit for a commit is accepted or declined")
                    .hint(
                        "The operator runs `wakeline credit accept ID` or `credit decline ID`.",
                    ));
            }
            if verdict == Verdict::Growth
                && !matches!(item.kind, ReviewKind::Loss | ReviewKind::Unclassified)
            {
                return Err(Code::Invalid.because(
                    "only a loss or an unclassified divergence can turn out to be growth",
                ));
            }
            let resolved = ReviewResolved { item: item.id.clone(), kind: item.kind, verdict };
            let seq = writer.append(Draft::new(&item.peer.id, resolved, Text { text }))?;
            Ok(Resolution { seq, verdict, item })
        })
    }
}

fn open_item(reader: &Reader, id: &str) -> Result<ReviewItem> {
    if let Some(seq) = resolution(reader, id)? {
        return Err(Code::Conflict
            .because(format!("item {id} was already resolved, in event {seq}"))
            .at_seq(seq));
    }
    let item = open_items(reader)?.into_iter().find(|item| item.id == id);
    item.ok_or_else(|| {
        Code::NotFound
            .because(format!("no open review item has the id {id:?}"))
            .hint("See `wakeline review list`.")
    })
}
