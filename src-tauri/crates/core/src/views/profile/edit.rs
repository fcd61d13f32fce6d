//! The operator's changes. Each journals the profile that results, so an open window follows it.

use std::collections::BTreeSet;

use super::events::Stated;
use super::{
    Catalogue, Choice, ProfileReset, ProfileStated, ProfileView, ResolvedOn, Screen, conformance,
    journal,
};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Every opening of the window journals them all.
const PREFERENCES_LIMIT: usize = 100;

/// Where a preference holds. The default is the team, which is every screen that has the part.
#[derive(Args, Deserialize, JsonSchema)]
pub struct PreferenceScope {
    /// Only on this screen
    #[arg(long)]
    pub screen: Option<Screen>,
    /// Only on this peer's page
    #[arg(long)]
    pub peer: Option<String>,
}

impl PreferenceScope {
    /// Checks that the catalogue has `key` in this scope, and that it takes `value`.
    fn statement(
        &self,
        reader: &Reader,
        key: &str,
        value: Option<Choice>,
    ) -> Result<ProfileStated> {
        let catalogue = Catalogue::current();
        let key = text::label("the key", key)?.to_lowercase();
        let refuse = |why: String| Err(Code::Invalid.because(why));
        let screen = match self.screen {
            None if self.peer.is_some() => Some(Screen::Peer),
            screen => screen,
        };
        if catalogue.flag(&key).is_some() {
            if screen.is_some() || value.is_some_and(|value| !value.is_for_flag()) {
                return refuse(format!("{key} is a flag, so it takes yes or no, and no scope"));
            }
        } else if !parts(catalogue, screen).contains(&key.as_str()) {
            return Err(unknown_key(catalogue, &key, screen));
        } else if value.is_some_and(Choice::is_for_flag) {
            return refuse(format!(
                "{key} is a part, so it takes first, last, expanded or collapsed"
            ));
        } else if self.peer.is_some() && screen != Some(Screen::Peer) {
            return refuse("a preference for a peer is about its page, and no other screen".into());
        }
        let peer = match &self.peer {
            Some(typed) => Some(peers::resolve(reader, typed)?),
            None => None,
        };
        Ok(ProfileStated { key, screen, peer })
    }

    fn state(&self, call: &Call, key: &str, value: Option<Choice>) -> Result<ProfileView> {
        change(call, |writer| {
            let stated = self.statement(writer, key, value)?;
            Ok(Draft::new(&writer.operator()?, stated, Stated { value }))
        })
    }
}

/// The parts of one screen, or of all.
fn parts(catalogue: &Catalogue, only: Option<Screen>) -> Vec<&str> {
    let mut parts = BTreeSet::new();
    for &screen in Screen::value_variants() {
        if only.is_some_and(|only| only != screen) {
            continue;
        }
        let prefix = screen.node("");
        parts.extend(catalogue.nodes.iter().filter_map(|node| node.id.strip_prefix(&prefix)));
    }
    parts.into_iter().collect()
}

fn unknown_key(catalogue: &Catalogue, key: &str, screen: Option<Screen>) -> Error {
    let mut keys = Vec::new();
    if screen.is_none() {
        keys.extend(catalogue.flags.iter().map(|flag| flag.id.as_str()));
    }
    keys.extend(parts(catalogue, screen));
    let place = match screen {
        Some(screen) => format!("{screen} screen"),
        None => "window".to_owned(),
    };
    Code::Invalid
        .because(format!("{key:?} is no flag or part of the {place}"))
        .hint(format!("The keys are {}.", keys.join(", ")))
}

/// A refusal rolls the change back.
fn change(call: &Call, draft: impl FnOnce(&Writer) -> Result<Draft>) -> Result<ProfileView> {
    call.write(|writer| {
        let catalogue = Catalogue::current();
        writer.append(draft(writer)?)?;
        journal::record(writer, ResolvedOn::ProfileChanged)?;
        let view = ProfileView::read(writer, catalogue)?;
        let dropped = conformance::floor(catalogue, &view.profile.layout).dropped;
        if !dropped.is_empty() {
            let why = format!("this would hide {}, which every layout shows", dropped.join(", "));
            return Err(Code::Invalid
                .because(why)
                .details(serde_json::json!({"dropped": dropped})));
        }
        if view.profile.preferences.len() > PREFERENCES_LIMIT {
            let error = Code::TooLarge
                .because(format!("a profile holds {PREFERENCES_LIMIT} preferences at most"));
            return Err(error.hint("Clear one with `wakeline profile clear`."));
        }
        Ok(view)
    })
}

/// Declare a flag, or say where a part of the window goes
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetProfile {
    /// A flag or a part, from `wakeline profile catalogue`
    pub key: String,
    /// The value to give it
    #[arg(ignore_case = true)]
    pub value: Choice,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: PreferenceScope,
}

impl Operation for SetProfile {
    const NAME: &str = "profile.set";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile set claims first --peer heron";
    type Data = ProfileView;

    fn run(self, call: &Call) -> Result<ProfileView> {
        self.scope.state(call, &self.key, Some(self.value))
    }
}

/// Take back a declared flag or a preference
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClearProfile {
    /// A flag or a part
    pub key: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub scope: PreferenceScope,
}

impl Operation for ClearProfile {
    const NAME: &str = "profile.clear";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile clear claims --peer heron";
    type Data = ProfileView;

    fn run(self, call: &Call) -> Result<ProfileView> {
        self.scope.state(call, &self.key, None)
    }
}

/// Empty your profile: what you stated is cleared, and what you did so far no longer counts
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResetProfile {}

impl Operation for ResetProfile {
    const NAME: &str = "profile.reset";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "profile reset";
    type Data = ProfileView;

    fn run(self, call: &Call) -> Result<ProfileView> {
        change(call, |writer| Ok(Draft::new(&writer.operator()?, ProfileReset {}, Empty {})))
    }
}
