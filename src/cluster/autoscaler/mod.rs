//! The HorizontalPodAutoscaler's controller (pkg/controller/podautoscaler).
//!
//! `replicas` turns the pods' readings into a proposal for each metric. `history` holds the highest
//! of those back, and `status` has the words.

mod clock;
mod history;
mod replicas;
mod status;

pub use clock::Clock;
pub use replicas::{Groups, ObservedPod};

use crate::kernel::Time;
use crate::spec::{Autoscaler, Metric, Quantity, Reason, TOLERANCE};
use crate::trace::{AutoscalerStatus, EventReason, Message};
use history::History;
use status::{Failure, name_of, set_condition};

/// What a sync finds of the workload that it scales.
pub struct Target {
    pub replicas: u32,
    /// For each metric its pods, and whether the scenario says what they use.
    pub groups: Vec<(Groups, bool)>,
    /// The names of all the autoscalers that scale it, where those are several.
    pub rivals: Vec<String>,
}

/// What a sync does besides writing the status.
#[derive(Default)]
pub struct Decision {
    pub scale_to: Option<u32>,
    pub events: Vec<Message<'static>>,
}

impl Decision {
    fn warn(&mut self, reason: &Reason, text: &str) {
        self.events.push(Message::OfAutoscaler(
            reason.as_str().into(),
            text.to_owned(),
        ));
    }
}

/// What its metrics ask for together.
enum Asked<'a> {
    Replicas(u32, &'a Metric),
    /// The scenario gives none of them a load.
    Nothing,
    Failed,
}

/// One autoscaler that exists.
pub struct Controller<'a> {
    pub spec: &'a Autoscaler,
    pub status: AutoscalerStatus,
    history: History,
    /// Its last sync made a proposal.
    is_proposing: bool,
    /// When it last proposed or did something new.
    pub changed_at: Time,
}

impl<'a> Controller<'a> {
    pub fn new(spec: &'a Autoscaler, created: Time) -> Self {
        Controller {
            spec,
            status: status::new_status(spec, created),
            history: History::default(),
            is_proposing: false,
            changed_at: created.max(Time::ZERO),
        }
    }

    pub fn update(&mut self, spec: &'a Autoscaler) {
        if !std::mem::replace(&mut self.spec, spec).is_like(spec) {
            status::show_spec(&mut self.status, spec);
        }
    }

    /// How long nothing must have changed before every sync is sure to repeat the last.
    pub fn settles_in(&self) -> Time {
        self.spec.memory().max(replicas::CPU_INITIALIZATION) + clock::SYNC_PERIOD
    }

    /// It has slept through syncs that would have repeated its last, up to this one.
    pub fn repeat_until(&mut self, last_sync: Time) {
        if let Some(proposal) = self.history.last_proposal().filter(|_| self.is_proposing) {
            self.history.note_proposal(last_sync, proposal, self.spec);
        }
    }

    /// `reconcileAutoscaler`. `target` is `None` where the workload does not exist.
    pub fn sync(&mut self, now: Time, target: Option<Target>) -> Decision {
        let (spec, mut decision) = (self.spec, Decision::default());
        self.is_proposing = false;
        let Some(target) = target else {
            let text = format!(
                "{}s/scale.apps \"{}\" not found",
                spec.target.kind, spec.target.name
            );
            decision.warn(&Reason::FailedGetScale, &text);
            set_condition(&mut self.status, Reason::FailedGetScale, &text);
            return decision;
        };
        let current = target.replicas;
        set_condition(&mut self.status, Reason::SucceededGetScale, "");
        self.status.current_replicas = current;
        self.status.metrics = spec.metrics.iter().map(status::unread).collect();
        // `recordInitialRecommendation`, by which a new autoscaler waits a window before it scales down.
        if self.history.last_proposal().is_none() {
            self.history.note_proposal(now, current, spec);
        }
        let (desired, why) = if current == 0 {
            set_condition(&mut self.status, Reason::ScalingDisabled, "");
            (0, String::new())
        } else if current > spec.max_replicas {
            (
                spec.max_replicas,
                "Current number of replicas above Spec.MaxReplicas".to_owned(),
            )
        } else if current < spec.min_replicas {
            (
                spec.min_replicas,
                "Current number of replicas below Spec.MinReplicas".to_owned(),
            )
        } else {
            match self.ask_metrics(&target, &mut decision) {
                Asked::Failed => return decision,
                Asked::Nothing => (current, String::new()),
                Asked::Replicas(proposal, metric) => {
                    let why = match proposal.cmp(&current) {
                        std::cmp::Ordering::Greater => format!("{} above target", name_of(metric)),
                        std::cmp::Ordering::Less => "All metrics below target".to_owned(),
                        std::cmp::Ordering::Equal => String::new(),
                    };
                    (self.normalize(now, current, proposal), why)
                }
            }
        };
        self.status.desired_replicas = desired;
        if desired != current {
            set_condition(
                &mut self.status,
                Reason::SucceededRescale,
                &desired.to_string(),
            );
            self.history.note_change(now, current, desired);
            self.changed_at = now;
            let text = format!("New size: {desired}; reason: {why}");
            decision
                .events
                .push(Message::OfAutoscaler(EventReason::SuccessfulRescale, text));
            decision.scale_to = Some(desired);
        }
        decision
    }

