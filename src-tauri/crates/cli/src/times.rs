//! A past time can be typed as a table shows it. JSON takes RFC 3339 alone.

use std::any::TypeId;

use clap::Arg;
use wakeline_core::{Span, Time};
use wakeline_host::{Host, System};

pub fn as_people_type_them(argument: Arg) -> Arg {
    if argument.get_value_parser().type_id() == TypeId::of::<Time>() {
        argument.value_parser(parse)
    } else {
        argument
    }
}

fn parse(typed: &str) -> Result<Time, &'static str> {
    let typed = typed.trim();
    let time = match typed.strip_suffix(" ago") {
        Some(span) => span.parse().map(|span: Span| Time::from(System.now()) - span.duration()),
        None => typed.parse().or_else(|_| format!("{typed}T00:00:00Z").parse()),
    };
    time.map_err(
        |_| "a time is such as 2026-02-03, \"2h ago\", or 2026-02-03T14:00:00Z with any offset",
    )
}
