//! A claim's source is on this machine, so it is read here, and the reading goes with the request.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use wakeline_core::record::claims::Source;
use wakeline_core::sources::claiming::{AddClaim, ReadElsewhere, RefreshClaim};
use wakeline_core::{Operation, Result, Seq};

use super::client::Client;

const FIELD: &str = "readElsewhere";

/// Leaves any request as it is, but one that makes or refreshes a claim on a file or a repository.
/// What it waits for the server comes off the patience of `client`.
pub fn read_for(
    client: &mut Client,
    caller: &[(&str, String)],
    operation: &str,
    request: &mut Value,
) -> Result<()> {
    let Value::Object(fields) = request else { return Ok(()) };
    // A model must not write its own reading.
    fields.shift_remove(FIELD);
    let text_of = |name: &str| fields.get(name).and_then(Value::as_str);
    let mut read = None;
    if operation == AddClaim::NAME
        && let Some(typed) = text_of("source")
    {
        read = ReadElsewhere::of_typed(typed)?;
    } else if operation == RefreshClaim::NAME
        && let Some(Ok(seq)) =
            text_of("id").map(|id| id.trim().trim_start_matches(['c', '#']).parse::<Seq>())
    {
        let asked_at = Instant::now();
        let made = client.json("/api/event", caller, &json!({"seq": seq}))?;
        client.count_wait(asked_at);
        if let Ok(source @ Source::Elsewhere { .. }) =
            Source::deserialize(&made["data"]["body"]["source"])
        {
            read = ReadElsewhere::of(source);
        }
    }
    if let Some(read) = read {
        fields.insert(FIELD.to_owned(), json!(read));
    }
    Ok(())
}
