//! Which rule of `podFailurePolicy` a failed pod meets (pod_failure_policy.go).

use crate::kubelet::Pod;
use crate::spec::{FailureAction, FailureMatch, FailureRule};
use crate::trace::Phase;

/// What the first rule that matches says.
pub struct RuleMatch {
    pub action: FailureAction,
    /// For the event of a Job that fails by it.
    pub message: String,
}

pub fn match_pod_failure_policy(rules: &[FailureRule], pod: &Pod) -> Option<RuleMatch> {
    let summary = pod.summary();
    if summary.phase != Phase::Failed && !summary.gone {
        return None;
    }
    rules.iter().enumerate().find_map(|(index, rule)| {
        let what = matched(&rule.on, pod)?;
        Some(RuleMatch {
            action: rule.action,
            message: format!("{what} matching {} rule at index {index}", rule.action),
        })
    })
}

/// What about the pod matches, in the controller's words.
fn matched(on: &FailureMatch, pod: &Pod) -> Option<String> {
    let id = pod.id();
    let name = format!("{}/{}", id.namespace, id.name);
    match on {
        FailureMatch::ExitCodes {
            container,
            is_in,
            values,
        } => {
            let (failed, code) = pod.exit_codes().find(|(own, code)| {
                container.as_ref().is_none_or(|wanted| wanted == own)
                    && *code != 0
                    && values.contains(code) == *is_in
            })?;
            Some(format!(
                "Container {failed} for pod {name} failed with exit code {code}"
            ))
        }
        FailureMatch::PodConditions(patterns) => {
            let conditions = pod.conditions();
            let condition = conditions
                .iter()
                .find(|each| patterns.contains(&(each.kind.clone(), each.status)))?;
            Some(format!("Pod {name} has condition {}", condition.kind))
        }
    }
}
