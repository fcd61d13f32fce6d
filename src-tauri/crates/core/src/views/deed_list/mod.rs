//! A peer's deeds and other records, with what became of each.

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::deeds::{
    self, DeedCommitted, Dropped, RecordAdded, RecordKind, RecordQuery, Row,
};
use crate::sources::credit::{self, Landed};
use crate::team::{peers, repositories};

pub struct DeedLists;

impl Concept for DeedLists {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListDeeds]
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Deed {
    pub seq: Seq,
    pub at: Time,
    pub kind: RecordKind,
    /// Its first line.
    pub text: String,
    pub directions: Vec<String>,
    pub repository: Option<String>,
    /// The commit that holds it now, after any amend, rebase or squash.
    pub commit: Option<String>,
    /// For a commit made in a wake, once it is on a base branch.
    pub landed: Option<Landed>,
    /// For a commit that no branch, tag or work tree leads to any more.
    pub dropped: Option<Dropped>,
    /// The name that the peer bore then.
    pub name_then: Option<String>,
    /// The event that retired it, or the record that replaced it.
    pub retired_by: Option<Seq>,
    pub replaced_by: Option<Seq>,
    /// The record that it took the place of.
    pub replaces: Option<Seq>,
    /// The peer that a commitment is for.
    #[serde(rename = "for")]
    pub owed_to: Option<Who>,
    pub privacy_tier: Tier,
}

/// List a peer's commits and other work, or its records of another kind, newest first
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListDeeds {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Which records [default: deed]
    #[arg(long, value_name = "K")]
    pub kind: Option<RecordKind>,
    /// Only those that served this direction
    #[arg(long, value_name = "D")]
    pub direction: Option<String>,
    /// Only those in this repository, by id or name
    #[arg(long)]
    pub repository: Option<String>,
    /// Only those at or after this time
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// Only those before this time
    #[arg(long, value_name = "TIME")]
    pub until: Option<Time>,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// How many to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<u32>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct DeedList {
    pub deeds: Vec<Deed>,
    /// Whether older ones were left out.
    pub more: bool,
}

impl Operation for ListDeeds {
    const NAME: &str = "deeds";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "deeds heron --direction core/queue --since 2026-02-01T00:00:00Z";
    type Data = DeedList;

    fn refresh(&self, call: &Call) -> Result<Option<Refresh>> {
        let peer = call.read(|reader| peers::resolve(reader, &self.peer))?;
        Ok(Some(Refresh::card(peer, self.as_of)))
    }

    fn run(self, call: &Call) -> Result<DeedList> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
            let peer = peers::resolve(reader, &self.peer)?;
            let last_moment =
                self.until.map_or(Time::MAX, |until| until - Span::millis(1).duration());
            let repository = match &self.repository {
                Some(typed) => Some(repositories::resolve(reader, typed)?),
                None => None,
            };
            let query = RecordQuery {
                kind: self.kind.unwrap_or_default(),
                since: self.since.unwrap_or(Time::MIN),
                through: reader.moment.min(last_moment),
                repository,
                direction: self.direction.as_deref(),
                limit: limit + 1,
                offset: self.offset.unwrap_or_default(),
            };
            let rows = deeds::records(reader, &peer, query)?;
            let more = rows.len() > limit;
            let mut deeds = Vec::new();
            for row in rows.into_iter().take(limit) {
                deeds.push(describe(reader, row)?);
            }
            Ok(DeedList { deeds, more })
        })
    }
}

fn describe(reader: &Reader, row: Row) -> Result<Deed> {
    let Row { seq, peer, kind, at, repository, directions } = row;
    let event = reader.event(seq)?;
    let made_as = match event.decode::<DeedCommitted>()? {
        Some(Entry { body: Some(committed), .. }) => Some(committed.commit),
        _ => None,
    };
    let refs = event.decode::<RecordAdded>()?.map(|record| record.refs).unwrap_or_default();
    let owed_to = match &refs.owed_to {
        Some(other) => Some(peers::who(reader, other)?),
        None => None,
    };
    let ending = deeds::ending(reader, seq)?;
    let dropped = deeds::dropped(reader, seq)?;
    let landed = if dropped.is_some() { None } else { credit::landing(reader, seq)? };
    Ok(Deed {
        seq,
        at,
        kind,
        text: text::headline(&deeds::text_at(reader, seq)?),
        directions,
        repository: repositories::name_if_any(reader, repository.as_ref())?,
        commit: credit::rewritten_as(reader, seq)?.or(made_as),
        landed,
        dropped,
        name_then: peers::name(&reader.at(at), &peer)?.map(|name| name.text),
        retired_by: ending.as_ref().map(|ending| ending.seq),
        replaced_by: ending.filter(|ending| ending.is_replaced).map(|ending| ending.seq),
        replaces: refs.replaces,
        owed_to,
        privacy_tier: Tier::of(&event),
    })
}
