//! Searches over one quantity, each of whose trials is a simulation.

use std::ops::RangeInclusive;

use crate::kernel::Time;
use crate::spec::Span;

/// Keeps a scan quick where one period is many times another.
const MOST_STEPS: i64 = 400;
/// The grids of two probes come back into step after so many ticks, unless their periods are odd ones.
const MOST_TICKS_OUT_OF_STEP: i64 = 60;

/// Visits the extremes of a figure over a quantity such as a probe's phase.
///
/// With the lags pinned, a figure is a straight line in such a quantity, but for jumps where a tick
/// is just made or just missed. So the extremes lie at jumps, and halving finds each of those to
/// the millisecond.
pub struct Scan {
    pub span: Span,
    /// No wider than the narrowest stretch between a jump and one that undoes it.
    pub step: Time,
    /// What the figure may gain on a straight stretch for each millisecond of the quantity.
    pub slopes: RangeInclusive<i64>,
}

/// The figure at one value of the quantity.
#[derive(Clone, Copy)]
struct Sample {
    at: Time,
    figure: Option<Time>,
}

impl Sample {
    /// What the figure gains for each millisecond up to a `later` sample, if that is a whole number.
    fn slope_to(self, later: Sample) -> Option<i64> {
        let rise = (later.figure? - self.figure?).millis();
        let width = (later.at - self.at).millis();
        (rise % width == 0).then_some(rise / width)
    }
}

impl Scan {
    /// A later onset leaves just that much less time to the same tick.
    pub const TOWARDS_A_TICK: RangeInclusive<i64> = -1..=-1;

    /// Over one period of a grid, which has one jump.
    pub fn of_phase(from: Time, period: Time) -> Scan {
        Scan {
            span: Span {
                min: from,
                max: from + period,
            },
            step: period / 2,
            slopes: Scan::TOWARDS_A_TICK,
        }
    }

    pub fn run(&self, mut figure: impl FnMut(Time) -> Option<Time>) {
        let mut sample = |at| Sample {
            at,
            figure: figure(at),
        };
        let least_step = (self.span.max - self.span.min) / MOST_STEPS;
        let step = self.step.max(least_step).max(Time::MILLISECOND);
        let mut left = sample(self.span.min);
        while left.at < self.span.max {
            let right = sample((left.at + step).min(self.span.max));
            self.halve(left, right, &mut sample);
            left = right;
        }
    }

    fn halve(&self, left: Sample, right: Sample, sample: &mut impl FnMut(Time) -> Sample) {
        let width = right.at - left.at;
        if width > Time::MILLISECOND && !self.is_straight(left, right) {
            let middle = sample(left.at + width / 2);
            // Three samples in a line show a straight stretch of a slope that was not foreseen.
            if left.slope_to(middle).is_some() && left.slope_to(middle) == middle.slope_to(right) {
                return;
            }
            self.halve(left, middle, sample);
            self.halve(middle, right, sample);
        }
    }

    fn is_straight(&self, left: Sample, right: Sample) -> bool {
        match left.slope_to(right) {
            Some(slope) => self.slopes.contains(&slope),
            None => left.figure.is_none() && right.figure.is_none(),
        }
    }
}

/// After how many ticks of one probe its grid and the other's lie as they did.
pub fn ticks_until_in_step(period: Time, other_period: Time) -> i64 {
    let is_in_step = |ticks: &i64| (period * *ticks).millis() % other_period.millis() == 0;
    (1..MOST_TICKS_OUT_OF_STEP)
        .find(is_in_step)
        .unwrap_or(MOST_TICKS_OUT_OF_STEP)
}

/// The least number in the range for which `holds` does, given that it then does for all greater
/// ones. Small numbers are the quickest to simulate, so it gallops up before it halves.
pub fn least(range: RangeInclusive<u32>, mut holds: impl FnMut(u32) -> bool) -> Option<u32> {
    let mut low = *range.start();
    let mut high = low;
    let mut stride: u32 = 1;
    while !holds(high) {
        if high >= *range.end() {
            return None;
        }
        low = high + 1;
        high = high.saturating_add(stride).min(*range.end());
        stride = stride.saturating_mul(2);
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(high)
}

/// The greatest, given that it then holds for all lesser ones.
pub fn greatest(range: RangeInclusive<u32>, mut holds: impl FnMut(u32) -> bool) -> Option<u32> {
    let (start, end) = range.into_inner();
    least(0..=end - start, |below| holds(end - below)).map(|below| end - below)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_visits_both_sides_of_a_jump() {
        let period = Time::secs(10);
        let mut seen = Vec::new();
        Scan::of_phase(Time::ZERO, period).run(|onset| {
            let wait = onset.next_on(Time::ms(3217), period) - onset;
            seen.push(wait);
            Some(wait)
        });
        assert!(seen.contains(&Time::ZERO) && seen.contains(&Time::ms(9999)));
        assert!(seen.len() < 20);
    }

    #[test]
    fn least_and_greatest_find_the_edge() {
        assert_eq!(least(1..=100, |number| number >= 37), Some(37));
        assert_eq!(least(1..=100, |number| number > 100), None);
        assert_eq!(greatest(3..=100, |number| number <= 37), Some(37));
        assert_eq!(greatest(3..=100, |number| number < 3), None);
    }

    #[test]
    fn a_scan_finds_a_jump_in_few_trials_whatever_the_slope() {
        for slope in [-1, 0, 3] {
            let mut tried = Vec::new();
            Scan::of_phase(Time::ZERO, Time::secs(10)).run(|at| {
                tried.push(at.millis());
                let jump = if at > Time::ms(3210) { 10_007 } else { 0 };
                Some(Time::ms(slope * at.millis() + jump))
            });
            assert!(tried.contains(&3210) && tried.contains(&3211), "{slope}");
            assert!(tried.len() < 40, "{slope}: {}", tried.len());
        }
    }
}
