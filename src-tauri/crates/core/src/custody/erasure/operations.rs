//! The commands that preview, order, list and resume erasures.

use serde_json::json;

use super::mentions::Mentions;
use super::target::{Resolved, Subject, Target};
use super::{ErasureList, ErasureReport, Lock, READERS, copies_within, finish};
use crate::kernel::prelude::*;
use crate::sources::credit;
use crate::sources::survey::{self, Checking};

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

impl Consent {
    fn erase(self, call: &Call, target: Target) -> Result<ErasureReport> {
        let preview = preview(call, &target)?;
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
        credit::forget_saved(call)?;
        let _lock = Lock::take(call.app.home())?;
        let seq = call.write(|writer| {
            // An operator who has never acted is added first, and may be the subject.
            writer.actor()?;
            match target.resolve(writer)? {
                Resolved::New(order) => order.journal(writer),
                Resolved::Ordered(seq) => Ok(seq),
                Resolved::Unknown(error) => Err(error),
            }
        })?;
        let obstacle = finish(call, READERS)?;
        let copies = copies_within(call.app.home())?;
        call.read_unfiltered(|reader, trail| {
            ErasureReport::outcome(reader, trail, seq, obstacle, preview.mentions, copies)
        })
    }
}

fn preview(call: &Call, target: &Target) -> Result<ErasureReport> {
    let copies = copies_within(call.app.home())?;
    match call.read(|reader| target.resolve(reader))? {
        Resolved::New(order) => call
            .read_unfiltered(|reader, trail| ErasureReport::preview(reader, trail, &order, copies)),
        Resolved::Ordered(seq) => call.read_unfiltered(|reader, trail| {
            ErasureReport::outcome(reader, trail, seq, None, Mentions::default(), copies)
        }),
        Resolved::Unknown(error) => Err(target.point_to_copy(call, error)?),
    }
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
        self.consent.erase(call, Target::Subject(Subject::Peer(&typed)))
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
        self.consent.erase(call, Target::Subject(Subject::Operator(&typed)))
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
            1..=EVENTS_LIMIT => self.consent.erase(call, Target::Events(&self.seqs)),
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
