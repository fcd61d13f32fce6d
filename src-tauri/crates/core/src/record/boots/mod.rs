//! The journal of what each peer was shown of itself.

use crate::kernel::prelude::*;
use crate::team::peers;

pub struct Boots;

impl Concept for Boots {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListBoots]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![SelfDelivered]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.boots (peer TEXT, at INTEGER, seq INTEGER, PRIMARY KEY (peer, at, seq)) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<SelfDelivered>() {
            fold.execute(
                "INSERT INTO view.boots (peer, at, seq) VALUES (?1, ?2, ?3)",
                (&event.subject, event.at, event.seq),
            )?;
        }
        Ok(())
    }
}

/// When a peer was shown its self-view.
pub struct Delivered {
    pub seq: Seq,
    pub at: Time,
}
from_row!(Delivered { seq, at });

/// The card's first boot from `since` on, up to the reader's moment.
pub fn first_since(reader: &Reader, peer: &PeerId, since: Time) -> Result<Option<Delivered>> {
    let first = "SELECT seq, at FROM view.boots WHERE peer IN (SELECT value FROM json_each(?1)) AND at >= ?2 AND at <= ?3
                 ORDER BY at, seq LIMIT 1";
    reader.row(first, (peers::group(reader, peer)?, since, reader.moment))
}

/// The body is the text. It is private if any of it was.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SelfDelivered {
    pub watermark: Seq,
    pub fold_version: u32,
    pub tokens: usize,
    /// The events whose text it may repeat.
    pub cites: Vec<Seq>,
}

impl Kind for SelfDelivered {
    const NAME: &str = "self.delivered";
    const QUOTES: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("booted", format!("Self-view of {}", text::counted(entry.refs.tokens, "token")))
    }
}

/// List what a peer was shown at its past boots, newest first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListBoots {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// How many to list [default: 10]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct Boot {
    pub seq: Seq,
    pub at: Time,
    pub tokens: usize,
    pub watermark: Seq,
    /// Redacted if it held anything private.
    pub text: String,
    /// The events that it cited.
    pub cites: Vec<Seq>,
}

#[derive(Serialize, JsonSchema)]
pub struct BootList {
    pub boots: Vec<Boot>,
    /// Whether older ones were left out.
    pub more: bool,
}

impl Operation for ListBoots {
    const NAME: &str = "boots";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "boots heron";
    type Data = BootList;

    fn run(self, call: &Call) -> Result<BootList> {
        let limit = page_size(self.limit, 10)?;
        call.read_as_of(self.as_of, |reader| {
            let newest = "SELECT seq FROM view.boots WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT ?3";
            let seqs = reader.values(newest, (peers::group(reader, &peers::resolve(reader, &self.peer)?)?, reader.moment, limit as i64 + 1))?;
            let boot = |&seq| {
                let entry = reader.entry::<SelfDelivered>(seq)?;
                let text = entry.text(|shown| &shown.text);
                let SelfDelivered { watermark, tokens, cites, .. } = entry.refs;
                Ok(Boot { seq, at: entry.at, tokens, watermark, text, cites })
            };
            Ok(BootList { boots: seqs.iter().take(limit).map(boot).collect::<Result<_>>()?, more: seqs.len() > limit })
        })
    }
}
