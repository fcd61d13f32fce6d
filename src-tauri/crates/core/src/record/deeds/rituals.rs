//! Practices that peers share. One peer begins a ritual, and each takes it up or retires it for itself.

use super::{RecordAdded, text_at};
use crate::contract::{Item, Section, Topic, Who, quote};
use crate::kernel::prelude::*;
use crate::team::peers;

/// How many of the newest rituals are known by their words.
const RITUALS_COMPARED: usize = 1000;
const HISTORY_LIMIT: usize = 100;
/// How many rituals of other peers a self-view mentions.
const OTHERS_MENTIONED: usize = 3;

/// For a record of a ritual, the record that began it.
pub(super) fn begun_by(db: &Db, record: Seq) -> Result<Option<Seq>> {
    db.value("SELECT ritual FROM view.pledges WHERE seq = ?1", [record])
}

/// The record by which a card keeps a ritual now.
pub(super) fn kept_as(db: &Db, peer: &PeerId, ritual: Seq) -> Result<Option<Seq>> {
    let kept = "SELECT seq FROM view.pledges WHERE ritual = ?1 AND closed_seq IS NULL
                AND peer IN (SELECT value FROM json_each(?2))";
    db.value(kept, (ritual, peers::group(db, peer)?))
}

/// A peer may mean its own keeping of a ritual by anyone's record of it. Any other record is itself.
pub(super) fn callers_own(reader: &Reader, record: Seq) -> Result<Seq> {
    let (Some(caller), Some(ritual)) = (reader.caller(), begun_by(reader, record)?) else {
        return Ok(record);
    };
    Ok(kept_as(reader, caller, ritual)?.unwrap_or(record))
}

/// The ritual that a text means, by its words or as `#SEQ`. None if the text begins a new one.
pub(super) fn meant_by(reader: &Reader, text: &str) -> Result<Option<Seq>> {
    if let Some(number) = text.strip_prefix('#')
        && let Ok(seq) = number.parse::<Seq>()
    {
        let Some(ritual) = begun_by(reader, seq)? else {
            let error = Code::NotFound.because(format!("event {seq} is not a ritual"));
            return Err(error.hint("See `wakeline rituals`."));
        };
        return Ok(Some(ritual));
    }
    let wanted = words(text);
    let begun = "SELECT seq FROM view.pledges WHERE ritual NOT NULL AND ritual = seq
                 ORDER BY ritual DESC LIMIT ?1";
    for seq in reader.values(begun, [RITUALS_COMPARED as i64])? {
        if let Some(recorded) = reader.entry::<RecordAdded>(seq)?.body
            && words(&recorded.text) == wanted
        {
            return Ok(Some(seq));
        }
    }
    Ok(None)
}

/// Without regard to case, spacing or a full stop.
fn words(text: &str) -> Vec<String> {
    text.trim_end_matches('.').split_whitespace().map(str::to_lowercase).collect()
}

/// The rituals that had begun by the reader's moment: those with most keepers first, then the newest.
fn ranked(reader: &Reader) -> Result<Vec<Seq>> {
    let begun = "SELECT ritual FROM view.pledges WHERE ritual NOT NULL AND at <= ?1
                 GROUP BY ritual ORDER BY sum(closed_at > ?1) DESC, ritual DESC";
    let mut rituals = Vec::new();
    for seq in reader.values(begun, [reader.moment])? {
        if !reader.is_body_erased(seq)? {
            rituals.push(seq);
        }
    }
    Ok(rituals)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ritual {
    /// The record that began it.
    pub seq: Seq,
    /// Its first line.
    pub text: String,
    /// How many peers keep it now.
    pub keepers: usize,
    /// Who began it, then who took it up, in order.
    pub history: Vec<Keeping>,
    pub history_omitted: usize,
}

/// One peer's time with a ritual.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Keeping {
    pub peer: Who,
    /// The record by which it began the ritual, or took it up.
    pub seq: Seq,
    pub at: Time,
    pub retired_by: Option<Seq>,
    pub retired_at: Option<Time>,
}

