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

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActivityObserved {
    pub wake: WakeId,
    pub activity: Activity,
    /// When it began, which is earlier if this event only confirms it.
    pub since: Time,
    pub ttl_ms: u64,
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
        let verb =
            if entry.refs.activity == Activity::Working { "is working" } else { "is waiting" };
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
    pub(super) fn ttl(&self) -> Span {
        Span::millis(self.refs.ttl_ms)
    }

    pub(super) fn expires_at(&self) -> Time {
        self.at + self.ttl()
    }
}
