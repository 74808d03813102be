//! The `podsim run` command of an experiment.

use serde_json::{Value, json};

use super::Report;
use crate::check::{Checked, Experiment, RARE_SCHEDULE};
use crate::kernel::Time;
use crate::report::command;
use crate::spec::{Change, ObjectId, Timing, is_default};
use crate::view::flow::flow;

impl Report<'_> {
    pub fn replay(&self, checked: &Checked, experiment: &Experiment) -> String {
        let workload = &checked.workload;
        let mut words: Vec<String> = ["run".to_owned()]
            .into_iter()
            .chain(self.words.iter().cloned())
            .collect();
        let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        if self.picks_by_name {
            let ids = std::iter::once(&workload.id).chain(&experiment.companions);
            flag(
                "only",
                ids.map(|id| self.shortest(id))
                    .collect::<Vec<_>>()
                    .join(","),
            );
        }
        flag(
            "duration",
            experiment
                .duration
                .min(crate::spec::limits::DURATION)
                .to_string(),
        );
        match experiment.pace.timing {
            Timing::Ideal => flag("timing", Timing::Ideal.to_string()),
            _ if !is_default(&experiment.pace.pins) => {
                flag("pin", experiment.pace.pins.to_string())
            }
            _ => {}
        }
        if let Some(replicas) = experiment
            .replicas
            .filter(|&it| it != workload.first_replicas())
        {
            flag("set", format!("replicas={replicas}"));
        }
        // An autoscaler would undo the experiment's size.
        if let Some((replicas, sizes)) = experiment.replicas.zip(workload.autoscaled.as_ref())
            && replicas < *sizes.start()
        {
            flag("set", format!("minReplicas={replicas}"));
        }
        if let Some(cron) = &workload.cron {
            flag("set", format!("schedule={RARE_SCHEDULE}"));
            if cron.suspend {
                flag("set", "suspend=false".to_owned());
            }
        }
        for (index, app) in &experiment.apps {
            let target = if workload.apps.len() > 1 {
                format!("{}.", workload.pod.containers[*index].name)
            } else {
                String::new()
            };
            let Value::Object(keys) = json!(app) else {
                continue;
            };
            keys.iter()
                .for_each(|(key, value)| flag("set", format!("{target}{key}={}", flow(value))));
            if experiment.overrides_pull_policy(workload, *index) {
                flag("set", format!("{target}imagePullPolicy=IfNotPresent"));
            }
        }
        if let Some(nodes) = experiment.nodes {
            flag("with", format!("nodes={nodes}"));
        }
        if experiment.warm {
            flag("with", "warm=true".to_owned());
        }
        if let Some(traffic) = &experiment.traffic {
            let mut settings = json!({"rate": Time::ms(traffic.rate as i64), "proxyLag": traffic.proxy_lag.to_string()});
            if let Some(port) = &traffic.port {
                settings["port"] = json!(port);
            }
            flag(
                "with",
                format!(
                    "traffic={}",
                    flow(&json!({&traffic.service.name: settings}))
                ),
            );
        }
        if let Some(action) = &experiment.action {
            let (verb, what) = match &action.change {
                Change::SetImage {
                    container, image, ..
                } => (
                    "setImage",
                    json!({"of": workload.id.to_string(), "container": container, "image": image}),
                ),
                Change::Drain(node) => ("drain", json!(node.name())),
                Change::Upgrade(_) => ("drain", json!("all")),
                Change::Restart(_) => ("restart", json!(workload.id.to_string())),
                _ => ("delete", json!(workload.id.to_string())),
            };
            flag(
                "action",
                flow(&json!({"at": action.at.to_string(), verb: what})),
            );
        }
        command(words)
    }

    fn shortest(&self, id: &ObjectId) -> String {
        let mut all = self.check.containers.iter().map(|other| &other.workload.id);
        if all.any(|other| other.name == id.name && other != id) {
            format!("{}/{}/{}", id.kind, id.namespace, id.name)
        } else {
            id.name.clone()
        }
    }
}
