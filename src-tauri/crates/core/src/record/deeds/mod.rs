//! What peers did and wrote down: commits, recorded deeds, notes, commitments, habits, rituals and stalls.

mod colleagues;
mod commits;
mod directions;
mod drops;
mod events;
mod fingerprint;
mod handing;
mod open_records;
mod owed;
mod queries;
mod record;
mod retiring;
mod retry_keys;
mod rituals;
mod sections;
mod shared_text;
mod shared_work;
mod sums;
mod tally;
mod view;

pub use colleagues::{CoAuthor, Neighbour, co_authors, neighbours};
pub use commits::{
    all_of_commit, commit_deeds, is_credited, of_commit, register_repository, repository_of,
};
pub use directions::{DirectionsMapped, UNATTRIBUTED};
pub use drops::{DeedsDropped, DeedsRestored, Dropped, dropped};
pub use events::{
    Committed, DeedCommitted, DeedSuperseded, RecordAdded, RecordKind, Recorded, commit_key,
    text_at, text_of,
};
pub use fingerprint::PatchFingerprint;
pub use handing::{CommitmentsHanded, hand_commitments};
pub use open_records::{Held, OpenRecord, held_lately, open_records};
pub use owed::{Owed, Promise, owed_between, promises};
pub use queries::{
    RecordQuery, commits_of_wake, directions_served, extent, first_deed_at, is_counted,
    last_recorded_at, latest_in_direction, of_wake, own_words, recent, records, with_directions,
};
pub use record::{Record, Written, expect_same};
pub use retiring::{Ending, RecordRetired, Retire, ending};
pub use retry_keys::first_with_key;
pub use rituals::{Keeping, ListRituals, Ritual, RitualList};
pub use shared_text::{co_authors_copies, directions_apart_from, owners};
pub use shared_work::{LatestCommit, Tally, co_credited, latest_commits, tallies, weekly_tallies};
pub use tally::{Direction, Row, WEEK, WHOLE, count, measure, sparkline, week_of, window_of};

use crate::contract::{Contributor, Marker, Section, quote};
use crate::kernel::prelude::*;

pub struct Deeds;

impl Concept for Deeds {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Record, Retire, ListRituals]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![
            DeedCommitted,
            DeedSuperseded,
            DeedsDropped,
            DeedsRestored,
            CommitmentsHanded,
            RecordAdded,
            RecordRetired,
            DirectionsMapped
        ]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<directions::Mapping>()]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn prepare_views(&self, fold: &Fold) -> Result<()> {
        directions::fix_mapping(fold)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)?;
        handing::fold(fold, event)?;
        drops::fold(fold, event)
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        retry_keys::settle(fold, events)?;
        sums::write(fold)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::forget(fold, event)
    }

    fn follow_config(&self, call: &Call) -> Result<()> {
        directions::follow_config(call)
    }
}

impl Contributor for Deeds {
    fn open_work(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
        let mut work = Vec::new();
        for commitment in open_records(reader, peer, RecordKind::Commitment)? {
            let event = reader.event(commitment.seq)?;
            work.push(format!("{} unfinished", quote(&text_of(&event)?)));
        }
        Ok(work)
    }

    fn markers(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
        retiring::markers(reader, peer)
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        sections::sections(reader, peer)
    }
}
