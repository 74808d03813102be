//! Inclusive ranges, as `4`, `0..3`, `4..` or `40s..70s`.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Quantity, Resources};
use crate::kernel::Time;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range<T> {
    pub min: T,
    pub max: T,
}

pub type Span = Range<Time>;
pub type Count = Range<u64>;

/// What a range can be made of.
pub trait Bound: Copy + Ord + Default + fmt::Display {
    const OPEN: Self;
    fn parse(text: &str) -> Result<Self, String>;
}

impl Bound for Time {
    const OPEN: Time = Time::NEVER;
    fn parse(text: &str) -> Result<Time, String> {
        text.parse()
    }
}

impl Bound for u64 {
    const OPEN: u64 = u64::MAX;
    fn parse(text: &str) -> Result<u64, String> {
        text.trim().parse().map_err(|_| {
            format!("`{text}` is not a whole number or a range such as 4, 0..3 or 4..")
        })
    }
}

impl Bound for Quantity {
    const OPEN: Quantity = Resources::UNLIMITED;
    fn parse(text: &str) -> Result<Quantity, String> {
        text.parse()
    }
}

impl<T: Bound> Range<T> {
    pub fn exactly(value: T) -> Self {
        Range {
            min: value,
            max: value,
        }
    }

    /// What lies in both, if anything does.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let min = self.min.max(other.min);
        let max = self.max.min(other.max);
        (min <= max).then_some(Range { min, max })
    }

    pub fn contains(self, value: T) -> bool {
        self.min <= value && value <= self.max
    }
}

impl<T: Bound> FromStr for Range<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((min, max)) = text.split_once("..") else {
            return T::parse(text).map(Range::exactly);
        };
        let end = |text: &str, open| {
            if text.trim().is_empty() {
                Ok(open)
            } else {
                T::parse(text)
            }
        };
        let range = Range {
            min: end(min, T::default())?,
            max: end(max, T::OPEN)?,
        };
        if range.min > range.max {
            return Err(format!(
                "the range `{text}` runs backwards; write {}..{}",
                range.max, range.min
            ));
        }
        Ok(range)
    }
}

impl<T: Bound> fmt::Display for Range<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max {
            max if max == self.min => write!(f, "{max}"),
            max if max == T::OPEN => write!(f, "{}..", self.min),
            max => write!(f, "{}..{max}", self.min),
        }
    }
}

impl<T: Bound> Serialize for Range<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
