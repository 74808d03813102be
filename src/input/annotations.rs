//! podsim's own annotations, which tell `check` what a container needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Diagnostic;
use super::catalog::Catalog;
use super::diagnostic::suggest;
use super::field::Field;
use crate::kernel::Time;
use crate::spec::{FindingName, Requirements, Word, Workload};

/// `podsim/startup`, `podsim/stall` and `podsim/restart-within`, each with an optional `.CONTAINER`; and `podsim/ignore`.
pub fn annotate(workload: &mut Workload, annotations: &Field<'_>) {
    const NAMES: [&str; 4] = [
        "podsim/startup",
        "podsim/stall",
        "podsim/restart-within",
        "podsim/ignore",
    ];
    let mut entries = annotations.entries();
    entries.retain(|(key, _)| key.starts_with("podsim/"));
    // One that names a container wins over one for them all.
    entries.sort_by_key(|(key, _)| key.contains('.'));
    for (key, field) in entries {
        let (name, container) = key
            .split_once('.')
            .map_or((key, None), |(name, container)| (name, Some(container)));
        let unknown = |what: &str, help| {
            field.log.add(
                Diagnostic::error(format!("{what} `{key}`"))
                    .at(field.key_origin)
                    .help(help),
            )
        };
        let containers: Vec<&str> = workload
            .pod
            .containers
            .iter()
            .map(|container| container.name.as_str())
            .collect();
        if !NAMES.contains(&name) {
            unknown("unknown annotation", suggest(name, &NAMES));
        } else if let Some(container) =
            container.filter(|container| !containers.contains(container))
        {
            unknown(
                "no such container in the annotation",
                suggest(container, &containers),
            );
        } else if name == "podsim/ignore" {
            for finding in field
                .text()
                .unwrap_or_default()
                .split(',')
                .map(str::trim)
                .filter(|finding| !finding.is_empty())
            {
                if FindingName::named(finding).is_none() {
                    field.error_with(
                        format!("no finding is called `{finding}`"),
                        suggest(finding, &FindingName::names()),
                    );
                }
                workload
                    .ignored
                    .push(container.map_or(finding.to_owned(), |container| {
                        format!("{finding}.{container}")
                    }));
            }
        } else {
            let waived = if name == "podsim/restart-within" {
                Time::NEVER
            } else {
                Time::ZERO
            };
            let time = if field.node.text() == Some("none") {
                Some(waived)
            } else {
                field.time()
            };
            let chosen = workload
                .requirements
                .iter_mut()
                .zip(&containers)
                .filter(|(_, each)| container.is_none_or(|it| it == **each));
            chosen.for_each(|(requirements, _)| match name {
                "podsim/startup" => requirements.startup = time,
                "podsim/stall" => requirements.stall = time,
                _ => requirements.restart_within = time,
            });
        }
    }
}

/// Flags that name a container, which win over its annotations.
pub fn require(
    workloads: &mut [Arc<Workload>],
    required: &[(String, Requirements)],
    catalog: &Catalog,
) -> Result<(), Diagnostic> {
    for (target, requirements) in required {
        let found = catalog
            .target(Some(target), true)
            .map_err(|(message, help)| Diagnostic::error(message).help(help))?;
        let named: BTreeSet<_> = found
            .into_iter()
            .map(|(entry, name)| (&entry.id, name))
            .collect();
        for workload in workloads.iter_mut().map(Arc::make_mut) {
            for (container, own) in workload
                .pod
                .containers
                .iter()
                .zip(&mut workload.requirements)
            {
                if named.contains(&(&workload.id, container.name.as_str())) {
                    *own = requirements.or(*own);
                }
            }
        }
    }
    Ok(())
}
