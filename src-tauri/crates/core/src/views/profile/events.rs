//! Every event here has the operator as its subject, so it goes when they are erased.

use super::{Choice, Profile, Screen};
use crate::kernel::prelude::*;

/// The operator stated something, or cleared it. `key` is a flag or a part from the catalogue.
#[derive(Serialize, Deserialize)]
pub struct ProfileStated {
    pub key: String,
    pub screen: Option<Screen>,
    pub peer: Option<PeerId>,
}

#[derive(Serialize, Deserialize)]
pub struct Stated {
    /// None clears it.
    pub value: Option<Choice>,
}

impl Kind for ProfileStated {
    const NAME: &str = "profile.stated";
    type Subject = OperatorId;
    type Body = Stated;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let value = entry.text(|body| body.value.map_or("cleared".into(), |set| set.to_string()));
        Told::new("changed their profile", format!("{}: {value}", entry.refs.key))
    }
}

/// Nothing that the operator stated or did before this counts toward their profile.
#[derive(Serialize, Deserialize)]
pub struct ProfileReset {}

impl Kind for ProfileReset {
    const NAME: &str = "profile.reset";
    type Subject = OperatorId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("reset their profile", "")
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ResolvedOn {
    WindowOpened,
    ProfileChanged,
}

/// The profile that the window follows from here on.
#[derive(Serialize, Deserialize)]
pub struct ProfileResolved {
    pub catalogue: u32,
    pub on: ResolvedOn,
}

impl Kind for ProfileResolved {
    const NAME: &str = "profile.resolved";
    type Subject = OperatorId;
    type Body = Profile;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.on {
            ResolvedOn::WindowOpened => "opened the window",
            ResolvedOn::ProfileChanged => "had the window laid out anew",
        };
        Told::new(verb, entry.text(|profile| format!("The {} layout", profile.cohort)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FlagLapsed {
    pub flag: String,
    pub catalogue: u32,
}

impl Kind for FlagLapsed {
    const NAME: &str = "flag.lapsed";
    type Subject = OperatorId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("had a flag lapse", &entry.refs.flag)
    }
}
