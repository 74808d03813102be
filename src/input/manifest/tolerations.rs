//! A pod's tolerations (`ValidateTolerations`).

use super::names::check_key;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{TaintEffect, Toleration, UNREACHABLE};

/// What admission gives a pod that does not say how long it tolerates an unreachable node.
const DEFAULT_SECONDS: Time = Time::secs(300);

/// With how long the pod stays on an unreachable node. `None` is for ever.
pub fn tolerations(pod: &Field<'_>) -> (Vec<Toleration>, Option<Time>) {
    let fields = pod.list("tolerations");
    let tolerations: Vec<Toleration> = fields.iter().map(toleration).collect();
    let applies = |toleration: &Toleration| toleration.matches(UNREACHABLE, TaintEffect::NoExecute);
    let seconds = match tolerations.iter().position(applies) {
        Some(place) => fields[place]
            .get("tolerationSeconds")
            .and_then(|seconds| seconds.integer())
            .map(|seconds| Time::secs(seconds.clamp(0, i32::MAX.into()))),
        None => Some(DEFAULT_SECONDS),
    };
    (tolerations, seconds)
}

fn toleration(field: &Field<'_>) -> Toleration {
    let key = field.string_at("key").unwrap_or_default();
    let value = field.string_at("value").unwrap_or_default();
    let effect = field.word_at("effect");
    let operator = field.given("operator");
    let exists =
        operator.and_then(|operator| operator.one_of(&["Equal", "Exists"])) == Some("Exists");
    if !key.is_empty() {
        check_key(&field.at("key"), key);
    } else if !exists {
        field.at("operator").invalid::<()>(
            "operator must be Exists when `key` is empty, which means \"match all values and all keys\"",
        );
    }
    if exists && !value.is_empty() {
        field
            .at("operator")
            .invalid::<()>("value must be empty when `operator` is 'Exists'");
    }
    if field.get("tolerationSeconds").is_some() && effect != Some(TaintEffect::NoExecute) {
        field
            .at("effect")
            .invalid::<()>("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    Toleration {
        key: key.to_owned(),
        value: (!exists).then(|| value.to_owned()),
        effect,
    }
}
