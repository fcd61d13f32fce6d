//! Holds the rule that no transaction waits on Git, a file or a process: observe first, then apply.
//!
//! Whatever may wait calls [`expect_no_transaction`], so a debug build panics at the first breach.

use std::cell::Cell;
use std::marker::PhantomData;

thread_local! {
    static OPEN: Cell<usize> = const { Cell::new(0) };
}

/// Marks this thread as holding a transaction, until it is dropped.
pub struct InTransaction(PhantomData<*const ()>);

impl InTransaction {
    pub fn begin() -> InTransaction {
        OPEN.set(OPEN.get() + 1);
        InTransaction(PhantomData)
    }
}

impl Drop for InTransaction {
    fn drop(&mut self) {
        OPEN.set(OPEN.get() - 1);
    }
}

/// `what` names the wait that is about to begin.
#[track_caller]
pub fn expect_no_transaction(what: &str) {
    debug_assert!(OPEN.get() == 0, "a transaction must not wait on {what}");
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "must not wait on Git")]
    fn a_wait_is_refused_until_the_outermost_transaction_ends() {
        let _outer = InTransaction::begin();
        drop(InTransaction::begin());
        expect_no_transaction("Git");
    }

    #[test]
    fn a_wait_is_allowed_afterwards() {
        drop(InTransaction::begin());
        expect_no_transaction("Git");
    }
}
