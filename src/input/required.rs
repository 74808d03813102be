//! The requirements that flags give for one container, which win over its annotations.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Diagnostic;
use super::catalog::Catalog;
use crate::spec::{Requirements, Workload};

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
