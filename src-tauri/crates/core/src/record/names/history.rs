use super::events::sketched_name;
use super::{NameAct, NameAssented, NameDeclined, NameObserved, NameSketched, NameVetoed, rounds};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers;

pub(super) const DEFAULT_LIMIT: u32 = 200;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NameEntry {
    pub act: NameAct,
    pub name: String,
    /// The name of the peer or operator who did it. Nobody did an observed one.
    pub by: Option<String>,
    pub by_id: Option<Id>,
    pub at: Time,
    pub reason: Option<String>,
    pub seq: Seq,
    /// The bearer.
    pub peer: Who,
    pub round: Option<Seq>,
    /// Whether this is the latest act of a round that can still be vetoed.
    pub stands: bool,
    /// Set if the act changed what the peer is called.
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
    let newest = reader.rows(&newest, (&group, reader.moment, page.limit as i64, page.offset))?;
    Ok(NameHistoryData {
        entries: newest
            .into_iter()
            .rev()
            .map(|(seq, act, round)| entry(reader, seq, act, round))
            .collect::<Result<_>>()?,
        total: reader.count(&format!("SELECT count(*) {acts}"), (&group, reader.moment))?,
    })
}

fn entry(reader: &Reader, seq: Seq, act: NameAct, round: Option<Seq>) -> Result<NameEntry> {
    let event = reader.event(seq)?;
    let (name, reason) = match act {
        NameAct::Observed => (event.entry::<NameObserved>()?.text(|name| &name.text), None),
        NameAct::Sketched => {
            let sketch = event.entry::<NameSketched>()?;
            (sketch.text(|sketch| &sketch.name), sketch.body.and_then(|sketch| sketch.reason))
        }
        NameAct::Assented => {
            let assent = event.entry::<NameAssented>()?;
            (assent.text(|assent| &assent.name), assent.body.and_then(|assent| assent.reason))
        }
        NameAct::Declined => {
            let Entry { refs, body, .. } = event.entry::<NameDeclined>()?;
            (sketched_name(reader, refs.round)?, body.map(|reason| reason.text))
        }
        NameAct::Vetoed => {
            let Entry { refs, body, .. } = event.entry::<NameVetoed>()?;
            (sketched_name(reader, refs.round)?, body.map(|reason| reason.text))
        }
    };
    let (bearer, at) = (event.subject(), event.at);
    let by = round.map(|_| peers::whoever(reader, &event.actor())).transpose()?;
    let (by_id, by) = by.map(|by| (by.id, by.name)).unzip();
    let is_latest = round.map(|round| rounds::state(reader, round)).transpose()? == Some(act);
    let names = peers::name_before(reader, &bearer, at, seq)?.zip(peers::name_before(
        reader,
        &bearer,
        at,
        seq + 1,
    )?);
    Ok(NameEntry {
        act,
        name,
        by,
        by_id,
        at,
        reason: reason.filter(|reason| !reason.is_empty()),
        seq,
        peer: peers::who(reader, &bearer)?,
        round,
        stands: is_latest && matches!(act, NameAct::Sketched | NameAct::Assented),
        rename: names.filter(|(from, to)| from != to).map(|(from, to)| Rename { from, to }),
    })
}

/// Show how a peer's names came to be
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
            let peer = self.peer.map(|peer| peers::resolve(reader, &peer)).transpose()?;
            history(reader, peer.as_ref(), page)
        })
    }
}
