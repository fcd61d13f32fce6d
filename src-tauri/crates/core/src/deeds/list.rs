use super::tally::Row;
use super::{DeedCommitted, RecordKind, UNATTRIBUTED, text_of};
use crate::credit::{self, Landed};
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};
use crate::repositories;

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
    /// The name that the peer bore then.
    pub name_then: Option<String>,
    /// For a commitment or habit, the event that retired it.
    pub retired_by: Option<Seq>,
    pub privacy_tier: Tier,
}

/// List a peer's deeds, or its records of another kind, newest first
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

/// In SQL, the counted records of the card `?1` that are of `kind`, through the index that suits it.
fn of_kind(kind: RecordKind) -> String {
    let indexed = if kind == RecordKind::Deed { "" } else { "AND kind != 'deed'" };
    format!("peer IN {GROUP} AND kind = '{kind}' {indexed} AND counted")
}

/// The events of the peer's latest records of one kind.
pub fn recent(reader: &Reader, peer: &Id, kind: RecordKind, limit: usize) -> Result<Vec<Seq>> {
    let latest = format!(
        "SELECT seq FROM view.records WHERE {} AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT ?3",
        of_kind(kind)
    );
    Ok(reader.values(&latest, (peer, reader.moment, limit as i64))?)
}

impl Operation for ListDeeds {
    const NAME: &str = "deeds";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "deeds heron --direction core/queue --since 2026-02-01T00:00:00Z";
    type Data = DeedList;

    fn run(self, call: &Call) -> Result<DeedList> {
        let limit = page_size(self.limit, 50)?;
        let condition = format!(
            "{} AND at >= ?2 AND at <= ?3 AND (?4 IS NULL OR repository = ?4)
             AND (?5 IS NULL OR ?5 IN (SELECT value FROM json_each(directions)) OR (?5 = '{UNATTRIBUTED}' AND directions = '[]'))
             ORDER BY at DESC, seq DESC LIMIT ?6 OFFSET ?7",
            of_kind(self.kind.unwrap_or_default())
        );
        call.read_as_of(self.as_of, |reader| {
            let params = (
                peers::resolve(reader, &self.peer)?,
                self.since.unwrap_or(Time::MIN),
                reader.moment.millis().min(self.until.map_or(FOREVER, |until| until.millis() - 1)),
                self.repository
                    .as_deref()
                    .map(|typed| repositories::resolve(reader, typed))
                    .transpose()?,
                &self.direction,
                limit as i64 + 1,
                self.offset.unwrap_or_default(),
            );
            let rows = Row::select(reader, &condition, params)?;
            let more = rows.len() > limit;
            Ok(DeedList {
                deeds: rows
                    .into_iter()
                    .take(limit)
                    .map(|row| describe(reader, row))
                    .collect::<Result<_>>()?,
                more,
            })
        })
    }
}

fn describe(
    reader: &Reader,
    Row { seq, peer, kind, at, repository, directions }: Row,
) -> Result<Deed> {
    let event = reader.event(seq)?;
    let made_as = event
        .decode::<DeedCommitted>()?
        .and_then(|deed| deed.body)
        .map(|committed| committed.commit);
    Ok(Deed {
        seq,
        at,
        kind,
        text: text::headline(&text_of(&event)?),
        directions,
        repository: repositories::name_if_any(reader, repository.as_ref())?,
        commit: credit::rewritten_as(reader, seq)?.or(made_as),
        landed: credit::landing(reader, seq)?,
        name_then: peers::name(&reader.at(at), &peer)?.map(|name| name.text),
        retired_by: reader.value(
            "SELECT closed_seq FROM view.pledges WHERE seq = ?1 AND closed_at <= ?2",
            (seq, reader.moment),
        )?,
        privacy_tier: Tier::of(&event),
    })
}
