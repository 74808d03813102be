//! The requests and limits of a pod and of its containers (`ValidateResourceRequirements`).

use super::names::check_key;
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::spec::{Amounts, ByResource, Origin, Quantity, Traits};

const HUGE_PAGES: &str = "hugepages-";
const ONE: Quantity = Quantity(1000);

/// YAML reads an unquoted `1_000` or `0x10` as a number before the API server sees it.
fn amount(node: &Node) -> Option<Quantity> {
    let as_written = node.text()?.parse().ok();
    as_written.or_else(|| node.number()?.to_string().parse().ok())
}

pub fn quantity(field: &Field<'_>) -> Option<Quantity> {
    match amount(field.node).or_else(|| field.parse())? {
        Quantity(..0) => field.invalid("must be greater than or equal to 0"),
        quantity => Some(quantity),
    }
}

/// `IsExtendedResourceName`: one of a device plugin's, such as a GPU.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// The entries of a container's or a pod's `requests` or `limits`.
fn given<'a>(holder: &Field<'a>, list: &str) -> Vec<(&'a str, Field<'a>)> {
    let list = holder.at("resources").get(list);
    let mut entries = list.map(|list| list.entries()).unwrap_or_default();
    entries.retain(|(_, amount)| !amount.node.is_null());
    entries
}

/// `validateContainerResourceName` and `ValidateResourceQuantityValue`.
fn check_entry(name: &str, field: &Field<'_>) {
    check_key(field, name);
    let Some(amount) = quantity(field) else {
        return;
    };
    if let Some(size) = name.strip_prefix(HUGE_PAGES) {
        if !size.parse().is_ok_and(|size| amount.is_multiple_of(size)) {
            field.invalid::<()>(format!("is not positive integer multiple of {name}"));
        }
    } else if !name.contains('/') && !["cpu", "memory", "ephemeral-storage"].contains(&name) {
        field.error_with(
            format!("Invalid value: \"{name}\": must be a standard resource for containers"),
            "write cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME".to_owned(),
        );
    } else if is_extended(name) && name.starts_with("requests.") {
        field.error(format!(
            "Invalid value: \"{name}\": doesn't follow extended resource name standard"
        ));
    } else if is_extended(name) && !amount.is_multiple_of(ONE) {
        field.invalid::<()>("must be an integer");
    }
}

/// Validates the `resources` of a container, or a pod's own.
pub fn check_resources(holder: &Field<'_>) {
    let (limits, requests) = (given(holder, "limits"), given(holder, "requests"));
    for (name, field) in limits.iter().chain(&requests) {
        check_entry(name, field);
    }
    let names = || limits.iter().chain(&requests).map(|(name, _)| *name);
    if names().any(|name| name.starts_with(HUGE_PAGES))
        && !names().any(|name| ["cpu", "memory"].contains(&name))
    {
        holder
            .at("resources")
            .error("Forbidden: HugePages require cpu or memory");
    }
    let limits: std::collections::BTreeMap<_, _> = limits.into_iter().collect();
    for (name, request) in &requests {
        let may_overcommit = !is_extended(name) && !name.starts_with(HUGE_PAGES);
        let Some(limit) = limits.get(name) else {
            if !may_overcommit {
                request.error_with(
                    "Required value: Limit must be set for non overcommitable resources",
                    format!("give {name} the same amount under `limits`"),
                );
            }
            continue;
        };
        let written = limit.node.text().unwrap_or_default();
        match amount(request.node).zip(amount(limit.node)) {
            Some((requested, most)) if !may_overcommit && requested != most => {
                request.invalid(format!("must be equal to {name} limit of {written}"))
            }
            Some((requested, most)) if requested > most => request.invalid(format!(
                "must be less than or equal to {name} limit of {written}"
            )),
            _ => Some(()),
        };
    }
}

/// `validatePodResources`: a pod's own must cover its containers'.
pub fn check_pod_resources(pod: &Field<'_>) {
    check_resources(pod);
    let of_containers = containers_requests(pod.node);
    let own_requests = listed(pod.node, "requests");
    for list in ["requests", "limits"] {
        for (name, field) in given(pod, list) {
            let Some(own) = amount(field.node) else {
                continue;
            };
            let exceeds = |container: &Node| listed(container, "limits").get(name) > Some(&own);
            if !["cpu", "memory"].contains(&name) && !name.starts_with(HUGE_PAGES) {
                field.error(format!(
                    "Unsupported value: \"{name}\": supported values: \"cpu\", \"hugepages-\", \"memory\""
                ));
            } else if of_containers.get(name) > Some(&own)
                && (list == "requests" || !own_requests.contains_key(name))
            {
                field
                    .invalid::<()>("must be greater than or equal to aggregate container requests");
            } else if list == "limits" && items(pod.node, "containers").iter().any(exceeds) {
                field.invalid::<()>("must be greater than or equal to the limit of each container");
            }
        }
    }
}

