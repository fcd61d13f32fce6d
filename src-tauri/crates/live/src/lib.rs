//! Keeps a home current for a long-running process: it pools connections, tells of every change,
//! runs the timers, and imports new commits. It knows nothing of windows.

mod announcer;
mod calls;
mod cockpit;
mod keeper;
mod observer;
mod permissions;
mod repositories;
mod team;
mod tender;
mod timer;
mod watcher;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use calls::RunningCalls;
pub use cockpit::Cockpit;
pub use keeper::{Keeper, OnChange};
pub use permissions::{Answer, Desk, Line, PermissionRequest};
pub use team::Team;
pub use watcher::{Bell, Watcher};

/// Nothing behind this crate's locks can be left half changed, so a panic elsewhere does not spoil it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
