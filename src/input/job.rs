//! The specs of Jobs and CronJobs (pkg/apis/batch/validation).

use super::field::Field;
use super::known;
use crate::spec::{JobSpec, ReplacementPolicy};

const DEFAULT_BACKOFF_LIMIT: u32 = 6;
const LONGEST_HOSTNAME: usize = 63;
const MOST_PARALLEL_INDEXES: u32 = 100_000;

pub fn job_spec(spec: &Field<'_>) -> JobSpec {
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
    };
    check_indexes(spec, job);
    check_policies(spec);
    job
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
pub fn check_cron_job(spec: &Field<'_>) {
    if let Some(schedule) = spec.require("schedule")
        && let Some(problem) = schedule.string().and_then(schedule_problem)
    {
        schedule.invalid::<()>(problem);
    }
    if let Some(policy) = spec.given("concurrencyPolicy") {
        policy.one_of(&["Allow", "Forbid", "Replace"]);
    }
    for key in [
        "startingDeadlineSeconds",
        "successfulJobsHistoryLimit",
        "failedJobsHistoryLimit",
    ] {
        spec.unsigned_at(key);
    }
    let job = spec.at("jobTemplate").at("spec");
    if let Some(selector) = job.get("selector") {
        selector.invalid::<()>("`selector` will be auto-generated");
    }
}

/// Kubernetes' dialect (robfig/cron `ParseStandard`).
fn schedule_problem(schedule: &str) -> Option<String> {
    const MACROS: [&str; 7] = [
        "@yearly",
        "@annually",
        "@monthly",
        "@weekly",
        "@daily",
        "@midnight",
        "@hourly",
    ];
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
    /// Each field's least and greatest value, and the names of its values.
    const FIELDS: [(usize, usize, &[&str]); 5] = [
        (0, 59, &[]),
        (0, 23, &[]),
        (1, 31, &[]),
        (1, 12, &MONTHS),
        (0, 6, &WEEKDAYS),
    ];

    if schedule.contains("TZ") {
        return Some("cannot use TZ or CRON_TZ in schedule, use timeZone field instead".to_owned());
    }
    if schedule.starts_with('@') {
        let is_known = MACROS.contains(&schedule) || schedule.starts_with("@every ");
        return (!is_known).then(|| format!("unrecognized descriptor: {schedule}"));
    }
    let fields: Vec<&str> = schedule.split_whitespace().collect();
    if fields.len() != FIELDS.len() {
        return Some(format!("expected exactly 5 fields, found {}", fields.len()));
    }
    for (field, (least, most, names)) in fields.into_iter().zip(FIELDS) {
        let value = |text: &str| {
            let named = names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(text));
            let value = named.map(|place| least + place).or(text.parse().ok());
            value.filter(|value| (least..=most).contains(value))
        };
        for part in field.split(',').filter(|part| !part.is_empty()) {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            let (from, to) = range.split_once('-').unwrap_or((range, range));
            let is_range =
                matches!(from, "*" | "?") || value(from).is_some() && value(from) <= value(to);
            if !is_range || !matches!(step.parse::<u32>(), Ok(1..)) {
                return Some(format!(
                    "`{part}` is not a value, a range or a step from {least} to {most}"
                ));
            }
        }
    }
    None
}
