//! The journal of what each peer was shown of itself.

use super::SelfView;
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};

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
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("booted", format!("Self-view of {}", text::counted(entry.refs.tokens, "token")))
    }
}

impl SelfDelivered {
    /// The journal entry, if the reader is the peer itself. Anyone else only previews.
    pub(super) fn draft(reader: &Reader, view: &SelfView) -> Result<Option<Draft>> {
        let Some(viewer) = reader.viewer().filter(|_| reader.is_present()) else { return Ok(None) };
        if peers::root(reader, viewer)? != view.peer.id {
            return Ok(None);
        }
        let mut cites: Vec<Seq> = view.items.iter().map(|item| item.seq).collect();
        cites.extend(&view.quoted);
        for peer in &view.named {
            cites.extend(peers::name(reader, &peers::root(reader, peer)?)?.map(|name| name.seq));
        }
        let private =
            "SELECT 1 FROM json_each(?1) JOIN events ON seq = value WHERE tier != 'shared'";
        let tier =
            Tier::private_if(reader.exists(private, [serde_json::json!(cites).to_string()])?);
        let manifest = &view.input_manifest;
        let delivered = SelfDelivered {
            watermark: manifest.watermark,
            fold_version: manifest.fold_version,
            tokens: view.tokens,
            cites,
        };
        Ok(Some(Draft::new(viewer, delivered, Text { text: view.text.clone() }).tier(tier)))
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
            let newest = format!("SELECT seq FROM view.boots WHERE peer IN {GROUP} AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT ?3");
            let seqs = reader.values(&newest, (peers::resolve(reader, &self.peer)?, reader.moment, limit as i64 + 1))?;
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
