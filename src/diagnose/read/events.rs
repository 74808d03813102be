//! A row of events, as `describe`, `get events` and `events` print it, today and in the past.

use super::gather::InvolvedObject;
use crate::diagnose::facts::{EventEvidence, Lines, Signal, When, name_of, pod_in};
use crate::spec::pattern;

/// The kinds that an old table has in a column of their own.
const KINDS: [&str; 12] = [
    "Pod",
    "Node",
    "ReplicaSet",
    "Deployment",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "Service",
    "PersistentVolumeClaim",
    "HorizontalPodAutoscaler",
    "ReplicationController",
];

/// One row, whose message may go on in the lines after it.
pub struct EventRow {
    subject: InvolvedObject,
    reason: String,
    pub message: String,
    /// The columns that may hold a field path.
    columns: String,
    is_warning: bool,
    series: Series,
}

/// When it was first and last seen, and how often.
#[derive(Default)]
struct Series {
    first: Option<When>,
    last: Option<When>,
    count: Option<u32>,
}

impl EventRow {
    /// Every layout has TYPE and REASON side by side. The ages are before or after those.
    pub fn of(line: &str) -> Option<EventRow> {
        pattern!(
            ROW,
            r"^(.*?)\b(Normal|Warning)\s+([A-Z][A-Za-z]+)(?:\s+(.*))?$"
        );
        pattern!(
            AGES,
            r"^(\d+[smhdy]\w*|<\w+>)(?:\s+\(x(\d+) over ([^)\s]+)\))?(?:\s+|$)"
        );
        // Someone has taken the ages out.
        pattern!(COUNT, r"^\(?x(\d+)\)?\s+");
        pattern!(WIDE, r"\s{2,}(\d\w+)\s+(\d+)\s+\S+\.[0-9a-f]{12,}$");
        if !line.contains("Normal") && !line.contains("Warning") {
            return None;
        }
        let row = ROW.captures(line)?;
        let before: Vec<&str> = row[1]
            .split_whitespace()
            .filter(|word| !["Events:", "-", "*"].contains(word))
            .collect();
        let mut rest = row.get(4).map_or("", |rest| rest.as_str());
        // Prose may quote a row, which then ends with its code span.
        let is_in_prose = row[1].matches('`').count() % 2 == 1;
        if is_in_prose {
            rest = rest.split('`').next()?.trim_end();
        }
        let first_age = before.iter().position(|word| {
            When::age(word).is_some() || When::timestamp(word).is_some() || word.starts_with('<')
        });
        let mut series = series_before(&before[first_age.unwrap_or(before.len())..]);
        if let Some(ages) = AGES.captures(rest).filter(|_| series.last.is_none()) {
            let last = When::age(&ages[1]);
            series = match ages.get(2).zip(ages.get(3)) {
                Some((count, first)) => Series {
                    first: When::age(first.as_str()),
                    last,
                    count: count.as_str().parse().ok(),
                },
                None => Series {
                    first: last,
                    last,
                    count: Some(1),
                },
            };
            rest = &rest[ages[0].len()..];
        } else if let Some(count) = COUNT.captures(rest) {
            series.count = count[1].parse().ok();
            rest = &rest[count[0].len()..];
        } else if first_age.is_none() && !before.is_empty() && !rest.contains('/') {
            // It is prose, or a line of some log.
            return None;
        }
        if let Some(wide) = WIDE.captures(rest) {
            series.first = When::age(&wide[1]);
            series.count = wide[2].parse().ok();
            rest = &rest[..rest.len() - wide[0].len()];
        }
        // `kubectl events` spells the kind with a capital, and shows repeats. `get events` does neither.
        if rest.starts_with("Pod/") && series.count.is_none() {
            series = Series {
                first: series.last,
                count: Some(1),
                ..series
            };
        }
        let (mut subject, rest) = subject(&before, rest);
        if first_age == Some(1) && subject.is_of_table {
            subject.namespace = name_of(before[0]);
        }
        let message = without_source(rest);
        if is_in_prose && message.is_empty() {
            return None;
        }
        Some(EventRow {
            subject,
            reason: row[3].to_owned(),
            columns: format!("{} {}", &row[1], &rest[..rest.len() - message.len()]),
            message: message.to_owned(),
            is_warning: &row[2] == "Warning",
            series,
        })
    }

    /// Whether its kind of message has several lines.
    pub fn may_go_on(&self) -> bool {
        let is_of_command = self.reason == "Unhealthy"
            && !["Get ", "statuscode", "dial tcp"]
                .iter()
                .any(|it| self.message.contains(it));
        is_of_command
            || self.message.is_empty()
            || self.message.contains("exit status")
            || self.reason.ends_with("Hook")
    }

