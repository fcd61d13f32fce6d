//! Takes up erasures that an earlier version completed, whose rules missed copies that today's find.

use super::{BodiesErased, ErasureCompleted, ErasureOrdered, copies_within, scope};
use crate::kernel::prelude::*;

/// The version of the rules in [`scope`]. Raise it when they cover more of what is already stored.
pub const RULES: u32 = 1;

/// The earlier erasures that were looked at again, and had left nothing. That adds nothing to the trail.
pub const MIGRATIONS: Migrations = Migrations {
    name: "erasures",
    steps: &[
        "CREATE TABLE IF NOT EXISTS sound_erasures (erasure INTEGER PRIMARY KEY, rules INTEGER NOT NULL);",
    ],
};

/// The completed erasures that today's rules have yet to look at.
pub fn outdated(reader: &Reader) -> Result<Vec<Seq>> {
    let unconfirmed = "
        SELECT seq, completed FROM view.erasures WHERE completed NOT NULL
        AND seq NOT IN (SELECT erasure FROM sound_erasures WHERE rules >= ?1) ORDER BY completed";
    let mut outdated = Vec::new();
    for (erasure, completion) in reader.rows::<(Seq, Seq)>(unconfirmed, [RULES])? {
        // The rules only rise along the trail.
        if reader.entry::<ErasureCompleted>(completion)?.refs.rules >= RULES {
            break;
        }
        outdated.push(erasure);
    }
    Ok(outdated)
}

/// Confirms each outdated erasure that left nothing behind, and makes the others unfinished again.
pub fn review(call: &Call) -> Result<()> {
    for erasure in call.read(outdated)? {
        let missed = call.read_unfiltered(|_, trail| {
            scope::remaining(trail, &trail.entry::<ErasureOrdered>(erasure)?)
        })?;
        // Only finishing an erasure looks into the home's other trails.
        if missed.is_empty() && copies_within(call.app.home())?.is_empty() {
            let confirm = "INSERT OR REPLACE INTO sound_erasures (erasure, rules) VALUES (?1, ?2)";
            call.write(|writer| writer.execute(confirm, (erasure, RULES)))?;
        } else {
            call.write(|writer| writer.append(BodiesErased::draft(erasure, Vec::new())))?;
        }
    }
    Ok(())
}
