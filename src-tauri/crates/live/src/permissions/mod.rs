//! The way by which the operator's answer to a permission request reaches the hook that waits for it.
//!
//! An open window keeps a [`Desk`], a socket in the home. A hook dials it and sends its request, as
//! a line of JSON. The answer comes back on that same connection, so it fits no other request, and
//! the hook confirms it. Whoever dials can only ask. A connection that closes has granted nothing.

mod desk;
mod hook;

use std::path::{Path, PathBuf};

pub use desk::{Desk, PermissionRequest};
pub use hook::Line;
use serde::{Deserialize, Serialize};
use wakeline_core::runs::agents::Asker;
pub use wakeline_harness::Answer;
use wakeline_harness::Permission;

/// A longer request could not be shown whole, so it is left to the agent's own dialog.
const REQUEST_LIMIT: usize = 512 * 1024;

/// The hook's reply, once it has printed the answer.
const PASSED_ON: [u8; 1] = *b"P";

#[derive(Serialize, Deserialize)]
struct Asked {
    asker: Asker,
    permission: Permission,
}

fn socket_of(home: &Path) -> PathBuf {
    home.join("window.sock")
}
