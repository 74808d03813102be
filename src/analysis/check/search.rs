//! Finds the extremes of a figure over one quantity, such as a probe's phase.
//!
//! With the lags pinned, a figure is a straight line in such a quantity, but for jumps where a tick is just made or
//! just missed. So the extremes lie at jumps, and halving finds each of those to the millisecond.

use std::ops::RangeInclusive;

use super::Experiment;
use crate::kernel::Time;
use crate::spec::Span;

/// The least and the greatest value so far, each with the experiment that gave it.
#[derive(Clone, Default)]
pub struct Extremes {
    pub found: Option<[(Time, Experiment); 2]>,
    /// In some experiment the thing did not happen.
    pub has_gap: bool,
}

impl Extremes {
    pub fn offer(&mut self, value: Option<Time>, experiment: &Experiment) {
        let Some(value) = value else {
            return self.has_gap = true;
        };
        let [least, greatest] = self
            .found
            .get_or_insert_with(|| [(value, experiment.clone()), (value, experiment.clone())]);
        if value < least.0 {
            *least = (value, experiment.clone());
        } else if value > greatest.0 {
            *greatest = (value, experiment.clone());
        }
    }
}

pub struct Scan {
    pub span: Span,
    /// No wider than the narrowest stretch between a jump and one that undoes it.
    pub step: Time,
    /// What the figure may gain on a straight stretch for each millisecond of the quantity.
    pub slopes: RangeInclusive<i64>,
}

const MOST_STEPS: i64 = 400;

impl Scan {
    /// Over one period of a grid, where a later onset leaves less time to the same tick.
    pub fn of_phase(from: Time, period: Time) -> Scan {
        Scan {
            span: Span {
                min: from,
                max: from + period,
            },
            step: Time::ms(period.millis() / 2),
            slopes: -1..=-1,
        }
    }

    pub fn run(&self, mut figure: impl FnMut(Time) -> Option<Time>) {
        let step = self
            .step
            .max(Time::ms(
                (self.span.max - self.span.min).millis() / MOST_STEPS,
            ))
            .max(Time::MILLISECOND);
        let mut left = (self.span.min, figure(self.span.min));
        while left.0 < self.span.max {
            let at = (left.0 + step).min(self.span.max);
            let right = (at, figure(at));
            self.halve(left, right, &mut figure);
            left = right;
        }
    }

    fn halve(
        &self,
        left: (Time, Option<Time>),
        right: (Time, Option<Time>),
        figure: &mut impl FnMut(Time) -> Option<Time>,
    ) {
        let width = (right.0 - left.0).millis();
        let is_straight = match (left.1, right.1) {
            (Some(from), Some(to)) => {
                (to - from).millis() % width == 0
                    && self.slopes.contains(&((to - from).millis() / width))
            }
            (from, to) => from == to,
        };
        if !is_straight && width > 1 {
            let at = left.0 + Time::ms(width / 2);
            let middle = (at, figure(at));
            self.halve(left, middle, figure);
            self.halve(middle, right, figure);
        }
    }
}
