//! The rest of a hook that has told of a permission request: it waits for the open window's answer.

use serde_json::Value;
use wakeline_core::Wakeline;
use wakeline_core::runs::agents::{Arrival, Asker};
use wakeline_harness::Payload;
use wakeline_live::Line;

use crate::output;

/// The operator's answer, and the line that it came by.
pub struct Decision {
    /// In the form that the agent reads.
    printed: Value,
    line: Line,
}

impl Decision {
    /// None at once if no window is open. Whatever goes wrong decides nothing.
    pub fn wait(app: &Wakeline, payload: &Payload, arrival: &Arrival) -> Option<Decision> {
        let permission = payload.permission.as_ref()?;
        let patience = payload.patience()?;
        let asker = Asker::of(app, arrival).inspect_err(warn).ok()??;
        let line = Line::dial(app.home())?;
        let answer = line.ask(app, &asker, permission, patience).inspect_err(warn).ok()??;
        let printed = permission.decision(&answer)?;
        if let Err(cause) = asker.go_on(app) {
            tracing::debug!("the card follows the answer only at the next hook: {cause}");
        }
        Some(Decision { printed, line })
    }

    pub fn pass_on(self) {
        if output::json(&self.printed).is_ok() {
            let _window_has_gone = self.line.confirm();
        }
    }
}

fn warn(cause: &impl std::fmt::Display) {
    tracing::warn!("the window cannot answer this request: {cause}");
}
