//! A container of a pod spec.

use super::names::Syntax;
use std::collections::BTreeSet;

use super::pod::PodContext;
use super::resources::{limits_of, requests_of, useless_memory_limit};
use super::{config, handler, known};
use crate::input::document::field::Field;
use crate::input::document::yaml::Node;
use crate::kernel::Time;
use crate::spec::{
    Container, ContainerPort, Port, ProbeKind, Protocol, PullPolicy, RestartPolicy, RestartRule,
    Role, RuleAction, Version, Word,
};

/// The name that Knative gives a container without one.
pub const UNNAMED: &str = "user-container";

pub fn container(field: &Field<'_>, is_init: bool, grace: Time, context: PodContext) -> Container {
    known::CONTAINER.check_unless_custom(field, context.custom);
    let required = |key: &str| {
        if context.custom {
            field.get(key)
        } else {
            field.require(key)
        }
    };
    let image = required("image")
        .and_then(|image| image.string())
        .unwrap_or_default();
    let restart_policy = field.word_at("restartPolicy");
    let role = match restart_policy {
        _ if !is_init => Role::Regular,
        Some(RestartPolicy::Always) => Role::Sidecar,
        _ => Role::Init,
    };
    let ports = ports(field);
    let fallback = context
        .custom
        .then(|| ports.first().map_or(8080, |port| port.container_port));
    let long_running = |key: &str| {
        let help = "remove it, or make this a sidecar with `restartPolicy: Always`";
        let forbid = |it: &Field<'_>| {
            it.error_with(
                "Forbidden: may not be set for init containers without restartPolicy=Always",
                help.to_owned(),
            )
        };
        field.get(key).inspect(|it| {
            if role == Role::Init {
                forbid(it)
            }
        })
    };
    let probe =
        |kind: ProbeKind| handler::probe(&long_running(&format!("{kind}Probe"))?, kind, fallback);
    let lifecycle =
        long_running("lifecycle").inspect(|lifecycle| _ = known::LIFECYCLE.check(lifecycle));
    let hook = |key: &str| {
        handler::hook(
            &lifecycle.as_ref()?.get(key)?,
            grace,
            context.version.traits(),
        )
    };
    let container = Container {
        name: required("name")
            .and_then(|name| Syntax::Label.check(&name))
            .unwrap_or(UNNAMED)
            .to_owned(),
        role,
        image: image.to_owned(),
        image_pull_policy: field
            .word_at("imagePullPolicy")
            .unwrap_or_else(|| default_pull_policy(image)),
        startup_probe: probe(ProbeKind::Startup),
        liveness_probe: probe(ProbeKind::Liveness),
        readiness_probe: probe(ProbeKind::Readiness),
        post_start: hook("postStart"),
        pre_stop: hook("preStop"),
        restart_policy,
        restart_policy_rules: restart_rules(field, restart_policy, role, context),
        config_refs: config::of_variables(field.node),
        mentioned_ports: ["command", "args", "env"]
            .iter()
            .filter_map(|key| field.node.get(key))
            .flat_map(numbers_in)
            .collect(),
        is_configured: ["command", "args", "volumeMounts", "envFrom"]
            .iter()
            .filter_map(|key| field.node.get(key))
            .any(|list| !list.items().is_empty()),
        requests: requests_of(field.node),
        limits: limits_of(field.node),
        useless_memory_limit: useless_memory_limit(field.node),
        origin: field.node.origin.clone(),
        ports,
    };
    // A port that has a mistake in it is left out, and may be the one that a probe names.
    if container.ports.len()
        == field
            .node
            .get("ports")
            .map_or(0, |ports| ports.items().len())
    {
        warn_of_undeclared_names(field, &container);
    }
    container
}

pub fn default_pull_policy(image: &str) -> PullPolicy {
    let (name, digest) = image.split_once('@').unzip();
    match name
        .unwrap_or(image)
        .rsplit('/')
        .next()
        .and_then(|last| last.split_once(':'))
    {
        Some((_, "latest")) => PullPolicy::Always,
        None if digest.is_none() => PullPolicy::Always,
        _ => PullPolicy::IfNotPresent,
    }
}

