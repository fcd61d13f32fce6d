//! `name history`: each act on a peer's names and handles, and what it changed.

use super::events::sketched_name;
use super::{
    NameAct, NameAssented, NameDeclined, NameObserved, NameRecorded, NameSketched, NameVetoed,
    NameWithdrawn, Naming, rounds,
};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers::{self, HandleChanged};

pub(super) const DEFAULT_LIMIT: u32 = 200;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NameEntry {
    pub act: NameAct,
    /// The name, or for a change of handle the new handle.
    pub name: String,
    /// The name of the peer or operator who did it. Nobody did an observed one.
    pub by: Option<String>,
    pub by_id: Option<Id>,
    pub at: Time,
    /// When it was entered, if that was after it happened. Such an entry has no recorded acceptance.
    pub entered_at: Option<Time>,
    pub reason: Option<String>,
    pub seq: Seq,
    /// The bearer.
    pub peer: Who,
    pub round: Option<Seq>,
    /// Whether this is the latest act of a round that can still be vetoed.
    pub stands: bool,
    /// Set if the act changed what the peer is called, or its handle.
    pub rename: Option<Rename>,
}

#[derive(Serialize, JsonSchema)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

#[derive(Serialize, JsonSchema)]
pub struct NameHistoryData {
    /// Oldest first.
    pub entries: Vec<NameEntry>,
    /// How many there are, listed or not.
    pub total: i64,
}

/// Counted from the newest entry.
pub struct Page {
    pub offset: u32,
    pub limit: usize,
}

/// The acts on one peer's names, or on the whole team's.
pub fn history(reader: &Reader, peer: Option<&PeerId>, page: Page) -> Result<NameHistoryData> {
    let group = peers::group_or_team(reader, peer)?;
    let acts = "FROM view.name_acts WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2";
    let newest =
        format!("SELECT seq, act, round {acts} ORDER BY at DESC, seq DESC LIMIT ?3 OFFSET ?4");
    let newest: Vec<ActRow> =
        reader.rows(&newest, (&group, reader.moment, page.limit as i64, page.offset))?;
    let mut entries = Vec::new();
    for row in newest.into_iter().rev() {
        entries.push(entry(reader, row)?);
    }
    let total = reader.count(&format!("SELECT count(*) {acts}"), (&group, reader.moment))?;
    Ok(NameHistoryData { entries, total })
}

struct ActRow {
    seq: Seq,
    act: NameAct,
    round: Option<Seq>,
}
from_row!(ActRow { seq, act, round });

fn entry(reader: &Reader, row: ActRow) -> Result<NameEntry> {
    let ActRow { seq, act, round } = row;
    let event = reader.event(seq)?;
    let Naming { name, reason } = naming(reader, &event, act)?;
    let bearer = event.subject();
    let mut entry = NameEntry {
        act,
        name,
        by: None,
        by_id: None,
        at: event.at,
        entered_at: if was_entered_later(&event)? { Some(event.recorded_at) } else { None },
        reason: reason.filter(|reason| !reason.is_empty()),
        seq,
        peer: peers::who(reader, &bearer)?,
        round,
        stands: false,
        rename: rename(reader, &event)?,
    };
    if act != NameAct::Observed {
        let actor = peers::whoever(reader, &event.actor())?;
        entry.by = Some(actor.name);
        entry.by_id = Some(actor.id);
    }
    if let Some(round) = round {
        let is_latest = rounds::state(reader, round)? == act;
        entry.stands = is_latest && matches!(act, NameAct::Sketched | NameAct::Assented);
    }
    Ok(entry)
}

fn was_entered_later(event: &Event) -> Result<bool> {
    match event.decode::<HandleChanged>()? {
        Some(changed) => Ok(changed.refs.entered),
        None => Ok(event.is::<NameRecorded>()),
    }
}

fn rename(db: &Db, event: &Event) -> Result<Option<Rename>> {
    let before =
        if event.is::<HandleChanged>() { peers::handle_before } else { peers::name_before };
    let bearer: PeerId = event.subject();
    if let Some(from) = before(db, &bearer, event.at, event.seq)?
        && let Some(to) = before(db, &bearer, event.at, event.seq + 1)?
        && from != to
    {
        return Ok(Some(Rename { from, to }));
    }
    Ok(None)
}

/// The name that an act was about, and the reason that was given for the act.
fn naming(reader: &Reader, event: &Event, act: NameAct) -> Result<Naming> {
    match act {
        NameAct::Observed => {
            let name = event.entry::<NameObserved>()?.text(|name| &name.text);
            Ok(Naming { name, reason: None })
        }
        NameAct::Handle => {
            let name = event.entry::<HandleChanged>()?.text(|handle| &handle.text);
            Ok(Naming { name, reason: None })
        }
        NameAct::Recorded => {
            let recorded = event.entry::<NameRecorded>()?;
            let name = recorded.text(|recorded| &recorded.name);
            Ok(Naming { name, reason: recorded.body.and_then(|recorded| recorded.reason) })
        }
        NameAct::Withdrawn => {
            let withdrawn = event.entry::<NameWithdrawn>()?;
            let name = sketched_name(reader, withdrawn.refs.round)?;
            Ok(Naming { name, reason: withdrawn.body.map(|reason| reason.text) })
        }
        NameAct::Sketched => {
            let sketch = event.entry::<NameSketched>()?;
            let name = sketch.text(|sketch| &sketch.name);
            Ok(Naming { name, reason: sketch.body.and_then(|sketch| sketch.reason) })
        }
        NameAct::Assented => {
            let assent = event.entry::<NameAssented>()?;
            let name = assent.text(|assent| &assent.name);
            Ok(Naming { name, reason: assent.body.and_then(|assent| assent.reason) })
        }
        NameAct::Declined => {
            let declined = event.entry::<NameDeclined>()?;
            let name = sketched_name(reader, declined.refs.round)?;
            Ok(Naming { name, reason: declined.body.map(|reason| reason.text) })
        }
        NameAct::Vetoed => {
            let veto = event.entry::<NameVetoed>()?;
            let name = sketched_name(reader, veto.refs.round)?;
            Ok(Naming { name, reason: veto.body.map(|reason| reason.text) })
        }
    }
}

/// Show how a peer's names and handles came to be
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NameHistory {
    /// Without it, the whole team's
    pub peer: Option<String>,
    /// How many of the newest to list [default: 200]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// How many of the newest to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<u32>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

impl Operation for NameHistory {
    const NAME: &str = "name.history";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "name history heron";
    type Data = NameHistoryData;

    fn run(self, call: &Call) -> Result<NameHistoryData> {
        let page = Page {
            offset: self.offset.unwrap_or_default(),
            limit: page_size(self.limit, DEFAULT_LIMIT)?,
        };
        call.read_as_of(self.as_of, |reader| {
            let peer = match &self.peer {
                Some(typed) => Some(peers::resolve(reader, typed)?),
                None => None,
            };
            history(reader, peer.as_ref(), page)
        })
    }
}
