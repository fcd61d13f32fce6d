//! Turns that were not about the card's task: small talk, and the rest of a turn in which the
//! task was handed over. That such a turn finished says nothing of the task.

use std::ops::RangeInclusive;

use super::events::{ExcerptKept, ExcerptKind};
use super::view::{Row, RowKind, Scope};
use crate::kernel::prelude::*;

/// The most detours of one task that are looked at.
const DETOURS: usize = 24;
/// How many rows are searched for one that is in none of them.
const ROWS_SEARCHED: usize = 200;

/// Why a turn is a detour so far, with the last event before it became one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Cause {
    SmallTalk(Seq),
    Handover(Seq),
}

impl Cause {
    pub fn after(self) -> Seq {
        match self {
            Cause::SmallTalk(seq) | Cause::Handover(seq) => seq,
        }
    }
}

/// Those since a task was given, each as the events from its start to its last words.
pub(super) struct Detours {
    task: Option<Row>,
    spans: Vec<RangeInclusive<Seq>>,
}

impl Detours {
    pub fn since(reader: &Reader, scope: &Scope, task: Option<Row>) -> Result<Detours> {
        let mut spans = Vec::new();
        for row in scope.newest(reader, ExcerptKind::Detour, DETOURS)? {
            if Some(row) > task
                && let Some(after) = reader.entry::<ExcerptKept>(row.seq)?.refs.after
            {
                spans.push(after + 1..=row.seq);
            }
        }
        Ok(Detours { task, spans })
    }

    /// The last row of a kind that is about the task.
    pub fn latest_outside(
        &self,
        reader: &Reader,
        scope: &Scope,
        kind: impl Into<RowKind>,
    ) -> Result<Option<Row>> {
        let limit = if self.spans.is_empty() { 1 } else { ROWS_SEARCHED };
        let is_outside = |row: &Row| !self.spans.iter().any(|span| span.contains(&row.seq));
        let latest = scope.newest(reader, kind, limit)?.into_iter().find(is_outside);
        Ok(latest.filter(|row| Some(*row) > self.task))
    }

    /// Where the first of those after `row` began.
    pub fn first_after(&self, row: Row) -> Option<Seq> {
        self.spans.iter().map(|span| *span.start()).filter(|start| *start > row.seq).min()
    }

    /// The excerpts of their last words.
    pub fn events(&self) -> impl Iterator<Item = Seq> {
        self.spans.iter().map(|span| *span.end())
    }
}
