//! Commitments, habits and rituals, which hold until they are retired.

use super::RecordKind;
use crate::kernel::prelude::*;
use crate::team::peers;

/// A commitment or habit that has not been retired.
pub struct OpenRecord {
    pub seq: Seq,
    pub at: Time,
}
from_row!(OpenRecord { seq, at });

/// The commitments or habits that held at the reader's moment, newest first.
pub fn open_records(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<Vec<OpenRecord>> {
    // A commitment that has been handed over since was then its former holder's.
    let open = "
        WITH held_then AS (SELECT record, holder, min(seq) FROM view.former_holders WHERE until > ?3 GROUP BY record)
        SELECT seq, at FROM view.pledges
        WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND closed_at > ?3 AND at <= ?3
            AND seq NOT IN (SELECT record FROM held_then)
        UNION ALL SELECT seq, at FROM held_then CROSS JOIN view.pledges ON seq = record
        WHERE holder IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND at <= ?3
        ORDER BY seq DESC";
    reader.rows(open, (peers::group(reader, peer)?, kind, reader.moment))
}

/// A commitment or habit, open or not.
pub struct Held {
    pub seq: Seq,
    /// The event that retired it.
    pub closed_seq: Option<Seq>,
}
from_row!(Held { seq, closed_seq });

/// Every open commitment or habit, and the `retired` that were last retired. Newest first.
pub fn held_lately(
    reader: &Reader,
    peer: &PeerId,
    kind: RecordKind,
    retired: usize,
) -> Result<Vec<Held>> {
    let held = "
        SELECT seq, closed_seq FROM view.pledges
        WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND closed_at = ?3
        UNION ALL SELECT seq, closed_seq FROM (
            SELECT seq, closed_seq FROM view.pledges
            WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND closed_at < ?3
            ORDER BY closed_at DESC LIMIT ?4)
        ORDER BY seq DESC";
    reader.rows(held, (peers::group(reader, peer)?, kind, FOREVER, retired as i64))
}
