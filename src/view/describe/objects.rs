//! Every other kind of object, as `kubectl describe` has it.

use super::Described;
use super::page::{Page, named};
use crate::kernel::Time;
use crate::spec::{ConditionType, ObjectId};
use crate::trace::{Age, AutoscalerStatus, WorkloadStatus};
use crate::trace::{BudgetStatus, CronStatus, NodeStatus};
use crate::view::drains;
use crate::view::summary::why_lost;
use crate::view::table::strings;

impl Described<'_> {
    pub(super) fn workload(&self, id: &ObjectId, status: &WorkloadStatus, now: Time) -> Page {
        let (mut page, it) = (named(&id.name, &id.namespace), status.counts);
        page.field(0, "Kind", &id.kind);
        if let Some(cron) = &status.cron {
            self.cron_job(&mut page, id, cron, now);
        } else if id.kind.ends_with("job") {
            page.field(
                0,
                "Pods Statuses",
                format!(
                    "{} Active ({} Ready) / {} Succeeded / {} Failed",
                    it.active, it.ready, it.succeeded, it.failed
                ),
            );
        } else {
            let unavailable = it
                .unavailable_replicas
                .max(it.desired.saturating_sub(it.available_replicas));
            let desired = if status.revision > 0 {
                format!("{} desired | ", it.desired)
            } else {
                String::new()
            };
            let counts = format!(
                "{} updated | {} total | {} available | {unavailable} unavailable",
                it.updated_replicas, it.replicas, it.available_replicas
            );
            page.field(0, "Replicas", desired + &counts);
        }
        if status.cron.is_none() {
            page.conditions(&status.conditions, true);
        }
        self.events(&mut page, &(id.into(), String::new()), None, now);
        page
    }

    pub(super) fn service(&self, id: &ObjectId, now: Time) -> Page {
        let (mut page, it) = (named(&id.name, &id.namespace), &self.state.endpoints[id]);
        page.field(0, "Kind", &id.kind);
        page.field(
            0,
            "Endpoints",
            format!(
                "{} ready | {} serving | {} terminating",
                it.ready, it.serving, it.terminating
            ),
        );
        if let Some(requests) = self.state.requests.get(id) {
            let (sent, lost) = requests.by(now);
            page.field(
                0,
                "Requests",
                format!("{sent} sent | {} failed", requests.failed_by(now)),
            );
            let rows = lost.iter().map(|it| {
                vec![
                    it.requests.to_string(),
                    it.first.rounded().to_string(),
                    it.last.rounded().to_string(),
                    why_lost(it.loss).into(),
                ]
            });
            page.table(
                "Failures",
                std::iter::once(strings(["Requests", "First", "Last", "Why"]))
                    .chain(rows)
                    .collect(),
                true,
            );
        }
        page
    }

    pub(super) fn object(&self, id: &ObjectId) -> Page {
        let (mut page, object) = (named(&id.name, &id.namespace), &self.state.objects[id]);
        page.field(0, "Kind", &id.kind);
        page.field(0, "Generation", object.generation);
        if object.deleting {
            page.field(0, "Deletion", "held by a finalizer");
        }
        let rows = object.conditions.iter().map(|it| {
            strings([
                it.kind.as_str(),
                &it.status.to_string(),
                &it.observed_generation.to_string(),
                it.reason.as_str(),
                &it.message,
            ])
        });
        page.table(
            "Conditions",
            std::iter::once(strings([
                "Type",
                "Status",
                "Observed Generation",
                "Reason",
                "Message",
            ]))
            .chain(rows)
            .collect(),
            true,
        );
        page
    }

    pub(super) fn autoscaler(&self, id: &ObjectId, status: &AutoscalerStatus, now: Time) -> Page {
        let mut page = named(&id.name, &id.namespace);
        page.field(0, "Reference", &status.reference);
        page.field(0, "Metrics", "( current / target )");
        for (name, value) in status
            .metrics
            .iter()
            .map(crate::view::autoscaler::described)
        {
            page.field(1, &name, value);
        }
        page.field(0, "Min replicas", status.min_replicas);
        page.field(0, "Max replicas", status.max_replicas);
        let kind = status.reference.split('/').next().unwrap_or_default();
        let (current, desired) = (status.current_replicas, status.desired_replicas);
        page.field(
            0,
            &format!("{kind} pods"),
            format!("{current} current / {desired} desired"),
        );
        let rows = status.conditions.iter().map(|it| {
            let reason = it.reason.as_ref().map_or("", |reason| reason.as_str());
            let message = status.messages.get(&it.kind).map_or("", |text| text);
            strings([it.kind.as_str(), &it.status.to_string(), reason, message])
        });
        let headings = strings(["Type", "Status", "Reason", "Message"]);
        page.table(
            "Conditions",
            std::iter::once(headings).chain(rows).collect(),
            true,
        );
        self.events(&mut page, &(id.into(), String::new()), None, now);
        page
    }

    pub(super) fn budget(&self, id: &ObjectId, budget: &BudgetStatus, now: Time) -> Page {
        let mut page = named(&id.name, &id.namespace);
        if let Some(least) = &budget.min_available {
            page.field(0, "Min available", least);
        }
        if let Some(most) = &budget.max_unavailable {
            page.field(0, "Max unavailable", most);
        }
        page.heading(0, "Status");
        page.field(2, "Allowed disruptions", budget.disruptions_allowed);
        page.field(2, "Current", budget.current_healthy);
        page.field(2, "Desired", budget.desired_healthy);
        page.field(2, "Total", budget.expected_pods);
        self.events(&mut page, &(id.into(), String::new()), None, now);
        page
    }

    pub(super) fn node(&self, id: &ObjectId, node: &NodeStatus, now: Time) -> Page {
        let mut page = Page::default();
        page.field(0, "Name", &id.name);
        page.field(0, "Unschedulable", node.is_cordoned);
        page.field(
            0,
            "Ready",
            if node.is_not_ready { "Unknown" } else { "True" },
        );
        if let Some(drain) = &node.drain {
            page.field(0, "Drain", drains::outcome(drain));
            if drain.is_under_way() {
                for clause in drains::holdups(drain, &self.state.budgets) {
                    page.field(1, "Waits for", clause);
                }
            }
        }
        let mut pods = vec![strings(["Namespace", "Name", "Status"])];
        for row in self.state.pods.values() {
            if row.node.as_deref() == Some(&id.name) && !row.phase.is_terminal() {
                pods.push(strings([&row.pod.namespace, &row.pod.name, &*row.status]));
            }
        }
        page.table("Non-terminated Pods", pods, true);
        self.events(&mut page, &(id.into(), String::new()), None, now);
        page
    }

    fn cron_job(&self, page: &mut Page, id: &ObjectId, cron: &CronStatus, now: Time) {
        page.field(0, "Schedule", &cron.schedule);
        if let Some(zone) = &cron.time_zone {
            page.field(0, "Time Zone", zone);
        }
        page.field(0, "Suspend", if cron.suspend { "True" } else { "False" });
        let last = cron
            .last_schedule_time
            .map_or("<unset>".to_owned(), |last| {
                format!("{} ago", Age(now - last))
            });
        page.field(0, "Last Schedule Time", last);
        let is_active = |job: &WorkloadStatus| {
            job.owner_id().as_ref() == Some(id)
                && !job.conditions.is_true(ConditionType::Complete)
                && !job.conditions.is_true(ConditionType::Failed)
        };
        let active: Vec<&str> = self
            .state
            .workloads
            .iter()
            .filter(|(_, job)| is_active(job))
            .map(|(job, _)| job.name.as_str())
            .collect();
        page.field(
            0,
            "Active Jobs",
            if active.is_empty() {
                "<none>".to_owned()
            } else {
                active.join(", ")
            },
        );
    }
}
