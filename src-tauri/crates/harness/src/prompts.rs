//! Tells what a person typed from what a harness, or Wakeline itself, put into a prompt.

/// Elements that no person types. One that is never closed runs to the end of the text.
const MACHINE_TAGS: &[&str] = &[
    "wakeline-messages",
    "hook_context",
    "hook_prompt",
    "system-reminder",
    "task-notification",
    "subagent_notification",
    "teammate-message",
    "cross-session-message",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "command-message",
    "command-name",
    "command-args",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
    "environment_context",
    "user_instructions",
    "user_shell_command",
    "session_context",
    "turn_aborted",
];

/// How the prompts begin that a harness writes for itself.
const MACHINE_OPENINGS: &[&str] = &[
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "# AGENTS.md instructions for",
    "System: Please continue.",
    "Continue if you have next steps",
];

/// Commands that steer the harness, and ask nothing of the agent.
const HARNESS_COMMANDS: &[&str] =
    &["/clear", "/compact", "/compress", "/exit", "/help", "/model", "/new", "/quit", "/resume"];

/// The first words of every self-view.
pub const SELF_VIEW_OPENING: &str = "A record of this peer, from the trail up to #";

/// How the lines begin that Wakeline puts beside a self-view.
const NOTICES: &[&str] = &["Wakeline: this run is read-only", "Wakeline: recall is unavailable"];

/// What a person typed of this prompt. `None` if that is nothing.
pub fn typed_prompt(prompt: &str) -> Option<String> {
    let typed = own_words(prompt)?;
    let first_word = typed.split_whitespace().next()?;
    let is_machine_made = HARNESS_COMMANDS.contains(&first_word)
        || MACHINE_OPENINGS.iter().any(|opening| typed.starts_with(opening));
    if is_machine_made { None } else { Some(typed) }
}

/// A prompt or an answer without what was injected into it, since a self-view may hold private notes.
pub fn own_words(text: &str) -> Option<String> {
    let mut text = text.to_owned();
    for tag in MACHINE_TAGS {
        text = without_element(&text, tag);
    }
    let words = without_self_views(&text).trim().to_owned();
    if words.is_empty() { None } else { Some(words) }
}

fn without_element(text: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(&opening) {
        kept.push_str(before);
        if inside.starts_with(['>', ' ']) {
            rest = inside.split_once(&closing).map_or("", |(_, after)| after);
        } else {
            kept.push_str(&opening);
            rest = inside;
        }
    }
    kept + rest
}

/// A self-view runs from its opening through its headings, its items and its closing line.
fn without_self_views(text: &str) -> String {
    let mut kept = Vec::new();
    let mut is_inside = false;
    for line in text.lines() {
        if let Some((before, _)) = line.split_once(SELF_VIEW_OPENING) {
            kept.push(before);
            is_inside = true;
            continue;
        }
        let may_belong = line.is_empty()
            || ["## ", "- ", "Left out"].iter().any(|start| line.starts_with(start));
        is_inside = is_inside && may_belong;
        if !is_inside && !NOTICES.iter().any(|notice| line.starts_with(notice)) {
            kept.push(line);
        }
    }
    kept.join("\n")
}
