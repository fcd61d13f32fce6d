//! `attest`: compares a peer's beliefs with the trail, and journals each divergence once.

use std::collections::HashSet;
use std::path::PathBuf;

use super::beliefs::{self, Stated};
use super::compare::{Difference, differences};
use super::{Aspect, Diverged, DivergenceClass, Finding, SelfAttested};
use crate::kernel::prelude::*;

/// The most findings of one class that an attestation records and lists.
const FINDINGS_LIMIT: usize = 100;

/// Say what the calling peer believes about itself, and learn where the trail differs
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attest {
    /// JSON with any of name, commitments, habits and lanes. An item is a string or {"text", "evidence": [SEQ]}
    #[arg(required = true)]
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The name that it goes by. Like each of the lists, it is compared only if it is given
    #[arg(skip)]
    pub name: Option<Stated>,
    /// Everything that it has promised and not yet done
    #[arg(skip)]
    pub commitments: Option<Vec<Stated>>,
    /// Its ways of working
    #[arg(skip)]
    pub habits: Option<Vec<Stated>>,
    /// The directions that it mostly works in, such as core/queue
    #[arg(skip)]
    pub lanes: Option<Vec<Stated>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Attestation {
    pub seq: Seq,
    pub compared: Vec<Aspect>,
    /// Losses first, which are the self-audit: what is missing, with citations. Nothing was realigned.
    pub findings: Vec<Finding>,
    pub omitted: usize,
}

impl Operation for Attest {
    const NAME: &str = "attest";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "attest beliefs.json";
    type Data = Attestation;

    fn run(self, call: &Call) -> Result<Attestation> {
        let (peer, _) = call.holder()?;
        let request = match &self.file {
            Some(file) => beliefs::read(file)?,
            None => self,
        };
        let Attest { name, commitments, habits, lanes, .. } = request;
        let stated = [
            (Aspect::Name, name.map(|name| vec![name])),
            (Aspect::Commitment, commitments),
            (Aspect::Habit, habits),
            (Aspect::Lane, lanes),
        ];
        let mut held = Vec::new();
        for (aspect, stated) in stated {
            if let Some(stated) = stated {
                held.push((aspect, beliefs::checked(stated)?));
            }
        }
        call.write(|writer| {
            let mut found = Vec::new();
            for (aspect, beliefs) in &held {
                found.extend(differences(writer, peer, *aspect, beliefs)?);
            }
            let compared = held.iter().map(|(aspect, _)| *aspect).collect();
            let mut masked = HashSet::new();
            for (_, beliefs) in &held {
                masked.extend(
                    beliefs
                        .iter()
                        .filter(|belief| belief.is_masked)
                        .map(|belief| belief.text.as_str()),
                );
            }
            journal(writer, peer, compared, found, &masked)
        })
    }
}

/// A peer attests at every boot, so a divergence is recorded once and stays open until it stops showing.
/// `masked` has the beliefs that held a secret.
fn journal(
    writer: &Writer,
    peer: &PeerId,
    compared: Vec<Aspect>,
    mut found: Vec<Difference>,
    masked: &HashSet<&str>,
) -> Result<Attestation> {
    let mut keys = HashSet::new();
    found.retain(|difference| keys.insert(difference.refs.key.clone()));
    let mut known = Vec::new();
    for difference in &mut found {
        known.push(recognise(writer, &mut difference.refs)?);
    }
    let open = format!(
        "SELECT seq, aspect FROM view.divergences WHERE peer = ?1 AND min(grown_at, cleared_at) = {FOREVER}"
    );
    let mut cleared = Vec::new();
    for (seq, aspect) in writer.rows::<(Seq, Aspect)>(&open, [peer])? {
        if compared.contains(&aspect) && !known.contains(&Some(seq)) {
            cleared.push(seq);
        }
    }
    let count = |class| found.iter().filter(|difference| difference.refs.class == class).count();
    let attested = SelfAttested {
        compared: compared.clone(),
        losses: count(DivergenceClass::Loss),
        unclassified: count(DivergenceClass::Unclassified),
        growth: count(DivergenceClass::Growth),
        cleared,
    };
    let seq = writer.append(Draft::new(peer, attested, Empty {}))?;

    let mut found: Vec<_> = found.into_iter().zip(known).collect();
    found.sort_by_key(|(difference, _)| difference.refs.class);
    let mut findings = Vec::new();
    for class in found.chunk_by(|(a, _), (b, _)| a.refs.class == b.refs.class) {
        for (Difference { refs, text, tier }, known) in class.iter().take(FINDINGS_LIMIT) {
            let recorded = match known {
                Some(earlier) => *earlier,
                None => {
                    if masked.contains(text.as_str()) {
                        writer.mark_masked();
                    }
                    let draft = Draft::new(peer, refs.clone(), Text { text: text.clone() });
                    writer.append(draft.tier(*tier))?
                }
            };
            findings.push(Finding::load(writer, recorded)?);
        }
    }
    Ok(Attestation { seq, compared, omitted: found.len() - findings.len(), findings })
}

/// The event that already records this divergence. What has once been growth stays growth, and needs no evidence again.
/// But only a verdict makes growth of a belief that stands in a commitment's place.
fn recognise(reader: &Reader, refs: &mut Diverged) -> Result<Option<Seq>> {
    let earlier = format!(
        "SELECT seq, iif(grown_at < {FOREVER}, 'GROWTH', class) FROM view.divergences
         WHERE key = ?1 AND (grown_at < {FOREVER} OR class = ?2 AND cleared_at = {FOREVER})
           AND NOT (?3 AND class = 'GROWTH')
         ORDER BY grown_at LIMIT 1"
    );
    let breaks_promise = refs.aspect == Aspect::Commitment && refs.about.is_some();
    let Some((seq, class)) = reader.row(&earlier, (&refs.key, refs.class, breaks_promise))? else {
        return Ok(None);
    };
    refs.class = class;
    Ok(Some(seq))
}
