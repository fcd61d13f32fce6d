//! A token proves a grant. Only its digest is stored, and it outlives the wake so that it answers `fenced`.

use sha2::{Digest, Sha256};

use super::Lease;

use crate::kernel::Identity;
use crate::kernel::prelude::*;

fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim()).into()
}

/// A new token under the lease's fence. A holder may have several.
pub fn issue_token(writer: &Writer, lease: &Lease) -> Result<String> {
    let token = format!("wl_{}", writer.random_hex::<24>());
    writer.execute(
        "INSERT INTO tokens (digest, peer, fence) VALUES (?1, ?2, ?3)",
        (digest(&token), &lease.peer, lease.fence),
    )?;
    Ok(token)
}

/// The peer and fence that a token was issued for.
pub fn bearer(reader: &Reader, token: &str) -> Result<Identity> {
    let granted =
        reader.row("SELECT peer, fence FROM tokens WHERE digest = ?1", [digest(token)])?;
    let Some((peer, fence)) = granted else {
        let error = Code::Denied.because("this home did not issue that token");
        return Err(error.hint("Check --token, WAKELINE_TOKEN and --home."));
    };
    Ok(Identity::Peer { peer, fence })
}
