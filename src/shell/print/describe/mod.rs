//! `kubectl describe`, from an object's JSON. It leaves out the lines of what podsim does not model.

mod others;
mod page;
mod pod;
mod workload;

use self::page::Page;
use crate::shell::objects::{Object, Store};
use crate::view::live::all_at;

pub fn describe(object: &Object, store: &Store) -> String {
    let mut page = Page::default();
    page.field(0, "Name", &object.id.name);
    if object.kind.is_namespaced() {
        page.field(0, "Namespace", &object.id.namespace);
    }
    let write = match &*object.id.kind {
        "namespace" => return others::namespace(page, object),
        "endpoints" => others::endpoints,
        "pod" => pod::pod,
        "deployment" => workload::deployment,
        "replicaset" | "replicationcontroller" => workload::replica_set,
        "statefulset" => workload::stateful_set,
        "daemonset" => workload::daemon_set,
        "job" => workload::job,
        "cronjob" => workload::cron_job,
        "service" => others::service,
        "endpointslice" => others::endpoint_slice,
        "horizontalpodautoscaler" => others::autoscaler,
        "poddisruptionbudget" => others::budget,
        "node" => others::node,
        _ => others::any,
    };
    write(&mut page, object, store);
    let events = store.events_of(object);
    match events.split_first() {
        Some((headings, rows @ [_, ..])) => {
            let rows = rows.iter().map(|row| all_at(row, store.now));
            page.table("Events", &all_at(headings, store.now), rows);
        }
        _ => page.field(0, "Events", "<none>"),
    }
    page.render()
}
