//! Live agents: how they are connected, wake their peers, and report through hooks.

pub mod agents;
pub mod connections;
pub mod messaging;
pub mod terminals;
pub mod waking;
