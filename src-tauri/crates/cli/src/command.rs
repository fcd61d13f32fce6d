//! What a command is, and the two ways to make one: from an operation, or from a function.

use clap::{ArgMatches, Args};
use wakeline_core::{Code, Operation, Result};

use crate::context::Context;
use crate::page::Page;

type Run = dyn Fn(&ArgMatches, &Context) -> Result<()>;

/// One row of the table of commands.
pub struct Command {
    /// Dots separate its words.
    pub name: &'static str,
    /// Its heading in `--help`, which `commands::all` fills in.
    pub section: &'static str,
    pub example: &'static str,
    pub arguments: fn(clap::Command) -> clap::Command,
    pub run: Box<Run>,
}

/// Runs an operation, and prints its receipt or what `render` makes of it.
pub fn operation<O: Operation + 'static>(render: fn(&O::Data, &mut Page)) -> Command {
    custom(O::NAME, O::EXAMPLE, move |request: O, context| {
        context.show(&context.run(request)?, render)
    })
}

/// A command that does more than one call and one receipt, such as a server or a question.
pub fn custom<A: Args>(
    name: &'static str,
    example: &'static str,
    run: impl Fn(A, &Context) -> Result<()> + 'static,
) -> Command {
    let run = move |matches: &ArgMatches, context: &Context| {
        let arguments = A::from_arg_matches(matches)
            .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
        run(arguments, context)
    };
    Command { name, section: "", example, arguments: A::augment_args, run: Box::new(run) }
}
