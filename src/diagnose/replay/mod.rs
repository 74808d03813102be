//! The pods of a diagnosis on one clock, each with the app that was fitted to it.

mod manifest;
pub mod scenario;
mod timeline;

use std::collections::BTreeMap;

pub use timeline::{observed_timeline, trouble_event, watched_timeline};

use super::explain::Model;
use super::judge::{Case, Cause, Verdict};
use super::{Problem, Report};
use crate::kernel::Time;
use crate::spec::{Span, Workload};

/// Replicas that were made within this time of each other are made together.
const TOGETHER: Time = Time::secs(10);
/// The life of an older pod is cut to what its restarts need.
const OLDEST: Time = Time::secs(300 * 86_400);
/// The age of a pod that has not run, where the input gives none.
const USUAL_AGE: Time = Time::secs(120);
/// A latest run that began later than simulated by this, and by a fifth, shows a trouble that began late.
const LATE: Time = Time::secs(30);

/// Pods that are alike, and were made at one time.
pub struct Replicas {
    /// With the troubles of all its containers, on the replay's clock.
    pub workload: Workload,
    /// For each container that is watched, its cause and its case in each pod.
    pub watched: Vec<Watched>,
    pub applied_at: Time,
    age: Time,
}

/// One container of [`Replicas`].
pub struct Watched {
    /// `None` for a healthy one.
    pub cause: Option<Cause>,
    pub index: usize,
    pub cases: Vec<Case>,
}

/// Time 0 is the creation of the oldest pod.
pub struct Replay {
    pub replicas: Vec<Replicas>,
    /// When the output was taken.
    pub now: Time,
}

/// One container's trouble in some pods.
struct Part {
    model: Model,
    cause: Option<Cause>,
    cases: Vec<Case>,
    /// The age of the pod that the model was fitted to.
    fitted_age: Option<Time>,
}

impl Replay {
    /// A replay of the problems that have a model or, with no problem, of the healthy pods that run.
    pub fn of(report: &Report) -> Replay {
        let mut parts: Vec<Part> = report.problems.iter().filter_map(troubled).collect();
        if report.problems.is_empty() {
            parts = healthy(report);
        }
        let mut aged: Vec<(Part, Time)> = parts
            .into_iter()
            .flat_map(split_by_age)
            .map(aligned)
            .collect();
        let now = aged.iter().map(|(_, age)| *age).max().unwrap_or_default();
        let mut replicas: Vec<Replicas> = Vec::new();
        for (part, age) in &mut aged {
            let shift = now - part.fitted_age.unwrap_or(*age).min(now);
            for fault in part.model.hypothesis.behaviour.faults.iter_mut().flatten() {
                fault.at = fault.at.map(|at| Span::exactly(at.min + shift));
            }
            let Part {
                model,
                cause,
                cases,
                ..
            } = part;
            let watched = Watched {
                cause: *cause,
                index: model.index,
                cases: cases.clone(),
            };
            let is_same_pod = |other: &&mut Replicas| {
                let mut own = other.watched[0].cases.iter();
                own.any(|own| {
                    cases.iter().any(|case| {
                        case.pod.name == own.pod.name && case.pod.namespace == own.pod.namespace
                    })
                })
            };
            if let Some(same) = replicas.iter_mut().find(is_same_pod) {
                same.workload.pod.containers[model.index] = model.container().clone();
                model.hypothesis.apply(&mut same.workload, model.index);
                same.watched.push(watched);
            } else {
                let applied_at = (now - *age + model.late_by).rounded();
                replicas.push(Replicas {
                    workload: model.workload(),
                    watched: vec![watched],
                    applied_at,
                    age: *age,
                });
            }
        }
        replicas.sort_by_key(|each| std::cmp::Reverse(each.age));
        Replay { replicas, now }
    }
}

fn troubled(problem: &Problem) -> Option<Part> {
    Some(Part {
        model: problem.explained.model.clone()?,
        cause: Some(problem.verdict.cause),
        cases: problem.cases.clone(),
        fitted_age: problem.case().pod_age(),
    })
}

fn healthy(report: &Report) -> Vec<Part> {
    let mut by_workload = BTreeMap::new();
    for pod in report
        .untroubled
        .iter()
        .map(|(case, _)| &case.pod)
        .filter(|pod| !pod.is_deleting)
    {
        if let Some(index) = pod
            .containers
            .iter()
            .rposition(|container| container.is_running())
        {
            let key = pod.workload().ok_or(pod.name.clone());
            by_workload.entry(key).or_insert(Vec::new()).push(Case {
                pod: pod.clone(),
                index,
                version: report.version,
            });
        }
    }
    let parts = by_workload.into_values().map(|cases| Part {
        model: Model::of(&cases[0], Verdict::of(Cause::Unknown)),
        cause: None,
        fitted_age: None,
        cases,
    });
    parts.collect()
}

fn split_by_age(mut part: Part) -> Vec<Part> {
    let mut cases = std::mem::take(&mut part.cases);
    cases.sort_by_key(|case| std::cmp::Reverse(case.pod_age()));
    let are_together = |older: &Case, newer: &Case| {
        older
            .pod_age()
            .zip(newer.pod_age())
            .is_none_or(|(older, newer)| older - newer <= TOGETHER)
    };
    let each = cases.chunk_by(are_together);
    each.map(|cases| Part {
        model: part.model.clone(),
        cases: cases.to_vec(),
        ..part
    })
    .collect()
}

/// Has the trouble begin so late that the latest run starts when it did. Returns the pods' age too.
fn aligned(mut part: Part) -> (Part, Time) {
    let case = &part.cases[0];
    let age = case.pod_age().filter(|age| *age < OLDEST);
    let latest_began = case.running_for().or(case
        .ended_ago()
        .map(|ago| ago + case.lifetime().unwrap_or_default()));
    let restarts = case.container().restarts.unwrap_or_default() as usize;
    // A row's "1h" may be nearly two hours.
    let cut = case
        .pod
        .created
        .map_or(Time::ZERO, |created| case.pod.clock.moment(created).cut);
    let duration = if restarts == 0 {
        USUAL_AGE
    } else {
        age.map_or(OLDEST, |age| (age + cut).min(OLDEST))
    };
    let simulated = part
        .model
        .run_until(0, duration, restarts)
        .starts
        .get(restarts)
        .copied();
    let age = age.map(|age| {
        simulated
            .filter(|_| restarts > 0)
            .map_or(age, |start| age.max(start + Time::SECOND))
    });
    let Some(age) = age else {
        let age = simulated.map(|start| start + latest_began.unwrap_or(Time::SECOND));
        return (
            part,
            age.filter(|_| restarts > 0)
                .unwrap_or(USUAL_AGE)
                .min(OLDEST),
        );
    };
    if let (Some(simulated), Some(began)) = (simulated, latest_began) {
        let late = (age - began - simulated).rounded();
        let model = &mut part.model;
        if restarts > 0 && late > LATE + simulated / 5 {
            if model.hypothesis.can_begin_late() {
                model.hypothesis.well_for += late;
            } else {
                model.late_by += late;
            }
        }
    }
    (part, age)
}
