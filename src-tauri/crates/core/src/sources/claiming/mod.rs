//! `claim add` and `claim refresh`: each reads a source, and then records what it saw.

mod elsewhere;

use std::time::Duration;

pub use elsewhere::{ReadElsewhere, SourceToWatch, follow_sources};

use crate::kernel::prelude::*;
use crate::record::claims::{
    Aspect, Claim, ClaimClass, ClaimList, ClaimMade, ClaimObserved, ClaimState, Observation,
    Reading, Source, Statement, claim, judge, lapse, own_claim,
};
use crate::sources::readings::{Check, SourceRead, Sources, only_by, parse_source};
use crate::sources::survey::{self, Checking};
use crate::team::{access, leases};

pub struct Claiming;

impl Concept for Claiming {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AddClaim, RefreshClaim]
    }
}

/// How long Git may take over a source, a trial merge included. A check has its own limit.
const READ_LIMIT: Duration = Duration::from_secs(30);

/// What a claim's source, if it has one, makes of it.
struct Verdict {
    state: ClaimState,
    /// Whether the source could be read, so that a change in it will be noticed.
    watched: bool,
    reading: Option<Reading>,
    /// As [`SourceRead::outdated`].
    outdated: Option<String>,
}

fn read(call: &Call, owner: &PeerId, class: ClaimClass, source: Option<&Source>) -> Verdict {
    let Some(source) = source else {
        return Verdict {
            state: judge(class, None),
            watched: false,
            reading: None,
            outdated: None,
        };
    };
    let SourceRead { reading, outdated } = Sources::within(call, READ_LIMIT).read(source, owner);
    Verdict {
        state: judge(class, Some((source, &reading))),
        watched: reading.fingerprint.is_some(),
        reading: Some(reading),
        outdated,
    }
}

/// State something about the present. It goes stale when its time is up or its source changes
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddClaim {
    /// What is true now
    pub text: String,
    /// How long it stays fresh, such as 90s, 15m or 2h
    #[arg(long, value_name = "D")]
    pub ttl: Span,
    /// Who acts next, or what to do when it is stale
    #[arg(long, value_name = "TEXT")]
    pub next: String,
    /// What kind of statement it is [default: note]
    #[arg(long, value_name = "C")]
    pub class: Option<ClaimClass>,
    /// What Wakeline should read: git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER
    #[arg(long, value_name = "S")]
    pub source: Option<String>,
    /// Only this peer may read it
    #[arg(long)]
    #[serde(default)]
    pub private: bool,
    /// What the caller's own machine read, where that is not the home's.
    #[arg(skip)]
    #[serde(default, rename = "readElsewhere")]
    #[schemars(skip)]
    pub read_elsewhere: Option<ReadElsewhere>,
}

impl Operation for AddClaim {
    const NAME: &str = "claim.add";
    const ACCESS: Access = Access::Peer;
    const EXAMPLE: &str = "claim add \"Parser can merge\" --ttl 2h --next \"Merge it\" --class merge-eligibility --source merge:.#main..parser";
    type Data = Claim;

    fn run(self, call: &Call) -> Result<Claim> {
        let (peer, fence) = call.holder()?;
        let text = text::prose("the claim", &self.text)?;
        let next = text::prose("the next action", &self.next)?;
        let class = self.class.unwrap_or_default();
        // A fenced token must not get a check run.
        let wake =
            call.write(|writer| leases::wake(writer, leases::hold(writer, peer, fence)?.wake))?;
        let (source, Verdict { state, watched, reading, outdated }) =
            match (self.read_elsewhere, &self.source) {
                (Some(sent), _) => {
                    let (source, verdict) = sent.accept(call, class)?;
                    (Some(source), verdict)
                }
                (None, Some(typed)) => {
                    let source = parse_source(call, typed, wake.place.worktree.as_deref())?;
                    let verdict = read(call, peer, class, Some(&source));
                    (Some(source), verdict)
                }
                (None, None) => (None, read(call, peer, class, None)),
            };
        let is_check = matches!(source, Some(Source::Check { .. }));
        let seq = call.write(|writer| {
            let made = ClaimMade {
                class,
                ttl_ms: self.ttl.as_millis().unsigned_abs(),
                state,
                watched,
                wake: Some(wake.id),
                aspect: None,
            };
            let draft = Draft::new(peer, made, Statement { text, next, source, reading });
            let seq = writer.append(draft.tier(Tier::private_if(self.private)))?;
            if let Some(why) = &outdated {
                lapse(writer, ClaimId::of_event(seq), None, Some(why))?;
            }
            Ok(seq)
        })?;
        answer(call, peer, seq, is_check)
    }
}

