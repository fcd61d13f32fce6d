//! Adds peers, and gives them handles that no other peer has had.

use super::events::Birth;
use super::{HandleChanged, PeerBorn, by_handle};
use crate::kernel::mask_place;
use crate::kernel::prelude::*;

const SLUG_LIMIT: usize = 48;

/// Makes a peer. `at` is when it was first seen, if that was before now.
pub fn born(writer: &Writer, handle: &str, name: &str, at: Option<Time>) -> Result<PeerId> {
    let peer = PeerId::new(&writer.random_hex::<8>());
    let handle = unclaimed(writer, handle, &peer)?;
    let birth = Birth { handle, name: text::label("the name", name)? };
    writer.append(Draft::new(&peer, PeerBorn {}, birth).at(at))?;
    Ok(peer)
}

/// A handle that is easy to type, resembles `name`, and is no other peer's.
pub fn free_handle(reader: &Reader, name: &str) -> Result<String> {
    let slug = slug(name);
    let mut handle = slug.clone();
    let mut number = 1;
    while by_handle(reader, &handle)?.is_some() {
        number += 1;
        handle = format!("{slug}-{number}");
    }
    Ok(handle)
}

fn slug(name: &str) -> String {
    let words = text::normalised(name).replace(' ', "-");
    let slug = words[..words.floor_char_boundary(SLUG_LIMIT)].trim_end_matches('-');
    let holds_credential = mask_place(name) != name || mask_place(slug) != slug;
    if slug.is_empty() || holds_credential { "peer".to_owned() } else { slug.to_owned() }
}

/// A handle in the form that is stored.
pub fn valid_handle(typed: &str) -> Result<String> {
    let handle = text::label("the handle", typed)?;
    if mask_place(&handle) != handle {
        return Err(Code::Invalid.because("the handle looks like a secret, and would be masked"));
    }
    Ok(handle)
}

fn unclaimed(reader: &Reader, handle: &str, claimant: &PeerId) -> Result<String> {
    let handle = valid_handle(handle)?;
    let with_that_id = reader.value("SELECT id FROM view.peers WHERE id = ?1", [&handle])?;
    match by_handle(reader, &handle)?.or(with_that_id) {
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
    writer.append(Draft::new(peer, HandleChanged::default(), Text { text }))?;
    Ok(())
}

/// Enters a handle that the peer has had from `at` on. `key` is that of an imported line.
pub fn enter_handle(
    writer: &Writer,
    peer: &PeerId,
    handle: &str,
    at: Time,
    key: Option<String>,
) -> Result<()> {
    expect_past(writer, at)?;
    let text = unclaimed(writer, handle, peer)?;
    writer.append(Draft::new(peer, HandleChanged { entered: true, key }, Text { text }).at(at))?;
    Ok(())
}

/// History is entered for dates that have been.
pub fn expect_past(reader: &Reader, at: Time) -> Result<()> {
    if reader.is_ahead(at) {
        let cause = format!("{at} is in the future, and only the past can be entered");
        return Err(Code::Invalid.because(cause));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_is_the_words_of_a_name() {
        assert_eq!(slug("Zoë O'Neil (bot)"), "zoe-o-neil-bot");
        assert_eq!(slug("***"), "peer");
    }

    #[test]
    fn a_long_slug_ends_in_neither_a_hyphen_nor_half_a_character() {
        assert_eq!(slug(&format!("{} tail", "z".repeat(47))), "z".repeat(47));
        assert_eq!(slug(&format!("z{}", "ж".repeat(30))), format!("z{}", "ж".repeat(23)));
    }
}
