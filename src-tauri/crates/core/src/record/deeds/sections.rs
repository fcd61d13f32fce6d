//! What a self-view says of a peer's records. Those of the repository that it woke in come first.

use std::collections::{HashMap, HashSet};

use super::{
    RecordAdded, RecordKind, dropped, open_records, owed, recent, retiring, rituals, tally, text_of,
};
use crate::contract::{Item, Section, Topic, quote, quote_long};
use crate::kernel::prelude::*;
use crate::team::{leases, peers, repositories};

/// The most records of one kind that a self-view offers, and how far back it looks for them.
const OFFERED: usize = 60;
const CONSIDERED: usize = 300;

const TOPICS: [(Topic, RecordKind); 6] = [
    (Topic::Commitments, RecordKind::Commitment),
    (Topic::Habits, RecordKind::Habit),
    (Topic::Deeds, RecordKind::Deed),
    (Topic::Notes, RecordKind::Note),
    (Topic::Stalls, RecordKind::Stall),
    (Topic::SelfDescriptions, RecordKind::SelfDescription),
];

pub fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let current = leases::latest_wake(reader, peer)?.and_then(|wake| wake.repository);
    let mut sections = Vec::new();
    for (topic, kind) in TOPICS {
        sections.push(section(reader, peer, current.as_ref(), topic, kind)?);
    }
    sections.push(owed::section(reader, peer)?);
    sections.push(rituals::section(reader, peer)?);
    sections.push(retiring::outgrown(reader, peer)?);
    Ok(sections)
}

fn section(
    reader: &Reader,
    peer: &PeerId,
    current: Option<&RepositoryId>,
    topic: Topic,
    kind: RecordKind,
) -> Result<Section> {
    let is_open_kind = kind.is_held();
    let mut seqs: Vec<Seq>;
    let total;
    if is_open_kind {
        seqs = open_records(reader, peer, kind)?.iter().map(|record| record.seq).collect();
        total = seqs.len();
    } else {
        let retired: HashSet<Seq> = retiring::ended(reader, peer, kind)?.into_iter().collect();
        let limit = if current.is_some() { CONSIDERED } else { OFFERED };
        seqs = recent(reader, peer, kind, limit + retired.len())?;
        seqs.retain(|seq| !retired.contains(seq));
        let recorded = tally::count_of(reader, peer, kind)? as usize;
        total = recorded.saturating_sub(retired.len()).max(seqs.len());
    }
    let elsewhere = match current {
        Some(current) => elsewhere(reader, &seqs, current)?,
        None => HashMap::new(),
    };
    seqs.sort_by_key(|seq| elsewhere.contains_key(seq));
    if !is_open_kind {
        seqs.truncate(OFFERED);
    }
    let item = |seq: Seq| {
        let event = reader.event(seq)?;
        let text = text_of(&event)?;
        let text =
            if kind == RecordKind::Deed { text.lines().next().unwrap_or_default() } else { &text };
        let place =
            elsewhere.get(&seq).map(|name| format!(" in {}", quote(name))).unwrap_or_default();
        let fate =
            if dropped(reader, seq)?.is_some() { " (dropped: no branch has it)" } else { "" };
        let line = |quoted: String| format!("{} {quoted}{place}{fate}", event.at.date());
        let item = Item::new(line(quote(text)), seq).or_longer(line(quote_long(text)));
        with_links(reader, &event, item)
    };
    Section::lazy(topic, total, seqs.into_iter().map(item))
}

/// Adds whom a record is for, and what it replaced.
fn with_links(reader: &Reader, event: &Event, mut item: Item) -> Result<Item> {
    let Some(Entry { refs, .. }) = event.decode::<RecordAdded>()? else { return Ok(item) };
    if let Some(other) = &refs.owed_to {
        item.append(&format!(" for {}", quote(&peers::who(reader, other)?.name)));
    }
    if let Some(old) = refs.replaces {
        item.append(&format!(" (replaces #{old})"));
    }
    Ok(item.naming(refs.owed_to))
}

/// Those of these records that belong to another repository, with its name.
fn elsewhere(
    reader: &Reader,
    seqs: &[Seq],
    current: &RepositoryId,
) -> Result<HashMap<Seq, String>> {
    let others = "SELECT seq, repository FROM json_each(?1) CROSS JOIN view.records ON seq = value
                  WHERE repository != ?2";
    let mut names = HashMap::new();
    for (seq, repository) in reader.rows::<(Seq, RepositoryId)>(others, (Json(seqs), current))? {
        if let Some(name) = repositories::name(reader, &repository)? {
            names.insert(seq, name);
        }
    }
    Ok(names)
}
