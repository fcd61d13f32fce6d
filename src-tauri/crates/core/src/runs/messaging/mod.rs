//! Sending a message and handing over work, and then waking the agent that is to read it.

mod handover;
mod send;

pub use handover::{HandOver, Handed};
pub use send::{SendMessage, Sent};

use crate::kernel::prelude::*;
use crate::record::messages;
use crate::team::peers;

pub struct Messaging;

impl Concept for Messaging {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![SendMessage, HandOver]
    }
}

/// The card that the caller may send one more thing to.
fn recipient(writer: &Writer, typed: &str) -> Result<PeerId> {
    let peer = peers::resolve(writer, typed)?;
    if peers::is_calling(writer, &peer)? {
        let error = Code::Invalid.because("a peer cannot send to itself");
        return Err(error.hint("Record a note, which its next run reads."));
    }
    messages::expect_room(writer, &peer)?;
    Ok(peer)
}

/// The operator's words to a peer are as confidential as a prompt. A peer's are open to its team.
fn tier_of_words(call: &Call) -> Tier {
    if call.peer().is_some() { Tier::Shared } else { Tier::Operator }
}