struct KeepingRow {
    peer: PeerId,
    seq: Seq,
    at: Time,
    retired_by: Option<Seq>,
    retired_at: Option<Time>,
}
from_row!(KeepingRow { peer, seq, at, retired_by, retired_at });

/// Oldest first.
fn keepings(reader: &Reader, ritual: Seq) -> Result<Vec<KeepingRow>> {
    let all = "SELECT peer, seq, at, iif(closed_at <= ?2, closed_seq, NULL) AS retired_by,
                   iif(closed_at <= ?2, closed_at, NULL) AS retired_at
               FROM view.pledges WHERE ritual = ?1 AND at <= ?2 ORDER BY seq";
    reader.rows(all, (ritual, reader.moment))
}

/// The cards that keep a ritual, each once.
fn keepers(db: &Db, keepings: &[KeepingRow]) -> Result<Vec<PeerId>> {
    let mut cards = Vec::new();
    for keeping in keepings {
        if keeping.retired_by.is_none()
            && let Some(card) = peers::card_of(db, &keeping.peer)?
            && !cards.contains(&card)
        {
            cards.push(card);
        }
    }
    Ok(cards)
}

fn describe(reader: &Reader, ritual: Seq) -> Result<Ritual> {
    let rows = keepings(reader, ritual)?;
    let keepers = keepers(reader, &rows)?.len();
    let history_omitted = rows.len().saturating_sub(HISTORY_LIMIT);
    let mut history = Vec::new();
    for row in rows.into_iter().take(HISTORY_LIMIT) {
        let KeepingRow { peer, seq, at, retired_by, retired_at } = row;
        history.push(Keeping { peer: peers::who(reader, &peer)?, seq, at, retired_by, retired_at });
    }
    let text = text::headline(&text_at(reader, ritual)?);
    Ok(Ritual { seq: ritual, text, keepers, history, history_omitted })
}

/// The rituals that a peer keeps, then a few that others keep and it never has.
pub(super) fn section(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let group = peers::group(reader, peer)?;
    let mut own = Vec::new();
    let mut others = Vec::new();
    for ritual in ranked(reader)?.into_iter().take(RITUALS_COMPARED) {
        let rows = keepings(reader, ritual)?;
        let latest_own = rows.iter().rfind(|row| group.contains(&row.peer));
        let is_shown = match latest_own {
            Some(row) => row.retired_by.is_none(),
            None => others.len() < OTHERS_MENTIONED,
        };
        if !is_shown {
            continue;
        }
        let keepers = keepers(reader, &rows)?.len();
        let Some(first) = rows.first() else { continue };
        if keepers == 0 {
            continue;
        }
        let text = quote(&text_at(reader, ritual)?);
        let founder = quote(&peers::who(reader, &first.peer)?.name);
        let about =
            format!("{text}, begun by {founder}, kept by {}", text::counted(keepers, "peer"));
        let item =
            |line: String, seq| Item::new(line, seq).naming(first.peer.clone()).quoting([ritual]);
        match latest_own {
            Some(row) => own.push(item(format!("{} {about}", row.at.date()), row.seq)),
            None => others.push(item(format!("Not taken up: {about}"), ritual)),
        }
    }
    own.append(&mut others);
    Ok(Section::whole(Topic::Rituals, own))
}

/// List the practices that peers share, with who began each and who took it up
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListRituals {
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct RitualList {
    /// Those with most keepers first.
    pub rituals: Vec<Ritual>,
    /// Whether any were left out.
    pub more: bool,
}

impl Operation for ListRituals {
    const NAME: &str = "rituals";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "rituals";
    type Data = RitualList;

    fn run(self, call: &Call) -> Result<RitualList> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
            let all = ranked(reader)?;
            let mut rituals = Vec::new();
            for &ritual in all.iter().take(limit) {
                rituals.push(describe(reader, ritual)?);
            }
            Ok(RitualList { rituals, more: all.len() > limit })
        })
    }
}
