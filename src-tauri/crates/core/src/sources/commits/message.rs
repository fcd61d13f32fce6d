//! Takes a commit message apart: who it credits, which engine it shows, and what is left to store.

use wakeline_git::Signature;

use super::marks::{Evidence, Marks};

/// More than any real commit credits.
const CREDITS_LIMIT: usize = 200;

#[derive(Debug, Default, PartialEq)]
pub struct Message {
    /// Without the lines that name people or engines.
    pub text: String,
    pub credited: Vec<Signature>,
    pub evidence: Option<Evidence>,
}

impl Message {
    /// Squashing leaves trailers in the middle of a message, so every line after the subject is read.
    pub fn parse(whole: &str, marks: &Marks) -> Message {
        let mut message = Message::default();
        let mut lines = whole.lines();
        let mut kept: Vec<&str> = lines.next().into_iter().collect();
        for line in lines {
            if !message.take(line.trim(), marks) {
                kept.push(line);
            }
        }
        message.text = kept.join("\n").trim().to_owned();
        message.credited.truncate(CREDITS_LIMIT);
        message
    }

    /// Reads one line, and says whether it was about who made the commit.
    fn take(&mut self, line: &str, marks: &Marks) -> bool {
        // A squash may list or quote the trailers of its commits.
        let unlisted = line.trim_start_matches(['*', '-', '+', '>', ' ']);
        let line = if unlisted.ends_with('>') { unlisted } else { line };
        if let Some(evidence) = marks.in_line(line) {
            self.weigh(evidence);
            return true;
        }
        let Some((key, value)) = line.split_once(':') else { return false };
        if key.contains(' ') {
            return false;
        }
        let key = key.to_ascii_lowercase();
        let value = value.trim();
        let unaddressed = || Signature { name: value.to_owned(), email: String::new() };
        match (key.as_str(), Signature::parse(value)) {
            ("co-authored-by", signature) => {
                match marks.in_signature(&signature.clone().unwrap_or_else(unaddressed)) {
                    Some(evidence) => self.weigh(evidence),
                    None => self.credited.extend(signature),
                }
            }
            // A value with spaces is prose about the trailer.
            ("executed-by", None) if !value.is_empty() && !value.contains(' ') => {
                self.credited.push(unaddressed())
            }
            ("assisted-by", _) => {
                if let Some(evidence) = marks.in_assistance(value) {
                    self.weigh(evidence);
                }
            }
            (_, signature) => {
                return key.ends_with("-by")
                    || signature.is_some_and(|named| named.email.contains('@'));
            }
        }
        true
    }

    /// The first model wins, and else the first tool.
    pub fn weigh(&mut self, evidence: Evidence) {
        let outranks = match self.evidence {
            None => true,
            Some(Evidence::Tool(_)) => matches!(evidence, Evidence::Model(_)),
            Some(Evidence::Model(_)) => false,
        };
        if outranks {
            self.evidence = Some(evidence);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn marks() -> Marks {
        Marks::new(Default::default()).unwrap()
    }

    #[test]
    fn a_listed_trailer_is_a_trailer_and_other_items_stay() {
        let squashed = "Fix\n\n* group-by: add it\n* Co-authored-by: Zed <z@example.com>\n> Signed-off-by: Zed <z@example.com>";
        let message = Message::parse(squashed, &marks());
        assert_eq!((&*message.text, message.credited.len()), ("Fix\n\n* group-by: add it", 1));
    }

    #[test]
    fn marks_are_evidence_and_credit_no_one() {
        let model = |name: &str| Evidence::Model(name.into());
        let tool = |name: &str| Evidence::Tool(name.into());
        let marks = marks();
        for (trailer, evidence) in [
            ("Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>", model("Claude Opus 4.5")),
            ("co-authored-by: Claude <NoReply@Anthropic.com>", tool("Claude")),
            ("Co-Authored-By: Claude (1M context) <noreply@anthropic.com>", tool("Claude")),
            ("Co-Authored-By: Claude", tool("Claude")),
            ("Co-authored-by: Codex <agent>", tool("Codex")),
            ("Co-authored-by: aider (openai/gpt-5) <aider@aider.chat>", model("openai/gpt-5")),
            (
                "Co-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>",
                tool("Copilot"),
            ),
            ("Made-with: Cursor", tool("Cursor")),
            ("Assisted-by: Claude:claude-3-opus coccinelle", model("claude-3-opus")),
            ("Assisted-by: GLM-4.7 via Crush <crush@charm.land>", model("GLM-4.7")),
            ("Assisted-by: Crush:AWS Claude Opus 4.6", model("AWS Claude Opus 4.6")),
            ("Assisted-by: Crush:auto", tool("Crush")),
            ("Assisted-by: Crush <crush@charm.land>", tool("Crush")),
            ("Assisted-by: Claude Code (model: claude-opus-4-6)", model("claude-opus-4-6")),
            ("Assisted-by: Claude Opus 4.6 (1M context)", model("Claude Opus 4.6 (1M context)")),
            ("Co-authored-by: OpenCode (Kimi K2) <noreply@opencode.ai>", model("Kimi K2")),
        ] {
            let expected =
                Message { text: "Fix it".into(), credited: Vec::new(), evidence: Some(evidence) };
            assert_eq!(
                Message::parse(&format!("Fix it\r\n\r\n{trailer}\r\n"), &marks),
                expected,
                "{trailer}"
            );
        }
    }

    #[test]
    fn a_person_named_like_an_engine_is_credited() {
        let message =
            Message::parse("Fix it\n\nCo-authored-by: Claude <claude@example.com>", &marks());
        assert_eq!((message.credited.len(), message.evidence), (1, None));
    }

    #[test]
    fn a_person_who_assisted_is_no_engine() {
        for who in ["Claude Monet", "Bo <bo@example.com>", "Bo via email"] {
            let message = Message::parse(&format!("Fix it\n\nAssisted-by: {who}"), &marks());
            assert_eq!(message.evidence, None, "{who}");
        }
    }

    #[test]
    fn lines_that_name_people_are_not_kept() {
        let whole = "Fix it\n\nNote: stays\nSigned-off-by: A <a@example.com>\nCc: B <b@example.com>\nSee: <https://example.com>";
        assert_eq!(
            Message::parse(whole, &marks()).text,
            "Fix it\n\nNote: stays\nSee: <https://example.com>"
        );
    }

    proptest! {
        #[test]
        fn any_message_is_read_and_keeps_no_credit(
            lines in prop::collection::vec("(Co-authored-by:|Executed-By:|Assisted-by:| )?[ <>@:()\\PC]{0,24}", 0..8)
        ) {
            static MARKS: std::sync::LazyLock<Marks> = std::sync::LazyLock::new(marks);
            let message = Message::parse(&format!("Subject\n{}", lines.join("\n")), &MARKS);
            prop_assert!(message.text.starts_with("Subject"));
            prop_assert!(Message::parse(&message.text, &MARKS).credited.is_empty());
        }
    }
}
