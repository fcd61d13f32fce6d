//! The operator accepts or declines a suggestion.

use std::collections::HashMap;

use super::ledger::Ledger;
use super::suggestions::{describe, one_open, unlanded};
use super::{Basis, CreditDecided, CreditSuggested, Suggestion, entries, evidence};
use crate::kernel::prelude::*;
use crate::sources::worktrees::{Pace, TreeSession};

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
        let commit = entry.text(|suggested| &suggested.carrier.commit);
        let new_work = match entry.refs.wake {
            Some(wake) => Some((read_in_tree(call, wake, commit)?, wake)),
            None => None,
        };
        call.write(|writer| {
            let (Entry { subject: peer, refs, body, .. }, decision) =
                decide(writer, self.seq, true)?;
            let Some(suggested) = body else { return Ok(decision) };
            let deeds = match &new_work {
                Some((commit, wake)) => vec![
                    Ledger::open(writer, &refs.repository, &HashMap::new())?
                        .credit(commit, &peer, *wake)?,
                ],
                None => {
                    let deeds = unlanded(writer, &refs)?;
                    entries::carry(
                        writer,
                        &peer,
                        deeds.clone(),
                        suggested.carrier,
                        Basis::Accepted,
                    )?;
                    deeds
                }
            };
            if let Some(base) = &suggested.base {
                entries::land(writer, &peer, deeds, base)?;
            }
            Ok(decision)
        })
    }
}

fn read_in_tree(call: &Call, wake: WakeId, commit: String) -> Result<evidence::Read> {
    let gone = || {
        Code::Unavailable
            .because("the work tree where the commit was made is gone")
            .hint("Decline the suggestion.")
    };
    let tree = call
        .read(|reader| TreeSession::of(reader, wake))?
        .and_then(|session| session.open(Pace::patient()))
        .ok_or_else(gone)?;
    evidence::read(call, &tree, &[commit])?.pop().ok_or_else(gone)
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
