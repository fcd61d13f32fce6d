//! How facts arrive from Git, files and models. Each is observed outside a transaction, and
//! then applied inside one.

pub mod claiming;
pub mod commits;
pub mod credit;
pub mod import;
pub mod persona;
pub mod readings;
pub mod session_logs;
pub mod survey;
pub mod worktrees;
