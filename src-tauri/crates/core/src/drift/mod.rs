//! How a peer's work has been changing. The figures describe work, and never rank or score a peer.

mod figures;
mod recall;
mod timeline;

pub use figures::{DirectionFigures, Figures, Grain, Lane, Window, figures};
pub use recall::{LANES_NAMED, recent_directions};
pub use timeline::{Drift, DriftData, Marker, MarkerKind};

use crate::kernel::prelude::*;
use crate::self_view::Section;

pub struct Drifts;

impl Concept for Drifts {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Drift]
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        recall::sections(reader, peer)
    }
}
