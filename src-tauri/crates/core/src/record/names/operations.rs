//! The operations that open, answer, veto, withdraw and list rounds of naming.

use super::rounds::{self, Round};
use super::{NameAct, NameAssented, NameDeclined, NameSketched, NameVetoed, NameWithdrawn, Naming};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Each open sketch is in the bearer's self-view, so they must not crowd it.
const OPEN_LIMIT: usize = 8;

/// Propose a name for another peer. It becomes that peer's only if the peer accepts it
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sketch {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The name that is offered
    pub name: String,
    /// Why it fits
    #[arg(long, value_name = "TEXT")]
    pub reason: String,
}

impl Operation for Sketch {
    const NAME: &str = "name.sketch";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "name sketch agent-3 Heron --reason \"Waits, then moves once\"";
    type Data = Round;

    fn run(self, call: &Call) -> Result<Round> {
        let name = text::label("the name", &self.name)?;
        let reason = Some(text::prose("the reason", &self.reason)?);
        call.write(|writer| {
            let bearer = peers::resolve(writer, &self.peer)?;
            if peers::is_calling(writer, &bearer)? {
                let error = Code::Denied.because("nobody sketches their own name");
                return Err(error.hint("Another peer or the operator can sketch it."));
            }
            if rounds::open(writer, Some(&bearer))?.len() >= OPEN_LIMIT {
                let error = Code::Conflict
                    .because(format!("{:?} already has {OPEN_LIMIT} open sketches", self.peer));
                return Err(error.hint("Wait for an answer, or withdraw or veto one."));
            }
            let round =
                writer.append(Draft::new(&bearer, NameSketched {}, Naming { name, reason }))?;
            Round::load(writer, round)
        })
    }
}

/// Accept a name that was proposed for the calling peer
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assent {
    /// The round, as `name rounds` shows it
    pub round: Seq,
    /// Why, in a few words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Operation for Assent {
    const NAME: &str = "name.assent";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "name assent 3104 --reason \"It still fits if my work changes\"";
    type Data = Round;

    fn run(self, call: &Call) -> Result<Round> {
        let round = self.round;
        let reason = text::optional_prose("the reason", self.reason.as_deref())?;
        call.write(|writer| {
            let Entry { subject, body, .. } = awaiting_caller(writer, round)?;
            let Some(Naming { name, .. }) = body else {
                return Err(Code::Erased.because(format!("the sketch of round {round} was erased")));
            };
            writer.append(Draft::new(&subject, NameAssented { round }, Naming { name, reason }))?;
            Round::load(writer, round)
        })
    }
}

/// Turn down a name that was proposed for the calling peer
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decline {
    /// The round, as `name rounds` shows it
    pub round: Seq,
    /// Why, in a few words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Operation for Decline {
    const NAME: &str = "name.decline";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "name decline 3104";
    type Data = Round;

    fn run(self, call: &Call) -> Result<Round> {
        let round = self.round;
        let text = text::optional_prose("the reason", self.reason.as_deref())?.unwrap_or_default();
        call.write(|writer| {
            let bearer = awaiting_caller(writer, round)?.subject;
            writer.append(Draft::new(&bearer, NameDeclined { round }, Text { text }))?;
            Round::load(writer, round)
        })
    }
}

/// Veto a proposed name. If it was accepted, the former name returns
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Veto {
    /// The round, as `name rounds` shows it
    pub round: Seq,
    /// What is wrong with it
    #[arg(long, value_name = "TEXT")]
    pub reason: String,
}

impl Operation for Veto {
    const NAME: &str = "name.veto";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "name veto 2961 --reason \"Reads as a job title\"";
    type Data = Round;

    fn run(self, call: &Call) -> Result<Round> {
        let round = self.round;
        let text = text::prose("the reason", &self.reason)?;
        call.write(|writer| {
            expect_state(writer, round, &[NameAct::Sketched, NameAct::Assented])?;
            let bearer = writer.entry::<NameSketched>(round)?.subject;
            writer.append(Draft::new(&bearer, NameVetoed { round }, Text { text }))?;
            Round::load(writer, round)
        })
    }
}

/// Take back a name that you proposed, while it waits for an answer
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The round, as `name rounds` shows it
    pub round: Seq,
    /// Why, in a few words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Operation for Withdraw {
    const NAME: &str = "name.withdraw";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "name withdraw 3104";
    type Data = Round;

    fn run(self, call: &Call) -> Result<Round> {
        let round = self.round;
        let text = text::optional_prose("the reason", self.reason.as_deref())?.unwrap_or_default();
        call.write(|writer| {
            expect_state(writer, round, &[NameAct::Sketched])?;
            let sketch = writer.entry::<NameSketched>(round)?;
            let is_own = match PeerId::from_id(&sketch.actor) {
                Some(proposer) => peers::is_calling(writer, &proposer)?,
                None => false,
            };
            if !is_own && writer.caller().is_some() {
                let cause = format!("the name of round {round} was proposed by someone else");
                return Err(Code::Denied.because(cause).hint("Anyone may veto it."));
            }
            writer.append(Draft::new(&sketch.subject, NameWithdrawn { round }, Text { text }))?;
            Round::load(writer, round)
        })
    }
}

fn expect_state(reader: &Reader, round: Seq, allowed: &[NameAct]) -> Result<()> {
    let state = rounds::state(reader, round)?;
    if !allowed.contains(&state) {
        let error = Code::Conflict.because(format!("round {round} was already {state}"));
        return Err(error.hint("A new sketch opens a new round."));
    }
    Ok(())
}

/// The sketch of an open round whose bearer is calling.
fn awaiting_caller(reader: &Reader, round: Seq) -> Result<Entry<NameSketched>> {
    expect_state(reader, round, &[NameAct::Sketched])?;
    let sketch = reader.entry::<NameSketched>(round)?;
    if !peers::is_calling(reader, &sketch.subject)? {
        let error = Code::Denied.because(format!(
            "round {round} is about another peer's name, and only that peer answers"
        ));
        return Err(error.hint("Anyone may veto it."));
    }
    Ok(sketch)
}

/// List the proposed names that wait for an answer
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ListRounds {
    /// Without it, the whole team's
    pub peer: Option<String>,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Show them as they were at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct RoundList {
    /// Newest first.
    pub rounds: Vec<Round>,
    pub total: usize,
}

impl Operation for ListRounds {
    const NAME: &str = "name.rounds";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "name rounds heron";
    type Data = RoundList;

    fn run(self, call: &Call) -> Result<RoundList> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
            let peer = match &self.peer {
                Some(typed) => Some(peers::resolve(reader, typed)?),
                None => None,
            };
            let open = rounds::open(reader, peer.as_ref())?;
            let mut rounds = Vec::new();
            for &round in open.iter().take(limit) {
                rounds.push(Round::load(reader, round)?);
            }
            Ok(RoundList { rounds, total: open.len() })
        })
    }
}
