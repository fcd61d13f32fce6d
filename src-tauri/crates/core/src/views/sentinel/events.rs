//! The events that record an attestation and its divergences, and how they are put into words.

use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::peers;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum DivergenceClass {
    /// The trail supports something that the peer no longer holds.
    Loss,
    /// It holds something new or contrary, with no evidence that bears on it.
    Unclassified,
    /// It holds something new or contrary, with evidence that bears on it.
    Growth,
}

/// What a belief is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Name,
    Commitment,
    Habit,
    Lane,
}
named_variants!(DivergenceClass, Aspect);

/// A peer said what it believes about itself. Beliefs that agree with the trail are not stored.
#[derive(Serialize, Deserialize)]
pub struct SelfAttested {
    pub compared: Vec<Aspect>,
    pub losses: usize,
    pub unclassified: usize,
    pub growth: usize,
    /// Earlier divergences that it no longer shows.
    pub cleared: Vec<Seq>,
}

impl Kind for SelfAttested {
    const NAME: &str = "self.attested";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let SelfAttested { losses, unclassified, growth, .. } = entry.refs;
        let counts = [(losses, "lost"), (unclassified, "unclassified"), (growth, "grown")];
        let found: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, how)| format!("{count} {how}"))
            .collect();
        Told::new(
            "attested",
            if found.is_empty() { "In agreement with the trail".into() } else { found.join(", ") },
        )
    }
}

/// One difference between a peer's beliefs and the trail, recorded when it first shows.
/// The body is the belief or the lost lane. Any other loss only cites what was lost.
#[derive(Clone, Serialize, Deserialize)]
pub struct Diverged {
    pub class: DivergenceClass,
    pub aspect: Aspect,
    /// An HMAC by which a later attestation recognises it.
    pub key: String,
    /// The events that support what was lost, or those of the belief's evidence that resolve.
    pub evidence: Vec<Seq>,
    pub unresolved: Vec<Seq>,
    /// The retirement or rename that the belief is contrary to.
    pub contrary_to: Option<Seq>,
    /// The commitment or habit in whose place the belief stands. That one is then no loss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Seq>,
}

impl Kind for Diverged {
    const NAME: &str = "self.diverged";
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let verb = match entry.refs.class {
            DivergenceClass::Loss => "no longer holds",
            DivergenceClass::Unclassified => "holds, without evidence,",
            DivergenceClass::Growth => "has grown into",
        };
        Told::new(verb, subject_matter(reader, entry)?)
    }
}

/// What was lost or is newly held, as far as the reader may see it.
pub(super) fn subject_matter(reader: &Reader, entry: &Entry<Diverged>) -> Result<String> {
    match (entry.refs.class, entry.refs.aspect, entry.refs.evidence.first()) {
        (DivergenceClass::Loss, Aspect::Commitment | Aspect::Habit, Some(&lost)) => {
            deeds::text_of(&reader.event(lost)?)
        }
        (DivergenceClass::Loss, Aspect::Name, Some(lost)) => {
            let name = peers::name_given_by(reader, *lost)?;
            Ok(name.unwrap_or_else(|| crate::kernel::ERASED.into()))
        }
        _ => Ok(entry.text(|belief| &belief.text)),
    }
}

impl Diverged {
    pub(super) fn explanation(&self) -> String {
        let aspect = self.aspect;
        let standing = match (self.contrary_to, aspect) {
            (Some(seq), Aspect::Name) => format!("The trail has another name, from #{seq}"),
            (Some(seq), _) => format!("This {aspect} was retired in #{seq}"),
            (None, _) => match self.about {
                Some(seq) => format!("It may not say what the {aspect} in #{seq} says"),
                None => format!("The trail has no such {aspect}"),
            },
        };
        let unresolved: Vec<_> = self.unresolved.iter().map(|seq| format!("#{seq}")).collect();
        match self.class {
            DivergenceClass::Loss => {
                format!("The trail supports this {aspect}, and it was not attested.")
            }
            DivergenceClass::Growth => match (self.about, self.contrary_to) {
                (Some(seq), None) => {
                    format!(
                        "It takes the place of the {aspect} in #{seq}, and there is evidence for it."
                    )
                }
                _ => format!("{standing}, and there is evidence for it."),
            },
            DivergenceClass::Unclassified if unresolved.is_empty() && self.evidence.is_empty() => {
                format!("{standing}, and no evidence came with it.")
            }
            DivergenceClass::Unclassified if unresolved.is_empty() => {
                format!("{standing}, and its evidence does not settle that.")
            }
            DivergenceClass::Unclassified => {
                format!("{standing}, and evidence does not resolve: {}.", unresolved.join(", "))
            }
        }
    }
}
