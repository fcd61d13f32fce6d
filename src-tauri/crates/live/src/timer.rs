//! When a piece of recurring work is next due.

use std::time::Duration;

use wakeline_core::{Code, Result, Time};

/// Timers stand still while the machine sleeps, so no wait may be longer.
pub const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// The pause before work that could not be done is tried again.
pub const RETRY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Timer {
    due: Option<Time>,
    /// What the clock showed when `due` was worked out. If it goes back, that no longer holds.
    set_at: Option<Time>,
}

#[derive(Debug, PartialEq)]
pub enum Work {
    Done,
    LeftUndone,
}

impl Timer {
    pub fn is_due(&self, now: Time) -> bool {
        self.due.is_some_and(|due| due <= now || Some(now) < self.set_at)
    }

    /// How long to wait before the next look.
    pub fn wait(&self, now: Time) -> Duration {
        match self.due {
            Some(due) => due.since(now).min(LONGEST_WAIT),
            None => LONGEST_WAIT,
        }
    }

    /// Takes the work's answer: when it is next due, or why it failed. What was due by `now` and
    /// still is, was left undone.
    pub fn reset(&mut self, now: Time, next_due: Result<Option<Time>>) -> Work {
        let was_due = self.is_due(now);
        self.set_at = Some(now);
        match next_due {
            // Still due, so the trail could not be written.
            Ok(Some(due)) if due <= now => {
                self.due = Some(now + RETRY);
                Work::LeftUndone
            }
            Ok(due) => {
                self.due = due;
                Work::Done
            }
            Err(error) => {
                tracing::debug!("timed work was left undone: {error}");
                // A lock passes without any change to the home, so only the timer can try again.
                if error.code == Code::Unavailable || was_due {
                    self.due = Some(now + RETRY);
                }
                Work::LeftUndone
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn now() -> Time {
        Time::from_millis(1_700_000_000_000)
    }

    #[test]
    fn it_waits_until_work_is_due_but_never_long() {
        let mut timer = Timer::default();
        assert_eq!(timer.wait(now()), LONGEST_WAIT);

        assert_eq!(timer.reset(now(), Ok(Some(now() + SECOND))), Work::Done);
        assert_eq!(timer.wait(now()), SECOND);
        assert!(!timer.is_due(now()));
        assert!(timer.is_due(now() + SECOND));

        timer.reset(now(), Ok(Some(now() + SECOND * 3600)));
        assert_eq!(timer.wait(now()), LONGEST_WAIT);
    }

    #[test]
    fn work_is_due_when_the_clock_goes_back() {
        let mut timer = Timer::default();
        timer.reset(now(), Ok(Some(now() + SECOND)));
        assert!(timer.is_due(now() - SECOND * 3600));
    }

    #[test]
    fn work_that_stays_overdue_is_tried_again_after_a_pause() {
        let mut timer = Timer::default();
        assert_eq!(timer.reset(now(), Ok(Some(now() - SECOND))), Work::LeftUndone);
        assert_eq!(timer.wait(now()), RETRY);
    }

    #[test]
    fn a_locked_trail_is_tried_again_and_a_bad_setting_waits_for_a_change() {
        let mut timer = Timer::default();
        timer.reset(now(), Err(Code::Invalid.because("a bad setting")));
        assert_eq!(timer.wait(now()), LONGEST_WAIT);

        timer.reset(now(), Err(Code::Unavailable.because("locked")));
        assert_eq!(timer.wait(now()), RETRY);
    }
}
