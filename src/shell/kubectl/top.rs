//! `kubectl top pods`. It gives what is used at this moment, where a real one is up to a minute behind.

use super::flags::Flags;
use super::targets;
use crate::shell::objects::json::{items, word};
use crate::shell::objects::{Object, Store};
use crate::shell::{Context, Done, not_simulated};
use crate::view::table::aligned;

const UNKNOWN: &str = "<unknown>";

/// Each running container's name, cores and bytes, where its app says what it spends.
fn usage(pod: &Object, store: &Store) -> Vec<(String, Option<f64>, Option<f64>)> {
    let key = store
        .state
        .pods
        .keys()
        .find(|it| it.name == pod.id.name && it.namespace == pod.id.namespace);
    let statuses = ["initContainerStatuses", "containerStatuses"]
        .iter()
        .flat_map(|list| items(&pod.json["status"][list]));
    let each = statuses
        .filter(|it| it["state"]["running"].is_object())
        .map(|status| {
            let own = key.and_then(|key| {
                store
                    .state
                    .usage_of(key, store.now)
                    .find(|(it, _)| status["name"] == *it.container)
            });
            let cpu = own
                .as_ref()
                .and_then(|(usage, used)| usage.cpu.map(|_| used.cpu));
            (
                word(&status["name"]),
                cpu,
                own.and_then(|(usage, used)| usage.memory.map(|_| used.memory)),
            )
        });
    each.collect()
}

fn cells(cores: Option<f64>, bytes: Option<f64>) -> [String; 2] {
    let cores = cores.map(|cores| format!("{}m", ((cores * 1e6).round() / 1000.0).ceil()));
    [
        cores,
        bytes.map(|bytes| format!("{}Mi", bytes as u64 >> 20)),
    ]
    .map(|cell| cell.unwrap_or(UNKNOWN.to_owned()))
}

pub fn top(flags: &Flags, cx: &mut Context<'_>) -> Done {
    if !flags
        .words
        .first()
        .is_some_and(|kind| ["pod", "pods", "po"].contains(&kind.as_str()))
    {
        return Err(not_simulated("any `kubectl top` but `top pods`"));
    }
    let targets = targets::read(&flags.words, flags, cx)?;
    let by_container = flags.has("containers");
    let names: &[&str] = if by_container {
        &["POD", "NAME"]
    } else {
        &["NAME"]
    };
    let headings = [&["NAMESPACE"], names, &["CPU(cores)", "MEMORY(bytes)"]].concat();
    let mut rows: Vec<Vec<String>> = vec![headings.into_iter().map(str::to_owned).collect()];
    let pods = targets::find(&targets, flags, cx)?;
    for pod in &pods {
        let (used, first) = (
            usage(pod, &cx.session.store),
            [pod.id.namespace.clone(), pod.id.name.clone()],
        );
        if by_container {
            rows.extend(
                used.into_iter().map(|(name, cores, bytes)| {
                    [&first[..], &[name], &cells(cores, bytes)].concat()
                }),
            );
        } else if !used.is_empty() {
            rows.push(
                [
                    first,
                    cells(
                        used.iter().map(|it| it.1).sum(),
                        used.iter().map(|it| it.2).sum(),
                    ),
                ]
                .concat(),
            );
        }
    }
    match rows.len() {
        _ if cx.out.has_failed() => return Ok(()),
        1 if pods.is_empty() => {
            cx.out.warn(targets::none_found(&targets));
            return Ok(());
        }
        1 => return Err("error: metrics not available yet".to_owned()),
        _ => {}
    }
    let skipped = usize::from(!flags.has("all-namespaces"));
    let shown: Vec<Vec<String>> = rows[usize::from(flags.has("no-headers"))..]
        .iter()
        .map(|row| row[skipped..].to_vec())
        .collect();
    cx.out.print(&aligned(&shown, ""));
    for (column, resource, setting) in [
        (2, "CPU", "cpu={idle: 20m}"),
        (1, "memory", "memory={start: 100Mi}"),
    ] {
        if rows.iter().any(|row| row[row.len() - column] == UNKNOWN) {
            cx.out.note(format!(
                "nothing says how much {resource} that app uses. Say so, as in: set {setting}"
            ));
        }
    }
    Ok(())
}
