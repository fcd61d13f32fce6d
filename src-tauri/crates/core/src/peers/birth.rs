use super::events::Birth;
use super::{Card, HandleChanged, PeerBorn, by_handle, card, resolve_member};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;

const SLUG_LIMIT: usize = 48;

/// Makes a peer. `at` is when it was first seen, if that was before now.
pub fn born(writer: &Writer, handle: &str, name: &str, at: Option<Time>) -> Result<Id> {
    let peer = writer.call.new_id('p');
    let birth =
        Birth { handle: unclaimed(writer, handle, &peer)?, name: text::label("the name", name)? };
    writer.append(Draft::new(&peer, PeerBorn {}, birth).at(at))?;
    Ok(peer)
}

/// A handle that is easy to type, resembles `name`, and is no other peer's.
pub fn free_handle(reader: &Reader, name: &str) -> Result<String> {
    let words = text::normalised(&mask_secrets(name)).replace(' ', "-");
    let slug = words[..words.floor_char_boundary(SLUG_LIMIT)].trim_end_matches('-');
    let slug = if slug.is_empty() { "peer" } else { slug };
    let mut handle = slug.to_owned();
    let mut number = 1;
    while by_handle(reader, &handle)?.is_some() {
        number += 1;
        handle = format!("{slug}-{number}");
    }
    Ok(handle)
}

/// A handle in the form that is stored.
pub fn valid_handle(typed: &str) -> Result<String> {
    let handle = text::label("the handle", typed)?;
    if mask_secrets(&handle) != handle {
        return Err(Code::Invalid.because("the handle looks like a secret, and would be masked"));
    }
    Ok(handle)
}

fn unclaimed(reader: &Reader, handle: &str, claimant: &Id) -> Result<String> {
    let handle = valid_handle(handle)?;
    let is_an_id = reader.value("SELECT id FROM view.peers WHERE id = ?1", [&handle])?;
    match by_handle(reader, &handle)?.or(is_an_id) {
        Some(holder) if holder != *claimant => {
            Err(Code::Conflict
                .because(format!("the handle {handle:?} belongs to the peer {holder}")))
        }
        _ => Ok(handle),
    }
}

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
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| card(writer, &born(writer, &self.handle, &self.handle, None)?))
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
}

impl Operation for SetHandle {
    const NAME: &str = "peer.handle";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer handle agent-3 quill";
    type Data = Card;

    fn run(self, call: &Call) -> Result<Card> {
        call.write(|writer| {
            let peer = resolve_member(writer, &self.peer)?;
            let text = unclaimed(writer, &self.handle, &peer)?;
            writer.append(Draft::new(&peer, HandleChanged {}, Text { text }))?;
            card(writer, &peer)
        })
    }
}
