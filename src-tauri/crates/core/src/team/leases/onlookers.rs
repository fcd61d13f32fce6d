//! Runs of a peer that only read, because another is its primary. Its card counts them.

use super::ProcessId;
use crate::kernel::prelude::*;
use crate::team::peers;

/// `run` is any number that stands for the run. It counts for as long as `process` lives.
pub fn add_onlooker(writer: &Writer, run: i64, peer: &PeerId, process: &ProcessId) -> Result<()> {
    writer.execute(
        "INSERT OR REPLACE INTO onlookers (run, peer, pid, started) VALUES (?1, ?2, ?3, ?4)",
        (run, peer, process.pid, &process.started),
    )?;
    Ok(())
}

pub fn remove_onlooker(writer: &Writer, run: i64) -> Result<()> {
    writer.execute("DELETE FROM onlookers WHERE run = ?1", [run])?;
    Ok(())
}

/// They are runtime state, so the past has none.
pub fn count_onlookers(reader: &Reader, peer: &PeerId) -> Result<usize> {
    if !reader.is_present() {
        return Ok(0);
    }
    let of_card =
        "SELECT pid, started FROM onlookers WHERE peer IN (SELECT value FROM json_each(?1))";
    let rows: Vec<(u32, String)> = reader.rows(of_card, [peers::group(reader, peer)?])?;
    let mut count = 0;
    for (pid, started) in rows {
        let process = ProcessId { pid, started };
        if !process.has_exited(reader) {
            count += 1;
        }
    }
    Ok(count)
}
