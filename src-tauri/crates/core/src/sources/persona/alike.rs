//! Which of a persona's events show the same text, so that they are erased together. One may cite
//! another's, or hold a copy that version 0.1.0 made.

use std::collections::BTreeMap;

use super::events::{Asking, Checkpointed, Created, Prepared, Waking};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted};

struct Step {
    seq: Seq,
    peer: PeerId,
    kind: String,
    wake: Option<WakeId>,
}
from_row!(Step { seq, peer, kind, wake });

/// One group for each persona's binding, and one for each question with its answer and commit.
pub fn events_alike(trail: &Unfiltered) -> Result<Vec<Vec<Seq>>> {
    let mut bindings: BTreeMap<PeerId, Vec<Seq>> = BTreeMap::new();
    let mut questions: BTreeMap<Option<WakeId>, Vec<Seq>> = BTreeMap::new();
    for step in trail.rows::<Step>("SELECT seq, peer, kind, wake FROM view.persona_steps", [])? {
        match step.kind.as_str() {
            Created::NAME | Waking::NAME => bindings.entry(step.peer).or_default().push(step.seq),
            Asking::NAME | Prepared::NAME | Checkpointed::NAME => {
                let group = questions.entry(step.wake).or_default();
                group.push(step.seq);
                group.extend(deeds_of(trail, &step)?);
            }
            _ => {}
        }
    }
    Ok(bindings.into_values().chain(questions.into_values()).collect())
}

/// The deeds of a step's checkpoint, whose subject is the question.
fn deeds_of(trail: &Unfiltered, step: &Step) -> Result<Vec<Seq>> {
    let event = trail.event(step.seq)?;
    if let Some(Entry { body: Some(checkpoint), .. }) = event.decode::<Prepared>()? {
        return deeds::all_of_commit(trail, &deeds::commit_key(trail, &checkpoint.commit));
    }
    // With the commit's id erased, its deed is still known as the event that comes next.
    if event.is::<Checkpointed>()
        && step.seq < trail.last_seq()
        && let Some(deed) = trail.event(step.seq + 1)?.decode::<DeedCommitted>()?
        && deed.refs.wake == step.wake
    {
        return Ok(vec![deed.seq]);
    }
    Ok(Vec::new())
}
