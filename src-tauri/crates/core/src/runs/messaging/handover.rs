//! `handover`.

use super::{recipient, tier_of_words};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::messages::{self, WorkHanded};
use crate::record::{deeds, intent};
use crate::runs::agents::{self, Arrives};
use crate::team::{leases, peers};

/// Hand a peer's open work to another peer
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HandOver {
    /// Whose work. A peer can hand over only its own
    pub peer: String,
    /// Who takes it
    pub to: String,
    /// What they should know
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Handed {
    pub seq: Seq,
    pub from: Who,
    pub to: Who,
    /// How many open commitments passed. A private one never does.
    pub commitments: usize,
    /// Whether the task went along, as it does only in the operator's handover.
    pub carries_task: bool,
    pub arrives: Arrives,
}

impl Operation for HandOver {
    const NAME: &str = "handover";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "handover heron wren --note \"The tests are in tests/cart\"";
    type Data = Handed;

    fn run(self, call: &Call) -> Result<Handed> {
        let note = match self.note.as_deref() {
            Some(note) if !note.trim().is_empty() => messages::words("the note", note)?,
            _ => String::new(),
        };
        let mut handed = call.write(|writer| self.hand_over(writer, note, tier_of_words(call)))?;
        handed.arrives = agents::rouse(call, &handed.to.id, handed.seq)?;
        Ok(handed)
    }
}

impl HandOver {
    fn hand_over(&self, writer: &Writer, note: String, tier: Tier) -> Result<Handed> {
        let from = peers::resolve(writer, &self.peer)?;
        let by_operator = writer.caller().is_none();
        if !by_operator && !peers::is_calling(writer, &from)? {
            return Err(Code::Denied.because("a peer can hand over only its own work"));
        }
        if from == peers::resolve(writer, &self.to)? {
            return Err(Code::Invalid.because("the work is this peer's already"));
        }
        let to = recipient(writer, &self.to)?;
        let work = WorkHanded {
            wake: leases::latest_wake_id(writer, &from)?,
            commitments: deeds::hand_commitments(writer, &from, &to)?,
            task: if by_operator { intent::carry(writer, &from, &to)? } else { None },
            from,
        };
        Ok(Handed {
            from: peers::who(writer, &work.from)?,
            to: peers::who(writer, &to)?,
            commitments: work.commitments.len(),
            carries_task: work.task.is_some(),
            arrives: Arrives::NextRun,
            seq: writer.append(Draft::new(&to, work, Text { text: note }).tier(tier))?,
        })
    }
}
