//! The index of words. It holds no text, and a hit is checked against its event's tier.
//!
//! Adding to it costs several pages however little is added, so events go in a block at a time,
//! and a search reads the few after the last whole block itself.

use super::words;
use crate::kernel::prelude::*;
use crate::team::peers::{self, Group};

const BLOCK: Seq = 64;

pub const TABLES: &str = "CREATE VIRTUAL TABLE view.search
    USING fts5 (words, content = '', columnsize = 0, detail = none, tokenize = ascii);";

/// The last event that is in the index when the trail ends at `head`.
fn indexed_through(head: Seq) -> Seq {
    head - head % BLOCK
}

/// A kind that only a newer Wakeline knows has none.
pub fn text_of(db: &Db, event: &Event) -> Result<Option<String>> {
    match db.product().kinds().get(event.kind.as_str()) {
        Some(kind) => (kind.searchable)(event),
        None => Ok(None),
    }
}

fn words_of(db: &Db, event: &Event) -> Result<Option<String>> {
    let Some(text) = text_of(db, event)? else { return Ok(None) };
    let words = words::of(&text);
    Ok(if words.is_empty() { None } else { Some(words) })
}

/// Adds the blocks that these consecutive events complete.
pub fn add(fold: &Fold, events: &[Event]) -> Result<()> {
    let (Some(first), Some(last)) = (events.first(), events.last()) else { return Ok(()) };
    let after = indexed_through(first.seq - 1);
    let through = indexed_through(last.seq);
    if after == through {
        return Ok(());
    }
    let waiting = fold.events(Filter::all().after(after).before(first.seq))?;
    for event in waiting.iter().chain(events).take_while(|event| event.seq <= through) {
        if let Some(words) = words_of(fold, event)? {
            let insert = "INSERT INTO view.search (rowid, words) VALUES (?1, ?2)";
            fold.execute(insert, (event.seq, words))?;
        }
    }
    Ok(())
}

/// The words stay in the index's pages until [`compact`] runs.
pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if event.seq <= indexed_through(fold.last_seq())
        && let Some(words) = words_of(fold, event)?
    {
        let delete =
            "INSERT INTO view.search (view.search, rowid, words) VALUES ('delete', ?1, ?2)";
        fold.execute(delete, (event.seq, words))?;
    }
    Ok(())
}

/// Merges the index into one segment, which drops the words of erased events.
pub fn compact(writer: &Writer) -> Result<()> {
    writer.execute("INSERT INTO view.search (view.search) VALUES ('optimize')", [])?;
    Ok(())
}

/// The newest events that the reader may see and that hold all the normalised `words`.
/// The last may be the start of a word.
pub fn find(
    reader: &Reader,
    words: &[&str],
    peer: Option<&PeerId>,
    limit: usize,
) -> Result<Vec<Seq>> {
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let group = match peer {
        Some(peer) => Some(peers::group(reader, peer)?),
        None => None,
    };
    let mut found = Vec::new();
    let unindexed = Filter::all().after(indexed_through(reader.last_seq()));
    for event in reader.events(visible(reader, group.as_ref(), unindexed))? {
        if holds_all(&words_of(reader, &event)?.unwrap_or_default(), words) {
            found.push(event.seq);
        }
    }

    // Normalised words hold no quote or operator, so the query is only ever text.
    let expression = format!("\"{}\"*", words.join("\" \""));
    let matches = "SELECT rowid FROM view.search WHERE view.search MATCH ?1 AND rowid < ?2
                   ORDER BY rowid DESC LIMIT ?3";
    let mut before = Seq::MAX;
    let mut page_size = limit;
    while found.len() < limit {
        let page: Vec<Seq> = reader.values(matches, (&expression, before, page_size as i64))?;
        let readable = visible(reader, group.as_ref(), Filter::among(&page));
        found.extend(reader.seqs(readable.limit(limit))?);
        match page.last() {
            Some(oldest) if page.len() == page_size => before = *oldest,
            _ => break,
        }
        // Each page runs the match again, so few and growing pages cost least.
        page_size *= 16;
    }
    found.truncate(limit);
    Ok(found)
}

fn visible<'a>(reader: &Reader<'a>, group: Option<&'a Group>, filter: Filter<'a>) -> Filter<'a> {
    let mut filter = filter.readable_by(reader.viewer()).newest_first();
    if let Some(group) = group {
        filter = filter.about(group);
    }
    if !reader.is_present() {
        filter = filter.happened_by(reader.moment);
    }
    filter
}

fn holds_all(held: &str, wanted: &[&str]) -> bool {
    let Some((start, whole)) = wanted.split_last() else { return false };
    held.split(' ').any(|word| word.starts_with(start))
        && whole.iter().all(|wanted| held.split(' ').any(|word| word == *wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_must_occur_and_only_the_last_may_be_a_start() {
        let held = "the queue backs off";
        assert!(holds_all(held, &["off", "que"]));
        assert!(!holds_all(held, &["que", "off"]));
        assert!(!holds_all(held, &["queue", "ack"]));
        assert!(!holds_all(held, &[]));
    }

    #[test]
    fn only_whole_blocks_are_indexed() {
        assert_eq!([63, 64, 127, 128].map(indexed_through), [0, 64, 64, 128]);
    }
}
