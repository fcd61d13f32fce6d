//! `boots`, which lists the self-views that a peer was shown.

use super::SelfDelivered;
use crate::kernel::prelude::*;
use crate::team::peers;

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
            let peer = peers::resolve(reader, &self.peer)?;
            // One more than is listed shows whether any were left out.
            let seqs = newest(reader, &peer, limit + 1)?;
            let mut boots = Vec::new();
            for &seq in seqs.iter().take(limit) {
                boots.push(load(reader, seq)?);
            }
            Ok(BootList { boots, more: seqs.len() > limit })
        })
    }
}

fn newest(reader: &Reader, peer: &PeerId, limit: usize) -> Result<Vec<Seq>> {
    let newest =
        "SELECT seq FROM view.boots WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2
                  ORDER BY seq DESC LIMIT ?3";
    reader.values(newest, (peers::group(reader, peer)?, reader.moment, limit as i64))
}

fn load(reader: &Reader, seq: Seq) -> Result<Boot> {
    let entry = reader.entry::<SelfDelivered>(seq)?;
    let text = entry.text(|shown| &shown.text);
    let SelfDelivered { watermark, tokens, cites, .. } = entry.refs;
    Ok(Boot { seq, at: entry.at, tokens, watermark, text, cites })
}
