//! What the connections of one long-running process know together, beyond the trail.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The latest findings of a process that keeps a home current, at most one value of each type.
/// Its reads use them, and so never wait for a source themselves.
#[derive(Default)]
pub struct Shared(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    values: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
    memories: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
    changes: u64,
}

impl Shared {
    pub fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        let value = self.lock().values.get(&TypeId::of::<T>())?.clone();
        value.downcast().ok()
    }

    pub fn set<T: Any + Send + Sync + PartialEq>(&self, value: T) {
        let mut contents = self.lock();
        let stored = contents.values.get(&TypeId::of::<T>());
        let known = stored.and_then(|stored| stored.downcast_ref::<T>());
        if known != Some(&value) {
            contents.values.insert(TypeId::of::<T>(), Arc::new(value));
            contents.changes += 1;
        }
    }

    /// What the background work keeps from one time to the next. No read shows it, so it is no change.
    pub fn memory<T: Any + Send + Sync + Default>(&self) -> Arc<T> {
        let mut contents = self.lock();
        let kept = contents.memories.entry(TypeId::of::<T>());
        let kept = kept.or_insert_with(|| Arc::new(T::default())).clone();
        kept.downcast().expect("a memory is kept under its own type")
    }

    pub(super) fn changes(&self) -> u64 {
        self.lock().changes
    }

    /// Nothing behind this lock can be left half changed, so a panic elsewhere does not spoil it.
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_different_value_counts_as_a_change() {
        let shared = Shared::default();
        for value in [1_u8, 1, 2] {
            shared.set(value);
        }
        assert_eq!(shared.changes(), 2);
        assert_eq!(shared.get::<u8>(), Some(Arc::new(2)));
        assert_eq!(shared.get::<u16>(), None);
    }
}
