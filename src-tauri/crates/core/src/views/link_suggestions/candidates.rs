//! `peer links`: what is linked into a card and what could be, each with its addresses and dates.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::likely_links;
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::peers::{self, Member, Signature, short_name};
use crate::views::review;

const SAME_NAME: &str = "Only the name is the same.";
const FOUND: &str = "It matches the search.";

/// List the peers that are linked into one, and those that may be the same peer
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListLinks {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Instead of its namesakes, offer the peers with these words in a name, handle or address
    #[arg(long)]
    pub query: Option<String>,
    /// How many to offer [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct LinkList {
    /// The card's own peer.
    pub peer: LinkRecord,
    pub linked: Vec<LinkRecord>,
    /// The likely ones first, and then those with the most deeds.
    pub candidates: Vec<LinkRecord>,
    /// How many candidates there are, listed or not.
    pub total: usize,
}

/// One peer, as far as it helps to judge a link.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LinkRecord {
    pub id: PeerId,
    pub name: String,
    pub handle: Option<String>,
    pub signatures: Vec<Signature>,
    pub first_seen_at: Time,
    pub last_active_at: Option<Time>,
    /// Null for a linked peer, whose deeds count on the card.
    pub deeds: Option<i64>,
    /// Peers that were linked in one step share this: the event of its first link.
    pub batch: Option<Seq>,
    /// Whether more than a name speaks for linking it.
    pub likely: bool,
    /// Why it is a candidate.
    pub reason: Option<String>,
}

impl LinkRecord {
    fn of(reader: &Reader, member: Member) -> Result<LinkRecord> {
        let Member { id, parent, link_batch, born_at, last_at, .. } = member;
        let name = peers::name(reader, &id)?.map(|name| name.text);
        Ok(LinkRecord {
            name: name.unwrap_or_else(|| id.to_string()),
            handle: peers::present_handle(reader, &id)?,
            signatures: peers::own_signatures(reader, &id)?,
            first_seen_at: born_at,
            last_active_at: last_at,
            deeds: if parent.is_none() { Some(deeds::count(reader, &id)?) } else { None },
            batch: link_batch,
            likely: false,
            reason: None,
            id,
        })
    }
}

impl Operation for ListLinks {
    const NAME: &str = "peer.links";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "peer links furiosa";
    type Data = LinkList;

    fn run(self, call: &Call) -> Result<LinkList> {
        let limit = page_size(self.limit, 50)?;
        let query = text::optional_prose("the query", self.query.as_deref())?;
        call.read(|reader| {
            let card = peers::resolve(reader, &self.peer)?;
            let mut linked = Vec::new();
            for member in peers::members(reader, &peers::group(reader, &card)?)? {
                linked.push(LinkRecord::of(reader, member)?);
            }
            let own = linked.iter().position(|record| record.id == card);
            let peer = linked.remove(own.expect("a group holds its own peer"));

            let mut candidates = Vec::new();
            if limit > 0 {
                candidates = candidates_for(reader, &peer, query.as_deref())?;
            }
            let total = candidates.len();
            candidates.truncate(limit);
            Ok(LinkList { peer, linked, candidates, total })
        })
    }
}

struct Offer {
    card: PeerId,
    reason: String,
    likely: bool,
}

fn candidates_for(
    reader: &Reader,
    own: &LinkRecord,
    query: Option<&str>,
) -> Result<Vec<LinkRecord>> {
    let mut offers = likely_offers(reader, &own.id)?;
    if let Some(query) = query {
        for (card, _) in peers::matching(reader, query)? {
            offers.push(Offer { card, reason: FOUND.into(), likely: false });
        }
    } else {
        let own_name = short_name(&own.name);
        for byline in peers::bylines(reader)? {
            if !own_name.is_empty() && short_name(&byline.name) == own_name {
                offers.push(Offer { card: byline.card, reason: SAME_NAME.into(), likely: false });
            }
        }
    }

    let mut seen = HashSet::from([own.id.clone()]);
    let mut candidates = Vec::new();
    for Offer { card, reason, likely } in offers {
        if seen.insert(card.clone())
            && let Some(member) = peers::member(reader, &card)?
        {
            candidates.push(LinkRecord {
                likely,
                reason: Some(reason),
                ..LinkRecord::of(reader, member)?
            });
        }
    }
    candidates.sort_by_key(|record| Reverse((record.likely, record.deeds)));
    Ok(candidates)
}

/// The cards that the review queue would link with this one, or into the same card as this one.
fn likely_offers(reader: &Reader, card: &PeerId) -> Result<Vec<Offer>> {
    let mut suggestions = Vec::new();
    for item in likely_links(reader)? {
        if let Some(main) = item.other
            && review::resolution(reader, &item.id)?.is_none()
        {
            suggestions
                .push((main.id, Offer { card: item.peer.id, reason: item.detail, likely: true }));
        }
    }
    let mut mains = HashSet::from([card.clone()]);
    let mut offers = Vec::new();
    for (main, offer) in suggestions.iter().filter(|(_, offer)| offer.card == *card) {
        mains.insert(main.clone());
        offers.push(Offer { card: main.clone(), reason: offer.reason.clone(), likely: true });
    }
    for (main, offer) in suggestions {
        if mains.contains(&main) {
            offers.push(offer);
        }
    }
    Ok(offers)
}
