//! `kubectl cordon`, `uncordon` and `drain`.

use serde_json::json;

use super::flags::Flags;
use super::{PATIENCE, targets};
use crate::shell::objects::json::items;
use crate::shell::objects::kinds::Kind;
use crate::shell::objects::{Object, Store};
use crate::shell::reply::Streams;
use crate::shell::{Context, Done};
use crate::spec::DEFAULT_NAMESPACE;
use crate::trace::{Body, NodeChange, NodeStep, Record};

fn nodes(verb: &str, flags: &Flags, cx: &mut Context<'_>) -> Done<Vec<Object>> {
    if flags.words.is_empty() && flags.get("selector").is_none() {
        return Err(flags.usage_error(&format!("USAGE: {verb} NODE [flags]")));
    }
    let names = flags
        .words
        .iter()
        .map(|word| word.rsplit('/').next().unwrap_or_default().to_owned());
    let words: Vec<String> = ["nodes".to_owned()].into_iter().chain(names).collect();
    targets::find(&targets::read(&words, flags, cx)?, flags, cx)
}

fn set_cordon(node: &Object, verb: &str, cx: &mut Context<'_>) -> Done {
    if (node.json["spec"]["unschedulable"] == true) == (verb == "cordon") {
        cx.out.say(format!("{} already {verb}ed", node.title()));
        return Ok(());
    }
    cx.act(json!({verb: node.id.name}))?;
    cx.out.say(format!("{} {verb}ed", node.title()));
    Ok(())
}

pub fn cordon(flags: &Flags, cx: &mut Context<'_>) -> Done {
    nodes("cordon", flags, cx)?
        .iter()
        .try_for_each(|node| set_cordon(node, "cordon", cx))
}

pub fn uncordon(flags: &Flags, cx: &mut Context<'_>) -> Done {
    nodes("uncordon", flags, cx)?
        .iter()
        .try_for_each(|node| set_cordon(node, "uncordon", cx))
}

type Test<'a> = &'a dyn Fn(&Object) -> bool;

/// `makeFilters`: what keeps the drain from beginning, and what it only warns of.
fn objections(node: &str, flags: &Flags, store: &Store) -> (Vec<String>, Vec<String>) {
    let mut pods = store.list(&Kind::of("pod"), None, None);
    let is_static = |pod: &Object| pod.spec.as_ref().is_some_and(|spec| spec.is_static_pod());
    pods.retain(|pod| {
        pod.json["spec"]["nodeName"] == node
            && !is_static(pod)
            && !["Succeeded", "Failed"]
                .iter()
                .any(|it| pod.json["status"]["phase"] == *it)
    });
    let is_of_daemon_set = |pod: &Object| {
        pod.controller()
            .is_some_and(|owner| owner.starts_with("DaemonSet/"))
    };
    let has_storage = |pod: &Object| {
        !is_of_daemon_set(pod)
            && items(&pod.json["spec"]["volumes"])
                .iter()
                .any(|it| it.get("emptyDir").is_some())
    };
    let filters: [(Test<'_>, _, _, _); 3] = [
        (
            &|pod| pod.controller().is_none(),
            "force",
            "cannot delete Pods that declare no controller (use --force to override)",
            Some("deleting Pods that declare no controller"),
        ),
        (
            &is_of_daemon_set,
            "ignore-daemonsets",
            "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
            Some("ignoring DaemonSet-managed Pods"),
        ),
        (
            &has_storage,
            "delete-emptydir-data",
            "Pods with local storage (use --delete-emptydir-data to override)",
            None,
        ),
    ];
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for (applies, flag, error, warning) in filters {
        let names: Vec<String> = pods
            .iter()
            .filter(|pod| applies(pod))
            .map(|pod| format!("{}/{}", pod.id.namespace, pod.id.name))
            .collect();
        match names.join(", ") {
            names if names.is_empty() => {}
            names if flags.has(flag) => {
                warnings.extend(warning.map(|warning| format!("{warning}: {names}")))
            }
            names => errors.push(format!("cannot delete {error}: {names}")),
        }
    }
    (errors, warnings)
}

fn joined(errors: &[String]) -> String {
    if let [only] = errors {
        only.clone()
    } else {
        format!("[{}]", errors.join(", "))
    }
}

fn failure(node: &str, errors: &[String]) -> String {
    let (all, each) = (joined(errors), errors.join("\n"));
    format!(
        "error: unable to drain node \"{node}\" due to error: {all}, continuing command...\nThere are pending nodes to be drained:\n {node}\n{each}"
    )
}

/// Prints a step of a drain. Returns whether that was its last.
fn tell(change: &NodeChange, out: &mut Streams) -> bool {
    let (namespace, pod) = change
        .pod
        .split_once('/')
        .unwrap_or((DEFAULT_NAMESPACE, &change.pod));
    match change.what {
        NodeStep::Evicting => out.say(format!("evicting pod {namespace}/{pod}")),
        NodeStep::Refused => out.warn(format!(
            "error when evicting pods/\"{pod}\" -n \"{namespace}\" (will retry after 5s): {}",
            change.message
        )),
        NodeStep::Evicted => out.say(format!("pod/{pod} evicted")),
        NodeStep::Drained => out.say(format!("node/{} drained", change.node)),
        NodeStep::DrainFailed => {
            let listed = change
                .message
                .trim_matches(['[', ']'])
                .replace(", error when", "\nerror when");
            let errors: Vec<String> = listed.lines().map(str::to_owned).collect();
            out.warn(format!(
                "There are pending pods in node \"{}\" when an error occurred: {}",
                change.node, change.message
            ));
            errors
                .iter()
                .filter_map(|error| error.split('"').nth(1))
                .for_each(|pod| out.warn(format!("pod/{pod}")));
            out.fail(&failure(&change.node, &errors));
        }
        _ => {}
    }
    matches!(change.what, NodeStep::Drained | NodeStep::DrainFailed)
}

pub fn drain(flags: &Flags, cx: &mut Context<'_>) -> Done {
    let timeout = flags.timeout("timeout")?;
    let nodes = nodes("drain", flags, cx)?;
    nodes
        .iter()
        .try_for_each(|node| set_cordon(node, "cordon", cx))?;
    for name in nodes.iter().map(|node| &node.id.name) {
        let (errors, warnings) = objections(name, flags, &cx.session.store);
        if !errors.is_empty() {
            return Err(failure(name, &errors));
        } else if !warnings.is_empty() {
            cx.out.warn(format!("Warning: {}", warnings.join("; ")));
        }
        let patience = timeout.unwrap_or(PATIENCE);
        cx.act(
            json!({"drain": name, "force": flags.has("force"), "timeout": patience.to_string()}),
        )?;
        let (out, deadline) = (&mut cx.out, cx.session.store.now + patience);
        let mut is_interrupted = false;
        let mut look = |change: &NodeChange, is_at_deadline: bool| {
            is_interrupted |=
                change.what == NodeStep::DrainFailed && timeout.is_none() && is_at_deadline;
            change.node == *name && (is_interrupted || tell(change, out))
        };
        let is_over = cx
            .session
            .store
            .node_changes()
            .any(|change| look(change, false));
        if !is_over {
            cx.session.advance(deadline, &mut |_, record: &Record| matches!(&record.body, Body::Node(change) if look(change, record.t == deadline)))?;
        }
        if is_interrupted {
            cx.give_up();
            return Ok(());
        }
    }
    Ok(())
}
