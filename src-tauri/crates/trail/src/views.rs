//! Generations of read models. A rebuild fills a shadow generation beside the live one, then swaps them.

use crate::{Db, Result, Seq};

/// How many rows of a retired table one step deletes.
const SWEEP_ROWS: usize = 1000;

/// It runs for every statement, so it looks only at the dots.
pub(crate) fn in_generation(sql: &str, generation: i64) -> String {
    let (mut named, mut prefix) = (String::with_capacity(sql.len()), None);
    for piece in sql.split_inclusive('.') {
        // Not the end of a longer word, such as `review.`.
        match piece.strip_suffix("view.").filter(|before| !before.ends_with(char::is_alphanumeric))
        {
            Some(before) => named.extend([
                before,
                "v",
                prefix.get_or_insert_with(|| generation.to_string()),
                "_",
            ]),
            None => named.push_str(piece),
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

impl Db<'_> {
    pub fn generation(&self) -> i64 {
        self.generation.get()
    }

    pub fn shadow(&self) -> Result<Option<Shadow>> {
        let row = self.row(
            "SELECT shadow_generation, shadow_fold_version, shadow_watermark FROM state
             WHERE shadow_watermark IS NOT NULL",
            [],
        )?;
        Ok(row.map(|(generation, fold_version, watermark)| Shadow {
            generation,
            fold_version,
            watermark,
        }))
    }

    /// Starts an empty shadow, retiring any unfinished one.
    pub fn start_shadow(&self, fold_version: u32) -> Result<Shadow> {
        let generation = self.value(
            "UPDATE state SET shadow_generation = shadow_generation + 1, shadow_fold_version = ?1, shadow_watermark = 0
             RETURNING shadow_generation",
            [fold_version],
        )?;
        Ok(Shadow { generation: generation.unwrap_or_default(), fold_version, watermark: 0 })
    }

    /// Retires an unfinished shadow, whose contents no longer hold.
    pub fn abandon_shadow(&self) -> Result<()> {
        self.execute("UPDATE state SET shadow_watermark = NULL", []).map(drop)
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
        self.execute(
            "UPDATE state SET generation = shadow_generation, fold_version = shadow_fold_version, shadow_watermark = NULL",
            [],
        )?;
        self.generation.set(shadow.generation);
        Ok(true)
    }

    /// Deletes a little of the retired generations, since dropping a large table would hold the lock
    /// for seconds. Returns false when nothing is left.
    pub fn sweep_retired(&self) -> Result<bool> {
        let shadow = self.shadow()?.map_or(self.generation(), |shadow| shadow.generation);
        let retired: Option<(String, String, bool)> = self.row(
            "SELECT name, type, wr FROM pragma_table_list
             WHERE name GLOB 'v[0-9]*_*' AND type != 'shadow' AND CAST(substr(name, 2) AS INTEGER) NOT IN (?1, ?2)",
            (self.generation(), shadow),
        )?;
        let Some((table, kind, without_rowid)) = retired else { return Ok(false) };
        // With its indexes gone, a table's rows go page by page.
        let index = "SELECT name FROM pragma_index_list(?1) WHERE origin = 'c'";
        if let Some(index) = self.value::<String>(index, [&table])? {
            return self.execute_batch(&format!("DROP INDEX {index}")).map(|()| true);
        }
        let key = if without_rowid {
            self.values::<String>(
                "SELECT name FROM pragma_table_info(?1) WHERE pk ORDER BY pk",
                [&table],
            )?
            .join(", ")
        } else {
            "rowid".to_owned()
        };
        let delete_some = format!(
            "DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} LIMIT {SWEEP_ROWS})"
        );
        if kind == "virtual" || self.execute(&delete_some, [])? < SWEEP_ROWS {
            self.execute_batch(&format!("DROP TABLE {table}"))?;
        }
        Ok(true)
    }
}
