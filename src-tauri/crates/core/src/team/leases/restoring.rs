//! What a restore does to leases: no holder from either trail may go on.

use super::{EndCause, WakeEnded};
use crate::kernel::prelude::*;
use crate::team::peers;

pub fn highest_fence(db: &Db) -> Result<i64> {
    db.count("SELECT max(fence) FROM view.fences", [])
}

/// Every later grant, to any peer, is above `fence`.
pub fn raise_fences(fold: &Fold, fence: i64) -> Result<()> {
    fold.execute(
        "INSERT OR REPLACE INTO view.fences (peer, fence) VALUES (?1, ?2)",
        (Id::team(), fence),
    )?;
    Ok(())
}

struct Token {
    digest: Vec<u8>,
    peer: PeerId,
    fence: i64,
}
from_row!(Token { digest, peer, fence });

/// So that a token issued after the backup answers `fenced`, like any other whose wake is over.
pub fn copy_tokens(from: &Db, to: &Writer) -> Result<()> {
    let tokens: Vec<Token> = from.rows("SELECT digest, peer, fence FROM tokens", [])?;
    let insert = "INSERT OR IGNORE INTO tokens (digest, peer, fence) VALUES (?1, ?2, ?3)";
    for token in tokens {
        to.execute(insert, (token.digest, token.peer, token.fence))?;
    }
    Ok(())
}

struct OpenWake {
    peer: PeerId,
    wake: WakeId,
    fence: i64,
}
from_row!(OpenWake { peer, wake, fence });

/// Ends every wake that could go on at the event `since`, and counts them.
pub fn end_all(writer: &Writer, since: Seq, reason: &str) -> Result<usize> {
    let open = "SELECT peer, wake, fence FROM leases
                UNION SELECT peer, wake, fence FROM view.wakes
                WHERE state = 'lapsed' AND seq > ?1 AND peer IN (SELECT value FROM json_each(?2))";
    let open: Vec<OpenWake> = writer.rows(open, (since, peers::group_or_team(writer, None)?))?;
    writer.execute("DELETE FROM leases", [])?;
    for wake in &open {
        let ended = WakeEnded { wake: wake.wake, fence: wake.fence, cause: EndCause::Ended };
        writer.append(Draft::new(&wake.peer, ended, Text { text: reason.into() }))?;
    }
    Ok(open.len())
}
