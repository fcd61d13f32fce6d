//! What Wakeline knows about coding agents: where their settings live, what their hooks send and
//! what they accept in answer. It knows nothing of peers or the trail.

mod answer;
mod catalogue;
pub mod codex;
mod error;
mod events;
mod input;
mod launch;
mod log_end;
mod payload;
mod permission;
mod prompts;
mod resume;
mod said;
mod sessions;
mod settings;
mod shell;
mod signs;
mod todos;
mod tool_call;

pub use catalogue::Harness;
pub use error::{Error, Result};
pub use input::mend_text;
pub use launch::Launch;
pub use log_end::{Logged, last_failure};
pub use payload::{Background, Details, MAX_PAYLOAD_BYTES, Moment, Payload};
pub use permission::{Answer, Permission};
pub use prompts::{SELF_VIEW_OPENING, own_words, typed_prompt};
pub use resume::shell_line;
pub use said::{Said, Stop};
pub use sessions::{SHELL_MARKS, SessionVariable, shows_one_conversation};
pub use settings::{
    Change, Edit, File, Files, Installed, Layouts, NOTE, Plan, Scope, has_note,
    has_repository_entries, is_settings_file,
};
pub use shell::{BackgroundTask, ShellCall};
pub use signs::{Reported, Status, cancelled_at, running_commands, status_of};
pub use todos::{MAX_TODOS, PlanChange, Todo, TodoStatus};
pub use tool_call::{CallMark, RUNNING};
