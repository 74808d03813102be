//! `diagnose`: from what kubectl printed to a cause, a forecast and a fix. `docs/diagnose.md` has the
//! rules.
//!
//! `case.rs` puts one container beside its events, and `cause.rs` and `ending.rs` say what
//! Kubernetes did to it.
//! Where a probe failed, `rule_out.rs` drops the explanations that a fact excludes, `trouble.rs`
//! makes an app of each that is left, and `fit.rs` holds its simulation to the facts.

mod case;
mod cause;
mod ending;
mod fit;
mod fix;
mod forecast;
mod model;
mod replay;
mod rule_out;
mod trouble;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use case::{Case, Seen};
pub use cause::{Cause, is_disrupted};
pub use fit::{Fact, Fitted};
pub use fix::{Fix, Remedy};
pub use forecast::Forecast;
pub use model::Model;
pub use replay::{Replay, Replicas, Watched};
pub use rule_out::{Exclusion, Explanation, Passed};

use crate::analysis::parallel;
use crate::input::kubectl::{Evidence, PodEvidence};
use crate::spec::{ObjectId, ProbeKind, Version};
use cause::Verdict;

/// One trouble of one container, in any number of replicas.
pub struct Problem {
    pub workload: Option<ObjectId>,
    pub cause: Cause,
    /// The probe that failed, where that is the cause.
    pub probe: Option<ProbeKind>,
    pub is_recovered: bool,
    /// It is about the whole pod, and no one container.
    pub is_of_pod: bool,
    /// One for each pod, the one that the input says most of first.
    pub cases: Vec<Case>,
    /// The best first.
    pub explanations: Vec<Fitted>,
    pub ruled_out: Vec<(Explanation, Exclusion)>,
    /// The pod with the app of the best explanation, where there is one to simulate.
    pub model: Option<Model>,
    pub forecast: Forecast,
    pub fix: Option<Fix>,
    /// The container's place in its workload's template.
    pub place: usize,
}

impl Problem {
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
        names
    }

    /// Its name, where the input gives it and the trouble is one container's.
    pub fn container(&self) -> Option<&str> {
        self.case().container().name().filter(|_| !self.is_of_pod)
    }
}

/// What the pods of one problem have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    namespace: Option<String>,
    workload: Option<ObjectId>,
    /// The pod's place in the input, where it has no workload to be grouped by.
    pod: Option<usize>,
    cause: Cause,
    container: Option<String>,
}

/// The pods of one problem, before anything is simulated.
struct Group {
    verdict: Verdict,
    cases: Vec<Case>,
    /// A replica of the same age has had no trouble.
    has_healthy_replica: bool,
}

/// Those that go on come before those that have recovered.
pub fn diagnose(evidence: &Evidence, version: Version) -> Vec<Problem> {
    let mut problems = parallel::map(groups(&evidence.pods, version), |group| {
        problem(group, evidence)
    });
    problems.sort_by_key(|problem| problem.is_recovered);
    problems
}

fn groups(pods: &[PodEvidence], version: Version) -> Vec<Group> {
    let mut groups: BTreeMap<Key, Group> = BTreeMap::new();
    let mut oldest_healthy = BTreeMap::new();
    for (place, pod) in pods.iter().enumerate() {
        let pod = Arc::new(case::completed(pod));
        let workload = pod.workload();
        let verdicts = cause::judge(&pod, version);
        if verdicts.is_empty() && pod.phase.as_deref() == Some("Running") {
            let oldest = oldest_healthy.entry(pod.owner.clone()).or_default();
            *oldest = pod.age_of(pod.created).max(*oldest);
        }
        for (case, verdict) in verdicts {
            let key = Key {
                namespace: pod.namespace.clone(),
                workload: workload.clone(),
                pod: workload.is_none().then_some(place),
                cause: verdict.cause,
                container: case
                    .container()
                    .name()
                    .filter(|_| !verdict.is_of_pod)
                    .map(str::to_owned),
            };
            let group = groups.entry(key).or_insert(Group {
                verdict,
                cases: Vec::new(),
                has_healthy_replica: false,
            });
            group.verdict.is_recovered &= verdict.is_recovered;
            group.cases.push(case);
        }
    }
    let mut groups = merge_unknown(groups);
    for group in &mut groups {
        group
            .cases
            .sort_by_key(|case| std::cmp::Reverse(case.richness()));
        let pod = &group.cases[0].pod;
        let healthy = oldest_healthy.get(&pod.owner).copied().flatten();
        group.has_healthy_replica =
            pod.owner.is_some() && healthy.is_some() && healthy >= pod.age_of(pod.created);
    }
    groups
}

/// A replica of which there is only a row is taken to have the trouble of one that is described.
fn merge_unknown(groups: BTreeMap<Key, Group>) -> Vec<Group> {
    let mut merged: Vec<(Key, Group)> = Vec::new();
    for (key, mut group) in groups {
        if let Some((known_key, known)) = merged.last_mut()
            && key.workload.is_some()
            && key.workload == known_key.workload
            && key.cause == Cause::Unknown
            && (key.container.is_none() || key.container == known_key.container)
            && group.verdict.is_recovered == known.verdict.is_recovered
        {
            known.cases.append(&mut group.cases);
        } else {
            merged.push((key, group));
        }
    }
    merged.into_iter().map(|(_, group)| group).collect()
}

fn problem(group: Group, evidence: &Evidence) -> Problem {
    let Group {
        verdict,
        cases,
        has_healthy_replica,
    } = group;
    let case = &cases[0];
    let workload = case.pod.workload();
    let base = Model::of(case, verdict);
    let (explanations, ruled_out) = match verdict.probe {
        Some(probe) => {
            let failing = rule_out::Failing::of(case, &base, probe, verdict, has_healthy_replica);
            fit::explain(&failing, &base, cases.len())
        }
        None => (Vec::new(), Vec::new()),
    };
    let model = match explanations.first() {
        Some(best) => Some(base.with(best.trouble.clone())),
        None => trouble::of_cause(case, verdict).map(|trouble| base.with(trouble)),
    };
    let template = workload.as_ref().and_then(|id| evidence.templates.get(id));
    let in_template = template.and_then(|names| {
        names
            .iter()
            .position(|name| *name == case.container().spec.name)
    });
    Problem {
        workload,
        cause: verdict.cause,
        probe: verdict.probe,
        is_recovered: verdict.is_recovered,
        is_of_pod: verdict.is_of_pod,
        forecast: forecast::forecast(case, verdict, model.as_ref()),
        fix: explanations
            .first()
            .zip(verdict.probe)
            .and_then(|(best, probe)| fix::fix(case, &base, best, probe)),
        place: in_template.unwrap_or(case.place_in_list()),
        explanations,
        ruled_out,
        model,
        cases,
    }
}
