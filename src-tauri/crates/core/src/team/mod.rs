//! Who there is: operators, repositories, peers, who holds each peer now, and who has a key.

pub mod access;
pub mod leases;
pub mod peers;
pub mod repositories;
pub mod settings;
pub mod tombstones;
