//! A Job's `podFailurePolicy` and `successPolicy` (`validatePodFailurePolicy`, `validateSuccessPolicy`).

use std::ops::RangeInclusive;

use super::known;
use super::names::check_key;
use crate::input::document::field::Field;
use crate::spec::{
    ConditionStatus, ConditionType, FailureAction, FailureMatch, FailureRule, JobPolicies, JobSpec,
    PodSpec, SuccessRule,
};

const MOST_RULES: usize = 20;
const MOST_EXIT_CODES: usize = 255;

pub fn job_policies(spec: &Field<'_>, job: JobSpec, pod: &PodSpec) -> JobPolicies {
    let rules = |key: &str| match spec.get(key) {
        Some(policy) => at_most(MOST_RULES, known::JOB_POLICY.check(&policy), "rules"),
        None => Vec::new(),
    };
    let failure = rules("podFailurePolicy");
    let success = if job.is_indexed {
        rules("successPolicy")
    } else {
        Vec::new()
    };
    if job.is_indexed
        && success.is_empty()
        && let Some(policy) = spec.get("successPolicy")
    {
        policy.at("rules").error("Required value: at least one rules must be specified when the successPolicy is specified");
    }
    let completions = job.completions.unwrap_or(0);
    JobPolicies {
        failure: failure
            .iter()
            .filter_map(|rule| failure_rule(rule, job, pod))
            .collect(),
        success: success
            .iter()
            .filter_map(|rule| success_rule(rule, completions))
            .collect(),
    }
}

fn at_most<'a>(most: usize, holder: &Field<'a>, key: &str) -> Vec<Field<'a>> {
    let items = holder.list(key);
    if items.len() > most {
        holder.at(key).error(format!(
            "Too many: {}: must have at most {most} items",
            items.len()
        ));
    }
    items
}

fn failure_rule(rule: &Field<'_>, job: JobSpec, pod: &PodSpec) -> Option<FailureRule> {
    let action = known::FAILURE_RULE.check(rule).require("action")?.word()?;
    if action == FailureAction::FailIndex && job.backoff_limit_per_index.is_none() {
        return rule
            .at("action")
            .invalid("requires the backoffLimitPerIndex to be set");
    }
    let conditions = at_most(MOST_RULES, rule, "onPodConditions");
    let on = match (rule.get("onExitCodes"), conditions.is_empty()) {
        (Some(codes), true) => exit_codes(&codes, pod)?,
        (None, false) => {
            FailureMatch::PodConditions(conditions.iter().filter_map(pattern).collect())
        }
        (Some(_), false) => {
            return rule
                .invalid("specifying both OnExitCodes and OnPodConditions is not supported");
        }
        (None, true) => {
            return rule.invalid("specifying one of OnExitCodes and OnPodConditions is required");
        }
    };
    Some(FailureRule { action, on })
}

fn pattern(field: &Field<'_>) -> Option<(ConditionType, ConditionStatus)> {
    let kind = field.require("type")?;
    check_key(&kind, kind.string()?);
    let status = match field.given("status") {
        Some(status) => status.string().and_then(|_| status.word())?,
        None => ConditionStatus::True,
    };
    Some((kind.text()?.into(), status))
}

fn exit_codes(field: &Field<'_>, pod: &PodSpec) -> Option<FailureMatch> {
    let is_in = known::ON_EXIT_CODES
        .check(field)
        .require("operator")?
        .one_of(&["In", "NotIn"])?
        == "In";
    let container = field.string_at("containerName");
    if container.is_some_and(|name| pod.containers.iter().all(|each| each.name != name)) {
        return field
            .at("containerName")
            .invalid("must be one of the container or initContainer names in the pod template");
    }
    let mut values = Vec::new();
    for item in at_most(MOST_EXIT_CODES, field, "values") {
        let code = item.between(i32::MIN.into(), i32::MAX.into())? as i32;
        if is_in && code == 0 {
            return item.invalid("must not be 0 for the In operator");
        }
        if values.contains(&code) {
            item.duplicate();
        }
        values.push(code);
    }
    if values.is_empty() {
        return field.at("values").invalid("at least one value is required");
    }
    if !values.is_sorted() {
        return field.at("values").invalid("must be ordered");
    }
    Some(FailureMatch::ExitCodes {
        container: container.map(str::to_owned),
        is_in,
        values,
    })
}

fn success_rule(rule: &Field<'_>, completions: u32) -> Option<SuccessRule> {
    let count = known::SUCCESS_RULE
        .check(rule)
        .unsigned_at("succeededCount");
    let indexes = match rule.get("succeededIndexes") {
        Some(field) => match index_ranges(field.string()?, completions) {
            Ok(ranges) => ranges,
            Err(problem) => {
                return field.invalid(format!("error parsing succeededIndexes: {problem}"));
            }
        },
        None if count.is_some() => Vec::from_iter(completions.checked_sub(1).map(|last| 0..=last)),
        None => return rule.reject(
            "Required value: at least one of succeededCount or succeededIndexes must be specified",
        ),
    };
    let listed: u32 = indexes
        .iter()
        .map(|range| range.end() - range.start() + 1)
        .sum();
    if count > Some(completions) {
        return rule.at("succeededCount").invalid(format!(
            "must be less than or equal to {completions} (the number of specified completions)"
        ));
    }
    if count > Some(listed) {
        return rule.at("succeededCount").invalid(format!("must be less than or equal to {listed} (the number of indexes in the specified succeededIndexes field)"));
    }
    Some(SuccessRule {
        indexes,
        count: count.unwrap_or(listed),
    })
}

/// `validateIndexesFormat`, of text such as `1,3-5,7`.
fn index_ranges(text: &str, completions: u32) -> Result<Vec<RangeInclusive<u32>>, String> {
    let mut last = None;
    let mut next = |text: &str| -> Result<u32, String> {
        let index = text
            .parse()
            .map_err(|_| format!("cannot convert string to integer for index: \"{text}\""))?;
        if index >= completions {
            return Err(format!("too large index: \"{text}\""));
        }
        match last.replace(index) {
            Some(previous) if previous >= index => Err(format!(
                "non-increasing order, previous: {previous}, current: {index}"
            )),
            _ => Ok(index),
        }
    };
    let mut ranges = Vec::new();
    for part in text.split_terminator(',') {
        ranges.push(match part.split_once('-') {
            Some((from, to)) => next(from)?..=next(to)?,
            None => next(part).map(|index| index..=index)?,
        });
    }
    Ok(ranges)
}
