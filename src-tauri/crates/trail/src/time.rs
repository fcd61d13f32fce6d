//! The one type for instants, in events, read models and receipts.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An instant, to the millisecond. RFC 3339 in UTC as text, an integer in read models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The start of the year 1.
    pub const MIN: Time = Time(-62_135_596_800_000);
    /// Late in the year 9999: later than every event.
    pub const MAX: Time = Time(253_402_128_000_000);

    pub fn from_millis(millis: i64) -> Time {
        Time(millis.clamp(Self::MIN.0, Self::MAX.0))
    }

    pub fn millis(self) -> i64 {
        self.0
    }

    /// How long after `earlier` this is; zero if it is not.
    pub fn since(self, earlier: Time) -> Duration {
        Duration::from_millis((self.0 - earlier.0).max(0).unsigned_abs())
    }

    /// The UTC date, as `2026-02-03`.
    pub fn date(self) -> String {
        self.timestamp().strftime("%F").to_string()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).expect("a time is clamped to jiff's range")
    }
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}

impl Add<Duration> for Time {
    type Output = Time;
    fn add(self, duration: Duration) -> Time {
        Time::from_millis(self.0.saturating_add(millis(duration)))
    }
}

impl Sub<Duration> for Time {
    type Output = Time;
    fn sub(self, duration: Duration) -> Time {
        Time::from_millis(self.0.saturating_sub(millis(duration)))
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Time {
        Time::from_millis(timestamp.as_millisecond())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let digits = if self.0 % 1000 == 0 { 0 } else { 3 };
        write!(f, "{:.digits$}", self.timestamp())
    }
}

impl FromStr for Time {
    type Err = String;
    fn from_str(text: &str) -> Result<Time, String> {
        match text.trim().parse::<Timestamp>() {
            Ok(timestamp) => Ok(Time::from(timestamp)),
            Err(_) => Err(format!(
                "{text:?} is not an RFC 3339 time with an offset, such as 2026-02-03T14:00:00Z"
            )),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }
    fn inline_schema() -> bool {
        true
    }
    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "format": "date-time"})
    }
}

impl ToSql for Time {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(assign)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Time> {
        value.as_i64().map(Time::from_millis)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_shown_in_utc_with_milliseconds_only_if_it_has_any() {
        let shown = |typed: &str| typed.parse::<Time>().unwrap().to_string();
        assert_eq!(shown("2026-02-03T15:00:00+01:00"), "2026-02-03T14:00:00Z");
        assert_eq!(shown("2026-02-03T14:00:00.5Z"), "2026-02-03T14:00:00.500Z");
        assert!("2026-02-03T14:00:00".parse::<Time>().is_err());
    }

    #[test]
    fn arithmetic_stops_at_the_ends_of_time() {
        let epoch = Time::from_millis(0);
        assert_eq!(epoch + Duration::MAX, Time::MAX);
        assert_eq!(epoch - Duration::MAX, Time::MIN);
        assert_eq!(epoch.since(Time::MAX), Duration::ZERO);
    }
}
