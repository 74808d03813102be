//! The specs of Jobs and CronJobs (pkg/apis/batch/validation).

use super::known;
use crate::input::document::field::Field;
use crate::spec::{CronSpec, JobSpec, ReplacementPolicy, Schedule, Traits, time_zone};

const DEFAULT_BACKOFF_LIMIT: u32 = 6;
const LONGEST_HOSTNAME: usize = 63;
const MOST_PARALLEL_INDEXES: u32 = 100_000;

/// Past so many completions, a Job that counts failures by index is held to [`MOST_OF_MANY_INDEXES`].
const MANY_INDEXES: u32 = 100_000;
const MOST_OF_MANY_INDEXES: u32 = 10_000;
const JOB_CONTROLLER: &str = "kubernetes.io/job-controller";

pub fn job_spec(spec: &Field<'_>, traits: Traits) -> JobSpec {
    known::JOB.check(spec);
    let parallelism = spec.unsigned_at("parallelism");
    let mode = spec.get("completionMode");
    let per_index = spec.unsigned_at("backoffLimitPerIndex");
    let default_limit = if per_index.is_some() {
        i32::MAX as u32
    } else {
        DEFAULT_BACKOFF_LIMIT
    };
    let job = JobSpec {
        completions: spec
            .unsigned_at("completions")
            .or(parallelism.is_none().then_some(1)),
        parallelism: parallelism.unwrap_or(1),
        backoff_limit: spec.unsigned_at("backoffLimit").unwrap_or(default_limit),
        active_deadline_seconds: spec.seconds_at("activeDeadlineSeconds"),
        is_indexed: mode.and_then(|mode| mode.one_of(&["NonIndexed", "Indexed"]))
            == Some("Indexed"),
        backoff_limit_per_index: per_index,
        max_failed_indexes: spec.unsigned_at("maxFailedIndexes"),
        pod_replacement_policy: replacement_policy(spec),
        suspend: spec.flag("suspend"),
        ttl_seconds_after_finished: spec.seconds_at("ttlSecondsAfterFinished"),
        is_managed_elsewhere: traits.job_managed_by
            && manager(spec).is_some_and(|name| name != JOB_CONTROLLER),
    };
    check_indexes(spec, job);
    check_policies(spec);
    job
}

fn manager<'a>(spec: &Field<'a>) -> Option<&'a str> {
    let field = spec.get("managedBy")?;
    match field.string()?.split_once('/') {
        Some((domain, path)) if !domain.is_empty() && !path.is_empty() => field.node.text(),
        _ => field.invalid("must be a domain-prefixed path (such as \"acme.io/foo\")"),
    }
}

/// A `podFailurePolicy` can judge only a pod that has ended, so it implies Failed.
fn replacement_policy(spec: &Field<'_>) -> ReplacementPolicy {
    if spec.get("podFailurePolicy").is_none() {
        return spec.word_at("podReplacementPolicy").unwrap_or_default();
    }
    if let Some(policy) = spec.get("podReplacementPolicy") {
        policy.one_of(&["Failed"]);
    }
    ReplacementPolicy::Failed
}

fn check_policies(spec: &Field<'_>) {
    let has_failure_policy = spec.get("podFailurePolicy").is_some();
    let restart_policy = spec.at("template").at("spec").at("restartPolicy");
    if restart_policy.node.text() == Some("OnFailure") {
        if has_failure_policy {
            restart_policy
                .invalid::<()>("only \"Never\" is supported when podFailurePolicy is specified");
        } else if spec.get("backoffLimitPerIndex").is_some() {
            spec.at("backoffLimitPerIndex").warn(
                "under OnFailure a container is restarted in its pod, so this counts nothing",
                None,
            );
        }
    }
}

fn check_indexes(spec: &Field<'_>, job: JobSpec) {
    if !job.is_indexed {
        for key in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
            if let Some(field) = spec.get(key) {
                field.invalid::<()>("requires indexed completion mode");
            }
        }
        return;
    }
    if job.completions.is_none() {
        spec.at("completions")
            .error("Required value: when completion mode is Indexed");
    }
    if job.parallelism > MOST_PARALLEL_INDEXES {
        spec.at("parallelism").invalid::<()>(format!(
            "must be less than or equal to {MOST_PARALLEL_INDEXES} when completion mode is Indexed"
        ));
    }
    if job.completions > Some(MANY_INDEXES) && job.backoff_limit_per_index.is_some() {
        for (key, value) in [
            ("maxFailedIndexes", job.max_failed_indexes),
            ("parallelism", Some(job.parallelism)),
        ] {
            if value.is_none_or(|value| value > MOST_OF_MANY_INDEXES) {
                spec.at(key).invalid::<()>(format!(
                    "must be given, and less than or equal to {MOST_OF_MANY_INDEXES}, when completions are above {MANY_INDEXES} and used with backoff limit per index"
                ));
            }
        }
    }
    if job.max_failed_indexes.is_some() && job.backoff_limit_per_index.is_none() {
        spec.at("backoffLimitPerIndex")
            .error("Required value: when maxFailedIndexes is specified");
    }
    if job.completions.is_some() && job.max_failed_indexes > job.completions {
        spec.at("maxFailedIndexes")
            .invalid::<()>("must be less than or equal to completions");
    }
}

/// What `ValidateJob` asks of a Job that no CronJob makes.
pub fn check_job(root: &Field<'_>, spec: &Field<'_>) {
    let name = root.at("metadata").at("name");
    if spec.node.text_at(&["completionMode"]) == Some("Indexed")
        && let Some(completions @ 1..) = spec.unsigned_at("completions")
        && let Some(text) = name.node.text()
        && format!("{text}-{}", completions - 1).len() > LONGEST_HOSTNAME
    {
        name.invalid::<()>("will not able to create pod with invalid DNS label: with the last index it is too long");
    }
    // A Job that has been read back from a cluster has the selector that was generated for it.
    if let Some(labels) = spec.at("selector").get("matchLabels")
        && !spec.flag("manualSelector")
        && labels
            .entries()
            .iter()
            .any(|(key, _)| !key.ends_with("controller-uid") && !key.ends_with("job-name"))
    {
        let help = "remove it, or set `manualSelector: true`".to_owned();
        spec.at("selector")
            .error_with("Invalid value: `selector` not auto-generated", help);
    }
}

/// `validateCronJobSpec`.
pub fn cron_spec(spec: &Field<'_>) -> CronSpec {
    let schedule = known::CRON_JOB
        .check(spec)
        .require("schedule")
        .and_then(|field| field.string());
    if let Some(Err(problem)) = schedule.map(str::parse::<Schedule>) {
        spec.at("schedule").invalid::<()>(problem);
    }
    let zone = spec.get("timeZone").and_then(|field| field.string());
    if let Some(Err(problem)) = zone.map(time_zone) {
        spec.at("timeZone").invalid::<()>(problem);
    }
    if let Some(selector) = spec.at("jobTemplate").at("spec").get("selector") {
        selector.invalid::<()>("`selector` will be auto-generated");
    }
    CronSpec {
        schedule: schedule.unwrap_or_default().to_owned(),
        time_zone: zone.map(str::to_owned),
        concurrency_policy: spec.word_at("concurrencyPolicy").unwrap_or_default(),
        suspend: spec.flag("suspend"),
        starting_deadline_seconds: spec.seconds_at("startingDeadlineSeconds"),
        successful_jobs_history_limit: spec.unsigned_at("successfulJobsHistoryLimit").unwrap_or(3),
        failed_jobs_history_limit: spec.unsigned_at("failedJobsHistoryLimit").unwrap_or(1),
    }
}
