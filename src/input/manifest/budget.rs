//! A PodDisruptionBudget (pkg/apis/policy/validation).

use super::bundle::Draft;
use super::controller::share;
use super::known;
use super::names::check_labels_and_annotations;
use super::selector::label_selector;
use crate::input::document::diagnostic::{Diagnostic, Diagnostics};
use crate::input::document::field::Field;
use crate::spec::{Budget, Demand};

pub fn budget(draft: &Draft, log: &Diagnostics) -> Budget {
    let root = Field::root(&draft.node, log);
    // Its name is held to no more than being one segment of a path.
    if let Some(metadata) = root.require("metadata") {
        check_labels_and_annotations(known::METADATA.check(&metadata));
        if draft.id.name.is_empty() {
            metadata
                .at("name")
                .error("Required value: name or generateName is required");
        }
    }
    let spec = root.at("spec");
    if !spec.is_absent {
        known::BUDGET.check(&spec);
    }
    let least = spec.get("minAvailable");
    let most = spec.get("maxUnavailable");
    let demand = match (&least, &most) {
        (Some(_), Some(most)) => {
            let message = "spec: Invalid value: minAvailable and maxUnavailable cannot be both set";
            log.add(
                Diagnostic::error(message)
                    .at(most.key_origin)
                    .help("keep one of them".to_owned()),
            );
            None
        }
        (Some(least), None) => share(least).map(Demand::MinAvailable),
        (None, Some(most)) => share(most).map(Demand::MaxUnavailable),
        (None, None) => None,
    };
    let policy = spec
        .get("unhealthyPodEvictionPolicy")
        .and_then(|policy| policy.one_of(&["AlwaysAllow", "IfHealthyBudget"]));
    Budget {
        id: draft.id.clone(),
        selector: spec
            .get("selector")
            .map(|selector| label_selector(&selector)),
        demand: demand.unwrap_or(Demand::Unset),
        always_allows_unhealthy: policy == Some("AlwaysAllow"),
        origin: least.or(most).unwrap_or(spec).node.origin.clone(),
    }
}
