//! Keeps only some of the workloads.

use std::collections::BTreeSet;

use super::Diagnostic;
use super::catalog::{Catalog, Entry};
use super::document::diagnostic::Diagnostics;
use super::document::field::Field;
use super::manifest::autoscaler::scale_target;
use super::manifest::budget::budget;
use super::manifest::bundle::{Draft, Kind};
use crate::spec::{Generated, Labels, ObjectId, PodLabels, Selector};

/// Applies the scenario's `only` and the flag `--only`. A Service or a budget stays if the scenario
/// names it, or if its selector fits a workload that stays. An autoscaler stays with its target.
pub fn pick(
    batches: &mut [Vec<Draft>],
    root: &Field<'_>,
    flagged: &[String],
) -> Result<Catalog, Diagnostic> {
    let mut catalog = Catalog::default();
    batches
        .iter()
        .flatten()
        .for_each(|draft| catalog.add_draft(draft));
    let Some(picked) = picked(&catalog, root, flagged)? else {
        return Ok(catalog);
    };
    let kept = batches
        .iter()
        .flatten()
        .filter(|draft| draft.kind.makes_pods() && picked.contains(&draft.id));
    let templates: Vec<(Draft, Labels)> = kept
        .map(|draft| (draft.clone(), draft.template_labels()))
        .collect();
    let serves = |service: &Draft| {
        let selector = Selector(service.labels_at(&["spec", "selector"]));
        templates.iter().any(|(workload, template)| {
            let generated = match workload.kind {
                Kind::StatefulSet => Generated::StatefulSet(&workload.id.name),
                Kind::Job | Kind::CronJob => Generated::IndexedJob(&workload.id.name),
                _ => Generated::None,
            };
            workload.id.namespace == service.id.namespace
                && selector.selects(PodLabels {
                    template,
                    generated,
                })
        })
    };
    let protects = |draft: &Draft| {
        let selector = budget(draft, &Diagnostics::default()).selector;
        templates.iter().any(|(workload, template)| {
            workload.id.namespace == draft.id.namespace
                && selector
                    .as_ref()
                    .is_some_and(|selector| selector.matches(template))
        })
    };
    for draft in batches.iter_mut().flatten() {
        draft.picked = picked.contains(&draft.id)
            || draft.kind == Kind::Service && serves(draft)
            || draft.kind == Kind::Budget && protects(draft)
            || draft.kind == Kind::Autoscaler
                && picked.contains(&scale_target(&draft.node, &draft.id.namespace));
        catalog.add_draft(draft);
    }
    Ok(catalog)
}

/// What both the scenario and the flag keep. `None` is everything.
fn picked(
    catalog: &Catalog,
    root: &Field<'_>,
    flagged: &[String],
) -> Result<Option<BTreeSet<ObjectId>>, Diagnostic> {
    let listed: Option<BTreeSet<ObjectId>> = root.get("only").map(|list| {
        let names = list.one_or_more();
        let found = names.iter().filter_map(|name| {
            catalog.find(name, "workload or Service", |entry| {
                entry.is_workload() || name.node.text().is_some_and(|text| text.contains('/'))
            })
        });
        found.map(|entry| entry.id.clone()).collect()
    });
    if flagged.is_empty() {
        return Ok(listed);
    }
    let mut picked = BTreeSet::new();
    for name in flagged.iter().flat_map(|names| names.split(',')) {
        let is_kept = |entry: &Entry| {
            entry.is_workload()
                && listed
                    .as_ref()
                    .is_none_or(|listed| listed.contains(&entry.id))
        };
        let found = catalog.matching(name, is_kept);
        if found.is_empty() {
            let (message, help) = catalog.miss(name, "workload", is_kept);
            return Err(Diagnostic::error(format!("--only: {message}")).help(help));
        }
        picked.extend(found.iter().map(|entry| entry.id.clone()));
    }
    Ok(Some(picked))
}
