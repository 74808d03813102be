//! A row of events, as `describe`, `get events` and `events` print it, today and in the past.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::gather::Subject;
use super::message::{container_in, pattern, pod_in, signal, version_of};
use super::{EventEvidence, When, name_of};
use crate::spec::Version;

/// One row.
pub struct EventRow {
    /// `None` where it is about another kind of object.
    pub subject: Option<Subject>,
    pub event: EventEvidence,
    pub wording: Option<Version>,
}

/// When it was first and last seen, and how often.
#[derive(Default)]
struct Series {
    first: Option<When>,
    last: Option<When>,
    count: Option<u32>,
}

/// Every layout has TYPE and REASON side by side. The ages are before or after those.
pub fn event_row(line: &str) -> Option<EventRow> {
    pattern!(
        ROW,
        r"^(.*?)\b(Normal|Warning)\s+([A-Z][A-Za-z]+)(?:\s+(.*))?$"
    );
    pattern!(OBJECT, r"^([A-Za-z]+)/(\S+)");
    if !line.contains("Normal") && !line.contains("Warning") {
        return None;
    }
    let row = ROW.captures(line)?;
    let reason = &row[3];
    let rest = row.get(4).map_or("", |rest| rest.as_str());
    let before: Vec<&str> = row[1].split_whitespace().collect();
    let namespace = before
        .first()
        .filter(|word| When::age(word).is_none())
        .and_then(|word| name_of(word));

    let subject = if let Some(object) = OBJECT.captures(rest) {
        object[1].eq_ignore_ascii_case("pod").then(|| Subject {
            namespace: namespace.clone(),
            name: name_of(&object[2]),
            uid: None,
            is_of_table: true,
        })
    } else if let Some(kind) = before.iter().position(|word| *word == "Pod") {
        // Before 1.14 NAME and KIND were columns, and NAME was the event's.
        let name = kind
            .checked_sub(1)
            .and_then(|place| name_of(before[place].split('.').next()?));
        Some(Subject {
            name,
            is_of_table: true,
            ..Subject::default()
        })
    } else {
        let (namespace, name) = pod_in(rest).unzip();
        Some(Subject {
            namespace,
            name,
            ..Subject::default()
        })
    };
    let series = if before.is_empty() {
        series(rest, true)
    } else {
        series_before(&before[usize::from(namespace.is_some())..], rest)
    };
    Some(EventRow {
        subject,
        wording: version_of(reason, rest),
        event: EventEvidence {
            signal: signal(reason, rest),
            container: container_in(line),
            is_warning: &row[2] == "Warning",
            count: series.count,
            first: series.first,
            last: series.last,
        },
    })
}

/// As `4m7s (x9 over 5m1s)`. Where the layout `shows_repeats`, an age alone is of one event.
fn series(text: &str, shows_repeats: bool) -> Series {
    pattern!(AGES, r"^(\S+)(?: \(x(\d+) over (\S+)\))?");
    let Some(ages) = AGES.captures(text) else {
        return Series::default();
    };
    let last = When::age(&ages[1]);
    match ages.get(2).zip(ages.get(3)) {
        Some((count, first)) => Series {
            first: When::age(first.as_str()),
            last,
            count: count.as_str().parse().ok(),
        },
        None if shows_repeats && last.is_some() => Series {
            first: last,
            last,
            count: Some(1),
        },
        None => Series {
            last,
            ..Series::default()
        },
    }
}

fn series_before(words: &[&str], rest: &str) -> Series {
    pattern!(WIDE, r"\s{2,}(\d\w+)\s+(\d+)\s+\S+\.[0-9a-f]{12,}$");
    // Old tables have two ages, in either order, and then the count.
    if let [one, other, count, ..] = words
        && let (Some(When::Ago(one)), Some(When::Ago(other)), Ok(count)) =
            (When::age(one), When::age(other), count.parse())
    {
        return Series {
            first: Some(When::Ago(one.max(other))),
            last: Some(When::Ago(one.min(other))),
            count: Some(count),
        };
    }
    // `kubectl events` spells the kind with a capital, and shows repeats. `get events` does neither.
    let mut series = series(&words.join(" "), rest.starts_with("Pod/"));
    if let Some(wide) = WIDE.captures(rest) {
        series.first = When::age(&wide[1]);
        series.count = wide[2].parse().ok();
    }
    series
}
