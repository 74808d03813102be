//! The cells of `kubectl get pods`.

use std::fmt;
use std::str::FromStr;

use super::{ContainerState, ContainerStatus, Row, Text};
use crate::kernel::Time;
use crate::spec::{ConditionType, PodSpec, Reason, Role, Traits, Word};

/// A unit in which kubectl prints ages.
#[derive(Clone, Copy)]
struct Unit {
    seconds: i64,
    letter: char,
}

const fn unit(seconds: i64, letter: char) -> Unit {
    Unit { seconds, letter }
}

const SECOND: Unit = unit(1, 's');
const MINUTE: Unit = unit(60, 'm');
const HOUR: Unit = unit(3600, 'h');
const DAY: Unit = unit(86_400, 'd');
const YEAR: Unit = unit(365 * 86_400, 'y');

/// A length of time as kubectl prints it (apimachinery `duration.HumanDuration`).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Age(pub Time);

impl Age {
    /// The larger and the smaller unit that it is printed in.
    fn units(self) -> (Unit, Unit) {
        const BELOW: [(i64, Unit, Unit); 8] = [
            (2 * MINUTE.seconds, SECOND, SECOND),
            (10 * MINUTE.seconds, MINUTE, SECOND),
            (3 * HOUR.seconds, MINUTE, MINUTE),
            (8 * HOUR.seconds, HOUR, MINUTE),
            (2 * DAY.seconds, HOUR, HOUR),
            (8 * DAY.seconds, DAY, HOUR),
            (2 * YEAR.seconds, DAY, DAY),
            (8 * YEAR.seconds, YEAR, DAY),
        ];
        for (limit, major, minor) in BELOW {
            if self.0.whole_secs() < limit {
                return (major, minor);
            }
        }
        (YEAR, YEAR)
    }

    /// The next age that prints differently.
    pub(crate) fn next(self) -> Age {
        let (_, minor) = self.units();
        let step = Time::secs(minor.seconds);
        Age(self.0.floor(step) + step)
    }
}

impl fmt::Display for Age {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A second into the future is put down to clocks that differ.
        if self.0 <= Time::secs(-2) {
            return f.write_str("<invalid>");
        }
        let seconds = self.0.whole_secs().max(0);
        let (major, minor) = self.units();
        write!(f, "{}{}", seconds / major.seconds, major.letter)?;
        match seconds % major.seconds / minor.seconds {
            0 => Ok(()),
            rest => write!(f, "{rest}{}", minor.letter),
        }
    }
}

impl FromStr for Age {
    type Err = String;
    fn from_str(text: &str) -> Result<Age, String> {
        text.parse().map(Age)
    }
}

/// The READY cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Fraction {
    /// Containers that are ready.
    pub ready: u32,
    /// Regular containers and sidecars.
    pub total: u32,
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.ready, self.total)
    }
}

impl FromStr for Fraction {
    type Err = String;
    fn from_str(text: &str) -> Result<Fraction, String> {
        let parts = text.split_once('/').and_then(|(ready, all)| {
            Some(Fraction {
                ready: ready.parse().ok()?,
                total: all.parse().ok()?,
            })
        });
        parts.ok_or_else(|| format!("`{text}` is not a READY cell such as 0/1"))
    }
}

/// The RESTARTS cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Restarts {
    /// The restarts of the init containers while those run, and then of the others.
    pub count: u32,
    /// Since the last exit that the status still has.
    pub ago: Option<Age>,
}

impl fmt::Display for Restarts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.count)?;
        if let Some(ago) = self.ago {
            write!(f, " ({ago} ago)")?;
        }
        Ok(())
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
struct RestartSum {
    count: u32,
    last_finish: Option<Time>,
}

impl RestartSum {
    fn add(&mut self, status: &ContainerStatus) {
        let finished = status.last_state.as_ref().and_then(|last| last.finished_at);
        self.count += status.restart_count;
        self.last_finish = self.last_finish.max(finished);
    }
}

