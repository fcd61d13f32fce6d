use serde_json::json;

use super::{ErasureList, ErasureOrdered, ErasureReport, Lock, READERS, copies_within, finish};
use crate::kernel::prelude::*;
use crate::sources::survey::{self, Checking};
use crate::team::peers;
use crate::team::tombstones::{self, Trace};

const LISTED: u32 = 20;
const EVENTS_LIMIT: usize = 10_000;

#[derive(Args, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Consent {
    /// Erase without asking. It cannot be undone
    #[arg(long)]
    pub yes: bool,
    /// Only show what would go
    #[arg(long, conflicts_with = "yes")]
    pub preview: bool,
}

/// What a request turned out to mean.
enum Target {
    New(ErasureOrdered),
    /// Asking again finishes the first order, or confirms that it is complete.
    Ordered(Seq),
}

impl Consent {
    fn erase(
        self,
        call: &Call,
        target: impl Fn(&Reader) -> Result<Target>,
    ) -> Result<ErasureReport> {
        let preview = call.read(|reader| match target(reader)? {
            Target::New(order) => ErasureReport::preview(reader, &order),
            Target::Ordered(seq) => ErasureReport::outcome(reader, seq, None, Default::default()),
        })?;
        if self.preview {
            return Ok(preview);
        }
        if !self.yes {
            let error = Code::Denied.because(format!(
                "this would erase the text of {} for good",
                text::counted(preview.bodies, "event")
            ));
            return Err(error
                .hint("See what goes with --preview, then pass --yes.")
                .details(json!(preview)));
        }
        // A commit that is not credited by now would be imported later as its Git author's.
        for subject in &preview.subjects {
            let Some(peer) = PeerId::from_id(&subject.id) else { continue };
            if let Err(error) = survey::survey_peer(call, &peer, Checking::None) {
                tracing::debug!("the work tree of {} was not read: {error}", subject.id);
            }
        }
        let _lock = Lock::take(call.app.home())?;
        let seq = call.write(|writer| {
            // An operator who has never acted is added first, and may be the subject.
            writer.actor()?;
            match target(writer)? {
                Target::New(order) => order.journal(writer),
                Target::Ordered(seq) => Ok(seq),
            }
        })?;
        let obstacle = finish(call, READERS)?;
        call.read(|reader| ErasureReport::outcome(reader, seq, obstacle, preview.mentions))
    }
}

/// Finds a subject. One that is gone already is known by its id or its mark, and one that only
/// a replaced trail holds is pointed out.
fn subject(
    call: &Call,
    reader: &Reader,
    typed: &str,
    mark: Trace,
    find: impl Fn(&Reader) -> Result<Vec<Id>>,
) -> Result<Target> {
    let missing = match find(reader) {
        Ok(subjects) => return Ok(Target::New(ErasureOrdered::new(reader, subjects, &[])?)),
        Err(error) if matches!(error.code, Code::NotFound | Code::Erased) => error,
        Err(error) => return Err(error),
    };
    let orders = reader.refs::<ErasureOrdered>(Filter::of::<ErasureOrdered>().newest_first())?;
    let by_id =
        orders.iter().find(|order| order.refs.subjects.iter().any(|id| id.as_str() == typed));
    if let Some(seq) =
        by_id.map(|order| order.seq).or(tombstones::erasure_of(reader, &mark.key(reader))?)
    {
        return Ok(Target::Ordered(seq));
    }
    for folder in copies_within(reader.home())? {
        if call.in_home(&folder, |copy| copy.read(&find)).is_ok() {
            return Err(missing.hint(format!(
                "Only the copy in {} holds it. Pass that folder as --home.",
                folder.display()
            )));
        }
    }
    Err(missing)
}

/// Erase a peer's text, names and addresses, with those of the peers linked with it
#[derive(Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ErasePeer {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub consent: Consent,
}

impl Operation for ErasePeer {
    const NAME: &str = "peer.erase";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "peer erase heron --preview";
    type Data = ErasureReport;

    fn run(self, call: &Call) -> Result<ErasureReport> {
        let typed = text::label("the peer", &self.peer)?;
        let group = |reader: &Reader| {
            Ok(peers::group(reader, &peers::resolve(reader, &typed)?)?
                .iter()
                .map(PeerId::to_id)
                .collect())
        };
        self.consent
            .erase(call, |reader| subject(call, reader, &typed, Trace::Handle(&typed), group))
    }
}

/// Erase an operator's name, profile and reasons
#[derive(Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EraseOperator {
    /// A name or an id
    pub operator: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub consent: Consent,
}

impl Operation for EraseOperator {
    const NAME: &str = "operator.erase";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "operator erase ada --preview";
    type Data = ErasureReport;

    fn run(self, call: &Call) -> Result<ErasureReport> {
        let typed = text::label("the operator", &self.operator)?;
        let operator = |reader: &Reader| {
            Ok(vec![crate::team::settings::resolve_operator(reader, &typed)?.into()])
        };
        self.consent
            .erase(call, |reader| subject(call, reader, &typed, Trace::Operator(&typed), operator))
    }
}

/// Erase the text of single events, such as one that leaked a secret
#[derive(Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EraseEvents {
    /// The events, by their numbers on the trail
    #[arg(value_name = "SEQ", required = true)]
    pub seqs: Vec<Seq>,
    #[command(flatten)]
    #[serde(flatten)]
    pub consent: Consent,
}

impl Operation for EraseEvents {
    const NAME: &str = "event.erase";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "event erase 3120 --preview";
    type Data = ErasureReport;

    fn run(self, call: &Call) -> Result<ErasureReport> {
        match self.seqs.len() {
            0 => Err(Code::Invalid.because("name at least one event")),
            1..=EVENTS_LIMIT => self.consent.erase(call, |reader| {
                Ok(Target::New(ErasureOrdered::new(reader, Vec::new(), &self.seqs)?))
            }),
            count => Err(Code::TooLarge
                .because(format!("{count} events are over the limit of {EVENTS_LIMIT}"))),
        }
    }
}

/// List erasures, and whether each is complete
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListErasures {
    /// How many to list [default: 20]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

impl Operation for ListErasures {
    const NAME: &str = "erasure.list";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "erasure list";
    type Data = ErasureList;

    fn run(self, call: &Call) -> Result<ErasureList> {
        let limit = page_size(self.limit, LISTED)?;
        call.read(|reader| ErasureList::read(reader, limit, None))
    }
}

/// Finish the erasures that were interrupted or blocked
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeErasures {}

impl Operation for ResumeErasures {
    const NAME: &str = "erasure.resume";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "erasure resume";
    type Data = ErasureList;

    fn run(self, call: &Call) -> Result<ErasureList> {
        let _lock = Lock::take(call.app.home())?;
        let obstacle = finish(call, READERS)?;
        call.read(|reader| ErasureList::read(reader, LISTED as usize, obstacle))
    }
}
