//! The events that say what an awake peer is doing, and that it went quiet.

use crate::kernel::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Working,
    Waiting,
    Unknown,
}
named_variants!(Activity);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WaitReason {
    Permission,
    Question,
    Finished,
    Error,
    Interrupted,
    New,
}
named_variants!(WaitReason);

/// Why an agent waits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub reason: WaitReason,
    /// The excerpt that has the command, the question or the error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Seq>,
}

impl From<WaitReason> for Wait {
    fn from(reason: WaitReason) -> Wait {
        Wait { reason, detail: None }
    }
}

/// What an agent is seen to do.
#[derive(Clone, Copy, PartialEq)]
pub struct State {
    pub activity: Activity,
    /// `None` unless it waits, for a reason that is known.
    pub wait: Option<Wait>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActivityObserved {
    pub wake: WakeId,
    pub activity: Activity,
    /// When it began, which is earlier if this event only confirms it.
    pub since: Time,
    pub ttl_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait: Option<Wait>,
    /// The event that first told of it, if this one only confirms it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub began: Option<Seq>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seen {
    /// The harness's name for the hook that said so. It is empty if a `sign` did.
    pub hook: String,
    pub branch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sign: Option<Sign>,
}

/// What tells of an agent's activity where it sends no hook.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Status,
    Log,
    Processes,
}
named_variants!(Sign);

impl Seen {
    pub fn by_sign(sign: Sign, branch: Option<String>) -> Seen {
        Seen { hook: String::new(), branch, sign: Some(sign) }
    }

    pub(super) fn source(&self) -> String {
        match self.sign {
            Some(sign) => format!("agent:{sign}"),
            None => format!("hook:{}", self.hook),
        }
    }

    pub(super) fn reading(&self) -> String {
        match self.sign {
            Some(Sign::Status) => "the harness's status file says so".into(),
            Some(Sign::Log) => "the harness's log says so".into(),
            Some(Sign::Processes) => "the harness's processes show it".into(),
            None => format!("the harness sent {}", self.hook),
        }
    }
}

impl Kind for ActivityObserved {
    const NAME: &str = "activity.observed";
    const PLACES: &[&str] = &["branch"];
    type Subject = PeerId;
    type Body = Seen;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.wait.map(|wait| wait.reason) {
            _ if entry.refs.activity == Activity::Working => "is working",
            Some(WaitReason::Permission) => "needs permission",
            Some(WaitReason::Question) => "needs an answer",
            Some(WaitReason::Finished) => "finished its turn",
            Some(WaitReason::Error) => "stopped on an error",
            Some(WaitReason::Interrupted) => "was interrupted",
            Some(WaitReason::New) | None => "is waiting",
        };
        let branch = entry.body.as_ref().and_then(|seen| seen.branch.as_ref());
        Told::new(verb, branch.map(|branch| format!("On {branch}")).unwrap_or_default())
    }
}

#[derive(Serialize, Deserialize)]
pub struct ActivityLapsed {
    pub wake: WakeId,
    pub observation: Seq,
}

impl Kind for ActivityLapsed {
    const NAME: &str = "activity.lapsed";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("went quiet", "")
    }
}

pub(super) const SILENCE: &str = "No hook arrived within its TTL";

impl Entry<ActivityObserved> {
    pub(super) fn state(&self) -> State {
        State { activity: self.refs.activity, wait: self.refs.wait }
    }

    pub(super) fn ttl(&self) -> Span {
        Span::millis(self.refs.ttl_ms)
    }

    pub(super) fn expires_at(&self) -> Time {
        self.at + self.ttl()
    }
}
