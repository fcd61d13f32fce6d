//! The events that hold token counts, and that say where some may be missing.

use crate::kernel::prelude::*;

/// Responses of one session, model, branch and UTC day. It happened when the last of them did.
#[derive(Serialize, Deserialize)]
pub struct UsageRecorded {
    /// An HMAC of the harness and its id for the session.
    pub session: String,
    /// The harness's id, such as `codex`.
    pub harness: String,
    pub repository: Option<RepositoryId>,
    /// An HMAC for each count of the body. They outlast erasure, so that no import brings a count back.
    pub responses: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Counts {
    pub model: Option<String>,
    pub branch: Option<String>,
    pub counts: Vec<Count>,
}

/// What one response used. If it was counted before it had finished, this is only the rest of its output.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Count {
    pub at: Time,
    /// The size of its whole request, on which its price can depend.
    pub prompt: i64,
    pub input: i64,
    pub cache_read: i64,
    pub cache_write: i64,
    /// The part of `cache_write` that is kept for an hour.
    pub cache_write_hour: i64,
    pub output: i64,
    /// It was served in a faster tier.
    pub fast: bool,
}

impl Kind for UsageRecorded {
    const NAME: &str = "usage.recorded";
    const PLACES: &[&str] = &["branch"];
    type Subject = PeerId;
    type Body = Counts;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let summary = entry.text(|body| {
            let mut tokens = 0;
            for count in &body.counts {
                tokens += count.input + count.cache_read + count.cache_write + count.output;
            }
            let model = body.model.as_deref().unwrap_or("an unknown model");
            format!("{} of {model}", text::counted(tokens, "token"))
        });
        Told::new("used", summary)
    }
}

/// A commit's deed was made in a session that is known from its log alone.
#[derive(Serialize, Deserialize)]
pub struct SessionCommitted {
    pub session: String,
    pub deed: Seq,
}

#[derive(Serialize, Deserialize)]
pub struct CommittedOn {
    pub branch: Option<String>,
}

impl Kind for SessionCommitted {
    const NAME: &str = "usage.committed";
    const PLACES: &[&str] = &["branch"];
    type Subject = PeerId;
    type Body = CommittedOn;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("has a log that shows", format!("the commit of event {}", entry.refs.deed))
    }
}

/// How much of an agent's log could not be read. It replaces the last such event of that log.
/// The subject is the log's peer, or else the team.
#[derive(Serialize, Deserialize)]
pub struct LinesSkipped {
    /// An HMAC of the log's name.
    pub log: String,
    pub lines: i64,
}

impl Kind for LinesSkipped {
    const NAME: &str = "usage.skipped";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("has a log with", text::counted(entry.refs.lines, "unreadable line"))
    }
}
