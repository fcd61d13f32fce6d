//! Runtime tables, such as leases, are not derived from the trail. No rebuild can make them again,
//! so their concepts migrate them, step by step.

use std::collections::HashMap;

use wakeline_trail::Db as Transaction;

use super::{Code, Product, Result};

/// The history of one concept's runtime tables.
#[derive(Clone, Copy)]
pub struct Migrations {
    /// Under this name a home counts the steps that it has taken. It never changes.
    pub name: &'static str,
    /// SQL that a new home runs from the first step, and an older home from where it stopped.
    /// A released step never changes: add another.
    pub steps: &'static [&'static str],
}

const LEDGER: &str = "
    CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, steps INTEGER NOT NULL) WITHOUT ROWID";

/// A concept's steps that a home has yet to take.
struct Pending {
    migrations: Migrations,
    taken: usize,
}

fn pending(db: &Transaction, product: &Product) -> Result<Vec<Pending>> {
    let mut ledger: HashMap<String, u32> = HashMap::new();
    if db.has_table("migrations")? {
        ledger.extend(db.rows::<(String, u32)>("SELECT name, steps FROM migrations", [])?);
    }
    let mut pending = Vec::new();
    for concept in product.concepts {
        let Some(migrations) = concept.migrations() else { continue };
        let taken = ledger.get(migrations.name).copied().unwrap_or_default() as usize;
        if taken > migrations.steps.len() {
            let cause = format!("the home's {} were stored by a newer Wakeline", migrations.name);
            return Err(Code::Unavailable
                .because(cause)
                .hint("Upgrade Wakeline, and restart any that is still running."));
        }
        if taken < migrations.steps.len() {
            pending.push(Pending { migrations, taken });
        }
    }
    Ok(pending)
}

pub(super) fn are_due(db: &Transaction, product: &Product) -> Result<bool> {
    Ok(!pending(db, product)?.is_empty())
}

/// Takes every step that is due, in the caller's write transaction.
pub(super) fn run(db: &Transaction, product: &Product) -> Result<()> {
    for Pending { migrations, taken } in pending(db, product)? {
        db.execute_batch(LEDGER)?;
        for step in &migrations.steps[taken..] {
            db.execute_batch(step)?;
        }
        db.execute(
            "INSERT OR REPLACE INTO migrations (name, steps) VALUES (?1, ?2)",
            (migrations.name, migrations.steps.len() as i64),
        )?;
    }
    Ok(())
}
