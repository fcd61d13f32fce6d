//! What Wakeline knows about coding agents: where their settings live, what their hooks send and
//! what they accept in answer. It knows nothing of peers or the trail.

mod answer;
mod catalogue;
mod error;
mod events;
mod input;
mod launch;
mod payload;
mod settings;
mod shell;

pub use catalogue::Harness;
pub use error::{Error, Result};
pub use input::mend_text;
pub use launch::Launch;
pub use payload::{MAX_PAYLOAD_BYTES, Moment, Payload};
pub use settings::{
    Change, Edit, File, Files, Installed, Layouts, NOTE, Plan, Scope, has_note,
    has_repository_entries, is_settings_file,
};
pub use shell::{BackgroundTask, ShellCall};
