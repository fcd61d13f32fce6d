//! Tells whether two short statements, such as habits or commitments, say the same thing.
//!
//! It knows English word forms and a few synonyms, and nothing of the world. So it errs one way: where
//! one word stands in for another, which may be its opposite, the answer is [`Likeness::Related`].

mod compare;
mod statement;
mod tokens;
mod vocabulary;

pub use compare::Likeness;
pub use statement::Statement;
