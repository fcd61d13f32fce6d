//! Commands that listen to the person at the terminal while they run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use wakeline_core::packs::{CheckPack, PromotePack};
use wakeline_core::persona::RunPersona;
use wakeline_core::{Code, Progress, Result};

use crate::context::Context;
use crate::{output, render};

/// An interrupt cancels the question, so that the cycle still ends in order.
pub fn run_persona(request: RunPersona, context: &Context) -> Result<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupted.clone())
            .map_err(|cause| Code::Unavailable.because(cause.to_string()))?;
    }
    let progress = Progress::new(move |_, _| !interrupted.load(Ordering::Relaxed));
    context.show(&context.open()?.run(&context.caller, request, &progress)?, render::persona::cycle)
}

/// Shows the difference, and promotes exactly the pack that was shown.
pub fn promote_pack(mut request: PromotePack, context: &Context) -> Result<()> {
    if !request.yes && !context.json {
        let shown =
            context.run(CheckPack { id: request.id.clone(), folder: request.folder.clone() })?;
        context.show(&shown, render::packs::changes)?;
        let answer = output::ask("Promote it? Type yes to confirm.");
        request.yes = matches!(answer.as_deref(), Some("y" | "yes"));
        request.digest.get_or_insert(shown.data.digest);
        return context.show(&context.run(request)?, render::packs::promoted);
    }
    context.show(&context.run(request)?, |pack, page| {
        render::packs::changes(pack, page);
        render::packs::promoted(pack, page);
    })
}
