//! What a command is, and the two ways to make one: from an operation, or from a function.

use clap::{ArgMatches, Args};
use serde_json::Value;
use wakeline_core::kernel::parse_request;
use wakeline_core::{Caller, Code, Operation, Progress, Result, Wakeline};

use crate::context::{Context, page_of};
use crate::page::Page;

type Run = dyn Fn(&ArgMatches, &Context) -> Result<()>;
type Word = dyn Fn(&Wakeline, &Caller, Value) -> Result<String>;

/// One row of the table of commands.
pub struct Command {
    /// Dots separate its words.
    pub name: &'static str,
    /// Its heading in `--help`, which `commands::all` fills in.
    pub section: &'static str,
    pub example: &'static str,
    pub arguments: fn(clap::Command) -> clap::Command,
    pub run: Box<Run>,
    pub sendable: Option<Sendable>,
}

/// A command that is one operation, which a server may run in its place.
pub struct Sendable {
    pub operation: &'static str,
    /// The server's part: runs a JSON request, and words the receipt.
    pub word: Box<Word>,
}

/// Runs an operation, and prints its receipt or what `render` makes of it.
pub fn operation<O: Operation + 'static>(render: fn(&O::Data, &mut Page)) -> Command {
    let command = custom(O::NAME, O::EXAMPLE, move |request: O, context| {
        context.show(&context.run(request)?, render)
    });
    command.sent_as::<O>(render)
}

impl Command {
    pub fn sent_as<O: Operation + 'static>(self, render: fn(&O::Data, &mut Page)) -> Command {
        let word = move |app: &Wakeline, caller: &Caller, request: Value| {
            let receipt = app.run(caller, parse_request::<O>(request)?, &Progress::default())?;
            Ok(page_of(&receipt, render))
        };
        Command { sendable: Some(Sendable { operation: O::NAME, word: Box::new(word) }), ..self }
    }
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
    Command {
        name,
        section: "",
        example,
        arguments: A::augment_args,
        run: Box::new(run),
        sendable: None,
    }
}
