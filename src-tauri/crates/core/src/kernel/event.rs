//! Typed events: how a concept declares, writes and reads its kinds.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Code, Event, Id, Reader, Result, Seq, Subject, Time, named_variants};

/// Stands for a private text that the reader may not see.
pub const REDACTED: &str = "private-study:redacted";
/// Stands for a text that was erased.
pub const ERASED: &str = "[erased]";

// From the most widely read to the least.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Shared,
    // For the operator, and for the peer that it is about.
    Operator,
    Private,
}
named_variants!(Tier);

impl Tier {
    /// Fails closed: an unknown tier is private.
    pub fn of(event: &Event) -> Tier {
        Tier::named(&event.tier)
    }

    pub(super) fn named(name: &str) -> Tier {
        match name {
            "shared" => Tier::Shared,
            "operator" => Tier::Operator,
            _ => Tier::Private,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Tier::Shared => "shared",
            Tier::Operator => "operator",
            Tier::Private => "private",
        }
    }

    pub fn private_if(private: bool) -> Tier {
        if private { Tier::Private } else { Tier::Shared }
    }
}

/// A kind of event. The implementing type is its refs: ids, seqs, numbers and enums, never text.
/// State changes fold from the header and the refs alone, because the body can be erased.
pub trait Kind: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const VERSION: u32 = 1;
    /// The body is its actor's own prose, so it goes with the actor as well as with the subject.
    const ACTORS_WORDS: bool = false;
    /// The body repeats text of the events in the refs' `cites`, so it goes with any of them.
    /// Where it can, a kind cites an event and repeats nothing.
    const QUOTES: bool = false;
    /// The body's fields that hold a path, a branch or a handle. These must be found again, so only
    /// an unmistakable credential is masked in them.
    const PLACES: &'static [&'static str] = &[];
    /// What it is about, and whose text its body is.
    type Subject: Subject;
    type Body: Serialize + DeserializeOwned;

    /// The event in plain words, for the log.
    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told>;

    /// The text that search finds it by.
    fn searchable(_body: Self::Body) -> Option<String> {
        None
    }
}

/// A body with nothing in it.
#[derive(Serialize, Deserialize)]
pub struct Empty {}

/// A body of one text.
#[derive(Serialize, Deserialize)]
pub struct Text {
    pub text: String,
}

/// Reads after the subject's name: "Heron" "committed" "Back off when the queue is full".
pub struct Told {
    pub verb: &'static str,
    pub text: String,
}

impl Told {
    pub fn new(verb: &'static str, text: impl Into<String>) -> Result<Told> {
        Ok(Told { verb, text: text.into() })
    }
}

/// An event of a known kind.
pub struct Entry<K: Kind> {
    pub seq: Seq,
    pub subject: K::Subject,
    pub actor: Id,
    pub tier: Tier,
    pub at: Time,
    pub recorded_at: Time,
    pub refs: K,
    /// `None` if it was erased, or is private to someone else.
    pub body: Option<K::Body>,
}

impl<K: Kind> Entry<K> {
    /// A text from the body, or what stands for it.
    pub fn text<'e, T: Into<String>>(&'e self, pick: impl FnOnce(&'e K::Body) -> T) -> String {
        match (&self.body, self.tier) {
            (Some(body), _) => pick(body).into(),
            (None, Tier::Operator | Tier::Private) => REDACTED.into(),
            (None, Tier::Shared) => ERASED.into(),
        }
    }
}

/// Typed access to a stored event.
pub trait Decode {
    /// Its subject, as the kind of id that the caller knows it to be.
    fn subject<S: Subject>(&self) -> S;

    fn actor(&self) -> Id;

    fn is<K: Kind>(&self) -> bool;

    /// The typed entry, if the event is of kind `K`.
    fn decode<K: Kind>(&self) -> Result<Option<Entry<K>>>;

    /// The typed entry of an event that must be of kind `K`.
    fn entry<K: Kind>(&self) -> Result<Entry<K>>;
}

