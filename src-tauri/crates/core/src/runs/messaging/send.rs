//! `message send`.

use super::{recipient, tier_of_words};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::messages::{self, MessageSent};
use crate::runs::agents::{self, Arrives};
use crate::team::peers;

/// Send a peer a message, which its agent reads once
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendMessage {
    /// Who it is for
    pub peer: String,
    /// At most 4,000 bytes
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Sent {
    pub seq: Seq,
    pub to: Who,
    pub arrives: Arrives,
}

impl Operation for SendMessage {
    const NAME: &str = "message.send";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "message send heron \"Prices include tax\"";
    type Data = Sent;

    fn run(self, call: &Call) -> Result<Sent> {
        let text = messages::words("the message", &self.text)?;
        let (seq, to) = call.write(|writer| {
            let peer = recipient(writer, &self.peer)?;
            let message = Draft::new(&peer, MessageSent {}, Text { text });
            Ok((writer.append(message.tier(tier_of_words(call)))?, peers::who(writer, &peer)?))
        })?;
        Ok(Sent { seq, arrives: agents::rouse(call, &to.id, seq)?, to })
    }
}
