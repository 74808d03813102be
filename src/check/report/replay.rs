//! The `podsim run` command of an experiment.

use serde_json::{Value, json};

use super::Report;
use crate::check::experiment::{action_keys, traffic_keys};
use crate::check::{Checked, Experiment, Harm, RARE_SCHEDULE, Replay};
use crate::report::command;
use crate::spec::{ObjectId, Timing, Workload, is_default};
use crate::view::flow::flow;

impl Report<'_> {
    pub fn replay(&self, checked: &Checked, experiment: &Experiment) -> String {
        self.replay_on(&checked.workload, experiment)
    }

    pub fn replay_of_harm(&self, harm: &Harm) -> Option<String> {
        Some(match harm.replay.as_ref()? {
            Replay::Of(workload, experiment) => self.replay_on(workload, experiment),
            Replay::Requests(traffic) => {
                let requests = flow(&json!({traffic.service.qualified(): traffic_keys(traffic)}));
                let flags = [
                    "--duration",
                    "1m",
                    "--with",
                    "warm=true",
                    "--with",
                    &format!("traffic={requests}"),
                    "-o",
                    "summary",
                ];
                command(self.run().chain(flags.map(str::to_owned)))
            }
        })
    }

    fn run(&self) -> impl Iterator<Item = String> {
        std::iter::once("run".to_owned()).chain(self.words.iter().cloned())
    }

    fn replay_on(&self, workload: &Workload, experiment: &Experiment) -> String {
        let mut words: Vec<String> = self.run().collect();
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
            let target = (!experiment.companions.is_empty())
                .then(|| format!("{}.", self.shortest(&workload.id)));
            flag(
                "set",
                format!("{}replicas={replicas}", target.unwrap_or_default()),
            );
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
            let target = if !experiment.companions.is_empty() {
                format!(
                    "{}/{}.",
                    self.shortest(&workload.id),
                    workload.pod.containers[*index].name
                )
            } else if workload.apps.len() > 1 {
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
            let requests = json!({&traffic.service.name: traffic_keys(traffic)});
            flag("with", format!("traffic={}", flow(&requests)));
        }
        if let Some(action) = &experiment.action {
            flag(
                "action",
                flow(&action_keys(action, &workload.id.to_string())),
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
