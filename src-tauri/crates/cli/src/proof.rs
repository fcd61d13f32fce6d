use wakeline_core::Result;
use wakeline_core::history::Verify;
use wakeline_host::{Host, System};

use crate::context::{Context, progress_bar};
use crate::render;

/// A reviewer's machine has no home, and checking a bundle does not make one.
pub fn verify(request: Verify, context: &Context) -> Result<()> {
    let of_bundle = request.without_home(System.now().into(), &progress_bar())?;
    context.show(&of_bundle.map_or_else(|| context.run(request), Ok)?, render::history::verified)
}
