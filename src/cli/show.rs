//! Printing what `--of` selected, for `get` and `describe`.

use std::collections::BTreeSet;
use std::io::Write;

use super::output::{Outcome, Verdict, warn};
use crate::input::Diagnostic;
use crate::spec::ObjectId;
use crate::trace::{Header, Of, State};

/// Nothing to show is a mistake in `--of`, unless that names pods or workloads that are only not there just now.
pub fn show(text: &str, of: &Of, header: &Header, state: &State, out: &mut dyn Write) -> Outcome {
    if text.is_empty() {
        let pods = header.specs.iter().map(|spec| ObjectId {
            kind: "pod".to_owned(),
            ..spec.id.clone()
        });
        let present = state
            .endpoints
            .keys()
            .chain(state.objects.keys())
            .chain(state.workloads.keys());
        let known: Vec<ObjectId> = header
            .specs
            .iter()
            .map(|spec| &spec.id)
            .chain(present)
            .cloned()
            .chain(pods)
            .collect();
        if *of != Of::kind("pod") && !known.iter().any(|id| of.includes(id)) {
            let names: BTreeSet<String> = known.iter().take(20).map(ToString::to_string).collect();
            let help = format!("try all, or one of {}", Vec::from_iter(names).join(", "));
            return Err(Diagnostic::error("--of matches nothing at that moment")
                .help(help)
                .into());
        }
        warn("No resources found.\n");
    }
    Ok(out.write_all(text.as_bytes()).map(|()| Verdict::Fine)?)
}