fn ports(container: &Field<'_>) -> Vec<ContainerPort> {
    let mut names = BTreeSet::new();
    let port = |field: &Field<'_>| {
        let name = known::PORT
            .check(field)
            .get("name")
            .filter(|name| name.node.text() != Some(""));
        let name = name.and_then(|field| {
            let name = handler::port_name(&field)?.to_owned();
            if names.insert(name.clone()) {
                Some(name)
            } else {
                field.reject(format!("Duplicate value: \"{name}\""))
            }
        });
        Some(ContainerPort {
            name: name.unwrap_or_default(),
            container_port: field.require("containerPort")?.port()?,
            protocol: field
                .node
                .text_at(&["protocol"])
                .and_then(Protocol::named)
                .unwrap_or_default(),
        })
    };
    container.list("ports").iter().filter_map(port).collect()
}

fn restart_rules(
    container: &Field<'_>,
    policy: Option<RestartPolicy>,
    role: Role,
    context: PodContext,
) -> Vec<RestartRule> {
    let rules = container.list("restartPolicyRules");
    if context.version.traits().refuses_container_restart_policy
        && !context.custom
        && role != Role::Sidecar
        && let Some(field) = container.given("restartPolicy")
    {
        let first = Version::first_with(|traits| traits.container_restart_rules);
        let problem = match role {
            Role::Regular => "Forbidden: may not be set for non-init containers",
            _ => "Unsupported value: supported values: \"Always\"",
        };
        field.error_with(
            problem,
            format!("remove it; it counts from Kubernetes {first}"),
        );
        return Vec::new();
    }
    if !context.version.traits().container_restart_rules {
        let first = Version::first_with(|traits| traits.container_restart_rules);
        let keys = ["restartPolicy", "restartPolicyRules"]
            .into_iter()
            .skip(usize::from(role == Role::Sidecar));
        for field in keys.filter_map(|key| container.get(key)) {
            field.warn(
                format!("Kubernetes {} drops this field", context.version),
                format!("it counts from {first}: --kubernetes {first}"),
            );
        }
        return Vec::new();
    }
    if role == Role::Sidecar
        && let Some(first) = rules.first()
    {
        let restarts_only_itself =
            |rule: &Field<'_>| rule.node.text_at(&["action"]) == Some("Restart");
        if !context
            .version
            .traits()
            .restart_all_containers_on_container_exits
        {
            first.error("Forbidden: restartPolicyRules are not allowed for init containers with restart policy Always");
        } else if let Some(rule) = rules.iter().find(|rule| restarts_only_itself(rule)) {
            rule.warn(
                "a sidecar restarts after every exit, so this rule changes nothing",
                None,
            );
        }
    }
    if !rules.is_empty() && policy.is_none() {
        container.require("restartPolicy");
    }
    if let Some(field) = container
        .get("restartPolicyRules")
        .filter(|_| rules.len() > 20)
    {
        field.error(format!(
            "Too many: {}: must have at most 20 items",
            rules.len()
        ));
    }
    let rule = |field: &Field<'_>| {
        let action = known::RULE.check(field).require("action")?;
        let action = if context
            .version
            .traits()
            .restart_all_containers_on_container_exits
        {
            action.word()?
        } else {
            action.one_of(&["Restart"])?;
            RuleAction::Restart
        };
        let codes = field.require("exitCodes")?;
        let exit_codes = codes
            .list("values")
            .iter()
            .filter_map(Field::integer)
            .map(|code| code as i32)
            .collect();
        Some(RestartRule {
            not_in: codes.require("operator")?.one_of(&["In", "NotIn"])? == "NotIn",
            exit_codes,
            action,
        })
    };
    rules.iter().filter_map(rule).collect()
}

fn numbers_in(node: &Node) -> Vec<u16> {
    let own = node
        .text()
        .unwrap_or_default()
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    let children = node
        .items()
        .iter()
        .chain(node.entries().iter().map(|entry| &entry.1));
    own.chain(children.flat_map(numbers_in)).collect()
}

fn warn_of_undeclared_names(field: &Field<'_>, container: &Container) {
    for (kind, probe) in container.probes() {
        let Some(port @ Port::Name(name)) = probe.handler.port() else {
            continue;
        };
        if let Some(field) = field
            .get(&format!("{kind}Probe"))
            .filter(|_| container.resolve(port).is_none())
        {
            let outcome = if kind == ProbeKind::Liveness {
                "it never restarts anything"
            } else {
                "the pod never becomes Ready"
            };
            let message = format!(
                "no port of this container is named \"{name}\", so the probe can never run and {outcome}"
            );
            field.warn(
                message,
                format!("add `name: {name}` to one of the container's ports, or use the number"),
            );
        }
    }
}
