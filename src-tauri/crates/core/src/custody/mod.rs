//! The home as a whole: proving, exporting, erasing and restoring it.

pub mod backup;
pub mod erasure;
pub mod export;
pub mod proof;
pub mod sample;
