//! The requests that a run waits on. A model often makes several tool calls at once, so more than
//! one may need the operator, and a call that needs nobody may return while a prompt is up.

use wakeline_harness::{CallMark, Details};

use crate::kernel::prelude::*;
use crate::record::activity::Wait;

/// The calls of one reply ask within this of each other. No hook tells of a refusal, so an older
/// request is taken as answered once its agent asks again.
const TOGETHER: Span = Span::millis(5000);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Request {
    /// The subagent that asked, if one did.
    subagent: Option<String>,
    call: Option<CallMark>,
    at: Time,
    wait: Option<Wait>,
}

/// Oldest first, which is the order of their prompts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Requests(Vec<Request>);

impl Requests {
    /// A prompt that no hook has told of.
    pub fn unexplained(at: Time) -> Requests {
        Requests(vec![Request { subagent: None, call: None, at, wait: None }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, asked: &Details, at: Time) {
        self.0.retain(|earlier| {
            let is_beside = earlier.call != asked.call && at < earlier.at + TOGETHER;
            earlier.call.is_some() && (earlier.subagent != asked.subagent || is_beside)
        });
        self.0.push(Request { subagent: asked.subagent.clone(), call: asked.call, at, wait: None });
    }

    /// Drops those that a sign of progress shows to be answered. One agent's work says nothing of another's prompt.
    pub fn settle(&mut self, progress: &Details) {
        let is_its_agents = |request: &Request| request.subagent == progress.subagent;
        let is_its_own = |request: &Request| {
            is_its_agents(request) && request.call.is_some() && request.call == progress.call
        };
        let others_may_wait = match progress.is_prompt_up {
            Some(is_up) => is_up,
            None => self.0.iter().any(is_its_own),
        };
        if others_may_wait {
            self.0.retain(|request| !is_its_own(request));
        } else {
            self.0.retain(|request| !is_its_agents(request));
        }
    }

    pub fn drop_oldest(&mut self, count: usize) {
        self.0.drain(..count.min(self.0.len()));
    }

    pub fn drop_newest(&mut self) {
        self.0.pop();
    }

    /// What the card shows. The newest is the last to be answered in a terminal.
    pub fn shown(&self) -> Option<Wait> {
        self.0.last()?.wait
    }

    pub fn describe_newest(&mut self, wait: Wait) {
        if let Some(newest) = self.0.last_mut() {
            newest.wait = Some(wait);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(command: &str) -> Details {
        Details { call: Some(CallMark::of(command)), ..Details::default() }
    }

    fn asked(commands: &[(&str, i64)]) -> Requests {
        let mut requests = Requests::default();
        for (command, millis) in commands {
            requests.add(&call(command), Time::from_millis(*millis));
        }
        requests
    }

    #[test]
    fn a_call_that_returns_answers_only_its_own_request() {
        let mut requests = asked(&[("make", 0), ("rm", 100)]);
        requests.settle(&call("make"));
        assert_eq!(requests, asked(&[("rm", 100)]));
    }

    #[test]
    fn another_call_shows_an_answer_unless_the_prompt_is_known_to_be_up() {
        let mut requests = asked(&[("rm", 0)]);
        requests.settle(&Details { is_prompt_up: Some(true), ..call("ls") });
        assert_eq!(requests, asked(&[("rm", 0)]));
        requests.settle(&call("ls"));
        assert!(requests.is_empty());
    }

    #[test]
    fn nothing_waits_once_no_prompt_is_up() {
        let mut requests = asked(&[("make", 0), ("rm", 100)]);
        requests.settle(&Details { is_prompt_up: Some(false), ..call("rm") });
        assert!(requests.is_empty());
    }

    #[test]
    fn a_later_or_repeated_request_takes_the_place_of_the_earlier() {
        assert_eq!(asked(&[("make", 0), ("rm", 9000)]), asked(&[("rm", 9000)]));
        assert_eq!(asked(&[("rm", 0), ("rm", 100)]), asked(&[("rm", 100)]));
    }

    #[test]
    fn two_subagents_wait_apart() {
        let of = |id: &str| Details { subagent: Some(id.to_owned()), ..call("rm") };
        let mut requests = Requests::default();
        requests.add(&of("7"), Time::from_millis(0));
        requests.add(&of("8"), Time::from_millis(60_000));
        requests.settle(&of("8"));
        assert!(!requests.is_empty());
        requests.settle(&of("7"));
        assert!(requests.is_empty());
    }
}
