//! What a self-view says of a peer's records. Those of the repository that it woke in come first.

use std::collections::HashMap;

use super::{RecordKind, open_records, recent, tally, text_of};
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::{leases, repositories};

/// The most records of one kind that a self-view offers, and how far back it looks for them.
const RECALLED: usize = 60;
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
    TOPICS
        .into_iter()
        .map(|(topic, kind)| section(reader, peer, current.as_ref(), topic, kind))
        .collect()
}

fn section(
    reader: &Reader,
    peer: &PeerId,
    current: Option<&RepositoryId>,
    topic: Topic,
    kind: RecordKind,
) -> Result<Section> {
    let (mut seqs, total, offered) = match kind {
        RecordKind::Commitment | RecordKind::Habit => {
            let open = open_records(reader, peer, kind)?;
            (open.iter().map(|pledge| pledge.seq).collect(), open.len(), open.len())
        }
        _ => {
            let latest =
                recent(reader, peer, kind, if current.is_some() { CONSIDERED } else { RECALLED })?;
            (latest, tally::count_of(reader, peer, kind)? as usize, RECALLED)
        }
    };
    let elsewhere =
        current.map(|current| elsewhere(reader, &seqs, current)).transpose()?.unwrap_or_default();
    seqs.sort_by_key(|seq| elsewhere.contains_key(seq));
    let item = |seq: Seq| {
        let event = reader.event(seq)?;
        let text = text_of(&event)?;
        let text =
            if kind == RecordKind::Deed { text.lines().next().unwrap_or_default() } else { &text };
        let place =
            elsewhere.get(&seq).map(|name| format!(" in {}", quote(name))).unwrap_or_default();
        Ok(Item::new(format!("{} {}{place}", event.at.date(), quote(text)), seq))
    };
    Section::lazy(topic, total, seqs.into_iter().take(offered).map(item))
}

/// Those of these records that belong to another repository, with its name.
fn elsewhere(
    reader: &Reader,
    seqs: &[Seq],
    current: &RepositoryId,
) -> Result<HashMap<Seq, String>> {
    let others = "SELECT seq, repository FROM json_each(?1) CROSS JOIN view.records ON seq = value WHERE repository != ?2";
    let mut names = HashMap::new();
    for (seq, repository) in reader.rows::<(Seq, RepositoryId)>(others, (Json(seqs), current))? {
        if let Some(name) = repositories::name(reader, &repository)? {
            names.insert(seq, name);
        }
    }
    Ok(names)
}
