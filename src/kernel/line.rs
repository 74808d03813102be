//! An amount that changes at a steady rate, such as a backlog or a leak.

use super::Time;

/// Closer than this, two amounts differ only by rounding.
const NEGLIGIBLE: f64 = 1e-9;

/// It is `value` at `since`, and gains `slope` each second. It never falls below 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Line {
    pub since: Time,
    pub value: f64,
    pub slope: f64,
}

impl Line {
    pub fn new(since: Time, value: f64, slope: f64) -> Line {
        Line {
            since,
            value,
            slope,
        }
    }

    pub fn flat(since: Time, value: f64) -> Line {
        Line::new(since, value, 0.0)
    }

    pub fn at(self, now: Time) -> f64 {
        (self.value + self.slope * (now - self.since).as_secs_f64()).max(0.0)
    }

    /// The same amount, counted from another moment.
    pub fn from(self, now: Time) -> Line {
        Line::new(now, self.at(now), self.slope)
    }

    pub fn plus(self, other: Line) -> Line {
        let value = self.value + other.at(self.since);
        Line::new(self.since, value, self.slope + other.slope)
    }

    pub fn times(self, factor: f64) -> Line {
        Line::new(self.since, self.value * factor, self.slope * factor)
    }

    pub fn has_reached(self, level: f64) -> bool {
        self.value >= level * (1.0 - NEGLIGIBLE)
    }

    /// The first millisecond at which it is on the other side of `level`, which itself counts as above.
    pub fn crosses(self, level: f64) -> Time {
        let millis = 1000.0 * (level - self.value) / self.slope;
        let whole = match self.has_reached(level) {
            false if self.slope > 0.0 => (millis * (1.0 - NEGLIGIBLE)).ceil(),
            true if self.slope < 0.0 => (millis * (1.0 + NEGLIGIBLE)).floor() + 1.0,
            _ => return Time::NEVER,
        };
        self.since + Time::ms((whole as i64).max(1))
    }

    /// Whether an `earlier` line would have led to this one by itself.
    pub fn continues(self, earlier: Line) -> bool {
        let is_near = |one: f64, other: f64| (one - other).abs() <= NEGLIGIBLE * (1.0 + one.abs());
        is_near(self.slope, earlier.slope) && is_near(self.value, earlier.at(self.since))
    }
}

#[cfg(test)]
mod tests {
    use super::{Line, Time};

    #[test]
    fn a_crossing_is_the_first_millisecond_on_the_other_side() {
        let since = Time::secs(10);
        assert_eq!(Line::new(since, 0.0, 0.1).crosses(0.3), Time::secs(13));
        assert_eq!(Line::new(since, 0.0, 3.0).crosses(1.0), Time::ms(10_334));
        assert_eq!(Line::new(since, 0.3, -0.1).crosses(0.1), Time::ms(12_001));
        assert_eq!(Line::new(since, 2.0, 1.0).crosses(1.0), Time::NEVER);
        assert_eq!(Line::flat(since, 0.5).crosses(1.0), Time::NEVER);
    }
}
