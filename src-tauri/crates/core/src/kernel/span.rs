//! Lengths of time, as people type them and as receipts show them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::{SignedDuration, SpanRelativeTo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A length of time, such as `90s`, `15m`, `2h` or `7d`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline)]
pub struct Span(Duration);

/// The units above a millisecond, largest first, with their milliseconds.
const UNITS: [(&str, u128); 4] = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000)];
const LONGEST: Span = Span::days(3650);

impl Span {
    pub const fn millis(millis: u64) -> Span {
        Span(Duration::from_millis(millis))
    }

    pub const fn minutes(minutes: u64) -> Span {
        Span::millis(minutes * 60_000)
    }

    pub const fn days(days: u64) -> Span {
        Span::minutes(days * 24 * 60)
    }

    pub const fn duration(self) -> Duration {
        self.0
    }

    pub const fn as_millis(self) -> i64 {
        self.0.as_millis() as i64
    }
}

impl FromStr for Span {
    type Err = String;
    fn from_str(text: &str) -> Result<Span, String> {
        let parsed = text.trim().parse::<jiff::Span>();
        let length: SignedDuration = parsed
            .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()))
            .map_err(|_| format!("{text:?} is not a duration such as 90s, 15m or 2h"))?;
        let millis = length.as_millis();
        if millis < 1 || millis > i128::from(LONGEST.as_millis()) {
            return Err(format!(
                "a duration must be between 1ms and {LONGEST}, and {text:?} is not"
            ));
        }
        Ok(Span::millis(millis as u64))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let millis = self.0.as_millis();
        for (unit, size) in UNITS {
            if millis.is_multiple_of(size) {
                return write!(f, "{}{unit}", millis / size);
            }
        }
        write!(f, "{millis}ms")
    }
}

impl TryFrom<String> for Span {
    type Error = String;
    fn try_from(text: String) -> Result<Span, String> {
        text.parse()
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        span.to_string()
    }
}

impl std::ops::Add<Span> for super::Time {
    type Output = super::Time;
    fn add(self, span: Span) -> super::Time {
        self + span.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_shown_in_the_largest_unit_that_divides_it() {
        for (typed, shown) in
            [("90s", "90s"), (" 120m ", "2h"), ("48h", "2d"), ("1500ms", "1500ms")]
        {
            assert_eq!(typed.parse::<Span>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn a_span_is_positive_and_at_most_ten_years() {
        assert_eq!("3650d".parse(), Ok(LONGEST));
        for typed in ["0s", "-5m", "3651d"] {
            assert!(
                typed.parse::<Span>().unwrap_err().contains("between 1ms and 3650d"),
                "{typed}"
            );
        }
        assert!("soon".parse::<Span>().unwrap_err().contains("not a duration"));
    }
}