impl Decode for Event {
    fn subject<S: Subject>(&self) -> S {
        S::from_stored(self.subject.clone())
    }

    fn actor(&self) -> Id {
        Id::from_stored(self.actor.clone())
    }

    fn is<K: Kind>(&self) -> bool {
        self.kind == K::NAME
    }

    fn decode<K: Kind>(&self) -> Result<Option<Entry<K>>> {
        if self.is::<K>() { Ok(Some(self.entry()?)) } else { Ok(None) }
    }

    fn entry<K: Kind>(&self) -> Result<Entry<K>> {
        expect_kind(self, K::NAME, K::VERSION)?;
        // Serde's own message would quote the text, which may be private.
        let unreadable = |_| {
            let error = Code::ChainBroken
                .because(format!("event {} is not a readable {}", self.seq, self.kind));
            error.at_seq(self.seq).hint("Run `wakeline verify`.")
        };
        let refs = serde_json::from_str(&self.refs).map_err(unreadable)?;
        let body = match &self.body {
            Some(json) => Some(serde_json::from_str(json).map_err(unreadable)?),
            None => None,
        };
        Ok(Entry {
            seq: self.seq,
            subject: self.subject(),
            actor: self.actor(),
            tier: Tier::of(self),
            at: self.at,
            recorded_at: self.recorded_at,
            refs,
            body,
        })
    }
}

fn expect_kind(event: &Event, kind: &str, version: u32) -> Result<()> {
    if event.kind != kind {
        return Err(Code::NotFound
            .because(format!("event {} is a {}, not a {kind}", event.seq, event.kind)));
    }
    if event.version > version {
        let error = Code::Unavailable
            .because(format!("event {} was written by a newer Wakeline", event.seq));
        return Err(error.hint("Upgrade Wakeline."));
    }
    Ok(())
}

/// An event about to be appended. It is shared, happens now and is the caller's act, unless set otherwise.
pub struct Draft {
    pub(super) kind: &'static str,
    pub(super) version: u32,
    pub(super) subject: Id,
    pub(super) actor: Option<Id>,
    pub(super) tier: Tier,
    pub(super) at: Option<Time>,
    pub(super) refs: String,
    pub(super) body: String,
    pub(super) places: &'static [&'static str],
    pub(super) is_masked: bool,
}

impl Draft {
    /// The subject owns the body: erasing the subject erases it.
    pub fn new<K: Kind>(subject: &K::Subject, refs: K, body: K::Body) -> Draft {
        Draft {
            kind: K::NAME,
            version: K::VERSION,
            subject: subject.clone().into(),
            actor: None,
            tier: Tier::Shared,
            at: None,
            refs: serde_json::to_string(&refs).expect("refs are plain data"),
            body: serde_json::to_string(&body).expect("a body is plain data"),
            places: K::PLACES,
            is_masked: false,
        }
    }

    pub fn at(self, at: impl Into<Option<Time>>) -> Draft {
        Draft { at: at.into(), ..self }
    }

    pub fn by(self, actor: impl Into<Id>) -> Draft {
        Draft { actor: Some(actor.into()), ..self }
    }

    /// Spares the writer a second look for secrets, where an import has masked the body outside the lock.
    pub fn masked_already(self) -> Draft {
        Draft { is_masked: true, ..self }
    }

    pub fn tier(self, tier: Tier) -> Draft {
        Draft { tier, ..self }
    }
}

/// A [`Kind`] without its type.
pub struct KindInfo {
    pub name: &'static str,
    pub actors_words: bool,
    pub quotes: bool,
    pub tell: fn(&Event, &Reader) -> Result<Told>,
    pub searchable: fn(&Event) -> Result<Option<String>>,
}

impl KindInfo {
    pub fn of<K: Kind>() -> KindInfo {
        KindInfo {
            name: K::NAME,
            actors_words: K::ACTORS_WORDS,
            quotes: K::QUOTES,
            tell: |event, reader| K::tell(&event.entry()?, reader),
            searchable: |event| Ok(event.entry::<K>()?.body.and_then(K::searchable)),
        }
    }
}
