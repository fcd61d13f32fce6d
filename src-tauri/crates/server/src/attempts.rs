//! Counts wrong keys by their sender. A right key is never refused for them: behind a proxy everyone
//! has one address, and a stranger could lock the whole team out.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::locked;

const PERIOD: Duration = Duration::from_secs(60);
const ATTEMPTS_PER_PERIOD: u32 = 10;
/// Once so many addresses have failed in one period, any other is over the limit too.
const SENDERS_LIMIT: usize = 4096;

#[derive(Default)]
pub struct FailedAttempts(Mutex<Period>);

#[derive(Default)]
struct Period {
    began: Option<Instant>,
    counts: HashMap<IpAddr, u32>,
}

impl FailedAttempts {
    /// Counts one, and says whether its sender is now over the limit.
    pub fn is_one_too_many(&self, sender: IpAddr) -> bool {
        locked(&self.0).count(sender, Instant::now())
    }
}

impl Period {
    fn count(&mut self, sender: IpAddr, now: Instant) -> bool {
        if self.began.is_none_or(|began| began + PERIOD <= now) {
            *self = Period { began: Some(now), counts: HashMap::new() };
        }
        if self.counts.len() >= SENDERS_LIMIT && !self.counts.contains_key(&sender) {
            return true;
        }
        let count = self.counts.entry(sender).or_default();
        *count = count.saturating_add(1);
        if *count == ATTEMPTS_PER_PERIOD + 1 {
            tracing::warn!("over {ATTEMPTS_PER_PERIOD} wrong keys in a minute from {sender}");
        }
        *count > ATTEMPTS_PER_PERIOD
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sender_has_its_own_count_until_the_period_ends() {
        let (one, other) = (IpAddr::from([127, 0, 0, 1]), IpAddr::from([127, 0, 0, 2]));
        let now = Instant::now();
        let mut period = Period::default();
        for _ in 0..ATTEMPTS_PER_PERIOD {
            assert!(!period.count(one, now));
        }
        assert!(period.count(one, now));
        assert!(!period.count(other, now));
        assert!(!period.count(one, now + PERIOD));
    }
}
