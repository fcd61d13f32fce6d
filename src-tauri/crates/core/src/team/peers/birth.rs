use super::events::Birth;
use super::{HandleChanged, PeerBorn, by_handle};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;

const SLUG_LIMIT: usize = 48;

/// Makes a peer. `at` is when it was first seen, if that was before now.
pub fn born(writer: &Writer, handle: &str, name: &str, at: Option<Time>) -> Result<PeerId> {
    let peer = PeerId::new(&writer.random_hex::<8>());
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

fn unclaimed(reader: &Reader, handle: &str, claimant: &PeerId) -> Result<String> {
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

/// Gives a peer another handle. The old one still resolves.
pub fn set_handle(writer: &Writer, peer: &PeerId, handle: &str) -> Result<()> {
    let text = unclaimed(writer, handle, peer)?;
    writer.append(Draft::new(peer, HandleChanged {}, Text { text }))?;
    Ok(())
}
