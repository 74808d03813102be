//! A Pod, or an object that makes pods (pkg/apis/{apps,batch}/validation).

use super::annotations::annotate;
use super::bundle::{Draft, Kind};
use super::canonical::{as_written, fingerprint_at};
use super::controller::controller;
use super::job::{check_job, cron_spec};
use super::job_policies::job_policies;
use super::known;
use super::names::{Syntax, check_labels_and_annotations, check_metadata};
use super::placement::placement;
use super::pod::{PodContext, pod_spec};
use super::pod_rules::{check_images, check_pod};
use super::selector::check_selector;
use crate::input::Diagnostics;
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::kernel::Fingerprint;
use crate::spec::{
    App, Controller, HelmHook, JobPolicies, Labels, Requirements, RestartPolicy, Version, Workload,
};

pub fn workload(draft: &Draft, version: Version, log: &Diagnostics) -> Option<Workload> {
    let (root, custom) = (Field::root(&draft.node, log), draft.kind == Kind::Custom);
    check_own_metadata(known::OBJECT.check_unless_custom(&root, custom), draft.kind);
    let mut spec = root.require("spec")?;
    let mut cron = None;
    if draft.kind == Kind::CronJob {
        cron = Some(cron_spec(&spec));
        spec = known::TEMPLATE
            .check(&spec.require("jobTemplate")?)
            .require("spec")?;
    }
    if draft.kind == Kind::Job {
        check_job(&root, &spec);
    }
    let min_ready_seconds = spec.seconds_at("minReadySeconds").unwrap_or_default();
    let history_limit = match draft.kind {
        Kind::Deployment | Kind::DaemonSet => spec.unsigned_at("revisionHistoryLimit"),
        _ => None,
    };
    let runs_as = if custom && super::custom::is_job(&draft.node) {
        Kind::Job
    } else {
        draft.kind
    };
    let controller = controller(runs_as, &spec, min_ready_seconds, version);
    let template = match controller {
        Controller::Pod { .. } => root.clone(),
        _ => known::TEMPLATE.check(&spec.require("template")?).clone(),
    };
    let metadata = template.get("metadata");
    if let Some(metadata) = &metadata
        && !matches!(controller, Controller::Pod { .. })
    {
        check_labels_and_annotations(known::METADATA.check(metadata));
    }
    let labels = metadata
        .as_ref()
        .and_then(|metadata| metadata.get("labels"))
        .map(|labels| labels.labels())
        .unwrap_or_default();
    let pod_field = template.require("spec")?;
    check_unread_fields(draft.kind, &spec, &pod_field, version);
    let mut pod = pod_spec(&pod_field, PodContext { version, custom });
    // Where the API server does not check a template, a mistake in these fields is not ours to refuse.
    let is_checked = !custom
        && (draft.kind != Kind::StatefulSet || version.traits().stateful_set_template_is_validated);
    let unreported = Diagnostics::default();
    let log = if is_checked { log } else { &unreported };
    pod.placement = placement(
        &Field {
            log,
            ..pod_field.clone()
        },
        &labels,
        version.traits(),
    );
    if matches!(
        controller,
        Controller::DaemonSet { .. } | Controller::Pod { is_static: true }
    ) {
        pod.toleration_seconds = None;
    }
    check_template(draft.kind, &spec, &pod_field, &labels, pod.restart_policy);

    let job_policies = match controller {
        Controller::Job(job) => job_policies(&spec, job, &pod),
        _ => JobPolicies::default(),
    };
    let rest = |path: &[&str]| fingerprint_at(template.node, path);
    let mut workload = Workload {
        id: draft.id.clone(),
        controller,
        cron,
        replicas: None,
        min_replicas: None,
        autoscaled: None,
        min_ready_seconds,
        paused: draft.kind == Kind::Deployment && spec.flag("paused"),
        keeps_no_history: history_limit == Some(0),
        labels,
        apps: vec![App::default(); pod.containers.len()],
        requirements: vec![Requirements::default(); pod.containers.len()],
        pod,
        job_policies,
        mutable_rest: rest(&["metadata", "annotations"]).and(rest(&["spec", "tolerations"])),
        applied: as_written(&draft.node),
        immutable: immutable_fields(draft.kind, &spec),
        ignored: Vec::new(),
        helm_hook: helm_hook(&draft.node),
        controlled_by: controlled_by(&draft.node),
        origin: draft.node.origin.clone(),
    };
    if workload.has_replicas() {
        workload.replicas = spec.unsigned_at("replicas");
    }
    for annotations in [root.get("metadata"), metadata]
        .into_iter()
        .flatten()
        .filter_map(|metadata| metadata.get("annotations"))
    {
        annotate(&mut workload, &annotations);
    }
    Some(workload)
}

