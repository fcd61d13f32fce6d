//! From a Git signature to its peer.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::names::NameObserved;
use crate::team::peers::{self, PeerBorn, Signature, SignatureAdded};
use crate::team::tombstones;
use crate::team::tombstones::Trace;

/// Longer than any real name or address, and short enough to be a label.
const PART_LIMIT: usize = 200;

/// The signatures that one transaction has looked up. Most commits are by someone it has just seen.
#[derive(Default)]
pub struct Signers(RefCell<HashMap<wakeline_git::Signature, Option<PeerId>>>);

impl Signers {
    /// The peer behind a signature, which is born if it is new. An erased one is `None`.
    pub fn peer_of(
        &self,
        writer: &Writer,
        signature: &wakeline_git::Signature,
        at: Time,
    ) -> Result<Option<PeerId>> {
        if let Some(peer) = self.0.borrow().get(signature) {
            return Ok(peer.clone());
        }
        let peer = look_up(writer, signature, at)?;
        // Each commit of a lasting address may be a rename.
        if !is_lasting(&tidy(&signature.email).to_lowercase()) {
            self.0.borrow_mut().insert(signature.clone(), peer.clone());
        }
        Ok(peer)
    }
}

fn look_up(
    writer: &Writer,
    signature: &wakeline_git::Signature,
    at: Time,
) -> Result<Option<PeerId>> {
    let (stored, keys) = keyed(writer, signature);
    let SignatureAdded { key, identity } = keys;
    let name = stored.name.as_str();
    let email = stored.email;
    let lasting = identity != key;

    let (peer, signed) = match peers::signer(writer, &identity, &key)? {
        Some(signer) if signer.erased => return Ok(None),
        Some(signer) => (signer.peer, signer.has_signed),
        // Erased since the backup that this trail was restored from.
        None if tombstones::holds(writer, &identity)?
            || Trace::Signature { name, email: &email }.is_erased(writer)? =>
        {
            return Ok(None);
        }
        None => {
            let handle = peers::free_handle(writer, name)?;
            (peers::born(writer, &handle, name, Some(at))?, false)
        }
    };
    if !signed {
        let signature = Signature { name: name.to_owned(), email: email.clone() };
        writer.append(Draft::new(&peer, SignatureAdded { key, identity }, signature).at(at))?;
    }
    if lasting
        && let Some(last) = last_name_in_git(writer, &peer, at)?
        && last != mask_secrets(name)
    {
        writer.append(Draft::new(&peer, NameObserved {}, Text { text: name.to_owned() }).at(at))?;
    }
    Ok(Some(peer))
}

/// Makes a signature the peer's own, unless an import has already given it to someone.
pub fn sign_as(writer: &Writer, peer: &PeerId, signature: &wakeline_git::Signature) -> Result<()> {
    let (signature, keys) = keyed(writer, signature);
    if peers::signer(writer, &keys.identity, &keys.key)?.is_none() {
        writer.append(Draft::new(peer, keys, signature))?;
    }
    Ok(())
}

/// A signature as it is stored, and the keys that it is recognised by.
pub(super) fn keyed(db: &Db, signature: &wakeline_git::Signature) -> (Signature, SignatureAdded) {
    let mut name = tidy(&signature.name);
    let email = tidy(&signature.email);
    if name.is_empty() {
        name = if email.is_empty() { "Unsigned".to_owned() } else { email.clone() };
    }
    let address = email.to_lowercase();
    let key = db.keyed("signature", &[&name, &address]);
    let identity =
        if is_lasting(&address) { db.keyed("address", &[&address]) } else { key.clone() };
    (Signature { name, email }, SignatureAdded { key, identity })
}

/// Git takes nearly any bytes for a name, and one odd commit must not stop an import.
fn tidy(part: &str) -> String {
    let printable = part.replace(char::is_control, " ");
    text::label("", &text::clip(&printable, PART_LIMIT)).unwrap_or_default()
}

/// `agent-UUID@…` stays with an agent through its renames.
fn is_lasting(address: &str) -> bool {
    let Some(rest) = address.strip_prefix("agent-") else { return false };
    let Some((uuid, _host)) = rest.split_once('@') else { return false };
    let has_uuid_groups = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    has_uuid_groups && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}

/// A name given in Wakeline does not count: Git going on under the old one is no rename.
fn last_name_in_git(reader: &Reader, peer: &PeerId, at: Time) -> Result<Option<String>> {
    for name in peers::names_by(reader, peer, at)? {
        let event = reader.event(name.seq)?;
        if event.is::<PeerBorn>() || event.is::<NameObserved>() {
            return Ok(Some(name.text));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_agents_uuid_address_is_lasting() {
        let uuid = "123e4567-e89b-12d3-a456-426614174000";
        assert!(is_lasting(&format!("agent-{uuid}@example.com")));
        assert!(!is_lasting(&format!("{uuid}@example.com")));
        assert!(!is_lasting(&format!("agent-{uuid}")));
        assert!(!is_lasting(&format!("agent-{}@example.com", uuid.replace('e', "x"))));
        assert!(!is_lasting("agent-7@example.com"));
    }

    #[test]
    fn an_odd_name_is_tidied_and_not_refused() {
        assert_eq!(tidy("Ada\u{7}Byron"), "Ada Byron");
        assert_eq!(tidy("\u{7}"), "");
    }
}
