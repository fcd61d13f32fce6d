//! Who there is: operators, repositories, peers, and who holds each peer now.

pub mod leases;
pub mod peers;
pub mod repositories;
pub mod settings;
pub mod tombstones;
