//! The replicas that one metric asks for (podautoscaler/replica_calculator.go).

use crate::cluster::store::samples::Reading;
use crate::kernel::Time;
use crate::kubelet::PodSummary;
use crate::spec::{Metric, MetricTarget, Resource};
use crate::trace::Phase;

/// For this long after a pod's start, its CPU may still be that of the start.
pub const CPU_INITIALIZATION: Time = Time::secs(300);
/// A pod whose Ready condition last changed this soon after its start has never been Ready.
const INITIAL_READINESS_DELAY: Time = Time::secs(30);

/// One pod, as the autoscaler sees it.
pub struct ObservedPod {
    pub summary: PodSummary,
    /// See [`crate::kubelet::Pod::start_and_last_transition`].
    pub times: Option<(Time, Time)>,
    pub reading: Option<Reading>,
    /// In thousandths.
    pub request: i128,
}

/// Some pods, with what they use and request in thousandths.
#[derive(Clone, Copy, Default)]
struct Group {
    pods: i128,
    usage: i128,
    requests: i128,
}

impl Group {
    fn plus(self, other: Group, usage: i128) -> Group {
        Group {
            pods: self.pods + other.pods,
            usage: self.usage + usage,
            requests: self.requests + other.requests,
        }
    }
}

/// `groupPods`.
#[derive(Default)]
pub struct Groups {
    counted: Group,
    unready: Group,
    missing: Group,
    has_readings: bool,
    /// `pod` and `container`, for the first pod that has a container with no request.
    pub missing_request: Option<(String, String)>,
}

/// What a metric asks for, and what it read.
pub struct Proposal {
    pub replicas: u32,
    pub utilization: Option<u32>,
    /// In thousandths.
    pub average: i128,
}

impl Groups {
    pub fn add(&mut self, pod: &ObservedPod, resource: Resource, now: Time) {
        self.has_readings |= pod.reading.is_some();
        let (group, usage) = match pod.reading {
            _ if pod.summary.deleting || pod.summary.phase == Phase::Failed => return,
            _ if pod.summary.phase == Phase::Pending => (&mut self.unready, 0.0),
            None => (&mut self.missing, 0.0),
            Some(reading) if resource == Resource::Memory => {
                (&mut self.counted, reading.memory.round())
            }
            Some(reading) if is_starting(pod, reading, now) => (&mut self.unready, 0.0),
            Some(reading) => (&mut self.counted, reading.cpu),
        };
        group.pods += 1;
        group.usage += i128::from((usage * 1000.0 + 0.5) as i64);
        group.requests += pod.request;
    }

    /// `GetResourceReplicas` and `calcPlainMetricReplicas`. The tolerances are those of down and up.
    pub fn propose(
        &self,
        metric: &Metric,
        current: u32,
        tolerances: (f64, f64),
    ) -> Result<Proposal, String> {
        if let Some(problem) = self.problem(metric) {
            return Err(problem);
        }
        let utilization = |group: Group| 100 * group.usage / group.requests.max(1);
        let ratio_of = |group: Group| match metric.target {
            MetricTarget::Utilization(target) => utilization(group) as f64 / f64::from(target),
            MetricTarget::AverageValue(target) => {
                (group.usage / group.pods) as f64 / target.0 as f64
            }
        };
        let ratio = ratio_of(self.counted);
        // The pods that it knows nothing of are taken to speak against a change.
        let group = if ratio > 1.0 {
            self.counted.plus(self.missing, 0).plus(self.unready, 0)
        } else if ratio < 1.0 {
            let usage = match metric.target {
                MetricTarget::Utilization(target) => {
                    self.missing.requests * i128::from(target.max(100)) / 100
                }
                MetricTarget::AverageValue(target) => self.missing.pods * target.0,
            };
            self.counted.plus(self.missing, usage)
        } else {
            self.counted
        };
        let new_ratio = ratio_of(group);
        let asked = (new_ratio * group.pods as f64).ceil() as u32;
        let is_reversed = if new_ratio > 1.0 {
            ratio < 1.0 || asked < current
        } else {
            ratio > 1.0 || asked > current
        };
        let is_within = (1.0 - tolerances.0..=1.0 + tolerances.1).contains(&new_ratio);
        let keeps = is_within || is_reversed && group.pods > self.counted.pods;
        Ok(Proposal {
            replicas: if keeps { current } else { asked },
            utilization: matches!(metric.target, MetricTarget::Utilization(_))
                .then(|| utilization(self.counted).try_into().unwrap_or(u32::MAX)),
            average: self.counted.usage / self.counted.pods,
        })
    }

