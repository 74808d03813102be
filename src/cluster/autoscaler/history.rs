//! What an autoscaler has proposed and done lately, and how that holds a new proposal back
//! (horizontal.go `normalizeDesiredReplicas`, and the same `WithBehaviors`).

use std::collections::VecDeque;

use crate::kernel::Time;
use crate::spec::{Amount, Autoscaler, DOWNSCALE_WINDOW, Reason, ScalingRules, SelectPolicy};

/// A real sync comes a little more than its period after the last, so what is exactly a window old
/// is outside it.
#[derive(Default)]
pub struct History {
    /// Each proposal that differs from the one before, with the last time at which it was made.
    proposals: VecDeque<(Time, u32)>,
    /// The replicas that it has added or removed.
    changes: VecDeque<(Time, i64)>,
}

impl History {
    pub fn last_proposal(&self) -> Option<u32> {
        self.proposals.back().map(|&(_, replicas)| replicas)
    }

    pub fn note_proposal(&mut self, now: Time, replicas: u32, spec: &Autoscaler) {
        self.proposals.pop_back_if(|(_, last)| *last == replicas);
        self.proposals.push_back((now, replicas));
        let oldest = now - spec.memory();
        while self
            .proposals
            .pop_front_if(|(at, _)| *at <= oldest)
            .is_some()
        {}
        while self.changes.pop_front_if(|(at, _)| *at <= oldest).is_some() {}
    }

    pub fn note_change(&mut self, now: Time, from: u32, to: u32) {
        self.changes
            .push_back((now, i64::from(to) - i64::from(from)));
    }

    /// The proposal as the stabilization windows leave it.
    pub fn stabilized(&self, now: Time, current: u32, proposal: u32, spec: &Autoscaler) -> u32 {
        let within = |window: Time| {
            let recent = self
                .proposals
                .iter()
                .filter(move |(at, _)| *at > now - window);
            recent.map(|&(_, replicas)| replicas)
        };
        let Some(behavior) = &spec.behavior else {
            return within(DOWNSCALE_WINDOW).fold(proposal, u32::max);
        };
        let lowest = within(behavior.up.stabilization_window).fold(proposal, u32::min);
        let highest = within(behavior.down.stabilization_window).fold(proposal, u32::max);
        current.max(lowest).min(highest)
    }

    /// The replicas that the bounds and the rate of change allow, with the reason where those are others.
    pub fn limited(
        &self,
        now: Time,
        current: u32,
        wanted: u32,
        spec: &Autoscaler,
    ) -> (u32, Option<Reason>) {
        let (least, most) = match &spec.behavior {
            None => (0, current.saturating_mul(2).max(4)),
            Some(behavior) => (
                self.furthest(now, current, &behavior.down, -1),
                self.furthest(now, current, &behavior.up, 1),
            ),
        };
        if wanted > most && most < spec.max_replicas {
            (most, Some(Reason::ScaleUpLimit))
        } else if wanted > spec.max_replicas {
            (spec.max_replicas, Some(Reason::TooManyReplicas))
        } else if wanted < least && least > spec.min_replicas {
            (least, Some(Reason::ScaleDownLimit))
        } else if wanted < spec.min_replicas {
            (spec.min_replicas, Some(Reason::TooFewReplicas))
        } else {
            (wanted, None)
        }
    }

    /// How far the policies let it go in one direction, which is 1 for up and -1 for down.
    fn furthest(&self, now: Time, current: u32, rules: &ScalingRules, direction: i64) -> u32 {
        let current = i64::from(current);
        let steps = rules.policies.iter().map(|policy| {
            let recent = self
                .changes
                .iter()
                .filter(|(at, _)| *at > now - policy.period);
            let base = current - recent.map(|(_, change)| change).sum::<i64>();
            let end = match policy.change {
                Amount::Pods(pods) => base + direction * i64::from(pods),
                Amount::Percent(percent) => {
                    let exact = base as f64 * (1.0 + direction as f64 * f64::from(percent) / 100.0);
                    (if direction > 0 { exact.ceil() } else { exact }) as i64
                }
            };
            ((end - current) * direction).max(0)
        });
        let step = match rules.select_policy {
            SelectPolicy::Max => steps.max(),
            SelectPolicy::Min => steps.min(),
            SelectPolicy::Disabled => None,
        };
        (current + direction * step.unwrap_or(0)).clamp(0, u32::MAX.into()) as u32
    }
}
