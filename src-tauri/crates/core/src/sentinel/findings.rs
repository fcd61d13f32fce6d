//! Divergences as peers and reviewers read them.

use super::events::subject_matter;
use super::{Aspect, Diverged, DivergenceClass, SelfAttested};
use crate::attention::{AttentionItem, AttentionKind};
use crate::drift::{Marker, MarkerKind};
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};
use crate::review::{ReviewItem, ReviewKind};

const FINDINGS_SHOWN: usize = 20;
const MARKERS_LIMIT: usize = 100;
const LABEL_LIMIT: usize = 48;

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    pub class: DivergenceClass,
    pub aspect: Aspect,
    /// What was lost, or is newly held.
    pub text: String,
    /// Why it has this class.
    pub detail: String,
    /// The events that support it.
    pub evidence: Vec<Seq>,
    /// The event that recorded it when it first showed.
    pub seq: Seq,
    pub at: Time,
}

impl Finding {
    pub(super) fn load(reader: &Reader, seq: Seq) -> Result<Finding> {
        let entry = reader.entry::<Diverged>(seq)?;
        let (text, at) = (subject_matter(reader, &entry)?, entry.at);
        let grown = reader.exists(
            "SELECT 1 FROM view.divergences WHERE seq = ?1 AND grown_at <= ?2",
            (seq, reader.moment),
        )?;
        let (class, detail) = match entry.refs.class {
            class if grown && class != DivergenceClass::Growth => {
                (DivergenceClass::Growth, "A reviewer found this to be growth.".into())
            }
            class => (class, entry.refs.explanation()),
        };
        Ok(Finding {
            class,
            aspect: entry.refs.aspect,
            text,
            detail,
            evidence: entry.refs.evidence,
            seq,
            at,
        })
    }

    fn headline(self) -> Finding {
        Finding { text: text::headline(&self.text), ..self }
    }
}

/// In SQL, the divergences that waited for a reviewer at the moment `?1`.
const OPEN: &str = "view.divergences JOIN view.peers ON id = peer
                    WHERE at <= ?1 AND min(cleared_at, grown_at, resolved_at) > ?1 AND NOT erased";

pub(super) fn losses_by_peer(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let losses = format!(
        "SELECT root, max(seq), max(at), count(*), min(aspect), count(DISTINCT aspect) FROM {OPEN} AND class = 'LOSS' GROUP BY root"
    );
    let item = |(peer, seq, at, count, aspect, aspects): (Id, Seq, Time, i64, String, i64)| {
        let lost = text::counted(count, if aspects == 1 { &aspect } else { "thing" });
        let text = format!("attested without {lost} that the trail supports");
        Ok(AttentionItem {
            kind: AttentionKind::Loss,
            seq,
            at,
            peer: peers::who(reader, &peer)?,
            text,
            target: None,
        })
    };
    reader.rows(&losses, [reader.moment])?.into_iter().map(item).collect()
}

pub(super) fn review_items(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let open = format!("SELECT seq, peer FROM {OPEN} ORDER BY seq DESC");
    let item = |(seq, peer): (Seq, Id)| {
        let Finding { class, text, detail, evidence, at, .. } =
            Finding::load(reader, seq)?.headline();
        let kind = if class == DivergenceClass::Loss {
            ReviewKind::Loss
        } else {
            ReviewKind::Unclassified
        };
        let evidence = evidence.into_iter().chain([seq]).collect();
        Ok(ReviewItem {
            id: seq.to_string(),
            kind,
            peer: peers::who(reader, &peer)?,
            other: None,
            at,
            text,
            detail,
            evidence,
        })
    };
    reader.rows(&open, [reader.moment])?.into_iter().map(item).collect()
}

pub(super) fn markers(reader: &Reader, peer: &Id) -> Result<Vec<Marker>> {
    let grown = format!(
        "SELECT seq FROM view.divergences WHERE peer IN {GROUP} AND grown_at <= ?2 ORDER BY seq DESC LIMIT {MARKERS_LIMIT}"
    );
    let marker = |seq| {
        let entry = reader.entry::<Diverged>(seq)?;
        let how = if entry.refs.class == DivergenceClass::Loss { "outgrew" } else { "grew" };
        let label = format!(
            "{how}: {}",
            text::clip(&text::headline(&subject_matter(reader, &entry)?), LABEL_LIMIT)
        );
        Ok(Marker { kind: MarkerKind::Growth, at: entry.at, seq: Some(seq), label })
    };
    reader.values(&grown, (peer, reader.moment))?.into_iter().map(marker).collect()
}

/// Show when a peer last attested, and where it differs from the trail
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowDivergences {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Divergences {
    /// Null if the peer has never attested.
    pub last_attested: Option<LastAttested>,
    /// Those that still show, and all growth, newest first.
    pub findings: Vec<Finding>,
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct LastAttested {
    pub seq: Seq,
    pub at: Time,
    pub compared: Vec<Aspect>,
}

impl Operation for ShowDivergences {
    const NAME: &str = "divergences";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "divergences heron";
    type Data = Divergences;

    fn run(self, call: &Call) -> Result<Divergences> {
        call.read_as_of(self.as_of, |reader| {
            let of_peer = (peers::resolve(reader, &self.peer)?, reader.moment);
            let last = format!("SELECT seq FROM view.attestations WHERE peer IN {GROUP} AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT 1");
            let last = reader.value(&last, of_peer.clone())?.map(|seq| reader.entry::<SelfAttested>(seq)).transpose()?;
            let showing = format!("SELECT seq FROM view.divergences WHERE peer IN {GROUP} AND (at <= ?2 AND cleared_at > ?2 OR grown_at <= ?2) ORDER BY seq DESC");
            let showing = reader.values(&showing, of_peer)?;
            let findings = showing.iter().take(FINDINGS_SHOWN).map(|&seq| Ok(Finding::load(reader, seq)?.headline()));
            Ok(Divergences {
                last_attested: last.map(|Entry { seq, at, refs, .. }| LastAttested { seq, at, compared: refs.compared }),
                findings: findings.collect::<Result<_>>()?,
                omitted: showing.len().saturating_sub(FINDINGS_SHOWN),
            })
        })
    }
}
