//! `record`, by which a peer writes something down, once however often it retries.

use wakeline_secrets::first_rules;

use super::{RecordAdded, RecordKind, Recorded, first_with_key};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::engines::unmasked_engine_name;
use crate::team::leases;

const DIRECTIONS_LIMIT: usize = 256;

impl Recorded {
    /// Checked, and not yet masked.
    pub fn new(text: &str, directions: &[String], engine: Option<&str>) -> Result<Recorded> {
        if directions.len() > DIRECTIONS_LIMIT {
            let count = directions.len();
            return Err(Code::TooLarge
                .because(format!("{count} directions are over the limit of {DIRECTIONS_LIMIT}")));
        }
        let mut labels = Vec::new();
        for name in directions {
            labels.push(text::label("a direction", name)?);
        }
        labels.sort();
        labels.dedup();
        let engine = unmasked_engine_name(engine.unwrap_or_default())?;
        Ok(Recorded { text: text::prose("the text", text)?, directions: labels, engine })
    }

    /// As it is stored.
    pub fn masked(&self) -> Recorded {
        self.masked_by(mask_secrets)
    }

    /// As Wakeline 0.1 stored it.
    pub fn masked_by_first_rules(&self) -> Recorded {
        self.masked_by(first_rules::mask)
    }

    fn masked_by(&self, mask: fn(&str) -> String) -> Recorded {
        let mut directions: Vec<_> = self.directions.iter().map(|name| mask(name)).collect();
        directions.sort();
        directions.dedup();
        Recorded { text: mask(&self.text), directions, engine: self.engine.as_deref().map(mask) }
    }
}

/// Put a deed, note, commitment, habit, stall or self-description on the trail
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// What to remember, in plain words
    pub text: String,
    /// What it is [default: deed]
    #[arg(long, value_name = "K")]
    pub kind: Option<RecordKind>,
    /// An area of work that it served, such as core/queue
    #[arg(long = "direction", value_name = "D")]
    #[serde(default)]
    pub directions: Vec<String>,
    /// Only this peer may read it
    #[arg(long)]
    #[serde(default)]
    pub private: bool,
    /// Makes a retry safe: the same key gives the first result again
    #[arg(long)]
    pub key: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Written {
    pub seq: Seq,
    /// Whether this was a retry, which wrote nothing.
    pub repeated: bool,
}

impl Operation for Record {
    const NAME: &str = "record";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str =
        "record \"Add a soak test for the queue\" --kind commitment --direction core/queue";
    type Data = Written;

    fn run(self, call: &Call) -> Result<Written> {
        let (peer, fence) = call.holder()?;
        let recorded = Recorded::new(&self.text, &self.directions, None)?;
        let key = match &self.key {
            Some(key) => Some(text::label("the key", key)?),
            None => None,
        };
        call.write(|writer| {
            let wake = leases::hold(writer, peer, fence)?.wake;
            let refs = RecordAdded {
                kind: self.kind.unwrap_or_default(),
                key: key.map(|key| writer.keyed("retry", &[peer.as_str(), &key])),
                wake: Some(wake),
                repository: writer.entry::<leases::WakeBegan>(wake.seq())?.refs.repository,
            };
            append_once(writer, peer, refs, recorded, Tier::private_if(self.private))
        })
    }
}

/// Appends a record, unless its key is known. A known key with other content is a conflict.
fn append_once(
    writer: &Writer,
    peer: &PeerId,
    refs: RecordAdded,
    body: Recorded,
    tier: Tier,
) -> Result<Written> {
    if let Some(key) = &refs.key
        && let Some(seq) = first_with_key(writer, key)?
    {
        expect_same(writer, seq, refs.kind, &body, tier, None)?;
        return Ok(Written { seq, repeated: true });
    }
    let masked = body.masked();
    if masked != body {
        writer.mark_masked();
    }
    let seq = writer.append(Draft::new(peer, refs, masked).tier(tier))?;
    Ok(Written { seq, repeated: false })
}

/// `body` is not yet masked, since the first may have been stored under other rules.
/// An erased body matches anything: the retry must not bring it back.
pub fn expect_same(
    reader: &Reader,
    seq: Seq,
    kind: RecordKind,
    body: &Recorded,
    tier: Tier,
    at: Option<Time>,
) -> Result<()> {
    let first = reader.entry::<RecordAdded>(seq)?;
    let same_header =
        first.refs.kind == kind && first.tier == tier && at.is_none_or(|at| at == first.at);
    let same_body = match first.body {
        Some(first) => first.masked() == body.masked() || first == body.masked_by_first_rules(),
        None => true,
    };
    if same_header && same_body {
        return Ok(());
    }
    let error = Code::Conflict
        .because(format!("this key was already used for other content, in event {seq}"));
    Err(error.at_seq(seq).hint("Use a new key for a new record."))
}
