//! How a peer's work has been changing. The figures describe work, and never rank or score a peer.

mod course;
mod figures;
mod sections;
mod timeline;

pub use course::Move;
pub use figures::{DirectionFigures, Figures, Grain, Lane, Window, figures};
pub use sections::leading_lanes;
pub use timeline::{Drift, DriftData};

use crate::contract::{Contributor, Section};
use crate::kernel::prelude::*;

pub struct Drifts;

impl Concept for Drifts {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Drift]
    }
}

impl Contributor for Drifts {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        sections::sections(reader, peer)
    }
}
