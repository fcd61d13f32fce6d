//! What a shell command says about commits: how many it makes, where, and under which subjects.
//!
//! This is no shell. It reads the plain forms that agents write, and the reflog has the last word.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::super::fits::Fit;

const GIT_COMMITS: [&str; 2] = ["commit", "revert"];
const GIT_REBASES: [&str; 2] = ["rebase", "pull"];
const JJ_COMMITS: [&str; 7] = ["commit", "ci", "new", "describe", "squash", "split", "rebase"];
/// After one of these, the same words may commit any number of times.
const LOOPS: [&str; 6] = ["for", "while", "until", "xargs", "foreach", "-exec"];

#[derive(Debug, Default)]
pub struct Command {
    /// How many of its parts commit.
    commits: usize,
    /// Whether a part takes a message as a commit does, and so may be an alias or a script that commits.
    passes_message: bool,
    repeats: bool,
    pub rebases: bool,
    /// Whether it may remove a work tree, and the reflog with it.
    pub removes: bool,
    /// The folders that it goes to, in order and as they are written.
    pub folders: Vec<Folder>,
    /// Whether it also goes to folders that only a shell could tell.
    pub roams: bool,
    /// Each line of its arguments and here-documents, without punctuation, which quoting may change.
    lines: HashSet<String>,
}

#[derive(Debug, PartialEq)]
pub enum Folder {
    /// By `cd`, for the rest of the command.
    Entered(String),
    /// By an option such as `git -C`, for one part.
    Visited(String),
}

/// A commit that appeared while a command ran, or shortly before.
pub struct Prospect<'a> {
    pub subject: &'a str,
    /// Whether it is known to be later than the command's start.
    pub is_new: bool,
    /// Whether the command names its work tree, or ran in it.
    pub is_in_reach: bool,
}

impl Command {
    pub fn read(text: &str) -> Command {
        let mut command = Command::default();
        command.add_script(text);
        command
    }

    pub fn commits(&self) -> bool {
        self.commits > 0
    }

    /// The most commits that it makes.
    pub fn most_commits(&self) -> usize {
        if self.repeats && self.commits() { usize::MAX } else { self.commits }
    }

    pub fn names(&self, subject: &str) -> bool {
        let subject = bare(subject);
        !subject.is_empty() && self.lines.contains(&subject)
    }

    /// The fit of each of these, which come oldest first. Where there are more than it can have made,
    /// it made those that it names, and then the latest.
    pub fn fits(&self, prospects: &[Prospect]) -> Vec<Option<Fit>> {
        let mut ranked = Vec::new();
        for (index, prospect) in prospects.iter().enumerate() {
            let is_named = self.names(prospect.subject);
            let fit = match (is_named, prospect.is_in_reach) {
                (true, true) if self.commits() || (prospect.is_new && self.passes_message) => {
                    Fit::Named
                }
                (false, true) if prospect.is_new && self.commits() => Fit::Ran,
                // Many agents use one subject, so this must lose to the run that was really there.
                (true, false) if prospect.is_new && self.commits() => Fit::Ran,
                _ => continue,
            };
            ranked.push((Reverse((fit, prospect.is_new, is_named, index)), fit, index));
        }
        ranked.sort();
        let mut fits = vec![None; prospects.len()];
        // An alias or a script may commit under a subject that the command passes to it.
        for (_, fit, index) in ranked.into_iter().take(self.most_commits().max(1)) {
            fits[index] = Some(fit);
        }
        fits
    }

    fn add_script(&mut self, text: &str) {
        self.lines.extend(text.lines().map(bare));
        for words in split(text) {
            for word in &words {
                let value = word.strip_prefix("--message=").or(word.strip_prefix("-m"));
                self.lines.extend(value.unwrap_or(word).lines().map(bare));
            }
            self.add_part(&words);
        }
    }