/// The claim as it stands. A check takes a while, so the sources are looked at again.
fn answer(call: &Call, owner: &PeerId, made: Seq, is_check: bool) -> Result<Claim> {
    if is_check {
        survey::look_at_sources(call, owner)?;
    }
    call.read(|reader| claim(reader, ClaimId::of_event(made)))
}

fn refreshable(writer: &Writer, id: &str) -> Result<Entry<ClaimMade>> {
    let (shown, made) = own_claim(writer, id)?;
    if shown.state == ClaimState::Closed {
        return Err(Code::Conflict
            .because(format!("claim {} is closed", shown.id))
            .hint("Add a new claim."));
    }
    let statement = made
        .body
        .as_ref()
        .ok_or_else(|| Code::Erased.because(format!("claim {} was erased", shown.id)))?;
    if statement.source.is_none() && writer.caller().is_none() {
        let error = Code::Denied.because(format!(
            "claim {} has no source to read, and only its peer can repeat its word",
            shown.id
        ));
        return Err(error.hint("Close it, or pass the peer's token."));
    }
    Ok(made)
}

/// Check a claim's source again, or repeat your word, so that it is fresh
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RefreshClaim {
    /// The claim, as `claim list` shows it
    pub id: String,
    /// What the caller's own machine read, where that is not the home's.
    #[arg(skip)]
    #[serde(default, rename = "readElsewhere")]
    #[schemars(skip)]
    pub read_elsewhere: Option<ReadElsewhere>,
}

impl Operation for RefreshClaim {
    const NAME: &str = "claim.refresh";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "claim refresh c42";
    type Data = ClaimList;

    fn run(mut self, call: &Call) -> Result<ClaimList> {
        let made = call.write(|writer| refreshable(writer, &self.id))?;
        let source = made.body.as_ref().and_then(|statement| statement.source.clone());
        if let Some(Source::Elsewhere { machine, .. }) = &source {
            let sent = self.read_elsewhere.take().filter(|_| made.refs.aspect.is_none());
            let (read_from, verdict) =
                sent.ok_or_else(|| only_by(machine))?.accept(call, made.refs.class)?;
            if Some(&read_from) != source.as_ref() {
                return Err(only_by(machine));
            }
            self.observe(call, &made, verdict)?;
            return Ok(ClaimList {
                claims: vec![answer(call, &made.subject, made.seq, false)?],
                omitted: 0,
            });
        }
        if !matches!(source, None | Some(Source::Lease { .. })) {
            access::expect_local(call, "reading this claim's source")?;
        }
        let is_check = matches!(source, Some(Source::Check { .. }));
        if let Some(Source::Check { name, .. }) = &source
            && call.peer().is_some()
        {
            Check::startable(call, name)?;
        }
        match (&source, made.refs.aspect) {
            (Some(source), Some(Aspect::Check)) => {
                survey::survey_peer(call, &made.subject, Checking::Again(source))?;
            }
            (Some(_), Some(_)) => survey::survey_peer(call, &made.subject, Checking::None)?,
            _ => {
                let verdict = read(call, &made.subject, made.refs.class, source.as_ref());
                self.observe(call, &made, verdict)?;
            }
        }
        Ok(ClaimList { claims: vec![answer(call, &made.subject, made.seq, is_check)?], omitted: 0 })
    }
}

impl RefreshClaim {
    fn observe(&self, call: &Call, made: &Entry<ClaimMade>, verdict: Verdict) -> Result<()> {
        let Verdict { state, watched, reading, outdated } = verdict;
        let claim = ClaimId::of_event(made.seq);
        call.write(|writer| {
            refreshable(writer, &self.id)?;
            let observed = ClaimObserved { claim, state, watched, wake: None };
            let observation = Observation { reading, ..Observation::default() };
            writer.append(Draft::new(&made.subject, observed, observation).tier(made.tier))?;
            if let Some(why) = &outdated {
                lapse(writer, claim, None, Some(why))?;
            }
            Ok(())
        })
    }
}
