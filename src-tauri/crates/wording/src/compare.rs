//! Sets two statements side by side.

use crate::Statement;
use crate::statement::Term;
use crate::vocabulary::Class;

/// Statements that overlap this much are about one thing.
const RELATED_OVERLAP: f64 = 0.5;
/// A rewording may add one word for so many that it keeps, up to `MOST_ADDED`.
const KEPT_FOR_EACH_ADDED: usize = 3;
const MOST_ADDED: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    /// They are about one thing, and may or may not agree.
    Related,
    Same,
}

impl Statement {
    pub fn likeness(&self, other: &Statement) -> Likeness {
        let overlap = self.overlap(other);
        let allowed = MOST_ADDED.min(self.shared(other).count() / KEPT_FOR_EACH_ADDED);
        if overlap > 0.0 && self.words_added(other).is_some_and(|added| added <= allowed) {
            Likeness::Same
        } else if overlap >= RELATED_OVERLAP {
            Likeness::Related
        } else {
            Likeness::Unrelated
        }
    }

    /// Whether this says what `other` says, or leaves out only details. It suits a statement that
    /// is known to mean `other`, as one is that cites it.
    pub fn sums_up(&self, other: &Statement) -> bool {
        let is_shorter =
            self.missing_from(other).iter().all(|(_, term)| term.class == Class::Light);
        let agrees = self.overlap(other) > 0.0 && self.words_added(other).is_some();
        (is_shorter && agrees) || self.likeness(other) == Likeness::Same
    }

    /// How much of their subjects they share, from 0 to 1.
    pub fn overlap(&self, other: &Statement) -> f64 {
        let shared = self.subject().filter(|(text, _)| other.terms.contains_key(*text)).count();
        let total = self.subject().count() + other.subject().count();
        if total == 0 { 0.0 } else { 2.0 * shared as f64 / total as f64 }
    }

    /// Whether `evidence` speaks of what this does, and not against it.
    pub fn is_borne_out_by(&self, evidence: &Statement) -> bool {
        let is_negated = |term: &Term| term.senses.iter().any(|sense| sense.is_negated);
        let mut shared = 0;
        let mut said = 0;
        for (text, term) in self.subject() {
            // What is left undone, as in "instead of merging", leaves no trace to cite.
            if !is_negated(term) {
                said += 1;
            }
            match evidence.terms.get(text) {
                Some(theirs) if is_negated(theirs) == is_negated(term) => shared += 1,
                Some(_) => return false,
                None => {}
            }
        }
        shared >= 2 || (shared == 1 && said <= 3)
    }

    /// The terms that tell what it is about.
    fn subject(&self) -> impl Iterator<Item = (&String, &Term)> {
        self.terms.iter().filter(|(text, term)| {
            term.class == Class::Content || text.starts_with(|first: char| first.is_ascii_digit())
        })
    }

    fn shared<'s>(&'s self, other: &'s Statement) -> impl Iterator<Item = (&'s Term, &'s Term)> {
        self.terms.iter().filter_map(|(text, ours)| Some((ours, other.terms.get(text)?)))
    }

    fn missing_from(&self, other: &Statement) -> Vec<(&String, &Term)> {
        self.terms.iter().filter(|(text, _)| !other.terms.contains_key(*text)).collect()
    }

    /// How many words one has beyond the other. None if anything else differs that may carry meaning.
    fn words_added(&self, other: &Statement) -> Option<usize> {
        if self.is_cut || other.is_cut || self.negations != other.negations {
            return None;
        }
        if self.shared(other).any(|(ours, theirs)| ours.senses != theirs.senses) {
            return None;
        }
        let only_ours = self.missing_from(other);
        let only_theirs = other.missing_from(self);
        let (longer, added) = match (only_ours.is_empty(), only_theirs.is_empty()) {
            (_, true) => (self, only_ours),
            (true, false) => (other, only_theirs),
            // One word stands in for another, and may be its opposite.
            (false, false) => return None,
        };
        let mut count = 0;
        for (text, term) in added {
            // A word outside English may be a negation, and a new first word is a new action.
            let is_detail = text.is_ascii() && longer.action.as_ref() != Some(text);
            match term.class {
                Class::Light => {}
                Class::Content if is_detail => count += 1,
                _ => return None,
            }
        }
        let is_turned_round = self.trades_places_with(other)
            || (self.has_only("from", "to") && other.has_only("to", "from"))
            || (self.has_only("to", "from") && other.has_only("from", "to"));
        if is_turned_round { None } else { Some(count) }
    }

    fn has_only(&self, present: &str, absent: &str) -> bool {
        self.sequence.iter().any(|word| word == present)
            && self.sequence.iter().all(|word| word != absent)
    }

    /// Whether three words come in reverse order, as in "main into release" and "release into main".
    /// Moving one phrase to the front reverses no three.
    fn trades_places_with(&self, other: &Statement) -> bool {
        let mut places = Vec::new();
        for word in &self.sequence {
            if self.only_place_of(word).is_some() {
                places.extend(other.only_place_of(word));
            }
        }
        (0..places.len()).any(|middle| {
            places[..middle].iter().any(|place| *place > places[middle])
                && places[middle + 1..].iter().any(|place| *place < places[middle])
        })
    }

    fn only_place_of(&self, word: &str) -> Option<usize> {
        let first = self.sequence.iter().position(|other| other == word)?;
        let last = self.sequence.iter().rposition(|other| other == word)?;
        if first == last { Some(first) } else { None }
    }
}