    fn add_part(&mut self, words: &[String]) {
        let has = |choices: &[&str]| words.iter().any(|word| choices.contains(&word.as_str()));
        let runs =
            |program: &str| words.iter().any(|word| word.rsplit('/').next() == Some(program));
        let is_git = runs("git") || runs("git.exe");
        let is_jj = runs("jj");
        if (is_git && has(&GIT_COMMITS)) || (is_jj && has(&JJ_COMMITS)) {
            self.commits += 1;
        }
        let is_message_option =
            |word: &String| matches!(word.as_str(), "-m" | "-am") || word.starts_with("--message");
        self.passes_message |= words[0].contains("commit") || words.iter().any(is_message_option);
        self.rebases |= is_git && has(&GIT_REBASES);
        self.removes |= runs("rm") || (has(&["worktree"]) && has(&["remove"]));
        self.repeats |= has(&LOOPS[3..]) || LOOPS[..3].contains(&words[0].as_str());
        self.roams |= has(&LOOPS[3..]);
        for pair in words.windows(2) {
            let argument = pair[1].clone();
            match pair[0].as_str() {
                "cd" | "pushd" | "-C" if argument.contains(['$', '`', '*']) => self.roams = true,
                "cd" | "pushd" => self.folders.push(Folder::Entered(argument)),
                "-C" if is_git => self.folders.push(Folder::Visited(argument)),
                "-R" | "--repository" if is_jj => self.folders.push(Folder::Visited(argument)),
                "-c" | "-lc" | "foreach" if argument.contains(' ') => self.add_script(&argument),
                _ => {}
            }
        }
    }
}

/// Its letters and digits, word by word.
fn bare(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The words of each simple command, without their quotes. No part is empty.
fn split(text: &str) -> Vec<Vec<String>> {
    let mut parts = Vec::new();
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut characters = text.chars().chain(['\n']);
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', None | Some('"')) => word.extend(characters.next().filter(|next| *next != '\n')),
            (_, Some(open)) if character == open => quote = None,
            (_, Some(_)) => word.push(character),
            ('"' | '\'', None) => quote = Some(character),
            (' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')', None) => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if !matches!(character, ' ' | '\t') && !words.is_empty() {
                    parts.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(character),
        }
    }
    // An apostrophe in a here-document leaves a quote open.
    if !words.is_empty() {
        parts.push(words);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(command: &str, subjects: &[&str]) -> Vec<Option<Fit>> {
        let prospect = |subject| Prospect { subject, is_new: true, is_in_reach: true };
        let prospects: Vec<Prospect> = subjects.iter().copied().map(prospect).collect();
        Command::read(command).fits(&prospects)
    }

    #[test]
    fn commits_are_counted_through_quotes_and_shells() {
        for (text, commits) in [
            ("git add . && git commit -m 'Fix; git commit again'", 1),
            ("git commit -m a; /usr/bin/git -c x=y revert HEAD", 2),
            ("bash -lc \"cd lib && jj commit -m 'Fix'\"", 1),
            ("git commit -F - <<'EOF'\nIt's done\nEOF", 1),
            ("for n in 1 2; do git commit -m $n; done", usize::MAX),
            ("git log --oneline; echo 'git commit'", 0),
        ] {
            assert_eq!(Command::read(text).most_commits(), commits, "{text}");
        }
    }

    #[test]
    fn folders_are_read_unless_a_shell_computes_them() {
        let command = Command::read("(cd '../my tree' && git -C lib commit)");
        let folders = [Folder::Entered("../my tree".into()), Folder::Visited("lib".into())];
        assert_eq!(command.folders, folders);
        assert!(!command.roams);
        assert!(Command::read("cd \"$TREE\" && git commit").roams);
    }

    #[test]
    fn a_command_made_the_commit_that_it_names_and_no_more() {
        let heredoc = "git commit -m \"$(cat <<'EOF'\nDon't \\\"guess\\\"\n\nWhy.\nEOF\n)\"";
        assert_eq!(fits(heredoc, &["Don't \"guess\"", "Another's"]), [Some(Fit::Named), None]);
        let longer = fits("git commit -m 'Add cart tests'", &["Add cart tests", "Add cart"]);
        assert_eq!(longer, [Some(Fit::Named), None]);
    }

    #[test]
    fn a_command_that_only_mentions_a_subject_did_not_make_its_commit() {
        for reading in ["grep -r 'Add cart' .", "git log --grep 'Add cart'", "echo 'Add cart'"] {
            assert_eq!(fits(reading, &["Add cart"]), [None], "{reading}");
        }
        for committing in ["git ci -m 'Add cart'", "./scripts/commit.sh 'Add cart'"] {
            assert_eq!(fits(committing, &["Add cart"]), [Some(Fit::Named)], "{committing}");
        }
    }

    #[test]
    fn without_a_subject_it_made_the_latest_and_only_if_it_commits() {
        assert_eq!(fits("git commit -F message", &["One", "Two"]), [None, Some(Fit::Ran)]);
        assert_eq!(fits("git status", &["One"]), [None]);
    }
}
