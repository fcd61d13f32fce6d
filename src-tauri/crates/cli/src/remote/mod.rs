//! This program as the client of a server, in place of a home on this machine.

mod client;
mod forwarding;
mod target;

pub use forwarding::run_here_or_there;
