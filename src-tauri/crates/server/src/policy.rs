//! Which operations a key may ask for. One that is not listed here is local only.
//!
//! List none that reads or writes a path that its request names, runs a program, or changes the config.

use serde_json::Value;
use wakeline_core::kernel::KeyScope;
use wakeline_core::{Code, Result, known_operations};

/// For every key. Each withholds what its caller may not read.
const READS: &[&str] = &[
    "attention",
    "boots",
    "claim.list",
    "credit.list",
    "deeds",
    "digest",
    "divergences",
    "drift",
    "era.list",
    "event",
    "feed",
    "log",
    "message.list",
    "name.history",
    "name.rounds",
    "overview",
    "pack.check",
    "pack.compare",
    "pack.list",
    "peer.links",
    "peer.show",
    "persona.show",
    "probe.show",
    "profile.catalogue",
    "profile.conformance",
    "repository.list",
    "review.list",
    "rituals",
    "roster",
    "search",
    "self",
    "status",
    "team",
    "usage",
    "verify",
    "wake.list",
    "wake.show",
];

/// For an operator's key, and for an agent's as one of its own peers.
const WORK: &[&str] = &[
    "attest",
    "claim.add",
    "claim.close",
    "claim.refresh",
    "handover",
    "message.send",
    "name.assent",
    "name.decline",
    "name.sketch",
    "name.veto",
    "name.withdraw",
    "peer.add",
    "record",
    "renew",
    "retire",
    "review.resolve",
    "sleep",
    "wake",
];

/// For an operator's key alone.
const OVERSIGHT: &[&str] = &[
    "acknowledge",
    "credit.accept",
    "credit.decline",
    "era.add",
    "erasure.list",
    "name.record",
    "operator.list",
    "peer.handle",
    "peer.link",
    "peer.unlink",
    "peer.where",
    "probe.baseline",
    "probe.run",
    "profile.clear",
    "profile.open",
    "profile.replay",
    "profile.reset",
    "profile.set",
    "profile.show",
    "resume",
    "wake.end",
];

/// In any request, these name a path or a process, which would be the server's.
const LOCAL_FIELDS: &[&str] = &["bundle", "dir", "file", "packs", "path", "pid", "worktree"];

pub fn open_to(scope: KeyScope) -> impl Iterator<Item = &'static str> {
    let lists: &[&[&str]] = match scope {
        KeyScope::Viewer => &[READS],
        KeyScope::Agent => &[READS, WORK],
        KeyScope::Operator => &[READS, WORK, OVERSIGHT],
    };
    lists.iter().copied().flatten().copied()
}

pub fn is_open_to_any(operation: &str) -> bool {
    open_to(KeyScope::Operator).any(|open| open == operation)
}

pub fn admit(scope: KeyScope, operation: &str, request: &Value) -> Result<()> {
    let command = operation.replace('.', " ");
    if !open_to(scope).any(|open| open == operation) {
        if is_open_to_any(operation) {
            let cause = format!("`{command}` is not open to a key with the scope {scope}");
            return Err(Code::Denied.because(cause));
        }
        if known_operations().any(|known| known.name == operation) {
            let error = Code::Denied.because(format!("`{command}` is local only"));
            return Err(error.hint("Run it on the server's machine."));
        }
        return Err(Code::NotFound.because(format!("no operation is named {operation:?}")));
    }
    // A list would fill the request's fields in their order, whatever they are called.
    let Value::Object(fields) = request else {
        return Err(Code::Invalid.because("a request is a JSON object"));
    };
    for (name, value) in fields {
        if LOCAL_FIELDS.contains(&name.as_str()) && !value.is_null() {
            return Err(Code::Denied.because(format!(
                "`{command}` with a {name} is local only: a server opens no path and no process for a key"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use wakeline_core::kernel::Access;

    use super::*;

    #[test]
    fn each_open_operation_exists_and_a_viewers_only_reads() {
        for name in open_to(KeyScope::Operator) {
            let operation = known_operations().find(|known| known.name == name).expect(name);
            assert!(operation.access == Access::Read || !READS.contains(&name), "{name}");
        }
    }
}
