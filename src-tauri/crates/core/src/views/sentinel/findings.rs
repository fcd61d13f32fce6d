//! Divergences as peers and reviewers read them.

use std::collections::BTreeMap;

use super::events::subject_matter;
use super::{Aspect, Diverged, DivergenceClass, SelfAttested};
use crate::contract::{
    AttentionItem, AttentionKind, Item, Marker, MarkerKind, ReviewItem, ReviewKind, Section, Topic,
    quote,
};
use crate::kernel::prelude::*;
use crate::team::peers;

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
        let text = subject_matter(reader, &entry)?;
        let grown = reader.exists(
            "SELECT 1 FROM view.divergences WHERE seq = ?1 AND grown_at <= ?2",
            (seq, reader.moment),
        )?;
        let mut class = entry.refs.class;
        let mut detail = entry.refs.explanation();
        if grown && class != DivergenceClass::Growth {
            class = DivergenceClass::Growth;
            detail = "A reviewer found this to be growth.".into();
        }
        Ok(Finding {
            class,
            aspect: entry.refs.aspect,
            text,
            detail,
            evidence: entry.refs.evidence,
            seq,
            at: entry.at,
        })
    }

    fn headline(self) -> Finding {
        Finding { text: text::headline(&self.text), ..self }
    }
}

/// A divergence that waits for a reviewer.
struct Open {
    seq: Seq,
    peer: PeerId,
    at: Time,
    class: DivergenceClass,
    aspect: Aspect,
}
from_row!(Open { seq, peer, at, class, aspect });

/// Those that waited at the reader's moment, newest first.
fn open(reader: &Reader) -> Result<Vec<Open>> {
    let waiting = "SELECT seq, peer, at, class, aspect FROM view.divergences
                   WHERE at <= ?1 AND min(cleared_at, grown_at, resolved_at) > ?1 ORDER BY +seq DESC";
    let mut open = Vec::new();
    for divergence in reader.rows::<Open>(waiting, [reader.moment])? {
        if !peers::is_erased(reader, &divergence.peer)? {
            open.push(divergence);
        }
    }
    Ok(open)
}

pub(super) fn losses_by_peer(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let mut by_card: BTreeMap<PeerId, Vec<Open>> = BTreeMap::new();
    for divergence in open(reader)? {
        if divergence.class == DivergenceClass::Loss {
            by_card.entry(peers::root(reader, &divergence.peer)?).or_default().push(divergence);
        }
    }
    let mut items = Vec::new();
    for (card, losses) in by_card {
        let newest = &losses[0];
        let is_one_aspect = losses.iter().all(|loss| loss.aspect == newest.aspect);
        let noun = if is_one_aspect { newest.aspect.to_string() } else { "thing".to_owned() };
        items.push(AttentionItem {
            kind: AttentionKind::Loss,
            seq: newest.seq,
            at: newest.at,
            peer: peers::who(reader, &card)?,
            text: format!(
                "attested without {} that the trail supports",
                text::counted(losses.len(), &noun)
            ),
            detail: None,
            target: None,
        });
    }
    Ok(items)
}

pub(super) fn review_items(reader: &Reader) -> Result<Vec<ReviewItem>> {
    let mut items = Vec::new();
    for Open { seq, peer, .. } in open(reader)? {
        let Finding { class, text, detail, mut evidence, at, .. } =
            Finding::load(reader, seq)?.headline();
        let kind = if class == DivergenceClass::Loss {
            ReviewKind::Loss
        } else {
            ReviewKind::Unclassified
        };
        evidence.push(seq);
        items.push(ReviewItem {
            id: seq.to_string(),
            kind,
            peer: peers::who(reader, &peer)?,
            other: None,
            at,
            text,
            detail,
            evidence,
        });
    }
    Ok(items)
}

/// The latest divergences that were growth by the reader's moment, newest first.
fn growth(reader: &Reader, peer: &PeerId, limit: usize) -> Result<Vec<Entry<Diverged>>> {
    let grown = "SELECT seq FROM view.divergences WHERE peer IN (SELECT value FROM json_each(?1))
                 AND grown_at <= ?2 ORDER BY seq DESC LIMIT ?3";
    let mut entries = Vec::new();
    for seq in reader.values(grown, (peers::group(reader, peer)?, reader.moment, limit as i64))? {
        entries.push(reader.entry::<Diverged>(seq)?);
    }
    Ok(entries)
}

pub(super) fn growth_section(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let mut items = Vec::new();
    for entry in growth(reader, peer, FINDINGS_SHOWN)? {
        let Diverged { class, aspect, about, evidence, .. } = &entry.refs;
        let (date, text) = (entry.at.date(), quote(&subject_matter(reader, &entry)?));
        let item = if *class == DivergenceClass::Loss {
            let line = format!("{date} Outgrew the {aspect} {text}.");
            Item::new(line, entry.seq).quoting(evidence.first().copied())
        } else {
            let place = about.map(|seq| format!(", in place of #{seq}")).unwrap_or_default();
            Item::new(format!("{date} Grew into the {aspect} {text}{place}."), entry.seq)
        };
        items.push(item);
    }
    Ok(Section::whole(Topic::Growth, items))
}

pub(super) fn markers(reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
    let mut markers = Vec::new();
    for entry in growth(reader, peer, MARKERS_LIMIT)? {
        let how = if entry.refs.class == DivergenceClass::Loss { "outgrew" } else { "grew" };
        let headline = text::headline(&subject_matter(reader, &entry)?);
        let label = format!("{how}: {}", text::clip(&headline, LABEL_LIMIT));
        markers.push(Marker {
            kind: MarkerKind::Growth,
            at: entry.at,
            seq: Some(entry.seq),
            label,
        });
    }
    Ok(markers)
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
            let group = peers::group(reader, &peers::resolve(reader, &self.peer)?)?;
            let showing: Vec<Seq> = reader.values(STILL_SHOWING, (&group, reader.moment))?;
            let mut findings = Vec::new();
            for &seq in showing.iter().take(FINDINGS_SHOWN) {
                findings.push(Finding::load(reader, seq)?.headline());
            }
            Ok(Divergences {
                last_attested: last_attested(reader, &group)?,
                findings,
                omitted: showing.len().saturating_sub(FINDINGS_SHOWN),
            })
        })
    }
}

const STILL_SHOWING: &str = "
    SELECT seq FROM view.divergences
    WHERE peer IN (SELECT value FROM json_each(?1)) AND (at <= ?2 AND cleared_at > ?2 OR grown_at <= ?2)
    ORDER BY seq DESC";

fn last_attested(reader: &Reader, group: &peers::Group) -> Result<Option<LastAttested>> {
    let last = "SELECT seq FROM view.attestations WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2
                ORDER BY seq DESC LIMIT 1";
    let Some(seq) = reader.value(last, (group, reader.moment))? else { return Ok(None) };
    let Entry { at, refs, .. } = reader.entry::<SelfAttested>(seq)?;
    Ok(Some(LastAttested { seq, at, compared: refs.compared }))
}
