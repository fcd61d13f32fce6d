//! Full-text search. The index holds words and no text, and a hit is checked against its event's tier.

use crate::history::EventView;
use crate::kernel::known_kinds;
use crate::kernel::prelude::*;
use crate::peers::{self, Who};

const WORDS_LIMIT: usize = 64;
/// So that a common name leaves room for deeds.
const PEERS_SHOWN: usize = 8;

pub struct Searches;

/// A kind that only a newer Wakeline knows has none.
fn text_of(event: &Event) -> Result<Option<String>> {
    known_kinds().get(event.kind.as_str()).map_or(Ok(None), |kind| (kind.searchable)(event))
}

fn words_of(event: &Event) -> Result<Option<String>> {
    Ok(text_of(event)?.map(|text| text::normalised(&text)).filter(|words| !words.is_empty()))
}

impl Concept for Searches {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Search]
    }

    fn tables(&self) -> &'static str {
        "CREATE VIRTUAL TABLE view.search USING fts5 (words, content = '', columnsize = 0, detail = none, tokenize = ascii);"
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        for event in events {
            if let Some(words) = words_of(event)? {
                fold.execute(
                    "INSERT INTO view.search (rowid, words) VALUES (?1, ?2)",
                    (event.seq, words),
                )?;
            }
        }
        Ok(())
    }

    /// The words stay in the index's pages until [`compact`] runs.
    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(words) = words_of(event)? {
            fold.execute(
                "INSERT INTO view.search (view.search, rowid, words) VALUES ('delete', ?1, ?2)",
                (event.seq, words),
            )?;
        }
        Ok(())
    }
}

/// Merges the index into one segment, which drops the words of erased events.
pub fn compact(writer: &Writer) -> Result<()> {
    writer.execute("INSERT INTO view.search (view.search) VALUES ('optimize')", [])?;
    Ok(())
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
    pub peer: Who,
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
    let hit = |(peer, label): (Id, peers::Name)| {
        let is_former = reader.exists(
            "SELECT 1 FROM view.names WHERE seq = ?1 AND name = ?2",
            (label.seq, &label.text),
        )? && peers::name(reader, &peer)?
            .is_some_and(|name| name.text != label.text);
        let verb = if is_former { "was known as" } else { "is known as" };
        let (seq, at, peer) = (label.seq, reader.event(label.seq)?.at, peers::who(reader, &peer)?);
        Ok(Hit { kind: "peer".into(), seq, at, peer, verb: verb.into(), text: label.text })
    };
    peers::matching(reader, query)?.into_iter().take(PEERS_SHOWN + 1).map(hit).collect()
}

fn event_hits(
    reader: &Reader,
    words: &[&str],
    peer: Option<&Id>,
    limit: usize,
) -> Result<Vec<Hit>> {
    if words.is_empty() {
        return Ok(Vec::new());
    }
    // Normalised words hold no quote or operator, so the query is only ever text.
    let expression = format!("\"{}\"*", words.join("\" \""));
    let found = format!(
        "SELECT seq FROM view.search CROSS JOIN events ON seq = view.search.rowid
         WHERE view.search MATCH ?2 AND (tier = 'shared' OR subject = ?3) AND (?1 IS NULL OR subject IN {})
           AND (?4 IS NULL OR unixepoch(at, 'subsec') * 1000 < ?4 + 0.5)
         ORDER BY view.search.rowid DESC LIMIT ?5",
        peers::GROUP
    );
    let moment = Some(reader.moment).filter(|_| !reader.is_present());
    let hit = |seq| {
        let event = reader.event(seq)?;
        let whole = text_of(&event)?.unwrap_or_default();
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
    reader
        .values(&found, (peer, expression, reader.viewer(), moment, limit as i64))?
        .into_iter()
        .map(hit)
        .collect()
}
