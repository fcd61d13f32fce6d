//! Generations of read models. A rebuild fills a shadow generation beside the live one, then swaps them.

use std::fmt::Write;

use crate::{Db, Result, Seq};

/// Turns each `view.NAME` into the name that it has in `generation`.
///
/// It runs for every statement, so it looks only at the dots.
pub(crate) fn in_generation(sql: &str, generation: i64) -> String {
    let mut named = String::with_capacity(sql.len());
    for piece in sql.split_inclusive('.') {
        // Not the end of a longer word, such as `review.`.
        if let Some(before) = piece.strip_suffix("view.")
            && !before.ends_with(char::is_alphanumeric)
        {
            write!(named, "{before}v{generation}_").expect("a string takes any text");
        } else {
            named.push_str(piece);
        }
    }
    named
}

/// A generation that is being filled. Any process with the same fold version may carry it on.
#[derive(Clone, Copy)]
pub struct Shadow {
    pub generation: i64,
    pub fold_version: u32,
    /// The last event that it holds.
    pub watermark: Seq,
}

impl TryFrom<&rusqlite::Row<'_>> for Shadow {
    type Error = rusqlite::Error;

    fn try_from(row: &rusqlite::Row) -> rusqlite::Result<Shadow> {
        Ok(Shadow {
            generation: row.get("shadow_generation")?,
            fold_version: row.get("shadow_fold_version")?,
            watermark: row.get("shadow_watermark")?,
        })
    }
}

impl Db<'_> {
    pub fn generation(&self) -> i64 {
        self.generation.get()
    }

    pub fn shadow(&self) -> Result<Option<Shadow>> {
        let unfinished =
            "SELECT shadow_generation, shadow_fold_version, shadow_watermark FROM state
                          WHERE shadow_watermark IS NOT NULL";
        self.row(unfinished, [])
    }

    /// Starts an empty shadow, retiring any unfinished one.
    pub fn start_shadow(&self, fold_version: u32) -> Result<Shadow> {
        let start = "UPDATE state SET shadow_generation = shadow_generation + 1,
                         shadow_fold_version = ?1, shadow_watermark = 0
                     RETURNING shadow_generation";
        let generation = self.value(start, [fold_version])?;
        Ok(Shadow { generation: generation.unwrap_or_default(), fold_version, watermark: 0 })
    }

    /// Retires an unfinished shadow, whose contents no longer hold.
    pub fn abandon_shadow(&self) -> Result<()> {
        self.execute("UPDATE state SET shadow_watermark = NULL", [])?;
        Ok(())
    }

    /// Runs `work` with `view.` pointing at the shadow.
    pub fn in_shadow<T>(&self, shadow: Shadow, work: impl FnOnce() -> T) -> T {
        let live = self.generation.replace(shadow.generation);
        let result = work();
        self.generation.set(live);
        result
    }

    /// Saves the shadow's progress. Once it has reached the head it becomes live, and this returns true.
    pub fn advance_shadow(&self, shadow: Shadow) -> Result<bool> {
        if shadow.watermark < self.tip.get().seq {
            self.execute("UPDATE state SET shadow_watermark = ?1", [shadow.watermark])?;
            return Ok(false);
        }
        let swap = "UPDATE state SET generation = shadow_generation,
                        fold_version = shadow_fold_version, shadow_watermark = NULL";
        self.execute(swap, [])?;
        self.generation.set(shadow.generation);
        Ok(true)
    }

    /// Drops one index or table of a retired generation, so that the lock can be shared between two.
    /// Returns false when nothing is left.
    pub fn sweep_retired(&self) -> Result<bool> {
        let being_filled = match self.shadow()? {
            Some(shadow) => shadow.generation,
            None => self.generation(),
        };
        let retired: Option<String> = self.value(
            "SELECT name FROM pragma_table_list
             WHERE name GLOB 'v[0-9]*_*' AND type != 'shadow' AND CAST(substr(name, 2) AS INTEGER) NOT IN (?1, ?2)",
            (self.generation(), being_filled),
        )?;
        let Some(table) = retired else { return Ok(false) };
        let index = "SELECT name FROM pragma_index_list(?1) WHERE origin = 'c'";
        let statement = match self.value::<String>(index, [&table])? {
            Some(index) => format!("DROP INDEX {index}"),
            None => format!("DROP TABLE {table}"),
        };
        self.execute_batch(&statement)?;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_word_view_names_a_generation() {
        let named = in_generation("SELECT review.id FROM view.reviews review,view.peers", 12);
        assert_eq!(named, "SELECT review.id FROM v12_reviews review,v12_peers");
    }
}