fn items<'a>(pod: &'a Node, list: &str) -> &'a [Node] {
    pod.get(list).map_or(&[], Node::items)
}

fn amounts(list: Option<&Node>) -> Amounts {
    let entries = list.map_or(&[][..], Node::entries).iter();
    entries
        .filter_map(|(name, value)| Some((name.text()?.to_owned(), amount(value)?)))
        .collect()
}

/// The `requests` or the `limits` of a container or a pod, as they are written.
pub fn listed(holder: &Node, list: &str) -> Amounts {
    amounts(holder.at(&["resources", list]))
}

fn combined(mut all: Amounts, more: Amounts, each: fn(i128, i128) -> i128) -> Amounts {
    for (name, amount) in more {
        let entry = all.entry(name).or_default();
        entry.0 = each(entry.0, amount.0);
    }
    all
}

/// `AggregateContainerRequests`: the most that is ever running at once.
fn containers_requests(pod: &Node) -> Amounts {
    // A missing request defaults to the limit.
    let with = |running, container: &Node| {
        let own = combined(
            listed(container, "limits"),
            listed(container, "requests"),
            |_, request| request,
        );
        combined(running, own, i128::saturating_add)
    };
    let (mut running, mut peak) = (Amounts::new(), Amounts::new());
    for init in items(pod, "initContainers") {
        if init.text_at(&["restartPolicy"]) == Some("Always") {
            running = with(running, init);
        } else {
            peak = combined(peak, with(running.clone(), init), i128::max);
        }
    }
    combined(
        peak,
        items(pod, "containers").iter().fold(running, with),
        i128::max,
    )
}

/// `PodRequests`. A pod's own limit stands in only for a request that neither it nor a container
/// has (`defaultPodRequests`).
pub fn pod_requests(pod: &Node, traits: Traits) -> Amounts {
    let mut requests = containers_requests(pod);
    if traits.pod_level_resources {
        for (name, limit) in listed(pod, "limits") {
            requests.entry(name).or_insert(limit);
        }
        requests.extend(listed(pod, "requests"));
    }
    combined(requests, amounts(pod.get("overhead")), i128::saturating_add)
}

/// The CPU and the memory among the `requests` or the `limits` of a container or a pod.
fn by_resource(holder: &Node, list: &str) -> ByResource {
    let thousandths = |name| {
        let given = amount(holder.at(&["resources", list, name])?)?;
        Some(given.0.max(0).unsigned_abs())
    };
    let capped = |amount: u128| u64::try_from(amount).unwrap_or(u64::MAX);
    ByResource {
        cpu: thousandths("cpu").map(capped),
        memory: thousandths("memory").map(|amount| capped(amount.div_ceil(1000))),
    }
}

/// A limit of 0 is none.
pub fn limits_of(holder: &Node) -> ByResource {
    let ByResource { cpu, memory } = by_resource(holder, "limits");
    ByResource {
        cpu: cpu.filter(|&limit| limit > 0),
        memory: memory.filter(|&limit| limit > 0),
    }
}

/// The API server makes a missing request the same as its limit.
pub fn requests_of(holder: &Node) -> ByResource {
    by_resource(holder, "requests").or(by_resource(holder, "limits"))
}

/// Those that a pod has of its own, which count from Kubernetes 1.34.
pub fn own_requests(pod: &Node, traits: Traits) -> ByResource {
    if traits.pod_level_resources {
        by_resource(pod, "requests")
    } else {
        ByResource::default()
    }
}

/// Where a container's memory limit is written, if it is 2Mi or less, as `512m` is for `512Mi`. The
/// runtime's own process does not fit in that. A limit of 0 is none.
pub fn useless_memory_limit(container: &Node) -> Option<Origin> {
    let limit = container.at(&["resources", "limits", "memory"])?;
    (1..=ONE.0 << 21)
        .contains(&amount(limit)?.0)
        .then(|| limit.origin.clone())
}
