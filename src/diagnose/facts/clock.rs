//! Times as kubectl gives them, which are ranges: an age is cut, and a timestamp does not say how
//! long ago it was.

use chrono::{DateTime, FixedOffset};

use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::Age;

/// What two times of one pod may differ by for the lags between them.
pub const SLACK: Time = Time::secs(3);
/// No pod is older than this, and arithmetic on such times cannot overflow.
const LONGEST_AGE: Time = Time::secs(100 * 365 * 86_400);
/// Before this a timestamp is Go's or Unix's zero, and stands for none.
const EARLIEST_TIMESTAMP: Time = Time::secs(365 * 86_400);

/// A moment, as kubectl gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    /// Since 1970.
    At(Time),
    /// Before the output was taken, cut as kubectl cuts ages.
    Ago(Time),
}

impl When {
    /// Reads a timestamp of JSON, YAML or `describe`. podsim's own `describe` gives an age.
    pub fn timestamp(text: &str) -> Option<When> {
        let text = text.trim();
        if let Some(age) = text.strip_suffix(" ago") {
            return When::age(age);
        }
        // The weekday adds nothing, and an edited paste may have the wrong one, or a remark.
        let date = text.split_once(", ").map_or(text, |(_, date)| date);
        let date = date
            .split_whitespace()
            .take(5)
            .collect::<Vec<_>>()
            .join(" ");
        let parsed = text
            .parse::<DateTime<FixedOffset>>()
            .or_else(|_| DateTime::parse_from_rfc2822(&date))
            .ok()?;
        let time = Time::secs(parsed.timestamp());
        (time > EARLIEST_TIMESTAMP).then_some(When::At(time))
    }

    pub fn age(text: &str) -> Option<When> {
        if !text.ends_with(['s', 'm', 'h', 'd', 'y']) {
            return None;
        }
        let age: Time = text.parse().ok()?;
        (Time::ZERO..LONGEST_AGE)
            .contains(&age)
            .then_some(When::Ago(age))
    }

    pub fn instant(self) -> Option<Time> {
        match self {
            When::At(time) => Some(time),
            When::Ago(_) => None,
        }
    }

    /// How much has been cut off it. Before 1.12 kubectl printed one unit only, so a whole number of
    /// a unit may lack up to that unit.
    fn widest_cut(self) -> Time {
        let When::Ago(age) = self else {
            return Time::SECOND;
        };
        let units = [86_400, 3600, 60].map(Time::secs);
        let whole = units
            .into_iter()
            .find(|&unit| age >= unit && age.floor(unit) == age);
        whole.unwrap_or_default().max(self.cut())
    }

    fn cut(self) -> Time {
        match self {
            When::At(_) => Time::SECOND,
            When::Ago(age) => Age(age).next().0 - age,
        }
    }
}

/// How long before the output something was. It may have been up to `cut` longer.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Moment {
    pub age: Time,
    pub cut: Time,
}

/// When the output was taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// The earliest that that can have been.
    pub now: Time,
    /// How much later it can have been. It is `None` where nothing ties a timestamp to an age.
    pub leeway: Option<Time>,
}

impl Clock {
    /// Whatever has both a timestamp and an age tells the time of the output. Where such links
    /// disagree, the latest holds, since parts of a paste may be older than the rest.
    pub fn linked(links: impl Iterator<Item = (Option<When>, Option<When>)>) -> Option<Clock> {
        let spans: Vec<Span> = links
            .filter_map(|link| match link {
                (Some(When::At(at)), Some(ago @ When::Ago(age))) => Some(Span {
                    min: at + age,
                    max: at + age + ago.widest_cut() + Time::SECOND,
                }),
                _ => None,
            })
            .collect();
        let now = spans.iter().map(|span| span.min).max()?;
        let latest = spans
            .iter()
            .map(|span| span.max)
            .filter(|&max| max > now)
            .min()?;
        Some(Clock {
            now,
            leeway: Some(latest - now),
        })
    }

    pub fn is_known(self) -> bool {
        self.leeway.is_some()
    }

    /// Where the clock is not known, the age of a timestamp is the least that it can be.
    pub fn moment(self, when: When) -> Moment {
        match when {
            When::At(time) => Moment {
                age: (self.now - time).max(Time::ZERO),
                cut: self.leeway.unwrap_or(Time::SECOND),
            },
            When::Ago(age) => Moment {
                age,
                cut: when.cut(),
            },
        }
    }

    pub fn age_of(self, when: Option<When>) -> Option<Time> {
        Some(self.moment(when?).age)
    }

    /// How long before the output it was, if that can be told.
    pub fn ago(self, when: Option<When>) -> Option<Span> {
        let when = when.filter(|when| self.is_known() || when.instant().is_none())?;
        let Moment { age, cut } = self.moment(when);
        Some(Span {
            min: age,
            max: age + cut.max(when.widest_cut()),
        })
    }

    /// The time from one to the other, which is negative where `to` came first.
    pub fn between(self, from: Option<When>, to: Option<When>) -> Option<Span> {
        if let (When::At(from), When::At(to)) = (from?, to?) {
            return Some(Span {
                min: to - from - Time::SECOND,
                max: to - from + Time::SECOND,
            });
        }
        let (from, to) = (self.ago(from)?, self.ago(to)?);
        Some(Span {
            min: from.min - to.max,
            max: from.max - to.min,
        })
    }
}
