//! Whether something that a real cluster did is what the simulator does. A kubelet never repeats
//! itself exactly, so one real value is held against those of many seeds.

/// The share of seeds at each end that does not count toward their range. Races live there.
const TRIM: f64 = 0.02;
/// The share of the range that is added at each end. A time is a sum of a few uniform lags, and with
/// up to three of them this reaches the end of the trimmed tail.
const TAIL: f64 = 0.35;
/// A value outside the range still counts when this many seeds have it: it is a race that they have too.
const RARE: usize = 2;

/// The values that one thing had over many seeds.
#[derive(Clone, Debug)]
pub struct RangeOfSeeds {
    sorted: Vec<f64>,
}

impl RangeOfSeeds {
    /// `None` where there is no value.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<RangeOfSeeds> {
        let mut sorted: Vec<f64> = values.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        (!sorted.is_empty()).then_some(RangeOfSeeds { sorted })
    }

    /// The least and the greatest, but for the rarest at each end.
    pub fn ends(&self) -> (f64, f64) {
        let cut = (TRIM * self.sorted.len() as f64) as usize;
        (self.sorted[cut], self.sorted[self.sorted.len() - 1 - cut])
    }

    /// Whether enough seeds come within `slack` of the value for it to be no accident.
    pub fn has_near(&self, value: f64, slack: f64) -> bool {
        let near = self
            .sorted
            .iter()
            .filter(|other| (*other - value).abs() <= slack);
        near.count() >= RARE
    }

    /// Whether a real value, which was measured to within `slack`, is one that the seeds allow.
    pub fn admits(&self, value: f64, slack: f64) -> bool {
        let (low, high) = self.ends();
        let margin = slack + TAIL * (high - low);
        (low - margin..=high + margin).contains(&value) || self.has_near(value, slack)
    }
}

#[cfg(test)]
mod tests {
    use super::RangeOfSeeds;

    #[test]
    fn a_value_is_admitted_within_the_range_or_beside_a_race() {
        let usual = (0..200).map(|seed| 10.0 + f64::from(seed % 11));
        let range = RangeOfSeeds::of(usual.chain([60.0, 60.5, 90.0])).unwrap();
        assert_eq!(range.ends(), (10.0, 20.0));
        for (value, is_admitted) in [
            (15.0, true),
            (25.0, true),
            (26.0, false),
            (61.0, true),
            (90.0, false),
        ] {
            assert_eq!(range.admits(value, 2.0), is_admitted, "{value}");
        }
    }
}
