//! The columns of a sweep.

use serde_json::{Value, json};

use crate::analysis::sweep::{Percentiles, Spread};
use crate::kernel::Time;
use crate::spec::words;

words!(Measure {
    Restarts = "restarts",
    TimeToReady = "timeToReady",
    TimeUnready = "timeUnready",
    FailedRequests = "failedRequests",
});

impl Measure {
    pub fn title(self) -> &'static str {
        match self {
            Measure::Restarts => "restarts",
            Measure::TimeToReady => "time to Ready",
            Measure::TimeUnready => "time unready",
            Measure::FailedRequests => "failed requests",
        }
    }

    /// Times are in milliseconds, and `None` is never.
    pub fn of(self, spread: &Spread) -> Percentiles<Option<u64>> {
        let millis = |time: Time| time.millis().unsigned_abs();
        match self {
            Measure::Restarts => spread.restarts.map(Some),
            Measure::TimeToReady => spread.time_to_ready.map(|time| time.map(millis)),
            Measure::TimeUnready => spread.time_unready.map(|time| Some(millis(time))),
            Measure::FailedRequests => spread.failed_requests.map(Some),
        }
    }

    fn is_time(self) -> bool {
        matches!(self, Measure::TimeToReady | Measure::TimeUnready)
    }

    pub fn spoken(self, value: Option<u64>) -> String {
        match value {
            None => "never".to_owned(),
            Some(millis) if self.is_time() => Time::ms(millis as i64).rounded().to_string(),
            Some(count) => count.to_string(),
        }
    }

    pub fn json(self, value: Option<u64>) -> Value {
        match value {
            Some(millis) if self.is_time() => json!(Time::ms(millis as i64)),
            count => json!(count),
        }
    }
}
