//! From what the operator asked to erase to the order that it means.

use super::{ErasureOrdered, copies_within};
use crate::kernel::prelude::*;
use crate::team::tombstones::{self, Trace};
use crate::team::{peers, settings};

/// What the operator asked to erase.
pub enum Target<'a> {
    Subject(Subject<'a>),
    Events(&'a [Seq]),
}

/// A peer or an operator, as it was typed.
pub enum Subject<'a> {
    Peer(&'a str),
    Operator(&'a str),
}

/// What a target turned out to mean.
pub enum Resolved {
    New(ErasureOrdered),
    /// Asking again finishes the first order, or confirms that it is complete.
    Ordered(Seq),
    /// This trail never held the subject.
    Unknown(Error),
}

impl Target<'_> {
    pub fn resolve(&self, reader: &Reader) -> Result<Resolved> {
        match self {
            Target::Subject(subject) => subject.resolve(reader),
            Target::Events(seqs) => {
                Ok(Resolved::New(ErasureOrdered::new(reader, Vec::new(), seqs)?))
            }
        }
    }

    /// Adds a hint if only a replaced trail holds the subject. It opens other homes, so call it outside a transaction.
    pub fn point_to_copy(&self, call: &Call, unknown: Error) -> Result<Error> {
        let Target::Subject(subject) = self else { return Ok(unknown) };
        for folder in copies_within(call.app.home())? {
            let found = call.in_home(&folder, |copy| copy.read(|reader| subject.ids(reader)));
            if found.is_ok() {
                let folder = folder.display();
                let hint =
                    format!("Only the copy in {folder} holds it. Pass that folder as --home.");
                return Ok(unknown.hint(hint));
            }
        }
        Ok(unknown)
    }
}

impl Subject<'_> {
    fn resolve(&self, reader: &Reader) -> Result<Resolved> {
        match self.ids(reader) {
            Ok(ids) => Ok(Resolved::New(ErasureOrdered::new(reader, ids, &[])?)),
            Err(error) if matches!(error.code, Code::NotFound | Code::Erased) => {
                match self.earlier_order(reader)? {
                    Some(seq) => Ok(Resolved::Ordered(seq)),
                    None => Ok(Resolved::Unknown(error)),
                }
            }
            Err(error) => Err(error),
        }
    }

    /// A peer goes with the peers that are linked with it.
    fn ids(&self, reader: &Reader) -> Result<Vec<Id>> {
        match self {
            Subject::Peer(typed) => {
                let group = peers::group(reader, &peers::resolve(reader, typed)?)?;
                Ok(group.iter().map(PeerId::to_id).collect())
            }
            Subject::Operator(typed) => Ok(vec![settings::resolve_operator(reader, typed)?.into()]),
        }
    }

    /// A subject that is gone already is known by its id or its tombstone.
    fn earlier_order(&self, reader: &Reader) -> Result<Option<Seq>> {
        let (Subject::Peer(typed) | Subject::Operator(typed)) = *self;
        for order in reader.refs::<ErasureOrdered>(Filter::of::<ErasureOrdered>().newest_first())? {
            if order.refs.subjects.iter().any(|id| id.as_str() == typed) {
                return Ok(Some(order.seq));
            }
        }
        let trace = match self {
            Subject::Peer(_) => Trace::Handle(typed),
            Subject::Operator(_) => Trace::Operator(typed),
        };
        tombstones::erasure_of(reader, &trace.key(reader))
    }
}