fn controlled_by(object: &Node) -> Option<String> {
    let owners = object.at(&["metadata", "ownerReferences"])?.items();
    let is_controller =
        |owner: &&Node| owner.get("controller").and_then(Node::boolean) == Some(true);
    Some(
        owners
            .iter()
            .find(is_controller)?
            .text_at(&["kind"])?
            .to_owned(),
    )
}

pub fn helm_hook(object: &Node) -> Option<HelmHook> {
    let hooks = object.text_at(&["metadata", "annotations", "helm.sh/hook"])?;
    // Helm 2 had `test-success` and `test-failure`.
    if hooks.split(',').all(|hook| hook.trim().starts_with("test")) {
        Some(HelmHook::Test)
    } else {
        Some(HelmHook::Release)
    }
}

/// Before 1.34 the API server takes a StatefulSet whose pods it will then refuse.
fn check_unread_fields(kind: Kind, spec: &Field<'_>, pod: &Field<'_>, version: Version) {
    match kind {
        Kind::Custom => {}
        Kind::StatefulSet if !version.traits().stateful_set_template_is_validated => {}
        Kind::StatefulSet => {
            if let Some(service) = spec.given("serviceName") {
                Syntax::Label.check(&service);
            }
            let claims = spec
                .node
                .get("volumeClaimTemplates")
                .map_or(&[][..], Node::items);
            let claims = claims
                .iter()
                .filter_map(|claim| claim.text_at(&["metadata", "name"]));
            check_pod(pod, &claims.collect::<Vec<_>>(), version.traits());
        }
        Kind::Pod | Kind::StaticPod => {
            check_pod(pod, &[], version.traits());
            check_images(pod);
        }
        _ => check_pod(pod, &[], version.traits()),
    }
}

fn immutable_fields(kind: Kind, spec: &Field<'_>) -> Vec<(&'static str, Fingerprint)> {
    let keys: &[&'static str] = match kind {
        Kind::Deployment | Kind::ReplicaSet | Kind::DaemonSet => &["selector"],
        Kind::StatefulSet => &["selector", "serviceName", "volumeClaimTemplates"],
        Kind::Job => &[
            "selector",
            "podFailurePolicy",
            "successPolicy",
            "backoffLimitPerIndex",
            "managedBy",
        ],
        _ => &[],
    };
    // A selector that is left out is let through, so it cannot be a change either.
    let is_given = |key: &&str| *key != "selector" || spec.get(key).is_some();
    let keys = keys.iter().copied().filter(is_given);
    keys.map(|key| (key, fingerprint_at(spec.node, &[key])))
        .collect()
}

/// A Job's name goes into a label, and a CronJob's into its Jobs' names.
fn check_own_metadata(root: &Field<'_>, kind: Kind) {
    let has_own_labels = root.node.text_at(&["spec", "manualSelector"]) == Some("true");
    match kind {
        Kind::StatefulSet => check_metadata(root, Syntax::Label, None),
        Kind::Job if !has_own_labels => check_metadata(root, Syntax::Subdomain, Some(63)),
        Kind::CronJob => check_metadata(root, Syntax::Subdomain, Some(52)),
        _ => check_metadata(root, Syntax::Subdomain, None),
    }
}

/// What each controller demands of its template.
fn check_template(
    kind: Kind,
    spec: &Field<'_>,
    pod: &Field<'_>,
    labels: &Labels,
    policy: RestartPolicy,
) {
    let policy_field = pod.get("restartPolicy");
    match kind {
        Kind::Job | Kind::CronJob if policy == RestartPolicy::Always => {
            let absent = Field {
                path: format!("{}.restartPolicy", pod.path),
                ..pod.clone()
            };
            let help =
                "a Job's pod needs `restartPolicy: Never` or `restartPolicy: OnFailure`".to_owned();
            policy_field.unwrap_or(absent).error_with(
                "Required value: valid values: \"OnFailure\", \"Never\"",
                help,
            );
        }
        Kind::Deployment | Kind::ReplicaSet | Kind::StatefulSet | Kind::DaemonSet => {
            policy_field
                .filter(|_| policy != RestartPolicy::Always)
                .map(|field| field.one_of(&["Always"]));
            let owner = if kind == Kind::Deployment {
                Kind::ReplicaSet
            } else {
                kind
            };
            pod.get("activeDeadlineSeconds").inspect(|it| {
                it.error(format!(
                    "Forbidden: activeDeadlineSeconds in {owner:?} is not Supported"
                ))
            });
            if let Some(selector) = spec.get("selector") {
                check_selector(&selector, labels);
            }
        }
        _ => {}
    }
}
