//! Lays `wakeline --help` out in sections. Clap has one heading for all of a command's subcommands,
//! so it renders each section as the help of a stand-in command.

use crate::command::Command;
use crate::parser::first_word;

const EXAMPLES: &str = "Examples:
  wakeline import git . && wakeline roster
  wakeline help claim add";

/// Replaces the one list of commands in the help of `root`.
pub fn in_sections(root: clap::Command, commands: &[Command]) -> clap::Command {
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for section in commands.chunk_by(|one, next| one.section == next.section) {
        template += &render_section(&root, section);
        template.push('\n');
    }
    let header = root.get_styles().get_header();
    template += &format!("{header}Options:{header:#}\n");
    template += "{options}{after-help}";
    root.help_template(template).after_help(EXAMPLES)
}

fn render_section(root: &clap::Command, section: &[Command]) -> String {
    let mut stand_in = clap::Command::new("section")
        .subcommand_help_heading(section[0].section)
        .help_template("{all-args}")
        .disable_help_flag(true)
        .disable_help_subcommand(true);
    for listed in root.get_subcommands() {
        if section.iter().any(|command| first_word(command.name) == listed.get_name()) {
            stand_in = stand_in.subcommand(listed.clone());
        }
    }
    stand_in.render_help().ansi().to_string()
}

#[cfg(test)]
mod tests {
    use crate::{commands, parser};

    #[test]
    fn every_command_is_listed_once() {
        let mut parser = parser::parser(&commands::all());
        let help = parser.render_help().to_string();
        for command in parser.get_subcommands() {
            let name = command.get_name();
            // Clap adds `help`, which the examples show.
            let expected = if command.is_hide_set() || name == "help" { 0 } else { 1 };
            assert_eq!(help.matches(&format!("\n  {name} ")).count(), expected, "{name}");
        }
    }
}
