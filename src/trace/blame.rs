//! Follows a False condition to its cause, from one object to the next.

use super::{Awaited, ClusterState, ObjectCondition};

impl ClusterState {
    /// Each step as a clause. The last is the one to blame.
    pub fn blame<'s>(&'s self, mut condition: &'s ObjectCondition) -> Vec<String> {
        let mut steps = Vec::new();
        let mut visited: Vec<&Awaited> = Vec::new();
        while let Some(
            awaited @ Awaited {
                about,
                condition: Some(kind),
            },
        ) = &condition.waits_for
        {
            let lead = format!("{kind} of {}", about.id().qualified());
            if visited.contains(&awaited) {
                steps.push(format!("{lead} is False: they wait for one another"));
                return steps;
            }
            visited.push(awaited);
            let object = self.objects.get(&about.id());
            let next =
                object.and_then(|object| object.conditions.iter().find(|each| each.kind == *kind));
            let Some((object, next)) = object.zip(next) else {
                let of_workload = self
                    .workloads
                    .get(&about.id())
                    .and_then(|status| status.conditions.get(kind));
                steps.push(format!(
                    "{lead} is {}",
                    of_workload.map_or("not written yet".to_owned(), |it| it.value())
                ));
                return steps;
            };
            if object.is_stale(next) {
                steps.push(format!("{lead} is stale"));
                return steps;
            }
            steps.push(format!("{lead} is {}", next.condition().value()));
            if next.condition().is_true() {
                steps.push("the operator that waits for it has yet to reconcile".to_owned());
                return steps;
            }
            condition = next;
        }
        if !condition.message.is_empty() {
            steps.push(condition.message.clone());
        }
        steps
    }
}
