//! An automatic claim on a check or a trial merge says the result, so that a failure reads as one.

use std::path::PathBuf;

use super::{Aspect, Derived, Reading, Source};
use crate::kernel::text::capitalised;

impl Derived {
    pub fn of_check(name: &str, source: Source, reading: Reading) -> Derived {
        let (text, next) = if reading.contradicts {
            (with_verb(name, "fail", "fails"), "Fix the failure before merging")
        } else if reading.fingerprint.is_none() {
            (format!("{} could not be run", capitalised(name)), "Mend the cause, and run it again")
        } else {
            (with_verb(name, "pass", "passes"), "Nothing, until the files change")
        };
        Derived { aspect: Aspect::Check, text, next, source, reading }
    }

    pub fn of_merge(repository: PathBuf, base: &str, branch: &str, reading: Reading) -> Derived {
        let (text, next) = if reading.contradicts {
            (conflict(base, branch), "Resolve the conflict, then merge it")
        } else if reading.fingerprint.is_none() {
            (format!("Whether {branch} merges into {base} is unknown"), "Try the merge with Git")
        } else {
            (format!("{branch} merges cleanly into {base}"), "Merge it when it is ready")
        };
        let source = Source::Merge { repository, base: base.into(), branch: branch.into() };
        Derived { aspect: Aspect::Merge, text, next, source, reading }
    }
}

/// What an automatic claim says when this source speaks against it.
pub(super) fn failure(source: &Source) -> Option<String> {
    match source {
        Source::Check { name, .. } => Some(with_verb(name, "fail", "fails")),
        Source::Merge { base, branch, .. } => Some(conflict(base, branch)),
        _ => None,
    }
}

fn conflict(base: &str, branch: &str) -> String {
    format!("{branch} conflicts with {base}")
}

/// "Tests fail", but "Lint fails".
fn with_verb(name: &str, plural: &str, singular: &str) -> String {
    let is_plural =
        name.ends_with('s') && !["ss", "us", "is"].iter().any(|end| name.ends_with(end));
    format!("{} {}", capitalised(name), if is_plural { plural } else { singular })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(name: &str, reading: Reading) -> String {
        let source = Source::Check { name: name.into(), dir: "shop".into() };
        Derived::of_check(name, source, reading).text
    }

    #[test]
    fn a_check_is_told_by_its_result() {
        let passed = || Reading::plain(String::new(), "a".into());
        let failed = || Reading::against(String::new(), "a".into());
        assert_eq!(text("tests", passed()), "Tests pass");
        assert_eq!(text("tests", failed()), "Tests fail");
        assert_eq!(text("lint", failed()), "Lint fails");
        assert_eq!(text("analysis", passed()), "Analysis passes");
        assert_eq!(text("lint", Reading::unreadable("no folder")), "Lint could not be run");
    }
}
