//! The cells of `kubectl get pods`.

use std::fmt;
use std::str::FromStr;

use super::{ContainerState, ContainerStatus, Row, Text};
use crate::kernel::Time;
use crate::spec::{PodSpec, Role};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const YEAR: i64 = 365 * DAY;
const UNITS: [(i64, char); 5] = [
    (1, 's'),
    (MINUTE, 'm'),
    (HOUR, 'h'),
    (DAY, 'd'),
    (YEAR, 'y'),
];

/// A length of time as kubectl prints it (apimachinery `duration.HumanDuration`).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Age(pub Time);

impl Age {
    /// The larger and the smaller unit of an age of this many seconds, as indices into [`UNITS`].
    fn units(seconds: i64) -> (usize, usize) {
        const BELOW: [(i64, (usize, usize)); 8] = [
            (2 * MINUTE, (0, 0)),
            (10 * MINUTE, (1, 0)),
            (3 * HOUR, (1, 1)),
            (8 * HOUR, (2, 1)),
            (2 * DAY, (2, 2)),
            (8 * DAY, (3, 2)),
            (2 * YEAR, (3, 3)),
            (8 * YEAR, (4, 3)),
        ];
        BELOW
            .iter()
            .find(|step| seconds < step.0)
            .map_or((4, 4), |step| step.1)
    }

    /// The next age that prints differently.
    pub fn next(self) -> Age {
        let step = Time::secs(UNITS[Age::units(self.0.whole_secs()).1].0);
        Age(self.0.floor(step) + step)
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.whole_secs().max(0);
        let (major, minor) = Age::units(seconds);
        let (major, minor) = (UNITS[major], UNITS[minor]);
        write!(f, "{}{}", seconds / major.0, major.1)?;
        match seconds % major.0 / minor.0 {
            0 => Ok(()),
            rest => write!(f, "{rest}{}", minor.1),
        }
    }
}

impl FromStr for Age {
    type Err = String;
    fn from_str(text: &str) -> Result<Age, String> {
        text.parse().map(Age)
    }
}

/// READY.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fraction(pub u32, pub u32);

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0, self.1)
    }
}

impl FromStr for Fraction {
    type Err = String;
    fn from_str(text: &str) -> Result<Fraction, String> {
        let parts = text
            .split_once('/')
            .and_then(|(ready, all)| Some(Fraction(ready.parse().ok()?, all.parse().ok()?)));
        parts.ok_or_else(|| format!("`{text}` is not a READY cell such as 0/1"))
    }
}

/// RESTARTS.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Restarts {
    pub count: u32,
    pub ago: Option<Age>,
}

impl fmt::Display for Restarts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.count)?;
        self.ago
            .iter()
            .try_for_each(|ago| write!(f, " ({ago} ago)"))
    }
}

impl FromStr for Restarts {
    type Err = String;
    fn from_str(text: &str) -> Result<Restarts, String> {
        let (count, ago) = text.split_once(" (").unzip();
        Ok(Restarts {
            count: count
                .unwrap_or(text)
                .parse()
                .map_err(|_| format!("`{text}` is not a RESTARTS cell"))?,
            ago: ago
                .map(|ago| ago.trim_end_matches(" ago)").parse())
                .transpose()?,
        })
    }
}

macro_rules! as_text_in_json {
    ($($cell:ty),+) => {$(
        impl serde::Serialize for $cell {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $cell {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )+};
}
as_text_in_json!(Age, Fraction, Restarts);

/// Restart counts summed over containers, and the latest finish among their last states.
#[derive(Clone, Copy, Default)]
struct Tally(u32, Option<Time>);

impl Tally {
    fn add(&mut self, status: &ContainerStatus) {
        *self = Tally(
            self.0 + status.restart_count,
            self.1
                .max(status.last_state.as_ref().map(|last| last.finished_at)),
        );
    }
}

impl Row {
    /// Derives the cells from the status (printers.go `printPod`). `containers` is empty or in the spec's order.
    pub fn fill_cells(&mut self, spec: &PodSpec, now: Time) {
        let statuses = &self.containers.0;
        let (inits, regulars) = statuses.split_at(spec.init_count().min(statuses.len()));
        let mut status = self
            .reason
            .clone()
            .unwrap_or(Text::Borrowed(crate::spec::Word::name(self.phase)));
        if spec.scheduling_gated {
            status = "SchedulingGated".into();
        }

        let (mut ready, mut tally, mut sidecars, mut initializing) =
            (0, Tally::default(), Tally::default(), false);
        for (index, (_, init)) in inits.iter().enumerate() {
            let is_sidecar = spec.containers[index].role == Role::Sidecar;
            tally.add(init);
            if is_sidecar {
                sidecars.add(init);
            }
            if is_sidecar && init.started == Some(true) {
                ready += u32::from(init.ready);
            } else if init.exit_code != Some(0) {
                status = match init.reason.as_deref() {
                    None | Some("PodInitializing") => {
                        format!("Init:{index}/{}", inits.len()).into()
                    }
                    Some(reason) => format!("Init:{reason}").into(),
                };
                initializing = true;
                break;
            }
        }

        if !initializing || self.conditions.is_true("Initialized") {
            tally = sidecars;
            regulars.iter().for_each(|(_, regular)| tally.add(regular));
            let serving = regulars
                .iter()
                .filter(|(_, each)| each.ready && each.state == ContainerState::Running)
                .count();
            ready += serving as u32;
            let reasons = regulars
                .iter()
                .filter_map(|(name, regular)| Some((name, regular.reason.as_ref()?)));
            if let Some((_, reason)) = reasons.min() {
                status = reason.clone();
            }
            if status == "Completed" && serving > 0 {
                status = if self.conditions.is_true("Ready") {
                    "Running"
                } else {
                    "NotReady"
                }
                .into();
            }
        }

        self.status = if self.deleted_at.is_some() && !self.phase.is_terminal() {
            "Terminating".into()
        } else {
            status
        };
        self.ready = Fraction(
            ready,
            spec.containers
                .iter()
                .filter(|each| each.role != Role::Init)
                .count() as u32,
        );
        self.restarted_at = tally.1.filter(|_| tally.0 > 0);
        self.restarts = Restarts {
            count: tally.0,
            ago: self.restarted_at.map(|at| Age(now - at)),
        };
        self.age = Age(now - self.created_at.unwrap_or(now));
    }
}

#[cfg(test)]
mod tests {
    use super::{Age, Time};

    #[test]
    fn ages_are_kubectls() {
        let cases = [
            (119, "119s"),
            (120, "2m"),
            (209, "3m29s"),
            (659, "10m"),
            (179 * 60, "179m"),
            (8 * 3600 - 1, "7h59m"),
            (47 * 3600 + 3599, "47h"),
            (8 * 86_400 - 1, "7d23h"),
            (729 * 86_400, "729d"),
            (740 * 86_400, "2y10d"),
        ];
        for (seconds, text) in cases {
            assert_eq!(Age(Time::secs(seconds)).to_string(), text);
        }
        assert_eq!(Age(Time::secs(659)).next(), Age(Time::secs(660)));
    }
}
