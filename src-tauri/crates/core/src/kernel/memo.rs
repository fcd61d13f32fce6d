//! Values that a call or a transaction makes once, and then finds by their type.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::Result;

/// At most one value of each type, made on first use.
#[derive(Default)]
pub(super) struct Memo(RefCell<Vec<Rc<dyn Any>>>);

impl Memo {
    pub fn get_or_make<T: Any>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        for value in self.0.borrow().iter() {
            if let Ok(known) = Rc::clone(value).downcast() {
                return Ok(known);
            }
        }
        let made = Rc::new(make()?);
        self.0.borrow_mut().push(made.clone());
        Ok(made)
    }

    pub fn get_or_default<T: Any + Default>(&self) -> Rc<T> {
        self.get_or_make(|| Ok(T::default())).expect("making a default cannot fail")
    }
}
