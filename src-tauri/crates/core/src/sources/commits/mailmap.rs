//! A `.mailmap` may come after the commits that it covers were imported. Anyone who can commit can
//! edit it, so it links nobody: it is journaled, and a link is then suggested to the operator.

use wakeline_git::{Repository, Signature};

use super::signers::keyed;
use crate::kernel::prelude::*;
use crate::team::peers::{self, SignatureMapped, StoredSignature};

/// Journals what the repository's `.mailmap` newly makes of the signatures that have worked in it.
pub fn follow_mailmap(call: &Call, id: &RepositoryId, repository: &Repository) -> Result<()> {
    let signatures = call.read(|reader| signatures_in(reader, id))?;
    if signatures.is_empty() {
        return Ok(());
    }
    let mut mailmap = repository.mailmap()?;
    let mut mapped = Vec::new();
    for stored in signatures {
        let (Some(name), Some(email)) = (stored.name.clone(), stored.email.clone()) else {
            continue;
        };
        // Git reads a signature up to its first angle bracket.
        if email.is_empty() || name.contains(['<', '>']) {
            continue;
        }
        let signature = Signature { name, email };
        let proper = mailmap.apply(&signature)?;
        if proper != signature {
            mapped.push((stored, proper));
        }
    }
    let news = call.read(|reader| {
        let mut news = Vec::new();
        for (stored, proper) in mapped {
            let (_, keys) = keyed(reader, &proper);
            if keys.key != stored.mapped_to.unwrap_or(stored.key) {
                news.push((stored.peer, SignatureMapped { signature: stored.seq, to: keys.key }));
            }
        }
        Ok(news)
    })?;
    let count = news.len() as u64;
    call.write_each(news.into_iter().map(Ok), count, |writer, (peer, mapped)| {
        writer.append(Draft::new(&peer, mapped, Empty {}).by(Id::wakeline()))?;
        Ok(())
    })
}

fn signatures_in(reader: &Reader, repository: &RepositoryId) -> Result<Vec<StoredSignature>> {
    let cards = peers::cards_in(reader, repository)?;
    let mut signatures = Vec::new();
    for signature in peers::all_signatures(reader)? {
        if peers::card_of(reader, &signature.peer)?.is_some_and(|card| cards.contains(&card)) {
            signatures.push(signature);
        }
    }
    Ok(signatures)
}