    /// `computeReplicasForMetrics`. While one metric fails, the others may scale up and not down.
    fn ask_metrics(&mut self, target: &Target, decision: &mut Decision) -> Asked<'a> {
        let spec = self.spec;
        if !target.rivals.is_empty() {
            let text = format!(
                "pods are controlled by multiple HPAs: [{}]",
                target.rivals.join(" ")
            );
            decision.warn(&Reason::AmbiguousSelector, &text);
            set_condition(&mut self.status, Reason::AmbiguousSelector, &text);
            return Asked::Failed;
        }
        let behavior = spec.behavior.as_ref();
        let tolerances = behavior.map_or((TOLERANCE, TOLERANCE), |it| {
            (it.down.tolerance, it.up.tolerance)
        });
        let (mut highest, mut failures) = (None, Vec::new());
        let metrics = spec.metrics.iter().zip(&mut self.status.metrics);
        for ((metric, status), (groups, has_load)) in metrics.zip(&target.groups) {
            let proposal = if *has_load {
                groups.propose(metric, target.replicas, tolerances)
            } else if let Some(problem) = groups.want_of_request(metric) {
                Err(problem)
            } else {
                continue;
            };
            match proposal {
                Ok(proposal) => {
                    status.utilization = proposal.utilization;
                    status.value = Some(Quantity(proposal.average).whole());
                    if highest.is_none_or(|(replicas, _)| proposal.replicas > replicas) {
                        highest = Some((proposal.replicas, metric));
                    }
                }
                Err(problem) => {
                    let failure = failures.push_mut(Failure::of(metric, &problem));
                    decision.warn(&failure.reason, &failure.text);
                }
            }
        }
        match (highest, failures.first()) {
            (Some((replicas, metric)), failure)
                if failure.is_none() || replicas >= target.replicas =>
            {
                set_condition(&mut self.status, Reason::ValidMetricFound, &name_of(metric));
                Asked::Replicas(replicas, metric)
            }
            (_, Some(first)) => {
                set_condition(&mut self.status, first.reason.clone(), &first.text);
                let all = spec.metrics.len() + spec.other_metrics.len();
                let text = format!(
                    "invalid metrics ({} invalid out of {all}), first error is: {}",
                    failures.len(),
                    first.quoted
                );
                decision.events.push(Message::OfAutoscaler(
                    EventReason::FailedComputeMetricsReplicas,
                    text,
                ));
                Asked::Failed
            }
            _ => Asked::Nothing,
        }
    }

    fn normalize(&mut self, now: Time, current: u32, proposal: u32) -> u32 {
        let stabilized = self.history.stabilized(now, current, proposal, self.spec);
        if self.history.last_proposal() != Some(proposal) {
            self.changed_at = now;
        }
        self.history.note_proposal(now, proposal, self.spec);
        self.is_proposing = true;
        let able = match stabilized.cmp(&proposal) {
            std::cmp::Ordering::Less => Reason::ScaleUpStabilized,
            std::cmp::Ordering::Equal => Reason::ReadyForNewScale,
            std::cmp::Ordering::Greater => Reason::ScaleDownStabilized,
        };
        set_condition(&mut self.status, able, "");
        let (desired, limit) = self.history.limited(now, current, stabilized, self.spec);
        set_condition(
            &mut self.status,
            limit.unwrap_or(Reason::DesiredWithinRange),
            "",
        );
        desired
    }
}
