//! A text as the terms that it is made of, each with what is said of it.

use std::collections::{BTreeMap, BTreeSet};

use crate::tokens::{Token, tokens};
use crate::vocabulary::Class;

/// Only this many bytes are read.
const TEXT_LIMIT: usize = 2000;

/// Where a term stands in a statement that puts two things in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    Earlier,
    Later,
}

/// One occurrence of a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sense {
    pub is_negated: bool,
    pub order: Option<Order>,
}

pub(crate) struct Term {
    pub class: Class,
    pub senses: BTreeSet<Sense>,
}

pub struct Statement {
    pub(crate) terms: BTreeMap<String, Term>,
    /// The terms, and the words that relate them, as they came.
    pub(crate) sequence: Vec<String>,
    /// The first term, which is mostly what is done.
    pub(crate) action: Option<String>,
    pub(crate) negations: usize,
    /// Whether the text was too long to be read whole.
    pub(crate) is_cut: bool,
    ends_in_ellipsis: bool,
}

impl Statement {
    pub fn new(text: &str) -> Statement {
        let tokens = tokens(&text[..text.floor_char_boundary(TEXT_LIMIT)]);
        let mut statement = Statement {
            terms: BTreeMap::new(),
            sequence: Vec::new(),
            action: None,
            negations: 0,
            is_cut: text.len() > TEXT_LIMIT,
            ends_in_ellipsis: text.trim_end_matches('”').ends_with('…'),
        };
        let main_clause = Sense { is_negated: false, order: order_of_main_clause(&tokens) };
        let mut sense = main_clause;
        let mut previous = Class::Break;
        for Token { text, class } in tokens {
            let follows_term = matches!(previous, Class::Exact | Class::Light | Class::Content);
            previous = class;
            match class {
                Class::Speaker if follows_term => sense = main_clause,
                Class::Filler | Class::Speaker => {}
                Class::Break => sense = main_clause,
                Class::Negation => statement.negate(&mut sense),
                Class::Preposition => statement.sequence.push(text),
                Class::Before => sense = Sense { is_negated: false, order: Some(Order::Later) },
                Class::After => sense = Sense { is_negated: false, order: Some(Order::Earlier) },
                Class::Refusal => {
                    statement.add(text, class, sense);
                    statement.negate(&mut sense);
                }
                Class::Exact | Class::Light | Class::Content => statement.add(text, class, sense),
            }
        }
        statement
    }

    fn negate(&mut self, sense: &mut Sense) {
        self.negations += 1;
        sense.is_negated = !sense.is_negated;
    }

    fn add(&mut self, text: String, class: Class, sense: Sense) {
        self.action.get_or_insert_with(|| text.clone());
        self.sequence.push(text.clone());
        let term = self.terms.entry(text).or_insert(Term { class, senses: BTreeSet::new() });
        term.senses.insert(sense);
    }

    /// Whether its numbers and symbols are those of `other`, or the first of them if it was cut short.
    pub fn has_symbols_of(&self, other: &Statement) -> bool {
        if self.ends_in_ellipsis {
            // The cut may have gone through the last one.
            let mut symbols = self.symbols();
            symbols.pop();
            return other.symbols().starts_with(&symbols);
        }
        self.symbols() == other.symbols()
    }

    fn symbols(&self) -> Vec<&str> {
        let all = self.sequence.iter().map(String::as_str);
        all.filter(|text| !text.chars().all(char::is_alphabetic)).collect()
    }
}

/// In "test before merging", the main clause is the earlier.
fn order_of_main_clause(tokens: &[Token]) -> Option<Order> {
    tokens.iter().find_map(|token| match token.class {
        Class::Before => Some(Order::Earlier),
        Class::After => Some(Order::Later),
        _ => None,
    })
}
