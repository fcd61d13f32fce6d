//! The operations that only read.

use std::path::PathBuf;

use super::journal::{self, Recording};
use super::view::History;
use super::{Catalogue, Conformance, FlagLapsed, Profile};
use crate::contract::Who;
use crate::kernel::Destination;
use crate::kernel::prelude::*;
use crate::team::settings::present_operator;

const LAPSES_LISTED: u32 = 20;

#[derive(Serialize, JsonSchema)]
pub struct FlagLapse {
    pub seq: Seq,
    pub at: Time,
    pub flag: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProfileView {
    pub operator: String,
    /// As it follows from the events now.
    #[serde(flatten)]
    pub profile: Profile,
    /// The peers that the preferences name.
    pub peers: Vec<Who>,
    /// The latest lapses of observed flags, newest first.
    pub lapses: Vec<FlagLapse>,
    /// Whether older ones were left out.
    pub more_lapses: bool,
    /// The profile that the window follows.
    pub recorded: Option<Recording>,
    /// Whether the window will be laid out differently when it next opens.
    pub pending: bool,
}

impl ProfileView {
    pub(super) fn read(reader: &Reader, catalogue: &Catalogue) -> Result<ProfileView> {
        let (id, operator) = present_operator(reader)?;
        let head = reader.last_seq();
        let profile = match &id {
            Some(id) => Profile::derive(reader, catalogue, id, head, reader.now())?,
            None => Profile::empty(catalogue),
        };
        let lapsed = match &id {
            Some(id) => {
                History::of(reader, id, head)?.latest(&[FlagLapsed::NAME], LAPSES_LISTED + 1)?
            }
            None => Vec::new(),
        };
        let mut lapses = Vec::new();
        for &(seq, at) in lapsed.iter().take(LAPSES_LISTED as usize) {
            lapses.push(FlagLapse { seq, at, flag: reader.entry::<FlagLapsed>(seq)?.refs.flag });
        }
        let recorded = journal::latest(reader, id.as_ref())?;
        let followed = recorded.as_ref().and_then(|entry| entry.body.as_ref());
        Ok(ProfileView {
            operator,
            peers: journal::named_peers(reader, &profile)?,
            lapses,
            more_lapses: lapsed.len() > LAPSES_LISTED as usize,
            recorded: recorded.as_ref().map(Recording::of),
            pending: followed.is_some_and(|followed| followed.layout != profile.layout),
            profile,
        })
    }
}

/// Show your flags, cohort and preferences, and the layout that follows from them
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowProfile {
    /// Derive it under this version of the catalogue [default: the current one]
    #[arg(long, value_name = "VERSION")]
    pub catalogue: Option<u32>,
}

impl Operation for ShowProfile {
    const NAME: &str = "profile.show";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile show";
    type Data = ProfileView;

    fn run(self, call: &Call) -> Result<ProfileView> {
        call.read(|reader| ProfileView::read(reader, Catalogue::of(self.catalogue)?))
    }
}

/// Save your profile as JSON
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportProfile {
    /// Where to write it
    pub file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ProfileExported {
    pub file: PathBuf,
}

impl Operation for ExportProfile {
    const NAME: &str = "profile.export";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile export profile.json";
    type Data = ProfileExported;

    fn run(self, call: &Call) -> Result<ProfileExported> {
        let destination = Destination::of(call, &self.file, self.force)?;
        destination.expect_format("JSON", &["json"])?;
        let view = call.read(|reader| ProfileView::read(reader, Catalogue::current()))?;
        let json = serde_json::to_string_pretty(&view).expect("a profile is plain data");
        destination
            .write(|draft| writeln!(draft, "{json}").map_err(Error::file(&destination.file)))?;
        Ok(ProfileExported { file: destination.file })
    }
}

/// List the flags, cohorts and parts that profiles are made of
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowCatalogue {
    /// [default: the current one]
    #[arg(value_name = "VERSION")]
    pub catalogue: Option<u32>,
}

impl Operation for ShowCatalogue {
    const NAME: &str = "profile.catalogue";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "profile catalogue";
    type Data = Catalogue;

    fn run(self, _: &Call) -> Result<Catalogue> {
        Catalogue::of(self.catalogue).cloned()
    }
}

/// Report, for each cohort, the floor nodes kept and the capabilities offered
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckConformance {
    /// Of this version of the catalogue [default: the current one]
    #[arg(long, value_name = "VERSION")]
    pub catalogue: Option<u32>,
}

impl Operation for CheckConformance {
    const NAME: &str = "profile.conformance";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "profile conformance";
    type Data = Conformance;

    fn run(self, _: &Call) -> Result<Conformance> {
        Catalogue::of(self.catalogue).map(Conformance::of)
    }
}