/// What kubectl takes from the init containers, up to the first that holds the pod back.
#[derive(Default)]
struct InitCells {
    ready_sidecars: u32,
    restarts: RestartSum,
    sidecar_restarts: RestartSum,
    /// STATUS, while one of them holds the pod back.
    status: Option<Text>,
}

impl InitCells {
    fn of(row: &Row, spec: &PodSpec) -> InitCells {
        let mut cells = InitCells::default();
        let inits = spec.init_count();
        for (index, (_, init)) in row.containers.iter().take(inits).enumerate() {
            let is_sidecar = spec.containers[index].role == Role::Sidecar;
            cells.restarts.add(init);
            if is_sidecar {
                cells.sidecar_restarts.add(init);
            }
            if is_sidecar && init.started == Some(true) {
                cells.ready_sidecars += u32::from(init.ready);
            } else if init.exit_code != Some(0) {
                cells.status = Some(match &init.reason {
                    None | Some(Reason::PodInitializing) => format!("Init:{index}/{inits}").into(),
                    Some(reason) => format!("Init:{reason}").into(),
                });
                break;
            }
        }
        cells
    }
}

impl Row {
    /// Derives the cells from the status (printers.go `printPod`). `containers` is empty or in the
    /// spec's order.
    pub(crate) fn fill_cells(&mut self, spec: &PodSpec, now: Time, traits: &Traits) {
        let init = InitCells::of(self, spec);
        let shows_regulars =
            init.status.is_none() || self.conditions.is_true(ConditionType::Initialized);
        let mut status = init.status.unwrap_or_else(|| self.pod_status(spec));
        let mut ready = init.ready_sidecars;
        let mut restarts = init.restarts;

        if shows_regulars {
            let regulars = self.containers.iter().skip(spec.init_count());
            let mut serving = 0;
            restarts = init.sidecar_restarts;
            for (_, regular) in regulars.clone() {
                restarts.add(regular);
                serving += u32::from(regular.ready && regular.state == ContainerState::Running);
            }
            ready += serving;
            if let Some(shown) = self.regulars_status(spec, serving > 0, traits) {
                status = shown;
            }
        }
        let has_ended = self.phase.is_terminal() && traits.terminal_phase_hides_terminating;
        if self.deleted_at.is_some() && !has_ended {
            status = "Terminating".into();
        }

        let counted = spec
            .containers
            .iter()
            .filter(|container| container.role != Role::Init);
        self.status = status;
        self.ready = Fraction {
            ready,
            total: counted.count() as u32,
        };
        self.restarted_at = if restarts.count > 0 {
            restarts.last_finish
        } else {
            None
        };
        self.restarts = Restarts {
            count: restarts.count,
            ago: self.restarted_at.map(|at| Age(now - at)),
        };
        self.age = Age(now - self.created_at.unwrap_or(now));
    }

    /// The API lists containers by name, and the first with a reason gives STATUS.
    fn regulars_status(&self, spec: &PodSpec, is_serving: bool, traits: &Traits) -> Option<Text> {
        let first_reason = |counts: fn(&ContainerStatus) -> bool| {
            let regulars = self.containers.iter().skip(spec.init_count());
            let counted = regulars.filter(|(_, status)| counts(status));
            let reasons =
                counted.filter_map(|(name, status)| Some((name, status.reason.as_ref()?)));
            reasons.min().map(|(_, reason)| reason)
        };
        let reason = first_reason(|_| true)?;
        if *reason != Reason::Completed {
            return Some(reason.into());
        }
        let failure = first_reason(|status| status.exit_code.is_some_and(|code| code != 0));
        Some(match failure {
            _ if is_serving && self.conditions.is_true(ConditionType::Ready) => "Running".into(),
            Some(failure) if traits.failure_outranks_completed => failure.into(),
            _ if is_serving => "NotReady".into(),
            _ => reason.into(),
        })
    }

    /// STATUS, where no container has anything to say.
    fn pod_status(&self, spec: &PodSpec) -> Text {
        if spec.scheduling_gated {
            return (&Reason::SchedulingGated).into();
        }
        self.reason
            .as_ref()
            .map_or(self.phase.name().into(), Text::from)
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
