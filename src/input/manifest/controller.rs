//! What a workload's spec tells its controller (pkg/apis/apps/validation).

use super::bundle::Kind;
use super::job::job_spec;
use super::known;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{Amount, Controller, RollingUpdate, Version};

pub fn controller(kind: Kind, spec: &Field<'_>, min_ready: Time, version: Version) -> Controller {
    match kind {
        Kind::Pod | Kind::StaticPod => Controller::Pod {
            is_static: kind == Kind::StaticPod,
        },
        Kind::Custom | Kind::Service | Kind::Budget | Kind::Autoscaler => Controller::ReplicaSet,
        Kind::ReplicaSet => {
            known::REPLICA_SET.check(spec);
            Controller::ReplicaSet
        }
        Kind::Deployment => {
            let progress_deadline_seconds = known::DEPLOYMENT
                .check(spec)
                .seconds_at("progressDeadlineSeconds")
                .unwrap_or(Time::secs(600));
            if progress_deadline_seconds <= min_ready {
                let problem = format!(
                    "Invalid value: {}: must be greater than minReadySeconds",
                    progress_deadline_seconds.whole_secs()
                );
                spec.get("progressDeadlineSeconds")
                    .unwrap_or(Field {
                        path: format!("{}.progressDeadlineSeconds", spec.path),
                        ..spec.clone()
                    })
                    .error(problem);
            }
            let defaults = RollingUpdate {
                max_surge: Amount::Percent(25),
                max_unavailable: Amount::Percent(25),
            };
            let rolling_update = strategy(kind, spec).map(|field| rolling_update(field, defaults));
            Controller::Deployment {
                rolling_update,
                progress_deadline_seconds,
            }
        }
        Kind::StatefulSet => stateful_set(spec, version),
        Kind::DaemonSet => {
            let defaults = RollingUpdate {
                max_surge: Amount::Pods(0),
                max_unavailable: Amount::Pods(1),
            };
            let field = strategy(kind, known::DAEMON_SET.check(spec));
            let rolling_update = field.clone().map(|field| rolling_update(field, defaults));
            if let Some(field) = field.flatten().filter(|_| {
                rolling_update
                    .is_some_and(|it| !it.max_surge.is_zero() && !it.max_unavailable.is_zero())
            }) {
                field
                    .at("maxSurge")
                    .invalid::<()>("may not be set when maxUnavailable is non-zero");
            } else if let Some(Amount::Percent(101..)) = rolling_update.map(|it| it.max_surge) {
                let surge = spec.at("updateStrategy").at("rollingUpdate").at("maxSurge");
                surge.invalid::<()>("must not be greater than 100%");
            }
            Controller::DaemonSet { rolling_update }
        }
        Kind::Job | Kind::CronJob => Controller::Job(job_spec(spec, version.traits())),
    }
}

fn stateful_set(spec: &Field<'_>, version: Version) -> Controller {
    let policy = known::STATEFUL_SET.check(spec).get("podManagementPolicy");
    let strategy = strategy(Kind::StatefulSet, spec);
    let parameters = strategy.clone().flatten();
    if let Some(parameters) = &parameters {
        known::PARTITIONED_UPDATE.check(parameters);
    }
    let parameter = |key: &str| parameters.as_ref()?.get(key);
    let partition = parameter("partition").and_then(|field| field.unsigned());
    Controller::StatefulSet {
        parallel: policy.and_then(|it| it.one_of(&["OrderedReady", "Parallel"]))
            == Some("Parallel"),
        partition: strategy.map(|_| partition.unwrap_or(0)),
        bare_rolling_update: spec.node.text_at(&["updateStrategy", "type"])
            == Some("RollingUpdate")
            && parameters.is_none(),
        first_ordinal: spec
            .get("ordinals")
            .and_then(|ordinals| ordinals.unsigned_at("start"))
            .unwrap_or(0),
        max_unavailable: parameter("maxUnavailable")
            .and_then(|field| max_unavailable_of_set(&field, version)),
    }
}

/// With its feature gate off, the API server drops the field unread.
fn max_unavailable_of_set(field: &Field<'_>, version: Version) -> Option<Amount> {
    if !version.traits().max_unavailable_stateful_set {
        if field.node.text() != Some("1") {
            let first = Version::first_with(|traits| traits.max_unavailable_stateful_set);
            field.warn(
                format!("Kubernetes {version} drops this field, and replaces one pod at a time"),
                format!("the feature gate MaxUnavailableStatefulSet is on from {first}"),
            );
        }
        return None;
    }
    match share(field)? {
        amount if amount.is_zero() => field.invalid("cannot be 0"),
        amount => Some(amount),
    }
}

/// A number of pods, or a percentage.
fn amount(field: &Field<'_>) -> Option<Amount> {
    if field.node.number().is_some() {
        return field.unsigned().map(Amount::Pods);
    }
    match field.text()?.strip_suffix('%').map(str::parse) {
        Some(Ok(percent)) => Some(Amount::Percent(percent)),
        _ => field
            .invalid("a valid percent string must be a numeric string followed by an ending '%'"),
    }
}

/// The same, of at most all.
pub fn share(field: &Field<'_>) -> Option<Amount> {
    match amount(field)? {
        Amount::Percent(101..) => field.invalid("must not be greater than 100%"),
        amount => Some(amount),
    }
}

/// `None` for Recreate or OnDelete. For RollingUpdate, its parameters if there are any.
fn strategy<'a>(kind: Kind, spec: &Field<'a>) -> Option<Option<Field<'a>>> {
    let (key, other) = match kind {
        Kind::Deployment => ("strategy", "Recreate"),
        _ => ("updateStrategy", "OnDelete"),
    };
    let Some(strategy) = spec.get(key) else {
        return Some(None);
    };
    let parameters = known::STRATEGY.check(&strategy).get("rollingUpdate");
    if strategy
        .get("type")
        .and_then(|kind| kind.one_of(&[other, "RollingUpdate"]))
        != Some(other)
    {
        return Some(parameters);
    }
    // Only a DaemonSet may keep the parameters of a strategy that it does not use.
    if kind == Kind::DaemonSet {
        return None;
    }
    parameters?.reject(format!(
        "Forbidden: may not be specified when strategy `type` is '{other}'"
    ))
}

fn rolling_update(field: Option<Field<'_>>, defaults: RollingUpdate) -> RollingUpdate {
    let Some(field) = field else { return defaults };
    known::ROLLING_UPDATE.check(&field);
    let max_surge = field
        .get("maxSurge")
        .and_then(|field| amount(&field))
        .unwrap_or(defaults.max_surge);
    let max_unavailable = field
        .get("maxUnavailable")
        .and_then(|field| share(&field))
        .unwrap_or(defaults.max_unavailable);
    if max_surge.is_zero() && max_unavailable.is_zero() {
        field
            .at("maxUnavailable")
            .invalid::<()>("may not be 0 when `maxSurge` is 0");
    }
    RollingUpdate {
        max_surge,
        max_unavailable,
    }
}
