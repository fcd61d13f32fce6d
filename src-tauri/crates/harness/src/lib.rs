//! What Wakeline knows about coding agents: where their settings live, what their hooks send and
//! what they accept in answer. It knows nothing of peers or the trail.

mod answer;
mod catalogue;
mod error;
mod launch;
mod payload;
mod settings;
mod shell;

pub use catalogue::{Harness, is_settings_file};
pub use error::{Error, Result};
pub use launch::Launch;
pub use payload::{MAX_PAYLOAD_BYTES, Moment, Payload};
pub use settings::{Change, Edit, Installed, NOTE, Plan};
pub use shell::{BackgroundTask, ShellCall};
