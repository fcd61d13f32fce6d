//! Where Wakeline's diagnostics go.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

use crate::variable;

/// Sends Wakeline's diagnostics to standard error, from the level in `WAKELINE_LOG` or else warnings.
/// A message may quote what users wrote, so it goes through `harmless`.
pub fn log_to_stderr(harmless: fn(&str) -> String) {
    let level = variable("WAKELINE_LOG").map(|level| level.trim().parse().map_err(|_| level));
    // Libraries log whole requests, which may be private.
    let own = Targets::new()
        .with_target("wakeline", level.clone().and_then(Result::ok).unwrap_or(Level::WARN));
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(Level::TRACE)
        .fmt_fields(debug_fn(move |line, _, value| {
            line.write_str(&harmless(&format!("{value:?}")))
        }))
        .without_time()
        .with_target(false)
        .finish()
        .with(own)
        .init();
    if let Some(Err(level)) = level {
        tracing::warn!("WAKELINE_LOG is {level:?}, and not error, warn, info, debug or trace");
    }
}
