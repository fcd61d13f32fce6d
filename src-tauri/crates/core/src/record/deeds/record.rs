//! `record`, by which a peer writes something down, once however often it retries.

use wakeline_secrets::first_rules;

use super::{RecordAdded, RecordKind, Recorded, ending, first_with_key, retiring, rituals};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::engines::unmasked_engine_name;
use crate::team::{leases, peers};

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

/// Put a deed, note, commitment, habit, ritual, stall or self-description on the trail
#[derive(Args, Default, Serialize, Deserialize, JsonSchema)]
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
    /// The record that it supersedes
    #[arg(long, value_name = "SEQ")]
    pub replaces: Option<Seq>,
    /// The peer that a commitment is for
    #[arg(long = "for", value_name = "PEER")]
    #[serde(rename = "for")]
    pub owed_to: Option<String>,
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
        self.store(call, None)
    }
}

impl Record {
    /// Whether it can be stored later: it depends on no other record, and its writer needs no seq.
    pub fn can_wait(&self) -> bool {
        matches!(self.kind, None | Some(RecordKind::Deed | RecordKind::Note))
            && self.replaces.is_none()
            && self.owed_to.is_none()
    }

    /// Checked and masked, to be kept outside the trail for a while.
    pub fn masked(self) -> Result<Record> {
        let Recorded { text, directions, .. } =
            Recorded::new(&self.text, &self.directions, None)?.masked();
        Ok(Record { text, directions, key: self.checked_key()?, ..self })
    }

    fn checked_key(&self) -> Result<Option<String>> {
        self.key.as_deref().map(|key| text::label("the key", key)).transpose()
    }

    /// Its retry key, as the trail has it.
    fn stored_key(&self, db: &Db, peer: &PeerId) -> Result<Option<String>> {
        Ok(self.checked_key()?.map(|key| db.keyed("retry", &[peer.as_str(), &key])))
    }

    /// Whether an earlier try has arrived.
    pub fn was_stored(&self, reader: &Reader, peer: &PeerId) -> Result<bool> {
        let Some(key) = self.stored_key(reader, peer)? else { return Ok(false) };
        Ok(first_with_key(reader, &key)?.is_some())
    }

    /// `made_at` dates one that has waited, but never before the run that it is stored in.
    pub fn store(self, call: &Call, made_at: Option<Time>) -> Result<Written> {
        let (peer, fence) = call.holder()?;
        let recorded = Recorded::new(&self.text, &self.directions, None)?;
        call.write(|writer| {
            let wake = leases::hold(writer, peer, fence)?.wake;
            let (mut refs, tier) = self.header(writer, peer)?;
            refs.key = self.stored_key(writer, peer)?;
            refs.wake = Some(wake);
            let began = writer.entry::<leases::WakeBegan>(wake.seq())?;
            refs.repository = began.refs.repository;
            if refs.kind == RecordKind::Ritual {
                refs.adopts = rituals::meant_by(writer, &recorded.masked().text)?;
            }
            if let Some(seq) = earlier_try(writer, &refs, &recorded, tier)? {
                return Ok(Written { seq, repeated: true });
            }
            let add = || append(writer, peer, refs, recorded, tier);
            match made_at {
                Some(at) => writer.backdated(at.max(began.at), add),
                None => add(),
            }
        })
    }

    /// What is to be recorded. A replacement takes its kind, its peer and its privacy from the old record.
    fn header(&self, reader: &Reader, peer: &PeerId) -> Result<(RecordAdded, Tier)> {
        let mut refs = RecordAdded::default();
        let mut is_private = self.private;
        if let Some(typed) = &self.owed_to {
            let other = peers::resolve(reader, typed)?;
            if other == peers::root(reader, peer)? {
                let error =
                    Code::Invalid.because("a commitment is for another peer, or for no one");
                return Err(error.hint("For a commitment of your own, name no peer."));
            }
            refs.owed_to = Some(other);
            refs.kind = RecordKind::Commitment;
        }
        if let Some(typed) = self.replaces {
            let seq = rituals::callers_own(reader, typed)?;
            refs.kind = retiring::owned(reader, seq)?.kind;
            if refs.kind == RecordKind::Deed || self.kind == Some(RecordKind::Deed) {
                let error = Code::Invalid
                    .because("a deed happened, so it replaces nothing and is not replaced");
                return Err(error.hint("Retire the old record, and record the new one."));
            }
            let old = reader.entry::<RecordAdded>(seq)?;
            refs.replaces = Some(seq);
            is_private |= old.tier == Tier::Private;
            if self.kind.is_none_or(|kind| kind == RecordKind::Commitment) {
                refs.owed_to = refs.owed_to.or(old.refs.owed_to);
            }
        }
        refs.kind = self.kind.unwrap_or(refs.kind);
        if refs.owed_to.is_some() && refs.kind != RecordKind::Commitment {
            let cause =
                format!("only a commitment can be for another peer, and this is a {}", refs.kind);
            return Err(Code::Invalid.because(cause));
        }
        if is_private && (refs.owed_to.is_some() || refs.kind == RecordKind::Ritual) {
            return Err(Code::Invalid.because(
                "others read a ritual or a commitment for a peer, so it cannot be private or replace what is",
            ));
        }
        Ok((refs, Tier::private_if(is_private)))
    }
}

/// The record that has the same retry key. A known key with other content is a conflict.
fn earlier_try(
    reader: &Reader,
    refs: &RecordAdded,
    body: &Recorded,
    tier: Tier,
) -> Result<Option<Seq>> {
    let Some(key) = &refs.key else { return Ok(None) };
    let Some(seq) = first_with_key(reader, key)? else { return Ok(None) };
    let first = reader.entry::<RecordAdded>(seq)?.refs;
    if first.replaces != refs.replaces || first.owed_to != refs.owed_to {
        return Err(key_conflict(seq));
    }
    let is_same_ritual = refs.adopts == Some(first.adopts.unwrap_or(seq));
    if !is_same_ritual {
        expect_same(reader, seq, refs.kind, body, tier, None)?;
    }
    Ok(Some(seq))
}

fn append(
    writer: &Writer,
    peer: &PeerId,
    refs: RecordAdded,
    mut body: Recorded,
    tier: Tier,
) -> Result<Written> {
    if let Some(old) = refs.replaces
        && let Some(ended) = ending(writer, old)?
    {
        let cause = format!("event {old} has already ended, in event {}", ended.seq);
        return Err(Code::Conflict.because(cause).at_seq(ended.seq));
    }
    if let Some(ritual) = refs.adopts {
        if let Some(seq) = rituals::kept_as(writer, peer, ritual)? {
            if refs.replaces.is_some() {
                let cause = format!("this peer keeps that ritual already, since event {seq}");
                return Err(Code::Conflict.because(cause).at_seq(seq));
            }
            return Ok(Written { seq, repeated: true });
        }
        body.text.clear();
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
    Err(key_conflict(seq))
}

fn key_conflict(seq: Seq) -> Error {
    let error = Code::Conflict
        .because(format!("this key was already used for other content, in event {seq}"));
    error.at_seq(seq).hint("Use a new key for a new record.")
}
