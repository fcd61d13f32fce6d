//! This program as the client of a server, in place of a home on this machine.
//!
//! A `station` is what the machine keeps for one server. A command is sent by `forwarding`, and an MCP
//! tool's call by `calls`. A hook goes through its process's `outbox`, which a `courier` keeps moving.
//! The courier also takes the `looks` at each run that no hook has time for. In an outage, `records`
//! go through the outbox too, and all outboxes together are the `backlog`. `routing` says which server a
//! command is for, and `consent` whether text may leave the machine.

mod asking;
mod backlog;
mod calls;
mod client;
mod connecting;
mod consent;
mod courier;
mod forwarding;
mod hooks;
mod looks;
mod outbox;
mod records;
mod routing;
mod sources;
mod station;
mod target;

pub use asking::RemoteDecision;
pub use calls::RemoteCalls;
pub use connecting::connect;
pub use courier::carry;
pub use forwarding::run_here_or_there;
pub use hooks::{report, wait_for_ring};
pub use station::Station;
