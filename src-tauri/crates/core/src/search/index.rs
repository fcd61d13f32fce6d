//! The index of words. It holds no text, and a hit is checked against its event's tier.
//!
//! Adding to it costs several pages however little is added, so events go in a block at a time,
//! and a search reads the few after the last whole block itself.

use crate::kernel::known_kinds;
use crate::kernel::prelude::*;
use crate::peers::GROUP;

const BLOCK: Seq = 64;

pub const TABLES: &str = "CREATE VIRTUAL TABLE view.search
    USING fts5 (words, content = '', columnsize = 0, detail = none, tokenize = ascii);";

/// The last event that is in the index when the trail ends at `head`.
fn indexed_through(head: Seq) -> Seq {
    head - head % BLOCK
}

/// A kind that only a newer Wakeline knows has none.
pub fn text_of(event: &Event) -> Result<Option<String>> {
    known_kinds().get(event.kind.as_str()).map_or(Ok(None), |kind| (kind.searchable)(event))
}

fn words_of(event: &Event) -> Result<Option<String>> {
    Ok(text_of(event)?.map(|text| text::normalised(&text)).filter(|words| !words.is_empty()))
}

/// Adds the blocks that these consecutive events complete.
pub fn add(fold: &Fold, events: &[Event]) -> Result<()> {
    let (Some(first), Some(last)) = (events.first(), events.last()) else { return Ok(()) };
    let (after, through) = (indexed_through(first.seq - 1), indexed_through(last.seq));
    if after == through {
        return Ok(());
    }
    let waiting = fold.stored_events("seq > ?1 AND seq < ?2 ORDER BY seq", (after, first.seq))?;
    for event in waiting.iter().chain(events).take_while(|event| event.seq <= through) {
        if let Some(words) = words_of(event)? {
            let insert = "INSERT INTO view.search (rowid, words) VALUES (?1, ?2)";
            fold.execute(insert, (event.seq, words))?;
        }
    }
    Ok(())
}

/// The words stay in the index's pages until [`compact`] runs.
pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if event.seq <= indexed_through(fold.last_seq())
        && let Some(words) = words_of(event)?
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
pub fn find(reader: &Reader, words: &[&str], peer: Option<&Id>, limit: usize) -> Result<Vec<Seq>> {
    let Some((start, whole)) = words.split_last() else { return Ok(Vec::new()) };
    let visible = format!(
        "(?1 IS NULL OR subject IN {GROUP}) AND (tier = 'shared' OR subject = ?2)
         AND (?3 IS NULL OR unixepoch(at, 'subsec') * 1000 < ?3 + 0.5)"
    );
    let (viewer, moment) = (reader.viewer(), Some(reader.moment).filter(|_| !reader.is_present()));

    let (mut found, indexed) = (Vec::new(), indexed_through(reader.last_seq()));
    let unindexed = format!("seq > ?4 AND {visible} ORDER BY seq DESC");
    for event in reader.stored_events(&unindexed, (peer, viewer, moment, indexed))? {
        let held = words_of(&event)?.unwrap_or_default();
        if held.split(' ').any(|word| word.starts_with(start))
            && whole.iter().all(|wanted| held.split(' ').any(|word| word == *wanted))
        {
            found.push(event.seq);
        }
    }

    // Normalised words hold no quote or operator, so the query is only ever text.
    let expression = format!("\"{}\"*", words.join("\" \""));
    let matches = format!(
        "SELECT seq FROM view.search CROSS JOIN events ON seq = view.search.rowid
         WHERE view.search MATCH ?4 AND {visible} ORDER BY view.search.rowid DESC LIMIT ?5"
    );
    found.extend(reader.values::<Seq>(&matches, (peer, viewer, moment, expression, limit as i64))?);
    found.truncate(limit);
    Ok(found)
}
