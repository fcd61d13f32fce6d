//! Full-text search over peers' names and the events that the caller may read.

mod index;
mod words;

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

/// Find peers, former names, commits, notes and claims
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
    /// For a peer whose name another bears too: whose address it commits under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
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
            let peer = match &self.peer {
                Some(typed) => Some(peers::resolve(reader, typed)?),
                None => None,
            };
            let mut hits = if peer.is_none() { peer_hits(reader, &query)? } else { Vec::new() };
            let more_peers = hits.len() > PEERS_SHOWN;
            hits.truncate(PEERS_SHOWN);
            hits.extend(event_hits(reader, &words, peer.as_ref(), limit + 1)?);
            let more = more_peers || hits.len() > limit;
            hits.truncate(limit);
            Ok(Hits { hits, more })
        })
    }
}

fn peer_hits(reader: &Reader, query: &str) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    for (peer, label) in peers::matching(reader, query)?.into_iter().take(PEERS_SHOWN + 1) {
        let is_former = peers::name_given_by(reader, label.seq)?.as_ref() == Some(&label.text)
            && peers::name(reader, &peer)?.is_some_and(|name| name.text != label.text);
        let verb = if is_former { "was known as" } else { "is known as" };
        let who = peers::whoever(reader, &peer.to_id())?;
        hits.push(Hit {
            kind: "peer".into(),
            seq: label.seq,
            at: reader.event(label.seq)?.at,
            with: peers::told_apart_by(reader, &peers::group(reader, &peer)?, &peer, &who.name)?,
            peer: who,
            verb: verb.into(),
            text: label.text,
        });
    }
    Ok(hits)
}

fn event_hits(
    reader: &Reader,
    words: &[&str],
    peer: Option<&PeerId>,
    limit: usize,
) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    for seq in index::find(reader, words, peer, limit)? {
        let event = reader.event(seq)?;
        let whole = index::text_of(reader, &event)?.unwrap_or_default();
        let text = text::headline(best_line(&whole, words).trim());
        let EventView { kind, at, subject, verb, .. } = EventView::of(reader, event)?;
        hits.push(Hit { kind, seq, at, peer: subject, with: None, verb, text });
    }
    Ok(hits)
}

/// The first of the lines with the most words that start like one of `wanted`.
fn best_line<'t>(whole: &'t str, wanted: &[&str]) -> &'t str {
    let mut best = whole.lines().next().unwrap_or_default();
    let mut most = 0;
    for line in whole.lines() {
        let held = words::of(line);
        let matching = held
            .split(' ')
            .filter(|word| wanted.iter().any(|start| word.starts_with(start)))
            .count();
        if matching > most {
            best = line;
            most = matching;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_shows_the_first_line_that_matches_best() {
        let whole = "Tidy the queue\nQueues back off\nThe queue is back";
        assert_eq!(best_line(whole, &["queue", "back"]), "Queues back off");
        assert_eq!(best_line(whole, &["heron"]), "Tidy the queue");
    }
}
