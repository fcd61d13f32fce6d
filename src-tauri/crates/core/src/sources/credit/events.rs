//! The events that move credited work to another commit, land it, or leave it to the operator.

//! The events that move deeds between commits, and that ask the operator about a commit.

use crate::kernel::prelude::*;
use crate::record::deeds::PatchFingerprint;

/// The work of these deeds now lives in another commit, which therefore gives no deed of its own.
#[derive(Serialize, Deserialize)]
pub struct DeedsCarried {
    pub deeds: Vec<Seq>,
    /// From [`crate::record::deeds::commit_key`].
    pub commit: String,
    pub basis: Basis,
    /// The version of the rules that matched them.
    pub rules: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The work tree's reflog shows the amend or the rebase.
    Reflog,
    /// The commit adds and removes exactly the same lines.
    SameChange,
    /// The operator accepted a suggestion.
    Accepted,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Carrier {
    pub commit: String,
    pub print: PatchFingerprint,
}

impl Kind for DeedsCarried {
    const NAME: &str = "deeds.carried";
    type Subject = PeerId;
    type Body = Carrier;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let commit = entry.text(|carrier| format!("{:.7}", carrier.commit));
        Told::new(
            "had work rewritten",
            format!("{} now in {commit}", text::counted(entry.refs.deeds.len(), "commit")),
        )
    }
}

/// These deeds reached a base branch. The body is its name.
#[derive(Serialize, Deserialize)]
pub struct DeedsLanded {
    pub deeds: Vec<Seq>,
}

impl Kind for DeedsLanded {
    const NAME: &str = "deeds.landed";
    const PLACES: &[&str] = &["text"];
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let deeds = text::counted(entry.refs.deeds.len(), "commit");
        Told::new("landed", format!("{deeds} on {}", entry.text(|branch| &branch.text)))
    }
}

/// A commit may be this peer's work. Nothing changes until the operator accepts it.
#[derive(Serialize, Deserialize)]
pub struct CreditSuggested {
    /// From [`crate::record::deeds::commit_key`].
    pub commit: String,
    pub repository: RepositoryId,
    pub doubt: Doubt,
    /// The deeds that it resembles.
    pub deeds: Vec<Seq>,
    /// The wake that it may have been made in.
    pub wake: Option<WakeId>,
    pub rules: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// It resembles the peer's work, and is not the same change.
    Resembles,
    /// Several peers were at work in the tree where it was made, and no tool call tells them apart.
    SharedTree,
    /// It amends a commit that was not the peer's.
    AmendsAnother,
}

#[derive(Serialize, Deserialize)]
pub struct Suggested {
    #[serde(flatten)]
    pub carrier: Carrier,
    /// The base branch that holds the commit, if one does.
    pub base: Option<String>,
}

impl Kind for CreditSuggested {
    const NAME: &str = "credit.suggested";
    const PLACES: &[&str] = &["base"];
    type Subject = PeerId;
    type Body = Suggested;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "may have work in",
            entry.text(|suggested| format!("Commit {:.7}", suggested.carrier.commit)),
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct CreditDecided {
    pub suggestion: Seq,
    pub accepted: bool,
}

impl Kind for CreditDecided {
    const NAME: &str = "credit.decided";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let commit = CreditSuggested::tell(&reader.entry(entry.refs.suggestion)?, reader)?.text;
        Told::new(
            if entry.refs.accepted { "was credited with" } else { "was not credited with" },
            commit,
        )
    }
}
