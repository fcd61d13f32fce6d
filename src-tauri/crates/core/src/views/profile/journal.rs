//! Recording the profile that the window follows, and serving it again.

use super::{Catalogue, Layout, Profile, ProfileResolved, ResolvedOn};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::team::peers;
use crate::team::settings::present_operator;

/// Resolves the caller's profile, and journals it.
pub(super) fn record(writer: &Writer, on: ResolvedOn) -> Result<Entry<ProfileResolved>> {
    let operator = writer.operator()?;
    let catalogue = Catalogue::current();
    let now = writer.now();
    let profile = Profile::derive(writer, catalogue, &operator, writer.last_seq(), now)?;
    let resolved = ProfileResolved { catalogue: catalogue.version, on };
    writer.entry(writer.append(Draft::new(&operator, resolved, profile).at(now))?)
}

/// The operator's last recorded profile at the reader's moment.
pub(super) fn latest(
    reader: &Reader,
    operator: Option<&OperatorId>,
) -> Result<Option<Entry<ProfileResolved>>> {
    let last =
        "SELECT max(seq) FROM view.operator_events WHERE operator = ?1 AND kind = ?2 AND at <= ?3";
    let seq = reader.value(last, (operator, ProfileResolved::NAME, reader.moment))?;
    reader.optional_entry(seq)
}

#[derive(Serialize, JsonSchema)]
pub struct Recording {
    /// What a runbook cites.
    pub seq: Seq,
    pub at: Time,
    pub on: ResolvedOn,
}

impl Recording {
    pub(super) fn of(entry: &Entry<ProfileResolved>) -> Recording {
        Recording { seq: entry.seq, at: entry.at, on: entry.refs.on }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Replayed {
    pub operator: String,
    /// Null if nothing had been recorded, and the profile is then the empty one.
    pub recorded: Option<Recording>,
    #[serde(flatten)]
    pub profile: Profile,
    /// The peers that the preferences name.
    pub peers: Vec<Who>,
    /// What an empty profile gives under the current catalogue.
    pub standard: Layout,
}

impl Replayed {
    fn new(
        reader: &Reader,
        operator: String,
        recorded: Option<Recording>,
        profile: Profile,
    ) -> Result<Replayed> {
        let peers = named_peers(reader, &profile)?;
        let standard = Layout::standard(Catalogue::current());
        Ok(Replayed { operator, recorded, profile, peers, standard })
    }

    fn of(reader: &Reader, entry: Entry<ProfileResolved>, derive: bool) -> Result<Replayed> {
        let recording = Recording::of(&entry);
        let Entry { seq, subject, at, refs, body, .. } = entry;
        let erased = || Code::Erased.because(format!("the profile in event {seq} was erased"));
        let mut profile = body.ok_or_else(erased)?;
        if derive {
            profile =
                Profile::derive(reader, Catalogue::of(Some(refs.catalogue))?, &subject, seq, at)?;
        }
        let operator = peers::whoever(reader, &subject.to_id())?.name;
        Replayed::new(reader, operator, Some(recording), profile)
    }
}

pub(super) fn named_peers(reader: &Reader, profile: &Profile) -> Result<Vec<Who>> {
    profile.peer_layouts.keys().map(|peer| peers::who(reader, peer)).collect()
}

/// Resolve your profile and journal it, as the window does when it opens
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenProfile {}

impl Operation for OpenProfile {
    const NAME: &str = "profile.open";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile open";
    type Data = Replayed;

    fn run(self, call: &Call) -> Result<Replayed> {
        call.write(|writer| Replayed::of(writer, record(writer, ResolvedOn::WindowOpened)?, false))
    }
}

/// Show a profile as it was recorded, which is what the window follows
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReplayProfile {
    /// A profile.resolved event of any operator [default: your latest]
    pub seq: Option<Seq>,
    /// The one that held for you at this time
    #[arg(long, value_name = "TIME", conflicts_with = "seq")]
    pub as_of: Option<Time>,
    /// Derive it again from the events before it, under the catalogue that it was recorded with
    #[arg(long)]
    #[serde(default)]
    pub derive: bool,
}

impl Operation for ReplayProfile {
    const NAME: &str = "profile.replay";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile replay 4810";
    type Data = Replayed;

    fn run(self, call: &Call) -> Result<Replayed> {
        call.read_as_of(self.as_of, |reader| {
            if let Some(seq) = self.seq {
                return Replayed::of(reader, reader.entry(seq)?, self.derive);
            }
            let (operator, name) = present_operator(reader)?;
            match latest(reader, operator.as_ref())? {
                Some(entry) => Replayed::of(reader, entry, self.derive),
                None => Replayed::new(reader, name, None, Profile::empty(Catalogue::current())),
            }
        })
    }
}
