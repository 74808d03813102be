//! The columns of a sweep.

use serde_json::{Value, json};

use crate::analysis::sweep::{Percentiles, Spread};
use crate::kernel::Time;
use crate::spec::words;
use crate::view::prose::latency;

words!(Measure {
    Restarts = "restarts",
    TimeToReady = "timeToReady",
    TimeUnready = "timeUnready",
    FailedRequests = "failedRequests",
    PeakLatency = "peakLatency",
    PeakReplicas = "peakReplicas",
    RolloutTime = "rolloutTime",
    JobTime = "jobTime",
    UpgradeTime = "upgradeTime",
});

impl Measure {
    pub fn title(self) -> &'static str {
        match self {
            Measure::Restarts => "restarts",
            Measure::TimeToReady => "time to Ready",
            Measure::TimeUnready => "time unready",
            Measure::FailedRequests => "failed requests",
            Measure::PeakLatency => "peak latency",
            Measure::PeakReplicas => "peak replicas",
            Measure::RolloutTime => "rollout time",
            Measure::JobTime => "job time",
            Measure::UpgradeTime => "upgrade time",
        }
    }

    /// Times are in milliseconds, and `None` is never.
    pub fn of(self, spread: &Spread) -> Percentiles<Option<u64>> {
        let millis = |time: Time| time.millis().unsigned_abs();
        let of_times = |times: Option<Percentiles<Option<Time>>>| match times {
            Some(times) => times.map(|time| time.map(millis)),
            None => spread.restarts.map(|_| Some(0)),
        };
        match self {
            Measure::PeakLatency => of_times(spread.peak_latency.map(|all| all.map(Some))),
            Measure::PeakReplicas => spread
                .peak_replicas
                .unwrap_or(spread.restarts.map(|_| 0))
                .map(Some),
            Measure::RolloutTime => of_times(spread.rollout_time),
            Measure::JobTime => of_times(spread.job_time),
            Measure::UpgradeTime => of_times(spread.upgrade_time),
            Measure::Restarts => spread.restarts.map(Some),
            Measure::TimeToReady => of_times(Some(spread.time_to_ready)),
            Measure::TimeUnready => spread.time_unready.map(|time| Some(millis(time))),
            Measure::FailedRequests => spread.failed_requests.map(Some),
        }
    }

    /// Whether the runs have what it measures.
    pub fn applies_to(self, spread: &Spread) -> bool {
        match self {
            Measure::FailedRequests => spread.has_traffic,
            Measure::PeakLatency => spread.peak_latency.is_some(),
            Measure::PeakReplicas => spread.peak_replicas.is_some(),
            Measure::RolloutTime => spread.rollout_time.is_some(),
            Measure::JobTime => spread.job_time.is_some(),
            Measure::UpgradeTime => spread.upgrade_time.is_some(),
            _ => true,
        }
    }

    fn is_time(self) -> bool {
        !matches!(
            self,
            Measure::Restarts | Measure::FailedRequests | Measure::PeakReplicas
        )
    }

    pub fn spoken(self, value: Option<u64>) -> String {
        match value {
            None => "never".to_owned(),
            Some(millis) if self == Measure::PeakLatency => latency(Time::ms(millis as i64)),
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
