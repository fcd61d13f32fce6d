//! `log` and `event`: events in words, as far as the caller may see them.

use serde_json::Value;

use super::blocks::BLOCK;
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::kernel::{AccessKey, REDACTED};
use crate::team::{access, peers};

/// One event, as far as the caller may see it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EventView {
    pub seq: Seq,
    pub kind: String,
    pub at: Time,
    pub recorded_at: Time,
    #[schemars(with = "Who")]
    pub subject: Who<Id>,
    /// The subject's name when it happened, if that was another.
    pub name_then: Option<String>,
    #[schemars(with = "Who")]
    pub actor: Who<Id>,
    /// The name of the key under which it came through a server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access_key: Option<String>,
    pub privacy_tier: Tier,
    /// What happened, to be read after the subject's name.
    pub verb: String,
    /// One line about it.
    pub text: String,
    pub refs: Value,
    /// An object; the redaction mark for another's private body; null once erased.
    pub body: Value,
}

impl EventView {
    /// `event` must have come from `reader`, which withholds private bodies.
    pub fn of(reader: &Reader, event: Event) -> Result<EventView> {
        let told = match reader.product().kinds().get(event.kind.as_str()) {
            Some(kind) => (kind.tell)(&event, reader)?,
            None => Told::new("recorded", "Something that only a newer Wakeline can describe")?,
        };
        let json = |text: &str| serde_json::from_str(text).unwrap_or_default();
        let subject = peers::whoever(reader, &event.subject())?;
        let name_then = peers::name(&reader.at(event.at), &event.subject())?.map(|name| name.text);
        let access_key = match AccessKey::id_in(&event) {
            Some(id) => Some(access::key_name(reader, &id)?),
            None => None,
        };
        Ok(EventView {
            access_key,
            name_then: name_then.filter(|name| *name != subject.name),
            subject,
            actor: peers::whoever(reader, &event.actor())?,
            privacy_tier: Tier::of(&event),
            verb: told.verb.into(),
            text: text::headline(&told.text),
            refs: json(&event.refs),
            body: if reader.may_read(&event) {
                event.body.as_deref().map(json).into()
            } else {
                REDACTED.into()
            },
            seq: event.seq,
            kind: event.kind,
            at: event.at,
            recorded_at: event.recorded_at,
        })
    }
}

/// List events, newest first
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Log {
    /// Only events about this peer
    #[arg(long)]
    pub peer: Option<String>,
    /// Only events of this kind, such as claim.lapsed
    #[arg(long)]
    pub kind: Option<String>,
    /// Only events before this one, to get the next page
    #[arg(long, value_name = "SEQ")]
    pub before: Option<Seq>,
    /// How many to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Only what had happened by this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct LogData {
    pub events: Vec<EventView>,
    /// Whether older events were left out.
    pub more: bool,
}

impl Operation for Log {
    const NAME: &str = "log";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "log --peer heron --limit 20";
    type Data = LogData;

    fn run(self, call: &Call) -> Result<LogData> {
        let limit = page_size(self.limit, 50)?;
        call.read_as_of(self.as_of, |reader| {
            // A log gets pasted and piped, so a prompt shows only where its event is asked for.
            let reader = &reader.without_operator_text();
            let events = self.select(reader, limit + 1)?;
            if events.is_empty()
                && let Some(kind) = &self.kind
            {
                warn_if_unknown(reader, kind);
            }
            let more = events.len() > limit;
            let mut views = Vec::new();
            for event in events.into_iter().take(limit) {
                views.push(EventView::of(reader, event)?);
            }
            Ok(LogData { events: views, more })
        })
    }
}

/// No error, because a newer build may know it.
fn warn_if_unknown(reader: &Reader, kind: &str) {
    if !reader.product().kinds().contains_key(kind) {
        let kinds: Vec<&str> = reader.product().kinds().keys().copied().collect();
        tracing::warn!("no kind of event is called {kind:?}. The kinds are {}", kinds.join(", "));
    }
}

impl Log {
    fn select(&self, reader: &Reader, wanted: usize) -> Result<Vec<Event>> {
        let group = match &self.peer {
            Some(typed) => Some(peers::group(reader, &peers::resolve(reader, typed)?)?),
            None => None,
        };
        let newest_before = |before: Seq| {
            let mut filter = Filter::all().before(before).newest_first();
            if let Some(group) = &group {
                filter = filter.about(group);
            }
            if let Some(kind) = &self.kind {
                filter = filter.kind(kind);
            }
            filter
        };
        let before = self.before.unwrap_or(Seq::MAX);
        if reader.is_present() {
            return reader.events(newest_before(before).limit(wanted));
        }
        let blocks = "SELECT block FROM view.blocks WHERE earliest <= ?1 AND block <= ?2 ORDER BY block DESC";
        let mut events = Vec::new();
        for block in reader.values::<Seq>(blocks, (reader.moment, before / BLOCK))? {
            let start = block * BLOCK;
            let end = before.min(start + BLOCK);
            let found = reader.events(newest_before(end).after(start - 1))?;
            events.extend(found.into_iter().filter(|event| event.at <= reader.moment));
            if events.len() >= wanted {
                break;
            }
        }
        Ok(events)
    }
}

/// Show one event in full
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowEvent {
    /// The event, by its number on the trail
    pub seq: Seq,
}

impl Operation for ShowEvent {
    const NAME: &str = "event";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "event 3120";
    type Data = EventView;

    fn run(self, call: &Call) -> Result<EventView> {
        call.read(|reader| {
            if reader.is_body_erased(self.seq)? {
                return Err(Code::Erased
                    .because(format!("the body of event {} was erased", self.seq))
                    .at_seq(self.seq));
            }
            EventView::of(reader, reader.event(self.seq)?)
        })
    }
}
