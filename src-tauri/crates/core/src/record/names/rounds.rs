//! A round is one offer of a name, from its sketch to its answer.

use super::{NameAct, NameSketched, likeness};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers;

/// One offer of a name, and where it stands.
#[derive(Serialize, JsonSchema)]
pub struct Round {
    /// The number to answer it by, which is the event of its sketch.
    pub round: Seq,
    /// Its latest act. A round is open while that is `sketched`.
    pub state: NameAct,
    /// The bearer.
    pub peer: Who,
    pub name: String,
    /// Who sketched it, why and when.
    pub by: String,
    pub reason: Option<String>,
    pub at: Time,
    /// Other peers that bear this name or one that looks like it.
    pub warnings: Vec<String>,
}

impl Round {
    pub(super) fn load(reader: &Reader, round: Seq) -> Result<Round> {
        let state = state(reader, round)?;
        let sketch = reader.entry::<NameSketched>(round)?;
        let peer = peers::who(reader, &sketch.subject)?;
        let warnings = match &sketch.body {
            Some(naming) => likeness::warnings(reader, &peer.id, &naming.name)?,
            None => Vec::new(),
        };
        Ok(Round {
            round,
            state,
            name: sketch.text(|sketch| &sketch.name),
            by: peers::whoever(reader, &sketch.actor)?.name,
            at: sketch.at,
            warnings,
            reason: sketch.body.and_then(|sketch| sketch.reason),
            peer,
        })
    }
}

pub(super) fn state(reader: &Reader, round: Seq) -> Result<NameAct> {
    let latest =
        "SELECT act FROM view.name_acts WHERE round = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    reader.value(latest, (round, reader.moment))?.ok_or_else(|| {
        Code::NotFound
            .because(format!("there is no name round {round}"))
            .hint("See `wakeline name rounds`.")
    })
}

/// The rounds that wait for an answer, of one peer or of all, newest first.
pub(super) fn open(reader: &Reader, peer: Option<&PeerId>) -> Result<Vec<Seq>> {
    let unanswered = "
        SELECT round FROM view.name_acts sketch
        WHERE peer IN (SELECT value FROM json_each(?1)) AND act = 'sketched' AND at <= ?2 AND NOT EXISTS (
            SELECT 1 FROM view.name_acts WHERE round = sketch.round AND seq > sketch.seq AND at <= ?2)";
    let rounds = reader.values(unanswered, (peers::group_or_team(reader, peer)?, reader.moment))?;
    if rounds.is_empty() {
        return Ok(rounds);
    }
    // A sketch whose name was erased offers nothing.
    reader.seqs(Filter::among(&rounds).with_text().newest_first())
}

/// A name that one peer proposed for another.
pub struct Proposal {
    pub seq: Seq,
    pub at: Time,
    pub by: PeerId,
    pub bearer: PeerId,
}

/// Of the newest `limit` proposals from `since` to the reader's moment, those that a peer made and did
/// not withdraw.
pub fn proposals(reader: &Reader, since: Time, limit: usize) -> Result<Vec<Proposal>> {
    let newest = "SELECT seq FROM view.name_acts WHERE act = 'sketched' AND at BETWEEN ?1 AND ?2
                  ORDER BY seq DESC LIMIT ?3";
    let mut proposals = Vec::new();
    for seq in reader.values(newest, (since, reader.moment, limit as i64))? {
        let sketch = reader.event(seq)?;
        if let Some(by) = PeerId::from_id(&sketch.actor())
            && state(reader, seq)? != NameAct::Withdrawn
        {
            proposals.push(Proposal { seq, at: sketch.at, by, bearer: sketch.subject() });
        }
    }
    Ok(proposals)
}
