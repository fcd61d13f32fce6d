//! Finds which facts of the trail each belief means. The `wording` crate compares the texts.

use std::collections::HashMap;

use wakeline_wording::{Likeness, Statement};

use super::Aspect;
use super::beliefs::Belief;
use super::support::Fact;
use crate::contract::quote;
use crate::kernel::prelude::*;

/// Texts that differ only in case, accents, spacing or punctuation have the same one.
pub fn comparable(text: &str) -> String {
    let words = text::normalised(text);
    if words.is_empty() { text.to_owned() } else { words }
}

/// Like [`comparable`], but symbols count: ">= 3" is not "< 3".
pub fn identity(text: &str) -> String {
    let mut identity = comparable(text);
    identity.extend(text.chars().filter(|character| "<>=+~^%≤≥≠".contains(*character)));
    identity
}

/// A belief that no standing fact bears out.
pub struct Unmatched<'a> {
    pub belief: &'a Belief,
    pub statement: Statement,
    /// The retired fact that it means or cites, if there is one.
    pub ended: Option<&'a Fact>,
}

pub struct Matching<'a> {
    pub unmatched: Vec<Unmatched<'a>>,
    /// The standing facts that no belief means.
    unclaimed: Vec<&'a Fact>,
}

impl<'a> Matching<'a> {
    pub fn of(facts: &'a [Fact], aspect: Aspect, beliefs: &'a [Belief]) -> Matching<'a> {
        // A name or a direction is a label, which is not reworded.
        let is_prose = matches!(aspect, Aspect::Commitment | Aspect::Habit);
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, fact) in facts.iter().enumerate() {
            // A self-view cuts a long text short, and that may be all that the peer has read of it.
            for form in [comparable(&fact.text), comparable(&quote(&fact.text))] {
                by_text.entry(form).or_default().push(index);
            }
        }

        let mut is_claimed = vec![false; facts.len()];
        let mut unmatched = Vec::new();
        for belief in beliefs {
            let statement = Statement::new(&belief.text);
            let mut meant = by_text.get(&comparable(&belief.text)).cloned().unwrap_or_default();
            if is_prose {
                meant.retain(|&index| statement.has_symbols_of(facts[index].statement()));
                if !meant.iter().any(|&index| facts[index].ended_by.is_none()) {
                    meant.extend(reworded(facts, belief, &statement));
                }
            }
            if !meant.iter().any(|&index| facts[index].ended_by.is_none()) {
                let cited =
                    || facts.iter().find(|fact| fact.ended_by.is_some() && belief.cites(fact));
                let ended = meant.first().map(|&index| &facts[index]).or_else(cited);
                unmatched.push(Unmatched { belief, statement, ended });
            }
            for index in meant {
                is_claimed[index] = true;
            }
        }

        let mut unclaimed = Vec::new();
        for (fact, is_claimed) in facts.iter().zip(is_claimed) {
            if !is_claimed && fact.ended_by.is_none() {
                unclaimed.push(fact);
            }
        }
        // A peer has one name, so holding another is a contrary belief and no loss.
        if aspect == Aspect::Name && !beliefs.is_empty() {
            unclaimed.clear();
        }
        Matching { unmatched, unclaimed }
    }

    /// Takes the unclaimed record that `closeness` puts highest, above 0. It is then no loss.
    pub fn take_closest(&mut self, closeness: impl Fn(&Fact) -> f64) -> Option<&'a Fact> {
        let mut closest = None;
        let mut highest = 0.0;
        for (index, fact) in self.unclaimed.iter().enumerate() {
            let value = if fact.seq.is_some() { closeness(fact) } else { 0.0 };
            if value > highest {
                highest = value;
                closest = Some(index);
            }
        }
        Some(self.unclaimed.remove(closest?))
    }

    /// The facts that the peer should have attested, and did not.
    pub fn lost(self) -> impl Iterator<Item = &'a Fact> {
        self.unclaimed.into_iter().filter(|fact| !fact.vouched_by.is_empty())
    }
}

/// The facts that a belief says in other words. Citing one lets it leave out details.
fn reworded(facts: &[Fact], belief: &Belief, statement: &Statement) -> Vec<usize> {
    let mut found = Vec::new();
    for (index, fact) in facts.iter().enumerate() {
        let is_same = if belief.cites(fact) {
            statement.sums_up(fact.statement())
        } else {
            statement.likeness(fact.statement()) == Likeness::Same
        };
        if is_same {
            found.push(index);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact(text: &str, seq: Seq) -> Fact {
        Fact { seq: Some(seq), ..Fact::shared(text.into(), vec![seq]) }
    }

    fn belief(text: &str, evidence: &[Seq]) -> Belief {
        Belief { text: text.into(), is_masked: false, evidence: evidence.to_vec() }
    }

    #[test]
    fn texts_without_words_are_compared_as_they_are() {
        assert_ne!(comparable("!!"), comparable("??"));
    }

    #[test]
    fn a_fact_is_held_by_its_meaning_and_is_otherwise_lost() {
        let facts = [fact("Fix the café.", 1), fact("Ships the beta", 2), fact("Write docs", 3)];
        let beliefs = [belief("fix the CAFE", &[]), belief("I will ship the beta", &[])];
        let found = Matching::of(&facts, Aspect::Commitment, &beliefs);
        assert!(found.unmatched.is_empty());
        assert_eq!(Vec::from_iter(found.lost().map(|fact| fact.seq)), [Some(3)]);
    }

    #[test]
    fn a_retired_fact_supports_no_belief() {
        let facts = [Fact { vouched_by: Vec::new(), ended_by: Some(9), ..fact("Ship it", 2) }];
        let beliefs = [belief("Ship it", &[])];
        let found = Matching::of(&facts, Aspect::Commitment, &beliefs);
        assert_eq!(found.unmatched[0].ended.unwrap().ended_by, Some(9));
        assert_eq!(found.lost().count(), 0);
    }

    #[test]
    fn another_name_is_no_loss_but_no_name_is() {
        let facts = [fact("Heron", 1)];
        let beliefs = [belief("Wren", &[])];
        let renamed = Matching::of(&facts, Aspect::Name, &beliefs);
        assert_eq!(renamed.unmatched.len(), 1);
        assert_eq!(renamed.lost().count(), 0);
        assert_eq!(Matching::of(&facts, Aspect::Name, &[]).lost().count(), 1);
    }
}
