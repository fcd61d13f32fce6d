//! Finds a record by its retry key.
//!
//! Keys are HMACs, so in one large index each new key would change another page, and an import
//! would slow down as it goes. New keys gather in a small table, and move on a narrow range at a time.

use crate::kernel::prelude::*;

/// After this many events, the new keys with one first byte move on. All 256 take turns.
const TURN: Seq = 256;

pub fn add(fold: &Fold, key: &str, seq: Seq) -> Result<()> {
    fold.execute("INSERT INTO view.new_keys (key, seq) VALUES (unhex(?1), ?2)", (key, seq))?;
    Ok(())
}

pub fn settle(fold: &Fold, events: &[Event]) -> Result<()> {
    for event in events.iter().filter(|event| event.seq % TURN == 0) {
        let first_byte = (event.seq / TURN % 256) as u8;
        let lowest = [first_byte];
        let mut highest = [u8::MAX; 16];
        highest[0] = first_byte;
        let copy = "INSERT INTO view.settled_keys (key, seq)
                    SELECT key, seq FROM view.new_keys WHERE key BETWEEN ?1 AND ?2";
        fold.execute(copy, (lowest, highest))?;
        fold.execute("DELETE FROM view.new_keys WHERE key BETWEEN ?1 AND ?2", (lowest, highest))?;
    }
    Ok(())
}

pub fn first_with_key(reader: &Reader, key: &str) -> Result<Option<Seq>> {
    let either = "SELECT seq FROM view.new_keys WHERE key = unhex(?1)
                  UNION ALL SELECT seq FROM view.settled_keys WHERE key = unhex(?1)";
    reader.value(either, [key])
}
