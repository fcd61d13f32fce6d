//! A past time can be typed as a table shows it. JSON takes RFC 3339 alone.

use std::any::TypeId;

use clap::Arg;
use wakeline_core::{Span, Time};
use wakeline_host::{Host, System};

const FORMS: &str =
    "a time is such as 2026-02-03, \"2h ago\", or 2026-02-03T14:00:00Z with any offset";

pub fn as_people_type_them(argument: Arg) -> Arg {
    if argument.get_value_parser().type_id() == TypeId::of::<Time>() {
        argument.value_parser(parse)
    } else {
        argument
    }
}

fn parse(typed: &str) -> Result<Time, &'static str> {
    let typed = typed.trim();
    if let Some(span) = typed.strip_suffix(" ago") {
        let span: Span = span.parse().map_err(|_| FORMS)?;
        return Ok(Time::from(System.now()) - span.duration());
    }
    if let Ok(time) = typed.parse() {
        return Ok(time);
    }
    let start_of_day = format!("{typed}T00:00:00Z");
    start_of_day.parse().map_err(|_| FORMS)
}
