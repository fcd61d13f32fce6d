//! What to make of a time that lies ahead of the clock.
//!
//! An event is dated by the clock that it was written under, which may have been wrong, or is the
//! one that is wrong now. Nothing tells which. So such a time is never taken for fresh or for the
//! latest, and a single reading of the clock does not undo anything for good.

use super::{Reader, Result, Span, Time};

/// Clocks are corrected by less than this all the time.
const TOLERANCE: Span = Span::minutes(1);
/// Enough for a local time that was written as UTC.
const ZONE_SLIP: Span = Span::days(1);

/// Whether an event claims to have happened long after it was recorded.
pub fn is_misdated(at: Time, recorded_at: Time) -> bool {
    at > recorded_at + ZONE_SLIP
}

impl Reader<'_> {
    /// The latest that this machine's clock can have shown, unless it has been set back.
    pub fn latest_reading(&self) -> Time {
        self.now() + TOLERANCE
    }

    /// Whether the clock has gone back since it showed `at`. The age of what it dated is unknown.
    pub fn is_ahead(&self, at: Time) -> bool {
        at > self.latest_reading()
    }

    /// The latest date that counts when looking for what happened last, whoever gave that date.
    pub fn horizon(&self) -> Time {
        if self.is_present() { self.clock() + ZONE_SLIP } else { self.moment }
    }

    /// The time that events are being recorded at, if that is ahead of the clock.
    pub fn recording_ahead(&self) -> Option<Time> {
        let recording = self.recording_time(self.now());
        if self.is_ahead(recording) { Some(recording) } else { None }
    }

    /// Whether the clock was set back and has stayed so: the last event, a while ago, followed it too.
    pub fn clock_stayed_back(&self) -> Result<bool> {
        if self.recording_ahead().is_none() {
            return Ok(false);
        }
        let last = self.event(self.last_seq())?;
        Ok(last.at + TOLERANCE < self.now())
    }
}
