//! `kubectl get` at a moment.

use std::collections::BTreeMap;

use super::live::{Live, Part, all_at, since, text};
use super::table::{Columns, aligned};
use crate::kernel::Time;
use crate::spec::{ConditionType, Controller, ObjectId, printable};
use crate::trace::{
    Age, AutoscalerStatus, BudgetStatus, ClusterState, CronStatus, Header, Of, Row, WorkloadStatus,
};

pub const POD_COLUMNS: [&str; 5] = ["NAME", "READY", "STATUS", "RESTARTS", "AGE"];

/// Headings, then a line for each object.
pub type Table = Vec<Vec<Live>>;

/// Whether tables need a NAMESPACE column, as under `--all-namespaces`.
pub fn spans_namespaces(header: &Header) -> bool {
    header
        .observed
        .as_ref()
        .is_some_and(|observed| observed.spans_namespaces)
        || header
            .specs
            .iter()
            .any(|spec| spec.id.namespace != header.specs[0].id.namespace)
}

pub fn pod_headings(namespaces: bool) -> Vec<Live> {
    namespaces
        .then_some("NAMESPACE")
        .into_iter()
        .chain(POD_COLUMNS)
        .map(text)
        .collect()
}

pub fn pod_cells(row: &Row, namespaces: bool) -> Vec<Live> {
    let restarts = text(row.restarts.count);
    let restarts = row
        .restarted_at
        .into_iter()
        .fold(restarts, |cell, at| cell.text(" (").since(at).text(" ago)"));
    let age = row.created_at.map_or_else(|| text(row.age), since);
    let cells = [
        text(&row.pod.name),
        text(row.ready),
        text(&row.status),
        restarts,
        age,
    ];
    namespaces
        .then(|| text(&row.pod.namespace))
        .into_iter()
        .chain(cells)
        .collect()
}

/// A sentence for each pod whose row is only the last that the input has.
pub fn unseen(state: &ClusterState, header: &Header, of: &Of, now: Time) -> Vec<String> {
    let rows = of.rows(state, header).into_iter();
    let seen = rows.filter_map(|row| Some((&row.pod.name, *state.unseen.get(&row.pod)?)));
    let stale = seen.filter(|(_, seen)| header.is_transcript() && now - *seen >= Time::SECOND);
    stale
        .map(|(name, seen)| {
            format!(
                "The input does not show pod/{name} at {now}. This is its row of {}.",
                seen.rounded()
            )
        })
        .collect()
}

pub fn pods(state: &ClusterState, header: &Header, of: &Of) -> Table {
    let namespaces = spans_namespaces(header);
    let rows = of
        .rows(state, header)
        .into_iter()
        .map(|row| pod_cells(row, namespaces));
    std::iter::once(pod_headings(namespaces))
        .chain(rows)
        .collect()
}

pub fn job_status(status: &WorkloadStatus) -> String {
    use ConditionType::{Complete, Failed, FailureTarget, SuccessCriteriaMet, Suspended};
    let mut ends = [
        Complete,
        Failed,
        Suspended,
        FailureTarget,
        SuccessCriteriaMet,
    ]
    .into_iter();
    let end = ends.find(|kind| status.conditions.is_true(kind.clone()));
    end.map_or_else(|| "Running".to_owned(), |kind| kind.to_string())
}

/// `printJob`. A work queue needs one success, of however many pods.
fn job_cells(status: &WorkloadStatus, controller: Option<Controller>) -> Vec<(&'static str, Live)> {
    let wanted = match controller {
        Some(Controller::Job(job)) => match job.completions {
            Some(_) => status.counts.desired.to_string(),
            None if job.parallelism > 1 => format!("1 of {}", job.parallelism),
            None => "1".to_owned(),
        },
        _ => "1".to_owned(),
    };
    let started = status.resumed_at.or(status.created_at).unwrap_or_default();
    let duration = match status.completed_at {
        Some(completed) => text(Age(completed - started)),
        None => since(started),
    };
    vec![
        ("STATUS", text(job_status(status))),
        (
            "COMPLETIONS",
            text(format!("{}/{wanted}", status.counts.succeeded)),
        ),
        ("DURATION", duration),
    ]
}

/// `printCronJob`.
fn cron_job_cells(cron: &CronStatus, active: u32) -> Vec<(&'static str, Live)> {
    vec![
        ("SCHEDULE", text(&cron.schedule)),
        (
            "TIMEZONE",
            text(cron.time_zone.as_deref().unwrap_or("<none>")),
        ),
        ("SUSPEND", text(if cron.suspend { "True" } else { "False" })),
        ("ACTIVE", text(active)),
        (
            "LAST SCHEDULE",
            cron.last_schedule_time
                .map_or_else(|| text("<none>"), since),
        ),
    ]
}

/// `printPodDisruptionBudget`.
pub fn budget_cells(budget: &BudgetStatus) -> Vec<(&'static str, Live)> {
    let given = |amount: &Option<String>| text(amount.as_deref().unwrap_or("N/A"));
    vec![
        ("MIN AVAILABLE", given(&budget.min_available)),
        ("MAX UNAVAILABLE", given(&budget.max_unavailable)),
        ("ALLOWED DISRUPTIONS", text(budget.disruptions_allowed)),
        ("AGE", since(budget.created_at.unwrap_or_default())),
    ]
}

/// `printHorizontalPodAutoscaler`.
pub fn autoscaler_cells(status: &AutoscalerStatus) -> Vec<(&'static str, Live)> {
    vec![
        ("REFERENCE", text(&status.reference)),
        ("TARGETS", text(super::autoscaler::targets(status))),
        ("MINPODS", text(status.min_replicas)),
        ("MAXPODS", text(status.max_replicas)),
        ("REPLICAS", text(status.current_replicas)),
        ("AGE", since(status.created_at.unwrap_or_default())),
    ]
}

