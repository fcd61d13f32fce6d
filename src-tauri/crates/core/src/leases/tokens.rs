//! A token proves a grant. Only its digest is stored, and it outlives the wake so that it answers `fenced`.

use sha2::{Digest, Sha256};

use super::Lease;
use crate::agents;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Identity};

fn digest(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim()).into()
}

/// A new token under the lease's fence. A holder may have several.
pub fn issue_token(writer: &Writer, lease: &Lease) -> Result<String> {
    let token = format!("wl_{}", writer.call.random_hex::<24>());
    writer.execute(
        "INSERT INTO tokens VALUES (?1, ?2, ?3)",
        (digest(&token), &lease.peer, lease.fence),
    )?;
    Ok(token)
}

/// Who is calling, and whether that is a peer whose lease is live.
pub fn identify(reader: &Reader, caller: &Caller) -> Result<(Identity, bool)> {
    let identity = match (&caller.token, caller.pid) {
        (Some(token), _) => bearer(reader, token)?,
        (None, _) if caller.guest => Identity::Guest,
        (None, Some(pid)) => {
            agents::identify(reader, pid, caller.dir.as_deref())?.unwrap_or(Identity::Operator)
        }
        (None, None) => Identity::Operator,
    };
    let Identity::Peer { peer, fence } = &identity else { return Ok((identity, false)) };
    let live = Lease::of(reader, peer)?
        .is_some_and(|lease| lease.fence == *fence && lease.is_live(reader));
    Ok((identity, live))
}

fn bearer(reader: &Reader, token: &str) -> Result<Identity> {
    let granted =
        reader.row("SELECT peer, fence FROM tokens WHERE digest = ?1", [digest(token)])?;
    granted.map(|(peer, fence)| Identity::Peer { peer, fence }).ok_or_else(|| {
        Code::Denied
            .because("this home did not issue that token")
            .hint("Check --token, WAKELINE_TOKEN and --home.")
    })
}
