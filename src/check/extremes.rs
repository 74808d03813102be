//! The least and the greatest value that a series of experiments gave.

use super::Experiment;
use crate::kernel::Time;
use crate::spec::Range;

/// A value, with the experiment that gave it.
#[derive(Clone, Debug)]
pub struct Reached {
    pub value: Time,
    pub experiment: Experiment,
}

/// The extremes so far.
#[derive(Clone, Default)]
pub struct Extremes {
    pub found: Option<Range<Reached>>,
    /// In some experiment the thing did not happen.
    pub is_unbounded: bool,
}

impl Extremes {
    /// Of equal values, the first is kept.
    pub fn offer(&mut self, value: Option<Time>, experiment: &Experiment) {
        let Some(value) = value else {
            self.is_unbounded = true;
            return;
        };
        let reached = || Reached {
            value,
            experiment: experiment.clone(),
        };
        let found = self.found.get_or_insert_with(|| Range {
            min: reached(),
            max: reached(),
        });
        if value < found.min.value {
            found.min = reached();
        } else if value > found.max.value {
            found.max = reached();
        }
    }

    /// Takes what another series has found, but not that it is unbounded.
    pub fn absorb(&mut self, other: &Extremes) {
        for end in other.ends() {
            self.offer(Some(end.value), &end.experiment);
        }
    }

    /// Both ends, or nothing before the first value.
    pub fn ends(&self) -> Vec<Reached> {
        self.found
            .iter()
            .flat_map(|found| [found.min.clone(), found.max.clone()])
            .collect()
    }

    /// Both ends, if the thing happened in every experiment.
    pub fn bounded(self) -> Option<Range<Reached>> {
        if self.is_unbounded { None } else { self.found }
    }

    /// Of two independent causes of one thing, whichever comes first decides.
    pub fn sooner(self, other: Extremes) -> Extremes {
        let sooner = |one, other| std::cmp::min_by_key(one, other, |each: &Reached| each.value);
        let found = match (self.bounded(), other.bounded()) {
            (Some(one), Some(other)) => Some(Range {
                min: sooner(one.min, other.min),
                max: sooner(one.max, other.max),
            }),
            (one, other) => one.or(other),
        };
        Extremes {
            found,
            is_unbounded: false,
        }
    }
}
