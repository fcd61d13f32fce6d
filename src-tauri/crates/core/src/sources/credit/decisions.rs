//! The operator accepts or declines a suggestion.

use wakeline_git::{Git, Repository};

use super::acts::{self, Read};
use super::runs::Maker;
use super::suggestions::{describe, one_open, unlanded};
use super::{Basis, CreditDecided, CreditSuggested, Doubt, Suggestion, entries, traced};
use crate::kernel::prelude::*;
use crate::sources::commits::Marks;
use crate::sources::worktrees::{Pace, TreeSession};
use crate::team::repositories;

#[derive(Serialize, JsonSchema)]
pub struct CreditDecision {
    pub suggestion: Suggestion,
    pub accepted: bool,
}

fn decide(
    writer: &Writer,
    seq: Seq,
    accepted: bool,
) -> Result<(Entry<CreditSuggested>, CreditDecision)> {
    let entry = one_open(writer, seq)?;
    let decision = CreditDecision { suggestion: describe(writer, &entry)?, accepted };
    writer.append(Draft::new(
        &entry.subject,
        CreditDecided { suggestion: seq, accepted },
        Empty {},
    ))?;
    Ok((entry, decision))
}

/// Count a suggested commit as the peer's work, and no longer as its author's
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptCredit {
    /// The suggestion
    pub seq: Seq,
}

impl Operation for AcceptCredit {
    const NAME: &str = "credit.accept";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "credit accept 4810";
    type Data = CreditDecision;

    fn run(self, call: &Call) -> Result<CreditDecision> {
        let entry = call.read(|reader| one_open(reader, self.seq))?;
        let mut new_work = None;
        if entry.refs.doubt != Doubt::Resembles {
            new_work = Some(read_suggested(call, &entry)?);
        }
        call.write(|writer| {
            let (Entry { subject: peer, refs, body, .. }, decision) =
                decide(writer, self.seq, true)?;
            let Some(suggested) = body else { return Ok(decision) };
            let deeds = if let Some(commit) = &new_work {
                let maker = Maker { peer: peer.clone(), wake: refs.wake };
                vec![entries::credit(writer, &refs.repository, commit, &maker)?]
            } else {
                let deeds = unlanded(writer, &refs)?;
                entries::carry(writer, &peer, deeds.clone(), suggested.carrier, Basis::Accepted)?;
                entries::set_dropped(writer, &deeds, false)?;
                deeds
            };
            if let Some(base) = &suggested.base {
                entries::land(writer, &peer, deeds, base)?;
            }
            // It may have landed, or been dropped, since it was suggested.
            traced::forget_refs(writer, &refs.repository)?;
            Ok(decision)
        })
    }
}

/// From the work tree where it was made, or from any other folder of the repository.
fn read_suggested(call: &Call, entry: &Entry<CreditSuggested>) -> Result<Read> {
    let mut folders =
        call.read(|reader| repositories::folders_of(reader, &entry.refs.repository))?;
    if let Some(wake) = entry.refs.wake
        && let Some(session) = call.read(|reader| TreeSession::of(reader, wake))?
    {
        folders.insert(0, session.root);
    }
    let commit = [entry.text(|suggested| &suggested.carrier.commit)];
    for folder in folders {
        if let Some(tree) = Repository::at_root(Git::at(folder).until(Pace::patient().deadline))
            && let Some(read) = acts::read(&tree, &commit, Marks::new(call.setting()?)?)?.pop()
        {
            return Ok(read);
        }
    }
    let gone = Code::Unavailable.because("no folder of the repository has this commit any more");
    Err(gone.hint("Decline the suggestion."))
}

/// Leave a suggested commit to its author
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclineCredit {
    /// The suggestion
    pub seq: Seq,
}

impl Operation for DeclineCredit {
    const NAME: &str = "credit.decline";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "credit decline 4810";
    type Data = CreditDecision;

    fn run(self, call: &Call) -> Result<CreditDecision> {
        call.write(|writer| Ok(decide(writer, self.seq, false)?.1))
    }
}
