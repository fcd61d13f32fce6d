//! Adding a peer, and giving it another handle. Each answers with the card.

use super::{Card, card};
use crate::kernel::prelude::*;
use crate::team::access;
use crate::team::peers::{self, born, resolve_member};

/// Add a peer. A handle is all that it needs
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddPeer {
    /// What you type to mean this peer
    pub handle: String,
}

impl Operation for AddPeer {
    const NAME: &str = "peer.add";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer add heron";
    const FOR_AGENTS_KEY: bool = true;
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| {
            let peer = born(writer, &self.handle, &self.handle, None)?;
            access::give_to_calling_key(writer, &peer)?;
            card(writer, &peer)
        })
    }
}

/// Give a peer another handle. The old one still resolves
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetHandle {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The new handle
    pub handle: String,
    /// When it got that handle, if that was in the past. It holds until the next one
    #[arg(long, value_name = "TIME")]
    pub at: Option<Time>,
}

impl Operation for SetHandle {
    const NAME: &str = "peer.handle";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer handle agent-3 quill";
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| {
            let peer = resolve_member(writer, &self.peer)?;
            match self.at {
                Some(at) => peers::enter_handle(writer, &peer, &self.handle, at, None)?,
                None => peers::set_handle(writer, &peer, &self.handle)?,
            }
            card(writer, &peer)
        })
    }
}
