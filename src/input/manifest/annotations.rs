//! podsim's own annotations, which tell `check` what a container needs.

use crate::input::Diagnostic;
use crate::input::document::diagnostic::suggest;
use crate::input::document::field::Field;
use crate::kernel::Time;
use crate::spec::{FindingName, Word, Workload};

/// `podsim/startup`, `podsim/startup-cpu`, `podsim/stall` and `podsim/restart-within`, each with an optional `.CONTAINER`; and `podsim/ignore`.
pub fn annotate(workload: &mut Workload, annotations: &Field<'_>) {
    const NAMES: [&str; 5] = [
        "podsim/startup",
        "podsim/startup-cpu",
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
                "podsim/startup-cpu" => requirements.startup_cpu = time,
                "podsim/stall" => requirements.stall = time,
                _ => requirements.restart_within = time,
            });
        }
    }
}
