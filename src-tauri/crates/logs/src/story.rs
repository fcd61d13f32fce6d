//! What a session was asked, what it last said, and when it ran a command that commits.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

/// The shell tools of Claude Code, Codex, Gemini CLI and OpenCode.
const SHELL_TOOLS: [&str; 8] = [
    "Bash",
    "PowerShell",
    "exec",
    "exec_command",
    "shell",
    "shell_command",
    "run_shell_command",
    "bash",
];
/// How long a call may have waited for permission and run, if nothing in the log shows its end.
const LONGEST_CALL: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    /// What reached the main agent as its user's words, oldest first. Programs write some of them.
    pub prompts: Vec<Remark>,
    /// The earlier answers that may have asked what a prompt replies to.
    pub questions: Vec<Remark>,
    pub last_answer: Option<Remark>,
    pub commit_calls: Vec<CommitCall>,
    /// The main agent's responses, oldest first. They show how much of the story a fork has copied.
    pub responses: Vec<Landmark>,
}

/// A response's place in a story.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    pub at: Timestamp,
    /// The same in each copy.
    pub key: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub at: Timestamp,
    pub text: String,
}

/// A call of the shell that mentions a commit. It may have failed, or been denied.
#[derive(Clone, Debug, PartialEq)]
pub struct CommitCall {
    pub at: Timestamp,
    /// It was over by then.
    pub until: Timestamp,
    /// The command, in whatever quoting the log has it.
    pub input: String,
    pub branch: Option<String>,
}

impl Story {
    pub(crate) fn add_prompt(&mut self, at: Timestamp, text: String) {
        let prompt = Remark { at, text };
        if prompt.text.trim().is_empty() || self.prompts.last() == Some(&prompt) {
            return;
        }
        self.end_calls(at);
        self.prompts.push(prompt);
        if let Some(answer) = &self.last_answer
            && answer.text.contains(['?', '？'])
            && self.questions.last() != Some(answer)
        {
            self.questions.push(answer.clone());
        }
    }

    /// One that was typed while the agent worked, so a call may still have been running.
    pub(crate) fn add_queued_prompt(&mut self, at: Timestamp, text: String) {
        self.prompts.push(Remark { at, text });
    }

    pub(crate) fn add_answer(&mut self, at: Timestamp, text: String) {
        if !text.trim().is_empty() {
            self.end_calls(at);
            self.last_answer = Some(Remark { at, text });
        }
    }

    pub(crate) fn add_call(
        &mut self,
        at: Timestamp,
        tool: &str,
        input: &str,
        branch: Option<&str>,
    ) {
        if SHELL_TOOLS.contains(&tool) && input.contains("commit") {
            let until = at.checked_add(LONGEST_CALL).unwrap_or(at);
            let branch = branch.map(str::to_owned);
            self.commit_calls.push(CommitCall { at, until, input: input.to_owned(), branch });
        }
    }

    /// Nobody speaks while a call runs.
    fn end_calls(&mut self, at: Timestamp) {
        for call in self.commit_calls.iter_mut().filter(|call| call.at < at) {
            call.until = call.until.min(at);
        }
    }
}

/// A message's content, in either form that the agents use.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
pub(crate) struct Part {
    text: Option<String>,
}

impl Content {
    pub fn text(self) -> String {
        match self {
            Content::Text(text) => text,
            Content::Parts(parts) => {
                let texts: Vec<String> = parts.into_iter().filter_map(|part| part.text).collect();
                texts.join("\n")
            }
        }
    }
}
