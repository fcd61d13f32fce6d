//! `wakeline verify`, which checks the home's trail or an exported bundle.

use wakeline_core::Result;
use wakeline_core::custody::proof::Verify;
use wakeline_host::{Host, System};

use crate::context::{Context, progress_bar};
use crate::render;

/// A reviewer's machine has no home, and checking a bundle does not make one.
pub fn verify(request: Verify, context: &Context) -> Result<()> {
    let receipt = match request.without_home(System.now().into(), &progress_bar())? {
        Some(of_bundle) => of_bundle,
        None => context.run(request)?,
    };
    context.show(&receipt, render::history::verified)
}