    /// Whether its message has one of the kubelet's own endings, so that no terminal has broken it.
    pub fn is_whole(&self) -> bool {
        pattern!(
            END,
            r"(?:connection refused|statuscode: \d{3}|awaiting headers\)|will be restarted|present on machine|for the condition|re-created\.|ErrImagePull|ImagePullBackOff|[0-9a-f]{12}\))$"
        );
        END.is_match(&self.message)
    }

    pub fn finish(self, lines: Lines) -> (InvolvedObject, EventEvidence) {
        let EventRow {
            mut subject,
            series: Series { first, last, count },
            ..
        } = self;
        let event = EventEvidence::new(&self.reason, &self.message, &self.columns, lines);
        if !subject.is_of_table {
            (subject.namespace, subject.name) = pod_in(&event.message);
        }
        (
            subject,
            EventEvidence {
                is_warning: self.is_warning,
                count,
                first,
                last,
                ..event
            },
        )
    }
}

/// A message that someone has copied by itself, or that a log repeats.
pub fn stray(line: &str, lines: Lines) -> Option<EventEvidence> {
    pattern!(
        MESSAGE,
        concat!(
            r"(?:(?:Liveness|Readiness|Startup) probe (?:failed|errored):|Container \S+ failed (?:liveness|startup) probe|Failed to pull image|Back-off pulling image",
            r#"|Back-off restarting failed|\d+/\d+ nodes are available|(?:Mount|Attach)Volume\.\w+ failed|Unable to attach or mount|Multi-Attach error"#,
            r#"|Failed (?:to )?create pod sandbox|The node was low on resource|Error: (?:secret|configmap) "|Error: container has runAsNonRoot|Error: failed to create containerd task).*"#
        )
    );
    pattern!(SERIES, r"\s*\(x(\d+) over (\w+)\)");
    let message = MESSAGE.find(line)?.as_str();
    let reason = if message.starts_with("Error: ") {
        "Failed"
    } else {
        ""
    };
    let mut event = EventEvidence::new(
        reason,
        SERIES.replace(message, "").trim_end_matches('\''),
        line,
        lines,
    );
    if let Some(series) = SERIES.captures(line) {
        event.count = series[1].parse().ok();
        event.first = When::age(&series[2]);
    }
    (event.signal != Signal::Other).then_some(event)
}

/// The object of a table that lists several, and what follows its column.
fn subject<'a>(before: &[&str], rest: &'a str) -> (InvolvedObject, &'a str) {
    pattern!(
        OBJECT,
        r"^([A-Za-z]+)/((?:<[^>]{0,40}>|[\w.<>*-])+)(?:\s+|$)"
    );
    let of = |kind: &str, name: Option<String>| InvolvedObject {
        kind: Some(kind.to_ascii_lowercase()).filter(|kind| kind != "pod"),
        name,
        is_of_table: true,
        ..InvolvedObject::default()
    };
    if let Some(object) = OBJECT.captures(rest) {
        return (
            of(&object[1], name_of(&object[2])),
            &rest[object[0].len()..],
        );
    }
    // Before 1.14 NAME and KIND were columns, and NAME was the event's.
    if let Some(place) = before.iter().position(|word| KINDS.contains(word)) {
        let name = place
            .checked_sub(1)
            .and_then(|place| name_of(before[place].split('.').next()?));
        return (of(before[place], name), rest);
    }
    match rest.split_once("  ") {
        Some((kind, message)) if KINDS.contains(&kind) => (of(kind, None), message.trim_start()),
        _ => (InvolvedObject::default(), rest),
    }
}

/// A source has no spaces but after its comma. A paste may have lost the columns' own spacing.
fn without_source(rest: &str) -> &str {
    pattern!(
        SOURCE,
        r"^(?:spec\.\w+\{[\w.-]+\}\s+)?(?:\{[^}]*\}\s+|[a-z][\w./-]*(?:, \S+)?(?:\s{2,}|$)|(?:kubelet|multus|karpenter|\S*-(?:scheduler|controller|autoscaler))(?:, \S+)?\s+)?"
    );
    &rest[SOURCE.find(rest).map_or(0, |source| source.end())..]
}

fn series_before(words: &[&str]) -> Series {
    let when = |word: &str| When::age(word).or_else(|| When::timestamp(word));
    match *words {
        [last, count, "over", first, ..] => Series {
            first: When::age(first.trim_end_matches(')')),
            last: when(last),
            count: count.trim_start_matches("(x").parse().ok(),
        },
        // Old tables have two ages, in either order, and then the count.
        [one, other, count, ..]
            if let (Some(When::Ago(one)), Some(When::Ago(other)), Ok(count)) =
                (When::age(one), When::age(other), count.parse()) =>
        {
            Series {
                first: Some(When::Ago(one.max(other))),
                last: Some(When::Ago(one.min(other))),
                count: Some(count),
            }
        }
        [last, ..] => Series {
            last: when(last),
            ..Series::default()
        },
        [] => Series::default(),
    }
}
