//! Why a start or an answer may be slow: a low limit on CPU, or more requests than the pod can serve.
//!
//! To the kubelet these look like any slow app, so they fit as that does, and come after it.

use super::failing::Failing;
use super::{Explanation, Fitted};
use crate::diagnose::facts::Symptom;

/// In thousandths of a core. Under it even one thread's work takes at least twice as long.
const LOW_CPU_LIMIT: u64 = 500;
const TOO_MANY_REQUESTS: Symptom = Symptom::Status(429);

impl Failing<'_> {
    pub fn with_causes_of_slowness(&self, mut fitting: Vec<Fitted>) -> Vec<Fitted> {
        let mut add = |explanation: Explanation, looks_like: &[Explanation]| {
            if let Some(place) = fitting
                .iter()
                .position(|it| looks_like.contains(&it.explanation))
            {
                let alike = fitting[place].clone();
                fitting.insert(
                    place + 1,
                    Fitted {
                        explanation,
                        ..alike
                    },
                );
            }
        };
        if self.symptom() == Some(TOO_MANY_REQUESTS) {
            add(
                Explanation::Overloaded,
                &[Explanation::Outage, Explanation::StopsAnswering],
            );
        } else if self.answers_late_in_several_pods() {
            add(
                Explanation::Overloaded,
                &[Explanation::SlowAnswers, Explanation::StopsAnswering],
            );
        }
        let limit = self.case.container().spec.limits.cpu;
        if limit.is_some_and(|limit| (1..=LOW_CPU_LIMIT).contains(&limit)) {
            add(
                Explanation::Throttled,
                &[Explanation::SlowStart, Explanation::SlowAnswers],
            );
        }
        fitting
    }

    /// The probe times out in more than one replica, as it does when they share a load, and yet the
    /// app is known to answer in time now and then.
    fn answers_late_in_several_pods(&self) -> bool {
        let cases = self.group.cases.iter();
        let late = cases.filter(|case| {
            case.failures_with(self.kind, |it| it.symptom == Symptom::TimedOut)
                .is_some()
        });
        let mut containers = self.group.cases.iter().map(|case| case.container());
        let is_one_ready =
            containers.any(|it| it.ready == Some(true) && it.spec.readiness_probe.is_some());
        late.count() > 1 && (is_one_ready || self.passed().is_some())
    }
}
