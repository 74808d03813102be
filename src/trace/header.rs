//! The first line of a simulated trace.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Observed, WallTime};
use crate::kernel::Time;
use crate::spec::{
    Assumption, FORMAT, Scenario, Settings, Timing, Values, Version, Workload, is_default,
};

/// Raised when a rule or a lag changes, so that a golden mismatch can say why, and with each of
/// the [`ADDITIONS`].
pub const MODEL: u32 = 7;

/// What traces have had only since some model.
pub struct Addition {
    pub model: u32,
    pub source: &'static str,
    pub part: Part,
}

/// How much of a source is new.
pub enum Part {
    EveryLine,
    /// The lines with this `reason`.
    Reason(&'static str),
    /// A path such as `containers.*.image`.
    Field(&'static str),
}

impl Addition {
    pub const fn new(model: u32, source: &'static str, part: Part) -> Addition {
        Addition {
            model,
            source,
            part,
        }
    }
}

/// All that traces have gained since model 1. A golden is not held to what is newer than it.
pub const ADDITIONS: &[Addition] = &[
    Addition::new(3, "process", Part::Field("startup")),
    Addition::new(3, "probe", Part::Field("obstacle")),
    Addition::new(4, "node", Part::EveryLine),
    Addition::new(4, "budget", Part::EveryLine),
    Addition::new(4, "process", Part::Field("faults")),
    Addition::new(4, "object", Part::Field("conditions.*.waitsFor")),
    Addition::new(4, "event", Part::Reason("NoPods")),
    Addition::new(4, "event", Part::Reason("UnmanagedPods")),
    Addition::new(4, "event", Part::Reason("CalculateExpectedPodCountFailed")),
    Addition::new(4, "event", Part::Reason("MultiplePodDisruptionBudgets")),
    Addition::new(5, "probe", Part::Field("waitsFor")),
    Addition::new(7, "autoscaler", Part::EveryLine),
    Addition::new(7, "process", Part::Field("waitsFor")),
    Addition::new(7, "event", Part::Reason("FailedGetResourceMetric")),
    Addition::new(7, "event", Part::Reason("FailedGetContainerResourceMetric")),
    Addition::new(7, "event", Part::Reason("FailedComputeMetricsReplicas")),
];

/// A recording has no header, and gets the default one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub format: u32,
    pub model: u32,
    /// The trace's last line has the source `end`, so one without that is cut short.
    #[serde(rename = "hasEnd", skip_serializing_if = "is_default")]
    pub has_end: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub seed: u64,
    pub duration: Option<Time>,
    pub settings: Settings,
    /// The version of kubectl, where that is not the cluster's.
    #[serde(skip_serializing_if = "is_default")]
    pub kubectl: Option<Version>,
    /// How many there are. It is 0 where the trace does not say.
    pub nodes: u32,
    pub assumptions: Vec<Assumption>,
    /// A row's `spec` is an index into these.
    pub specs: Vec<Arc<Workload>>,
    /// Only in a trace that was made of kubectl's output.
    #[serde(skip_serializing_if = "is_default")]
    pub observed: Option<Observed>,
    /// The line that it was read from, which has more than is read back.
    #[serde(skip)]
    pub stored: Option<Arc<str>>,
    /// Whether it and its records have been masked.
    #[serde(skip)]
    pub values: Values,
}

impl Header {
    pub fn of(scenario: &Scenario) -> Header {
        Header {
            format: FORMAT,
            model: MODEL,
            has_end: true,
            observed: None,
            stored: None,
            values: Values::Masked,
            description: scenario.description.clone(),
            seed: scenario.seed,
            duration: Some(scenario.duration),
            settings: scenario.settings,
            kubectl: scenario.kubectl,
            nodes: scenario.nodes,
            assumptions: scenario.assumptions.clone(),
            specs: scenario.workloads.clone(),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.format == 0
    }

    /// Whether it was read from the text of `kubectl get pods`.
    pub fn is_transcript(&self) -> bool {
        self.observed
            .as_ref()
            .is_some_and(|observed| observed.is_text)
    }

    /// The time of day at time 0.
    pub fn clock(&self) -> Option<WallTime> {
        self.observed.as_ref()?.clock
    }

    /// What the trace is a function of, in one line.
    pub fn provenance(&self) -> String {
        if self.is_transcript() {
            let from = self.clock().map(|clock| format!(", from {clock}"));
            return format!(
                "what kubectl printed of real pods{}",
                from.unwrap_or_default()
            );
        }
        if self.is_recording() {
            return "a recording of a real cluster".to_owned();
        }
        let settings = &self.settings;
        let mut parts = vec![
            settings.version.title(),
            format!("{} timing", settings.timing),
        ];
        if settings.timing == Timing::Measured || self.seed != 0 {
            parts.push(format!("seed {}", self.seed));
        }
        if !is_default(&settings.pin) {
            parts.push(format!("lags pinned {}", settings.pin));
        }
        if settings.crash_back_off() != Settings::default().crash_back_off() {
            parts.push(format!("back-off {}", settings.crash_back_off()));
        }
        parts.join(", ")
    }
}
