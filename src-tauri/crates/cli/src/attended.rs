//! Commands that listen to the person at the terminal while they run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use wakeline_core::record::packs::{CheckPack, PromotePack};
use wakeline_core::sources::persona::RunPersona;
use wakeline_core::{Code, Progress, Result};

use crate::context::Context;
use crate::output::{self, Reply};
use crate::render;

/// An interrupt cancels the question, so that the cycle still ends in order.
pub fn run_persona(request: RunPersona, context: &Context) -> Result<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())
            .map_err(|cause| Code::Unavailable.because(cause.to_string()))?;
    }
    let progress = Progress::new(move |_, _| !interrupted.load(Ordering::Relaxed));
    let receipt = context.open()?.run(&context.caller(), request, &progress)?;
    context.show(&receipt, render::persona::cycle)
}

/// Shows the difference, and promotes exactly the pack that was shown.
pub fn promote_pack(mut request: PromotePack, context: &Context) -> Result<()> {
    if request.yes || context.json {
        return context.show(&context.run(request)?, |pack, page| {
            render::packs::changes(pack, page);
            render::packs::promoted(pack, page);
        });
    }
    let check = CheckPack { id: request.id.clone(), folder: request.folder.clone() };
    let shown = context.run(check)?;
    context.show(&shown, render::packs::changes)?;
    request.yes = output::confirm("Promote it? Type yes to confirm.", &["y", "yes"]) == Reply::Yes;
    if request.digest.is_none() {
        request.digest = Some(shown.data.digest);
    }
    context.show(&context.run(request)?, render::packs::promoted)
}
