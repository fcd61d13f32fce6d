//! What the latest look at claims' sources found. It is rendered even where it could not be written.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::kernel::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Finding {
    /// The source no longer says the same, for this reason.
    Changed(String),
    /// There was no time to read it.
    NotRead,
    /// The process that keeps this home current has yet to finish its first look.
    NotYetRead,
}

/// Each finding, by the observation that it outdates.
#[derive(Default, PartialEq)]
pub struct Findings(pub HashMap<Seq, Finding>);

/// Keeps them for the rest of the call, or for every read of a process that keeps the home current.
pub fn keep_findings(call: &Call, findings: Findings) {
    match call.app.shared() {
        Some(shared) => shared.set(findings),
        None => call.scratch::<RefCell<Findings>>().borrow_mut().0.extend(findings.0),
    }
}

/// `is_watched` is whether the observation read a source whose change can be noticed.
pub(super) fn finding(reader: &Reader, observation: Seq, is_watched: bool) -> Option<Finding> {
    let Some(shared) = reader.shared() else {
        return reader.call_scratch::<RefCell<Findings>>().borrow().0.get(&observation).cloned();
    };
    if !reader.is_present() {
        return None;
    }
    match shared.get::<Findings>() {
        Some(findings) => findings.0.get(&observation).cloned(),
        None if is_watched => Some(Finding::NotYetRead),
        None => None,
    }
}
