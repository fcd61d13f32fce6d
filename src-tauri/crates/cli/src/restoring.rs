//! `restore`, which also sets a damaged trail aside, and asks before the backup's checks may run.

use std::sync::Arc;

use wakeline_core::custody::backup::{self, Restore, WaitingCheck};
use wakeline_core::team::settings::SetConfig;
use wakeline_core::{Code, Error, Operation, Result};
use wakeline_host::{Host, System};

use crate::command::{Command, custom};
use crate::context::{Context, progress_bar};
use crate::output::{self, Reply};
use crate::{render, streams};

pub fn command() -> Command {
    custom(Restore::NAME, Restore::EXAMPLE, |mut request: Restore, context| {
        let piped = streams::spooled(&request.file)?;
        if let Some(copy) = &piped {
            request.file = copy.path().into();
        }
        let receipt = match context.run(request.clone()) {
            Ok(receipt) => receipt,
            Err(error) => {
                clear_the_way(context, &request, error)?;
                context.run(request)?
            }
        };
        context.show(&receipt, render::backup::restored)?;
        match &receipt.data.files {
            Some(files) if !context.json => ask_about(context, &files.waiting_checks),
            _ => Ok(()),
        }
    })
}

/// The checks have just been shown. Without a terminal, or a yes, they go on waiting.
fn ask_about(context: &Context, checks: &[WaitingCheck]) -> Result<()> {
    if checks.is_empty() {
        return Ok(());
    }
    let question = "Type yes to let Wakeline run these commands:";
    if output::confirm(question, &["yes"]) != Reply::Yes {
        return Ok(());
    }
    for check in checks {
        context.run(SetConfig { key: check.key.clone(), value: true.into() })?;
    }
    output::print("They may run from now on.\n")
}

/// No operation can run on a damaged trail, so it is set aside first. Any other `error` stands.
fn clear_the_way(context: &Context, request: &Restore, error: Error) -> Result<()> {
    let may_be_damaged = matches!(error.code, Code::Unavailable | Code::ChainBroken);
    if !may_be_damaged || context.token.is_some() {
        return Err(error);
    }
    let host: Arc<dyn Host> = Arc::new(System);
    let moved = backup::set_aside_damaged(
        &wakeline_core::PRODUCT,
        &context.home()?,
        &host,
        &request.file,
        &progress_bar(),
    )?;
    let Some(folder) = moved else { return Err(error) };
    output::diagnostic(&format!(
        "The damaged trail was moved to {}. Restart any Wakeline that is still running.",
        folder.display()
    ));
    Ok(())
}
