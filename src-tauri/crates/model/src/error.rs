//! Why there is no answer, and whether a model ran all the same.

use std::time::Duration;

/// What is known about whether a model ran. Over several attempts the furthest one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inference {
    /// The question never reached the endpoint, or the endpoint turned it away.
    NotStarted,
    /// The endpoint took the question, and then neither turned it away nor sent a completion.
    Unconfirmed,
    /// The endpoint sent a completion, usable or not.
    Confirmed,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    pub cause: Cause,
    pub inference: Inference,
    pub attempts: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the question was cancelled")]
    Cancelled,
    #[error("the endpoint cannot be reached: {0}")]
    Unreachable(String),
    #[error("the connection broke before the answer was complete: {0}")]
    Disconnected(String),
    #[error("the endpoint did not answer within {0:?}")]
    TimedOut(Duration),
    #[error("the endpoint answered with a redirect (HTTP {0}), and redirects are not followed")]
    Redirected(u16),
    #[error("the endpoint answered HTTP {status}{}", explained(.message))]
    Status { status: u16, message: Option<String> },
    #[error(
        "the endpoint answered HTTP {status} and asks for a pause of {pause:?}, which is too long to wait"
    )]
    Busy { status: u16, pause: Duration },
    #[error("the response is larger than the limit of {0} bytes")]
    TooLarge(u64),
    #[error("the endpoint's response is not a chat completion")]
    NotACompletion,
    #[error("the model's answer was cut off at its token limit")]
    CutOff,
    #[error(
        "the endpoint cut the question short: it read {read} tokens of at least {least}, so the model did not see all the files"
    )]
    QuestionCut { read: u64, least: u64 },
    #[error("the endpoint took the question, and then reported an error{}{}", coded(.code), explained(.message))]
    Reported { code: Option<u16>, message: Option<String> },
    #[error("the model declined to answer")]
    Declined,
    #[error("the model called a tool, though none was offered")]
    CalledTool,
    #[error("the model's answer is not JSON")]
    NotJson,
}

impl Cause {
    /// What this ending proves, given that the question was sent.
    pub(crate) fn inference(&self) -> Inference {
        match self {
            Self::Unreachable(_) | Self::Redirected(_) => Inference::NotStarted,
            Self::Status { status, .. } | Self::Busy { status, .. } if turns_away(*status) => {
                Inference::NotStarted
            }
            Self::CutOff
            | Self::QuestionCut { .. }
            | Self::Declined
            | Self::CalledTool
            | Self::NotJson => Inference::Confirmed,
            _ => Inference::Unconfirmed,
        }
    }

    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Disconnected(_) => true,
            Self::Status { status, .. } | Self::Reported { code: Some(status), .. } => {
                matches!(status, 408 | 429 | 500 | 502..=504 | 529)
            }
            _ => false,
        }
    }
}

/// Whether the status is given before any work. Other server errors can strike midway.
pub(crate) fn turns_away(status: u16) -> bool {
    matches!(status, 400..=499 | 501 | 503 | 529)
}

fn coded(code: &Option<u16>) -> String {
    code.map(|code| format!(" ({code})")).unwrap_or_default()
}

fn explained(message: &Option<String>) -> String {
    match message {
        Some(message) => format!(": {message}"),
        None => String::new(),
    }
}
