//! Keeps the versions of one workload apart once what differs between them is masked, so that
//! applying one still starts a rollout, or is still refused.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::add_variable;
use crate::input::Diagnostics;
use crate::input::manifest::bundle::{Draft, Kind};
use crate::input::manifest::workload::workload;
use crate::kernel::Fingerprint;
use crate::spec::{MASK, ObjectId, Variants, Version};

const ANNOTATION: &str = "masked";

/// What has been seen of one workload, in each part that Kubernetes compares by itself.
#[derive(Default)]
struct Parts {
    pod: Variants<Fingerprint>,
    template_annotations: Variants<Fingerprint>,
    immutable: Variants<Vec<(&'static str, Fingerprint)>>,
    whole: Variants<Fingerprint>,
}

#[derive(Default)]
pub struct Versions(BTreeMap<ObjectId, Parts>);

impl Versions {
    /// Marks each part of the `masked` manifest that was not as in the workload's first version.
    pub fn mark(&mut self, draft: &Draft, version: Version, masked: &mut Value) {
        let read = draft
            .kind
            .makes_pods()
            .then(|| workload(draft, version, &Diagnostics::default()));
        let Some(workload) = read.flatten() else {
            return;
        };
        let parts = self.0.entry(draft.id.clone()).or_default();
        let mut rest = workload.pod.rest;
        for container in &workload.pod.containers {
            let hooks = [&container.post_start, &container.pre_stop]
                .into_iter()
                .flatten()
                .map(|hook| &hook.handler);
            for handler in container
                .probes()
                .map(|(_, probe)| &probe.handler)
                .chain(hooks)
            {
                rest = rest.text(&json!(handler).to_string());
            }
        }
        let marked = |word: String| (!word.is_empty()).then_some(word);
        let pointer = |path: &[&str]| path.iter().flat_map(|step| ["/", step]).collect::<String>();
        let pod = draft.pod_path();
        if let Some(word) = marked(parts.pod.word(rest))
            && let Some(container) = masked.pointer_mut(&(pointer(&pod) + "/containers/0"))
        {
            add_variable(container, &format!("{MASK}{word}"));
        }
        if let Some(word) = marked(parts.template_annotations.word(workload.mutable_rest))
            && let Some(template) = masked.pointer_mut(&pointer(&pod[..pod.len() - 1]))
        {
            template["metadata"]["annotations"][ANNOTATION] = json!(word);
        }
        if let Some(word) = marked(parts.immutable.word(workload.immutable))
            .filter(|_| draft.kind == Kind::StatefulSet)
        {
            masked["spec"]["serviceName"] = json!(format!("{ANNOTATION}-{word}"));
        }
        if let Some(word) = marked(parts.whole.word(workload.applied)).filter(|_| pod.len() > 1) {
            masked["metadata"]["annotations"][ANNOTATION] = json!(word);
        }
    }
}
