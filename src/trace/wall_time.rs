//! The time of day, as `date`, `ts`, `watch` and CI jobs print it.

use chrono::{DateTime, Month, NaiveDate, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

use crate::kernel::Time;

pub const A_DAY: Time = Time::secs(86_400);
/// For a date that names none. It has a 29th of February.
const ANY_YEAR: i32 = 2000;

/// A reading of a clock, in whatever zone it was written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WallTime {
    /// Since 1970 or, with no date, since some midnight.
    pub seconds: Time,
    pub has_date: bool,
}

/// `09:10:01`, with any fraction and zone.
fn time_of_day(word: &str) -> Option<Time> {
    let end = word.find(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter));
    let digits = word[..end.unwrap_or(word.len())].trim_end_matches([':', '.']);
    let time: NaiveTime = digits.parse().ok()?;
    let millis = time.num_seconds_from_midnight() * 1000 + time.nanosecond() / 1_000_000;
    (digits.matches(':').count() == 2).then_some(Time::ms(millis.into()))
}

/// `2026-03-01` or `Mar 1`. A date such as `01/03/2026` is ambiguous, and is passed over.
fn date(words: &[&str]) -> Option<NaiveDate> {
    let iso = |word: &&str| word.get(..10)?.replace('/', "-").parse().ok();
    if let Some(date) = words.iter().find_map(iso) {
        return Some(date);
    }
    let is_capitalised = |word: &&&str| word.starts_with(char::is_uppercase);
    let mut capitalised = words.iter().filter(is_capitalised);
    let month: Month = capitalised.find_map(|word| word.parse().ok())?;
    let numbers = || words.iter().filter_map(|word| word.parse::<u16>().ok());
    let year = numbers().find(|&year| year >= 1970);
    let day = numbers().find(|&day| day <= 31)?;
    NaiveDate::from_ymd_opt(
        year.map_or(ANY_YEAR, i32::from),
        month.number_from_month(),
        day.into(),
    )
}

impl WallTime {
    /// The first time of day in the text that has seconds, with any date beside it.
    pub fn find(text: &str) -> Option<WallTime> {
        let is_gap = |letter: char| letter.is_whitespace() || "[](),=*#|".contains(letter);
        let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let after_date = |word: &&str| time_of_day(word.get(11..)?);
        let found =
            |word: &&str| time_of_day(word.trim_start_matches('-')).or_else(|| after_date(word));
        let Some(mut time) = words.iter().find_map(found) else {
            return WallTime::of_epoch(&words);
        };
        let half = A_DAY / 2;
        let has = |half: &str| {
            words
                .iter()
                .any(|word| word.trim_end_matches(':').eq_ignore_ascii_case(half))
        };
        if has("PM") && time < half {
            time += half;
        } else if has("AM") && time >= half {
            time = time - half;
        }
        let midnight = date(&words).map(|date| date.and_time(NaiveTime::MIN).and_utc());
        Some(WallTime {
            seconds: time + Time::secs(midnight.map_or(0, |midnight| midnight.timestamp())),
            has_date: midnight.is_some(),
        })
    }

    /// What `date +%s` prints, which is in UTC.
    fn of_epoch(words: &[&str]) -> Option<WallTime> {
        let seconds: f64 = words.first()?.parse().ok()?;
        (1e9..1e10).contains(&seconds).then(|| WallTime {
            seconds: Time::near(seconds),
            has_date: true,
        })
    }

    pub fn plus(self, time: Time) -> WallTime {
        WallTime {
            seconds: self.seconds + time,
            ..self
        }
    }

    /// In a format of `strftime`.
    pub fn format(self, format: &str) -> String {
        let time = DateTime::from_timestamp_millis(self.seconds.millis()).unwrap_or_default();
        time.format(format).to_string()
    }
}

impl std::fmt::Display for WallTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.format(if self.has_date { "%T on %b %-d" } else { "%T" }))
    }
}

#[cfg(test)]
mod tests {
    use super::WallTime;

    #[test]
    fn the_usual_clocks_are_read() {
        for (text, read) in [
            ("09:10:01", Some("09:10:01")),
            ("[9:10:01 PM]", Some("21:10:01")),
            ("12:10:01 AM:", Some("00:10:01")),
            ("Sun Mar  1 09:10:01 UTC 2026", Some("09:10:01 on Mar 1")),
            ("Mar 01 09:10:01", Some("09:10:01 on Mar 1")),
            ("2026-03-01T09:10:01.1234567Z", Some("09:10:01 on Mar 1")),
            (
                "=== 2026-03-01 09:10:01+01:00 ===",
                Some("09:10:01 on Mar 1"),
            ),
            ("01/03/2026 09:10:01", Some("09:10:01")),
            ("1772356201", Some("09:10:01 on Mar 1")),
            ("09:10", None),
            ("10.0.0.1:8080", None),
        ] {
            let found = WallTime::find(text).map(|time| time.to_string());
            assert_eq!(found.as_deref(), read, "{text}");
        }
    }
}
