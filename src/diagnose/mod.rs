//! `diagnose`: from what kubectl printed to a cause, a forecast and a fix. `docs/diagnose.md` has the
//! rules.
//!
//! `read` turns the input into `facts`, each with its lines. `judge` says from those alone what
//! Kubernetes did. Where a probe failed, `explain` weighs the reasons why by simulating them, and tries
//! a fix. `words` says all that, and `replay` makes a scenario of it. `transcript` makes a trace of rows.

mod explain;
mod facts;
mod judge;
mod read;
pub mod replay;
pub mod transcript;
pub mod words;

use std::sync::Arc;

pub use explain::Explanation;
pub use facts::Evidence;
pub use judge::Cause;
pub use read::Gatherer;

use crate::analysis::parallel;
use crate::spec::{ObjectId, Span, Values, Version};
use explain::Explained;
use facts::{EventEvidence, Secrets};
use judge::{Case, Group, Health, Shared, Verdict};

/// One trouble of one container, in any number of replicas.
pub struct Problem {
    pub workload: Option<ObjectId>,
    pub verdict: Verdict,
    /// One for each pod, the one that the input says most of first.
    pub cases: Vec<Case>,
    pub explained: Explained,
    pub next_restart: Option<Span>,
}

impl Problem {
    fn of(group: Group) -> Problem {
        let case = &group.cases[0];
        Problem {
            workload: case.pod.workload(),
            verdict: group.verdict,
            next_restart: judge::next_restart(case, group.verdict),
            explained: explain::explain(&group),
            cases: group.cases,
        }
    }

    pub fn case(&self) -> &Case {
        &self.cases[0]
    }

    /// The names that the input gives, in order.
    pub fn pods(&self) -> Vec<String> {
        let mut names: Vec<String> = self
            .cases
            .iter()
            .filter_map(|case| case.pod.name.clone())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// Its name, where the input gives it and the trouble is one container's.
    pub fn container(&self) -> Option<&str> {
        self.case()
            .container()
            .name()
            .filter(|_| !self.verdict.is_of_pod)
    }

    fn deciding(&self) -> Option<&EventEvidence> {
        self.case().pod.events.get(self.verdict.deciding?)
    }

    fn best(&self) -> Option<Explanation> {
        self.explained.fitting.first().map(|best| best.explanation)
    }
}

/// How the version of Kubernetes was chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Chosen {
    Given,
    Stated,
    Worded,
    Default,
}

/// All that one input shows.
pub struct Report {
    /// Those that go on come before those that are past.
    pub problems: Vec<Problem>,
    pub version: Version,
    chosen: Chosen,
    /// The pods that show no trouble.
    untroubled: Vec<(Case, Health)>,
    shared: Option<Shared>,
    other_warnings: Vec<(String, EventEvidence)>,
    /// `None` where values are to be shown.
    secrets: Option<Secrets>,
    cluster_flags: Vec<String>,
}

impl Report {
    pub fn of(evidence: Evidence, given: Option<Version>, values: Values) -> Report {
        let choices = [
            (given, Chosen::Given),
            (evidence.stated_version, Chosen::Stated),
            (evidence.worded_version, Chosen::Worded),
        ];
        let choice = choices
            .into_iter()
            .find_map(|(version, chosen)| Some((version?, chosen)));
        let (version, chosen) = choice.unwrap_or((Version::default(), Chosen::Default));
        let pods: Vec<_> = evidence.pods.into_iter().map(Arc::new).collect();
        let (groups, untroubled) = judge::groups(&pods, version);
        Report {
            shared: judge::shared(&groups),
            problems: parallel::map(groups, Problem::of),
            version,
            chosen,
            untroubled,
            other_warnings: evidence.other_warnings,
            secrets: Some(evidence.secrets).filter(|_| values == Values::Masked),
            cluster_flags: evidence.cluster_flags,
        }
    }
}
