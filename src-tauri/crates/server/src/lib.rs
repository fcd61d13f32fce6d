//! Serves one home over HTTP: its operations, its cockpit and word of each change.
