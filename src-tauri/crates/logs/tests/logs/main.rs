//! Made-up logs with the quirks of real ones, in a scratch home.

mod claude;
mod codex;
mod files;
mod gemini;
mod opencode;
mod scratch;
mod story;
