//! `kubectl get pods --watch`.

use std::io::{self, Write};
use std::sync::Arc;

use foldhash::HashMap;

use super::get::{pod_cells, pod_headings, spans_namespaces};
use super::live::all_at;
use super::table::{Columns, Tint};
use super::{Stream, drains};
use crate::spec::{Controller, printable};
use crate::trace::{
    Body, Fraction, Header, NodeChange, NodeStep, Phase, PodRef, Record, Row, Text,
};

/// Tells the rows that change a cell from those that change only what the table does not show.
#[derive(Default)]
pub struct Changes(HashMap<Arc<PodRef>, (Fraction, Text, u32, Option<Phase>)>);

impl Changes {
    pub fn is_change(&mut self, row: &Row, with_phase: bool) -> bool {
        if row.gone {
            return self.0.remove(&row.pod).is_some();
        }
        let cells = (
            row.ready,
            row.status.clone(),
            row.restarts.count,
            with_phase.then_some(row.phase),
        );
        self.0.insert(row.pod.clone(), cells.clone()) != Some(cells)
    }
}

pub struct Watch {
    columns: Columns,
    changes: Changes,
    namespaces: bool,
    colour: bool,
    has_headings: bool,
    /// By pod: its node, and why its eviction was refused. A trace has every try, and the table the first.
    refusals: HashMap<String, (String, String)>,
}

/// Wide enough for the usual cells, since a line cannot be widened once it is written.
pub fn pod_columns(header: &Header) -> Vec<usize> {
    let suffix = |controller| match controller {
        Controller::Pod { is_static: false } => 0,
        Controller::Deployment { .. } => 17,
        _ => 7,
    };
    let name = header
        .specs
        .iter()
        .map(|spec| spec.id.name.len() + suffix(spec.controller))
        .max()
        .or(header
            .observed
            .as_ref()
            .map(|observed| observed.longest_name))
        .unwrap_or(20);
    let namespace = header
        .specs
        .iter()
        .map(|spec| spec.id.namespace.len())
        .max()
        .or(Some(0))
        .filter(|_| spans_namespaces(header));
    let status = if header.specs.iter().any(|spec| spec.pod.init_count() > 0) {
        "Init:CrashLoopBackOff"
    } else {
        "ContainerCreating"
    };
    namespace
        .into_iter()
        .chain([name, 0, status.len(), "12 (4m20s ago)".len()])
        .collect()
}

impl Watch {
    pub fn new(header: &Header, colour: bool) -> Watch {
        let (columns, namespaces) = (Columns(pod_columns(header)), spans_namespaces(header));
        Watch {
            columns,
            changes: Changes::default(),
            namespaces,
            colour,
            has_headings: false,
            refusals: HashMap::default(),
        }
    }

    fn is_repeated_refusal(&mut self, change: &NodeChange) -> bool {
        match change.what {
            NodeStep::Draining | NodeStep::Evicted => {
                let is_over = |pod: &String, node: &String| {
                    *pod == change.pod || change.pod.is_empty() && *node == change.node
                };
                self.refusals.retain(|pod, (node, _)| !is_over(pod, node));
                false
            }
            NodeStep::Refused => {
                let refusal = (change.node.clone(), change.message.clone());
                self.refusals.insert(change.pod.clone(), refusal.clone()) == Some(refusal)
            }
            _ => false,
        }
    }
}

impl Stream for Watch {
    fn write(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        if let Body::Node(change) = &record.body
            && self.is_repeated_refusal(change)
        {
            return Ok(());
        }
        let note = |text: String, tint: Tint| {
            tint.paint(
                &printable(&format!("# {}: {text}", record.t.rounded())),
                self.colour,
            ) + "\n"
        };
        let line = match &record.body {
            Body::Action(action) => note(
                action.to_string(),
                if action.refused.is_some() {
                    Tint::Bad
                } else {
                    Tint::Faint
                },
            ),
            Body::Node(change)
                if matches!(change.what, NodeStep::Refused | NodeStep::DrainFailed) =>
            {
                note(drains::step(change), Tint::Bad)
            }
            Body::Node(change) if change.what == NodeStep::Drained => {
                note(drains::step(change), Tint::Faint)
            }
            Body::Row(row) if self.changes.is_change(row, false) => {
                if row.gone {
                    return out.write_all(
                        note(format!("pod/{} is gone", row.pod.name), Tint::Faint).as_bytes(),
                    );
                }
                if !std::mem::replace(&mut self.has_headings, true) {
                    out.write_all(
                        self.columns
                            .line(&all_at(&pod_headings(self.namespaces), record.t), None)
                            .as_bytes(),
                    )?;
                }
                let tinted = self.colour.then(|| {
                    (
                        2 + usize::from(self.namespaces),
                        Tint::of_status(&row.status),
                    )
                });
                self.columns
                    .line(&all_at(&pod_cells(row, self.namespaces), record.t), tinted)
            }
            _ => return Ok(()),
        };
        out.write_all(line.as_bytes())
    }
}
