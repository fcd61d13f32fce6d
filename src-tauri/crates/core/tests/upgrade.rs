use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use wakeline_core::kernel::TRAIL_FILE;
use wakeline_core::{Caller, Progress, Wakeline};
use wakeline_host::System;

#[test]
fn a_hurried_door_leaves_an_upgrade_to_a_patient_one() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let hurried = Wakeline::open_within(home.path(), Arc::new(System), Duration::ZERO)?;
    let status =
        |app: &Wakeline| app.dispatch(&Caller::Operator, "status", json!({}), &Progress::default());
    status(&hurried)?;

    rusqlite::Connection::open(home.path().join(TRAIL_FILE))?
        .execute("UPDATE state SET fold_version = 1", [])?;
    assert!(status(&hurried).is_err_and(|error| error.message.contains("up to date")));
    status(&Wakeline::open(home.path(), Arc::new(System))?)?;
    status(&hurried)?;
    Ok(())
}