pub fn workload_cells(
    kind: &str,
    status: &WorkloadStatus,
    controller: Option<Controller>,
) -> Vec<(&'static str, Live)> {
    let counts = status.counts;
    // A recording does not say what the spec asked for.
    let desired = if status.revision == 0 {
        "?".to_owned()
    } else {
        counts.desired.to_string()
    };
    let ready = (
        "READY",
        text(format!("{}/{desired}", counts.ready_replicas)),
    );
    let sizes = [
        ("DESIRED", text(desired)),
        ("CURRENT", text(counts.replicas)),
        ("READY", text(counts.ready_replicas)),
    ];
    let rollout = [
        ("UP-TO-DATE", text(counts.updated_replicas)),
        ("AVAILABLE", text(counts.available_replicas)),
    ];
    let mut cells = match kind {
        _ if let Some(cron) = &status.cron => cron_job_cells(cron, counts.active),
        "deployment" => [&[ready][..], &rollout].concat(),
        "statefulset" => vec![ready],
        "daemonset" => [&sizes[..], &rollout].concat(),
        "job" | "cronjob" => job_cells(status, controller),
        _ => sizes.into(),
    };
    cells.push(("AGE", since(status.created_at.unwrap_or_default())));
    cells
}

/// A table for each kind but pods.
pub fn others(state: &ClusterState, header: &Header, of: &Of) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    let mut add = |id: &ObjectId, cells: Vec<(&str, Live)>| {
        let (headings, cells): (Vec<Live>, Vec<Live>) = [("NAME", text(id.qualified()))]
            .into_iter()
            .chain(cells)
            .map(|(heading, cell)| (text(heading), cell))
            .unzip();
        match tables.last_mut().filter(|table| table[0] == headings) {
            _ if !of.includes(id) => {}
            Some(table) => table.push(cells),
            None => tables.push(vec![headings, cells]),
        }
    };
    let controllers: BTreeMap<&ObjectId, Controller> = header
        .specs
        .iter()
        .map(|spec| (&spec.id, spec.controller))
        .collect();
    for (id, status) in &state.workloads {
        // A CronJob passes for a Job only where it runs once.
        if status.cron.is_none() || !of.is_jobs() {
            let made_from = status.owner_id().unwrap_or_else(|| id.clone());
            add(
                id,
                workload_cells(&id.kind, status, controllers.get(&made_from).copied()),
            );
        }
    }
    for (id, endpoints) in &state.endpoints {
        let mut cells = vec![
            ("READY", text(endpoints.ready)),
            ("SERVING", text(endpoints.serving)),
            ("TERMINATING", text(endpoints.terminating)),
        ];
        if !state.requests.is_empty() {
            cells.push((
                "FAILED-REQUESTS",
                state.requests.get(id).map_or_else(
                    || text("-"),
                    |requests| Live(vec![Part::Failed(requests.failures())]),
                ),
            ));
        }
        add(id, cells);
    }
    for (id, budget) in &state.budgets {
        add(id, budget_cells(budget));
    }
    for (id, autoscaler) in &state.autoscalers {
        add(id, autoscaler_cells(autoscaler));
    }
    for (id, node) in of.nodes(state, header) {
        add(&id, vec![("STATUS", text(node.cell()))]);
    }
    for (id, object) in &state.objects {
        for condition in &object.conditions {
            let stale = if condition.observed_generation < object.generation {
                " (stale)"
            } else {
                ""
            };
            let observed = text(format!(
                "{} of {}{stale}",
                condition.observed_generation, object.generation
            ));
            add(
                id,
                vec![
                    ("CONDITION", text(&condition.kind)),
                    ("STATUS", text(condition.status)),
                    ("REASON", text(&condition.reason)),
                    ("GENERATION", observed),
                ],
            );
        }
    }
    tables
}

pub fn render(table: &Table, now: Time) -> String {
    aligned(
        &table.iter().map(|row| all_at(row, now)).collect::<Vec<_>>(),
        "",
    )
}

/// Empty where nothing matches.
pub fn get(state: &ClusterState, header: &Header, of: &Of, now: Time) -> String {
    let tables = std::iter::once(pods(state, header, of)).chain(others(state, header, of));
    tables
        .filter(|table| table.len() > 1)
        .map(|table| render(&table, now))
        .collect::<Vec<_>>()
        .join("\n")
        + &comments(unseen(state, header, of, now))
}

fn comments(sentences: Vec<String>) -> String {
    let lines = sentences.iter();
    lines
        .map(|line| format!("# {}\n", printable(line)))
        .collect()
}

/// `get` at one moment after another. Pods make one table with a TIME column.
pub struct Series<'a> {
    header: &'a Header,
    of: &'a Of,
    columns: Option<Columns>,
}

impl<'a> Series<'a> {
    pub fn new(header: &'a Header, of: &'a Of) -> Self {
        Series {
            header,
            of,
            columns: None,
        }
    }

    pub fn at(&mut self, state: &ClusterState, now: Time) -> String {
        if !self.of.is_pods() {
            return format!("# {now}\n{}\n", get(state, self.header, self.of, now));
        }
        let (table, has_headings) = (pods(state, self.header, self.of), self.columns.is_some());
        let columns = self.columns.get_or_insert_with(|| {
            Columns([vec![6], super::watch::pod_columns(self.header)].concat())
        });
        let times = std::iter::once("TIME".to_owned()).chain(std::iter::repeat(now.to_string()));
        times
            .zip(&table)
            .skip(has_headings.into())
            .map(|(time, row)| columns.line(&[vec![time], all_at(row, now)].concat(), None))
            .chain([comments(unseen(state, self.header, self.of, now))])
            .collect()
    }
}
