//! The commands that erase: they ask first, and fail unless they are complete.

use serde::Serialize;
use serde_json::json;
use wakeline_core::custody::erasure::{Consent, ErasureReport, ResumeErasures};
use wakeline_core::{Code, Operation, Result};

use crate::command::{Command, custom};
use crate::output::{self, Reply};
use crate::render;

/// An erasure, which shows a preview and asks. `consent` finds the request's `--yes` and `--preview`.
pub fn command<O>(consent: fn(&mut O) -> &mut Consent) -> Command
where
    O: Operation<Data = ErasureReport> + Clone + 'static,
{
    custom(O::NAME, O::EXAMPLE, move |mut request: O, context| {
        let Consent { yes, preview } = *consent(&mut request);
        if !(yes || preview || context.json) {
            let mut previewing = request.clone();
            consent(&mut previewing).preview = true;
            context.show(&context.run(previewing)?, render::erasure::report)?;
            // It takes the whole word, since there is no way back.
            match output::confirm("This cannot be undone. Type yes to erase it:", &["yes"]) {
                Reply::Yes => consent(&mut request).yes = true,
                Reply::No => return Err(Code::Cancelled.because("nothing was erased")),
                Reply::NoTerminal => {
                    let refusal = Code::Denied.because("nothing was erased");
                    return Err(refusal.hint("Pass --yes to erase this."));
                }
            }
        }
        let receipt = context.run(request)?;
        expect_complete(receipt.data.obstacle.as_deref(), &receipt.data)?;
        context.show(&receipt, render::erasure::report)
    })
}

fn expect_complete(obstacle: Option<&str>, data: &impl Serialize) -> Result<()> {
    let Some(obstacle) = obstacle else { return Ok(()) };
    Err(Code::Unavailable
        .because(format!("the erasure is not complete: {obstacle}"))
        .hint("No view shows the text any more. Clear the way, then run `wakeline erasure resume`.")
        .details(json!(data)))
}

pub fn resume() -> Command {
    custom(ResumeErasures::NAME, ResumeErasures::EXAMPLE, |request: ResumeErasures, context| {
        let receipt = context.run(request)?;
        expect_complete(receipt.data.obstacle.as_deref(), &receipt.data)?;
        context.show(&receipt, render::erasure::list)
    })
}
