//! Makes the tree of subcommands from their dotted names.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args};

use crate::command::Command;
use crate::commands::GROUPS;
use crate::context::Globals;
use crate::{help, times};

/// Making the whole tree takes a tenth of a short command's time, and only help and errors need it.
pub fn parse(commands: &[Command], words: &[OsString]) -> clap::error::Result<ArgMatches> {
    let mut typed = Vec::new();
    for command in commands {
        if words.iter().any(|word| word == first_word(command.name)) {
            typed.push(command);
        }
    }
    match tree(&typed).try_get_matches_from(words) {
        Err(error) if error.kind() != ErrorKind::DisplayVersion => {
            parser(commands).try_get_matches_from(words)
        }
        parsed => parsed,
    }
}

/// The whole tree, with its help.
pub fn parser(commands: &[Command]) -> clap::Command {
    let all: Vec<&Command> = commands.iter().collect();
    help::in_sections(tree(&all), commands)
}

/// `peer`, of `peer.add`.
pub fn first_word(name: &str) -> &str {
    match name.split_once('.') {
        Some((first, _)) => first,
        None => name,
    }
}

fn tree(commands: &[&Command]) -> clap::Command {
    let root =
        Globals::augment_args(clap::Command::new("wakeline")).version(env!("CARGO_PKG_VERSION"));
    branch(root, "", commands).subcommand_required(true).arg_required_else_help(true)
}

/// Adds the commands whose names start with `prefix`.
fn branch(mut parent: clap::Command, prefix: &str, commands: &[&Command]) -> clap::Command {
    for command in commands {
        let Some(rest) = command.name.strip_prefix(prefix) else { continue };
        let word = first_word(rest);
        if parent.find_subcommand(word).is_some() {
            continue;
        }
        let name = format!("{prefix}{word}");
        let mut child = clap::Command::new(word).disable_help_subcommand(true);
        let mut example = command.example;
        if let Some(own) = commands.iter().find(|command| command.name == name) {
            child = (own.arguments)(child).mut_args(times::as_people_type_them);
            // `wake PEER` is a command, and so is `wake list`.
            child = child.subcommand_negates_reqs(true);
            example = own.example;
        } else {
            child = child.subcommand_required(true).arg_required_else_help(true);
            if let Some((_, about)) = GROUPS.iter().find(|(group, _)| *group == name) {
                child = child.about(about);
            }
        }
        child = child.after_help(format!("Example:\n  wakeline {example}"));
        parent = parent.subcommand(branch(child, &format!("{name}."), commands));
    }
    parent
}

/// The command that was typed, and its arguments.
pub fn chosen<'a>(
    commands: &'a [Command],
    mut matches: &'a ArgMatches,
) -> (&'a Command, &'a ArgMatches) {
    let mut words = Vec::new();
    while let Some((word, inner)) = matches.subcommand() {
        words.push(word);
        matches = inner;
    }
    let name = words.join(".");
    let command = commands.iter().find(|command| command.name == name);
    (command.expect("the parser was made from these commands"), matches)
}

#[cfg(test)]
mod tests {
    use wakeline_core::known_operations;

    use super::*;
    use crate::commands;

    #[test]
    fn every_operation_has_a_command() {
        let commands = commands::all();
        for operation in known_operations() {
            assert!(
                commands.iter().any(|command| command.name == operation.name),
                "{}",
                operation.name
            );
        }
    }

    #[test]
    fn every_command_and_argument_says_what_it_is_for() {
        fn check(command: &clap::Command) {
            assert!(
                command.get_about().is_some_and(|about| !about.to_string().is_empty()),
                "{command}"
            );
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{command} {}", argument.get_id());
            }
            command.get_subcommands().for_each(check);
        }
        let parser = parser(&commands::all());
        check(&parser);
        parser.debug_assert();
    }

    #[test]
    fn every_example_parses_as_its_command() {
        let commands = commands::all();
        for command in &commands {
            let line = format!("wakeline {}", command.example.replace("$$", "1"));
            let words = shlex::split(&line)
                .unwrap()
                .into_iter()
                .take_while(|word| ![">", "<", "|"].contains(&&**word));
            let matches = parse(&commands, &words.map(OsString::from).collect::<Vec<_>>())
                .unwrap_or_else(|error| panic!("{line}\n{error}"));
            assert_eq!(chosen(&commands, &matches).0.name, command.name);
        }
    }
}