    fn problem(&self, metric: &Metric) -> Option<String> {
        let resource = metric.resource;
        if !self.has_readings {
            Some(format!(
                "unable to get metrics for resource {resource}: no metrics returned from resource metrics API"
            ))
        } else if self.counted.pods == 0 {
            Some("did not receive metrics for targeted pods (pods might be unready)".to_owned())
        } else {
            self.want_of_request(metric).or_else(|| {
                let divides_by_0 = self.counted.requests == 0
                    && matches!(metric.target, MetricTarget::Utilization(_));
                divides_by_0.then(|| "no metrics returned matched known pods".to_owned())
            })
        }
    }

    pub fn want_of_request(&self, metric: &Metric) -> Option<String> {
        let (pod, container) = self.missing_request.as_ref()?;
        let resource = metric.resource;
        Some(format!(
            "missing request for {resource} in container {container} of Pod {pod}"
        ))
    }
}

/// Whether the pod's CPU is taken for that of its start. It goes by the pod's age, so that the start
/// of a restarted container in an old pod counts as load.
fn is_starting(pod: &ObservedPod, reading: Reading, now: Time) -> bool {
    let is_ready = pod.summary.is_ready();
    match pod.times {
        None => true,
        Some((start, changed)) if start + CPU_INITIALIZATION > now => {
            !is_ready || reading.at < changed + reading.window
        }
        Some((start, changed)) => !is_ready && start + INITIAL_READINESS_DELAY > changed,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubelet::ReadySince;

    /// Each pod requests 100m. It has been Ready since its start, or never; and has a reading, or none.
    fn asked(pods: &[(bool, Option<f64>)], target: u32) -> Result<u32, String> {
        let now = Time::secs(200);
        let mut groups = Groups::default();
        for &(is_ready, cpu) in pods {
            let pod = ObservedPod {
                summary: PodSummary {
                    phase: Phase::Running,
                    ready_since: is_ready.then_some(ReadySince::LongAgo),
                    ..PodSummary::default()
                },
                times: Some((Time::ZERO, Time::ZERO)),
                reading: cpu.map(|cpu| Reading {
                    cpu,
                    memory: 0.0,
                    at: now,
                    window: Time::secs(15),
                }),
                request: 100,
            };
            groups.add(&pod, Resource::Cpu, now);
        }
        let metric = Metric {
            resource: Resource::Cpu,
            container: None,
            target: MetricTarget::Utilization(target),
        };
        groups
            .propose(&metric, pods.len() as u32, (0.1, 0.1))
            .map(|it| it.replicas)
    }

    #[test]
    fn a_ratio_within_the_tolerance_changes_nothing() {
        assert_eq!(asked(&[(true, Some(0.055)); 10], 50), Ok(10));
        assert_eq!(asked(&[(true, Some(0.056)); 10], 50), Ok(12));
        assert_eq!(asked(&[(true, Some(0.045)); 10], 50), Ok(10));
        assert_eq!(asked(&[(true, Some(0.044)); 10], 50), Ok(9));
    }

    #[test]
    fn unready_and_missing_pods_speak_against_a_change() {
        let (busy, idle, starting, missing) = (
            (true, Some(0.2)),
            (true, Some(0.0)),
            (false, Some(1.0)),
            (true, None),
        );
        assert_eq!(asked(&[busy, starting], 50), Ok(4));
        assert_eq!(
            asked(&[busy, starting, missing, missing, missing], 50),
            Ok(5)
        );
        assert_eq!(asked(&[idle, idle, idle, missing], 50), Ok(2));
        assert_eq!(asked(&[idle, missing, missing], 50), Ok(3));
        assert!(
            asked(&[starting], 50)
                .unwrap_err()
                .contains("might be unready")
        );
    }
}
