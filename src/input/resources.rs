//! A container's requests and limits (`ValidateResourceRequirements`).

use super::field::Field;
use super::yaml::Node;
use crate::spec::{Quantity, Resources};

pub fn quantity(field: &Field<'_>) -> Option<Quantity> {
    match field.parse()? {
        Quantity(..0) => field.invalid("must be greater than or equal to 0"),
        quantity => Some(quantity),
    }
}

pub fn check_resources(container: &Field<'_>) {
    let resources = container.at("resources");
    let given = |key: &str| {
        let mut entries = resources
            .get(key)
            .map(|list| list.entries())
            .unwrap_or_default();
        entries.retain(|(_, amount)| !amount.node.is_null());
        entries
    };
    for (_, limit) in given("limits") {
        quantity(&limit);
    }
    for (name, request) in given("requests") {
        let limit = resources.node.text_at(&["limits", name]);
        if let Some(requested) = quantity(&request)
            && let Some(limit) = limit
            && limit.parse().is_ok_and(|limit| requested > limit)
        {
            request.invalid::<()>(format!(
                "must be less than or equal to {name} limit of {limit}"
            ));
        }
    }
}

/// A missing request defaults to the limit.
fn requests_of(holder: &Node) -> Resources {
    let amount = |name| {
        let text = holder
            .text_at(&["resources", "requests", name])
            .or(holder.text_at(&["resources", "limits", name]));
        text.and_then(|text| text.parse().ok()).unwrap_or_default()
    };
    Resources {
        cpu: amount("cpu"),
        memory: amount("memory"),
    }
}

/// `PodRequests`: the most that is ever running at once.
pub fn pod_requests(pod: &Node) -> Resources {
    let list = |key| pod.get(key).map_or(&[][..], Node::items);
    let mut running = Resources::default();
    let mut peak = requests_of(pod);
    for init in list("initContainers") {
        if init.text_at(&["restartPolicy"]) == Some("Always") {
            running = running.plus(requests_of(init));
        } else {
            peak = peak.max(running.plus(requests_of(init)));
        }
    }
    let all = list("containers").iter().map(requests_of);
    peak.max(all.fold(running, Resources::plus))
}
