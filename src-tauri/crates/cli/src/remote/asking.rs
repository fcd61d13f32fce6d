//! A hook that waits for an operator's browser to answer its permission request.
//! Whatever goes wrong decides nothing.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use wakeline_harness::{Answer, Payload};

use super::client::Client;
use super::hooks::Reported;
use super::station::Station;
use crate::output;

const POLL: Duration = Duration::from_millis(400);

/// The operator's answer, which the server journals once it is confirmed.
pub struct RemoteDecision {
    /// In the form that the agent reads.
    printed: Value,
    client: Client,
    path: String,
}

impl RemoteDecision {
    /// None at once, unless this machine opted in and an operator has the cockpit open.
    pub fn wait(
        station: &Station,
        payload: &Payload,
        reported: &Reported,
    ) -> Option<RemoteDecision> {
        let permission = payload.permission.as_ref().filter(|_| station.takes_answers)?;
        let deadline = Instant::now() + payload.patience()?;
        // Until an operator is known to be there, this is still the hook's wait for the server.
        let left = reported.deadline.saturating_duration_since(Instant::now());
        let question = json!({"run": reported.run, "permission": permission});
        let asked = Client::new(station.target.clone(), left).ok()?.json("/asking", &[], &question);
        let path = format!("/asking/{}", asked.ok()?["id"].as_str()?);
        let client = Client::new(station.target.clone(), station.target.patience()).ok()?;
        while Instant::now() < deadline {
            sleep(POLL);
            let polled = client.get(&path).ok()?;
            if let Some(answer) = Option::<Answer>::deserialize(&polled["answer"]).ok()? {
                return Some(RemoteDecision {
                    printed: permission.decision(&answer)?,
                    client,
                    path,
                });
            }
        }
        None
    }

    pub fn pass_on(self) {
        if output::json(&self.printed).is_ok() {
            let _server_has_gone = self.client.json(&self.path, &[], &json!({}));
        }
    }
}
