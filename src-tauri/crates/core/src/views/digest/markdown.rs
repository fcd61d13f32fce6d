//! The digest as Markdown, in which whatever agents and people wrote stays text.

use super::{Digest, DigestItem, DigestList, DigestTotals, PeerDigest};
use crate::kernel::prelude::*;
use crate::views::usage::UsageFigures;

pub fn of(digest: &Digest) -> String {
    let mut lines = vec![title(digest), String::new(), summary(&digest.totals)];

    let mut ready = Vec::new();
    for told in &digest.peers {
        if let Some(item) = &told.ready {
            ready.push(format!("- **{}**: {}", name(told), literal(&item.text)));
        }
    }
    if !ready.is_empty() {
        lines.push("\n## Ready to merge\n".into());
        lines.extend(ready);
    }
    for told in &digest.peers {
        lines.push(format!("\n## {}\n", name(told)));
        lines.extend(of_peer(told));
    }
    if digest.peers_omitted > 0 {
        lines.push(format!("\nAnd {}.", text::counted(digest.peers_omitted, "more peer")));
    }
    lines.join("\n") + "\n"
}

fn name(told: &PeerDigest) -> String {
    match &told.with {
        Some(with) => format!("{}, with {}", literal(&told.peer.name), literal(with)),
        None => literal(&told.peer.name),
    }
}

fn title(digest: &Digest) -> String {
    // Such as `2026-02-03 14:00`.
    let to_the_minute = |time: Time| format!("{:.16}", time.to_string()).replace('T', " ");
    let since = to_the_minute(digest.since);
    let mut title = match digest.until {
        Some(until) => format!("# From {since} to {} UTC", to_the_minute(until)),
        None => format!("# Since {since} UTC"),
    };
    if let Some(repository) = &digest.repository {
        title += &format!(", in {}", literal(repository));
    }
    title
}

fn summary(totals: &DigestTotals) -> String {
    if totals.peers == 0 {
        return "Nothing has happened.".into();
    }
    let mut parts =
        vec![text::counted(totals.peers, "peer"), text::counted(totals.commits, "commit")];
    if totals.landed > 0 {
        parts.push(format!("{} landed", totals.landed));
    }
    if totals.ready > 0 {
        parts.push(format!("{} ready to merge", text::counted(totals.ready, "branch")));
    }
    if totals.crashes > 0 {
        parts.push(text::counted(totals.crashes, "crash"));
    }
    if totals.spent.tokens() > 0 {
        parts.push(cost(&totals.spent));
    }
    format!("{}.", parts.join(", "))
}

fn of_peer(told: &PeerDigest) -> Vec<String> {
    let mut lines = Vec::new();
    let lists = [
        ("Asked", &told.asked),
        ("Done", &told.done),
        ("Landed", &told.landed),
        ("Stuck", &told.stuck),
    ];
    for (label, list) in lists {
        lines.extend(of_list(label, list));
    }
    if let Some(DigestItem { text, .. }) = &told.last_said {
        lines.push(format!("- Last said: {}", literal(text)));
    }
    if let Some(spent) = &told.spent {
        lines.push(format!("- Spent: {}", cost(spent)));
    }
    if lines.is_empty() {
        lines.push("It has no work to show for this time.".into());
    }
    lines
}

fn of_list(label: &str, DigestList { items, omitted }: &DigestList) -> Vec<String> {
    match &items[..] {
        [] => return Vec::new(),
        [only] if *omitted == 0 => return vec![format!("- {label}: {}", literal(&only.text))],
        _ => {}
    }
    let mut lines = vec![format!("- {label}:")];
    if *omitted > 0 {
        lines.push(format!("  - ({omitted} more left out)"));
    }
    lines.extend(items.iter().map(|item| format!("  - {}", literal(&item.text))));
    lines
}

/// What has no price is never shown as free.
fn cost(spent: &UsageFigures) -> String {
    let unpriced = format!("{} without a price", text::counted(spent.unpriced_tokens, "token"));
    let priced = match spent.cost {
        None => return unpriced,
        Some(dollars) if dollars < 0.005 => "under $0.01".to_owned(),
        Some(dollars) => format!("about ${dollars:.2}"),
    };
    if spent.unpriced_tokens > 0 { format!("{priced} and {unpriced}") } else { priced }
}

/// One line that renders as these very characters. Unless it is plain prose it becomes a code span,
/// because a backslash does not stop a chat or a forge from linking an address or calling a `@name`.
fn literal(words: &str) -> String {
    let line = text::printable(words);
    let line = line.trim();
    if is_plain_prose(line) {
        return line.to_owned();
    }
    let longest_run = line.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

fn is_plain_prose(line: &str) -> bool {
    let is_plain_word = |word: &str| {
        // Inside a word, a dot or a colon could make an address or an emoji.
        let word = word.trim_end_matches(['.', ':']);
        word.chars().all(|letter| letter.is_alphanumeric() || ",;'\"?!%()-/“”’…".contains(letter))
    };
    let first_word = line.split(' ').next().unwrap_or_default();
    let is_numbered =
        first_word.strip_suffix(['.', ')']).is_some_and(|rest| rest.parse::<u64>().is_ok());
    let opens_a_list = is_numbered || first_word.starts_with('-');
    !opens_a_list && line.split(' ').all(is_plain_word)
}

#[cfg(test)]
mod tests {
    use super::literal;

    #[test]
    fn prose_stays_as_it_is() {
        for prose in ["Fix the flaky test, then stop.", "2 commits on fix/queue", "Grey Heron"] {
            assert_eq!(literal(prose), prose);
        }
    }

    #[test]
    fn anything_that_could_be_markup_becomes_a_code_span() {
        for markup in ["# Done", "[a](b)", "<b>", "www.example.com", "@all", "1. One", "- Two"] {
            assert_eq!(literal(markup), format!("`{markup}`"));
        }
        assert_eq!(literal("`` x\n# y"), "``` `` x # y ```");
    }
}
