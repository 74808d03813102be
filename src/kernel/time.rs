//! Virtual time in whole milliseconds.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Sub};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A moment since the manifests were applied, or a length of time. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Hash, Ord)]
pub struct Time(i64);

impl Time {
    /// When the manifests were applied, or no time at all.
    pub const ZERO: Time = Time(0);
    pub(crate) const MILLISECOND: Time = Time(1);
    pub(crate) const SECOND: Time = Time(1000);
    /// Later than anything: the end of an open range, or the length of a hang.
    pub(crate) const NEVER: Time = Time(i64::MAX);

    /// This many milliseconds.
    pub const fn ms(millis: i64) -> Time {
        Time(millis)
    }

    /// This many seconds.
    pub const fn secs(seconds: i64) -> Time {
        Time(seconds.saturating_mul(1000))
    }

    /// In milliseconds. A moment in the life of a warm pod may be negative.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// In seconds, rounded down.
    pub const fn whole_secs(self) -> i64 {
        self.0.div_euclid(1000)
    }

    /// In seconds.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// The nearest to so many seconds.
    pub(crate) fn near(seconds: f64) -> Time {
        Time((seconds * 1000.0).round() as i64)
    }

    pub(crate) fn floor(self, step: Time) -> Time {
        self - Time(self.0.rem_euclid(step.0))
    }

    /// The first of `anchor + k * period`, for any whole `k`, that is not before `self`.
    pub(crate) fn next_on(self, anchor: Time, period: Time) -> Time {
        self + Time(anchor.0.wrapping_sub(self.0).rem_euclid(period.0))
    }

    /// To the nearest tenth of a second, which is all that prose needs.
    pub(crate) fn rounded(self) -> Time {
        (self + Time(50)).floor(Time(100))
    }

    /// Seconds as a decimal with no trailing zeros.
    pub(crate) fn decimal(self) -> String {
        let text = format!(
            "{}{}.{:03}",
            if self.0 < 0 { "-" } else { "" },
            (self.0 / 1000).abs(),
            (self.0 % 1000).abs()
        );
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

/// The result of a sum or a difference that overflows, by the sign of its first term. Overflow is
/// rare, so a branch to this function is quicker than `saturating_add`.
#[cold]
#[inline(never)]
fn saturated(millis: i64) -> i64 {
    if millis < 0 { i64::MIN } else { i64::MAX }
}

impl Add for Time {
    type Output = Time;
    fn add(self, other: Time) -> Time {
        Time(
            self.0
                .checked_add(other.0)
                .unwrap_or_else(|| saturated(self.0)),
        )
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Time) {
        *self = *self + other;
    }
}

impl Sub for Time {
    type Output = Time;
    fn sub(self, other: Time) -> Time {
        Time(
            self.0
                .checked_sub(other.0)
                .unwrap_or_else(|| saturated(self.0)),
        )
    }
}

impl Mul<i64> for Time {
    type Output = Time;
    fn mul(self, factor: i64) -> Time {
        Time(self.0.saturating_mul(factor))
    }
}

impl Div<i64> for Time {
    type Output = Time;
    fn div(self, divisor: i64) -> Time {
        Time(self.0 / divisor)
    }
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Time {
        Time(duration.as_millis().try_into().unwrap_or(i64::MAX))
    }
}

impl From<Time> for Duration {
    fn from(time: Time) -> Duration {
        Duration::from_millis(time.0.max(0).unsigned_abs())
    }
}

/// As `1d2h`, `2m30s` or `1.5s`, which parses back to the same value.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::from(if self.0 < 0 { "-" } else { "" });
        let mut rest = self.0.saturating_abs();
        for (unit, size) in [('d', 86_400_000), ('h', 3_600_000), ('m', 60_000)] {
            if rest >= size {
                text += &format!("{}{unit}", rest / size);
                rest %= size;
            }
        }
        if rest > 0 || self.0 == 0 {
            text += &format!("{}s", Time(rest).decimal());
        }
        f.pad(&text)
    }
}

/// Reads a duration to the nanosecond. A bare number is seconds.
pub fn exact_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok();
    let duration = match seconds {
        Some(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // To humantime `5M` is five months, which nobody who types it here means.
        None if text.contains('M') => None,
        None => humantime::parse_duration(text).ok(),
    };
    duration
        .ok_or_else(|| format!("`{text}` is not a duration such as 1500ms, 45s, 2m30s, 1h or 7d"))
}

/// What is finer than a millisecond is rounded.
impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Time, String> {
        let half = Duration::from_micros(500);
        Ok(Time::from(exact_duration(text)?.saturating_add(half)))
    }
}

/// In JSON a time is a number of seconds with at most three decimals.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 1000 {
            0 => serializer.serialize_i64(self.0 / 1000),
            _ => serializer.serialize_f64(self.as_secs_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        f64::deserialize(deserializer).map(Time::near)
    }
}

#[cfg(test)]
mod tests {
    use super::Time;

    #[test]
    fn durations_parse_and_print_back() {
        for (text, millis) in [
            ("1.5s", 1500),
            ("2m30s", 150_000),
            ("1h", 3_600_000),
            ("7d", 604_800_000),
            ("0s", 0),
        ] {
            assert_eq!(text.parse(), Ok(Time::ms(millis)));
            assert_eq!(Time::ms(millis).to_string(), text);
        }
        assert_eq!("90".parse(), Ok(Time::secs(90)));
        assert_eq!("0.25".parse(), Ok(Time::ms(250)));
        assert_eq!("201.66666666666666".parse(), Ok(Time::ms(201_667)));
        assert_eq!("0.30000000000000004s".parse(), Ok(Time::ms(300)));
        for bad in ["", "5M", "-1s", "5 parsecs", "inf", "NaN", "1,5s"] {
            assert!(bad.parse::<Time>().is_err(), "{bad}");
        }
    }

    #[test]
    fn sums_and_differences_saturate() {
        let edges = [i64::MIN, -2, -1, 0, 1, i64::MAX];
        for (one, other) in edges
            .into_iter()
            .flat_map(|one| edges.map(|other| (one, other)))
        {
            assert_eq!(Time(one) + Time(other), Time(one.saturating_add(other)));
            assert_eq!(Time(one) - Time(other), Time(one.saturating_sub(other)));
        }
    }

    #[test]
    fn the_grid_includes_its_own_ticks_and_saturates() {
        let (anchor, period) = (Time::ms(300), Time::secs(10));
        assert_eq!(Time::ms(10_300).next_on(anchor, period), Time::ms(10_300));
        assert_eq!(Time::ms(10_301).next_on(anchor, period), Time::ms(20_300));
        assert_eq!(Time::NEVER.next_on(anchor, period), Time::NEVER);
    }
}
