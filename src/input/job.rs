//! The spec of a Job (pkg/apis/batch/validation).

use super::field::Field;
use super::known;
use crate::spec::JobSpec;

const DEFAULT_BACKOFF_LIMIT: u32 = 6;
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
    };
    spec.unsigned_at("ttlSecondsAfterFinished");
    check_indexes(spec, job);
    job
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
