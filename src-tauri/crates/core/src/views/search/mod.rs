//! Full-text search over peers' names and the events that the caller may read.

mod index;

pub use index::compact;

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers;
use crate::views::history::EventView;

const WORDS_LIMIT: usize = 64;
/// So that a common name leaves room for deeds.
const PEERS_SHOWN: usize = 8;

pub struct Searches;

impl Concept for Searches {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Search]
    }

    fn views(&self) -> &'static str {
        index::TABLES
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        index::add(fold, events)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        index::forget(fold, event)
    }
}

/// Find peers, former names, deeds, notes and claims
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Search {
    /// Plain words, all of which must occur. The last may be the start of a word
    #[arg(allow_hyphen_values = true)]
    pub query: String,
    /// Only this peer's records
    #[arg(long)]
    pub peer: Option<String>,
    /// How many to list [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct Hit {
    /// `peer` for a name, former name, handle or address; otherwise the event's kind.
    pub kind: String,
    pub seq: Seq,
    pub at: Time,
    #[schemars(with = "Who")]
    pub peer: Who<Id>,
    /// What happened, to be read after the peer's name.
    pub verb: String,
    /// The line that matched.
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Hits {
    /// Peers first, then the newest events.
    pub hits: Vec<Hit>,
    /// Whether more were found.
    pub more: bool,
}

impl Operation for Search {
    const NAME: &str = "search";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "search \"queue back off\"";
    type Data = Hits;

    fn run(self, call: &Call) -> Result<Hits> {
        let limit = page_size(self.limit, 20)?;
        let query = text::prose("the query", &self.query)?;
        let words = text::normalised(&query);
        let words: Vec<&str> = words.split_whitespace().collect();
        if words.len() > WORDS_LIMIT {
            return Err(Code::TooLarge.because(format!(
                "the query has {} words, and the limit is {WORDS_LIMIT}",
                words.len()
            )));
        }
        call.read_as_of(self.as_of, |reader| {
            let peer = self.peer.as_deref().map(|peer| peers::resolve(reader, peer)).transpose()?;
            let mut hits = if peer.is_none() { peer_hits(reader, &query)? } else { Vec::new() };
            let more_peers = hits.drain(hits.len().min(PEERS_SHOWN)..).count() > 0;
            hits.extend(event_hits(reader, &words, peer.as_ref(), limit + 1)?);
            let more = hits.drain(hits.len().min(limit)..).count() > 0;
            Ok(Hits { hits, more: more || more_peers })
        })
    }
}

fn peer_hits(reader: &Reader, query: &str) -> Result<Vec<Hit>> {
    let hit = |(peer, label): (PeerId, peers::Name)| {
        let is_former = peers::name_given_by(reader, label.seq)?.as_ref() == Some(&label.text)
            && peers::name(reader, &peer)?.is_some_and(|name| name.text != label.text);
        let verb = if is_former { "was known as" } else { "is known as" };
        let (seq, at, peer) =
            (label.seq, reader.event(label.seq)?.at, peers::whoever(reader, &peer.to_id())?);
        Ok(Hit { kind: "peer".into(), seq, at, peer, verb: verb.into(), text: label.text })
    };
    peers::matching(reader, query)?.into_iter().take(PEERS_SHOWN + 1).map(hit).collect()
}

fn event_hits(
    reader: &Reader,
    words: &[&str],
    peer: Option<&PeerId>,
    limit: usize,
) -> Result<Vec<Hit>> {
    let hit = |seq| {
        let event = reader.event(seq)?;
        let whole = index::text_of(reader, &event)?.unwrap_or_default();
        let matches = |line: &&str| {
            text::normalised(line)
                .split(' ')
                .filter(|word| words.iter().any(|wanted| word.starts_with(wanted)))
                .count()
        };
        let line = whole.lines().rev().max_by_key(matches).unwrap_or_default();
        let EventView { kind, at, subject, verb, .. } = EventView::of(reader, event)?;
        Ok(Hit { kind, seq, at, peer: subject, verb, text: text::headline(line.trim()) })
    };
    index::find(reader, words, peer, limit)?.into_iter().map(hit).collect()
}
