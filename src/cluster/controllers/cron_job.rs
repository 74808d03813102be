//! The CronJob controller (pkg/controller/cronjob).

use std::collections::VecDeque;

use jiff::tz::TimeZone;

use super::client::Client;
use crate::cluster::Exceeded;
use crate::cluster::store::workloads::Status;
use crate::kernel::{Deadline, Time};
use crate::spec::{
    ConcurrencyPolicy, ConditionType, CronSpec, ObjectId, Schedule, WallClock, time_zone,
};
use crate::trace::{Counts, CronMessage, CronStatus, Message};

/// `nextScheduleDelta`: how long after a scheduled time the controller looks.
const LOOKS_AFTER: Time = Time::ms(100);
const MANY_MISSED: u32 = 100;

/// The scheduled times of one schedule, as the clock passes them.
struct Calendar {
    schedule: Schedule,
    zone: TimeZone,
    clock: WallClock,
    next: Deadline,
}

impl Calendar {
    fn new(spec: &CronSpec, clock: WallClock, since: Time) -> Calendar {
        let zone = spec.time_zone.as_deref().map(time_zone);
        let mut calendar = Calendar {
            schedule: spec.schedule.parse().expect("it was validated"),
            zone: zone.map_or(TimeZone::UTC, |zone| zone.expect("it was validated")),
            clock,
            next: Deadline::UNSET,
        };
        calendar.move_past(since);
        calendar
    }

    fn move_past(&mut self, time: Time) {
        let next = self.schedule.next_after(self.clock.at(time), &self.zone);
        self.next = next.map(|next| self.clock.when(next)).into();
    }

    /// The next scheduled time, if it has come.
    fn take_due(&mut self, now: Time) -> Option<Time> {
        let due = self.next.time().filter(|&due| due <= now)?;
        self.move_past(due);
        Some(due)
    }
}

/// The controller of one CronJob.
#[derive(Default)]
pub struct CronJobController {
    calendar: Option<Calendar>,
    /// The latest scheduled time that has come and has no Job yet. Only this one is ever made up.
    due: Option<Time>,
    /// How many have come since the last that got a Job.
    unmet: u32,
    active: Vec<ObjectId>,
    /// The finished Jobs that are kept, oldest first.
    complete: VecDeque<ObjectId>,
    failed: VecDeque<ObjectId>,
    status: CronStatus,
}

fn report(message: CronMessage<'_>, client: &mut impl Client) {
    client.event(&Message::OfCronJob(message));
}

impl CronJobController {
    /// `syncCronJob`.
    pub fn sync(&mut self, client: &mut impl Client) -> Result<(), Exceeded> {
        let workload = client.workload().spec.clone();
        let spec = workload.cron.as_ref().expect("it is a CronJob");
        self.note_finished_jobs(client);
        clean_up(
            &mut self.complete,
            spec.successful_jobs_history_limit,
            client,
        );
        clean_up(&mut self.failed, spec.failed_jobs_history_limit, client);

        let next = self.pass_scheduled_times(spec, client);
        if let Some(due) = self.due
            && !spec.suspend
        {
            self.start_job(due, spec, client)?;
        }
        client.wake_at(next.time().map(|next| next + LOOKS_AFTER).into());
        self.status.suspend = spec.suspend;
        client.write_status(Status {
            counts: Counts {
                active: self.active.len() as u32,
                ..Counts::default()
            },
            cron: Some(Box::new(self.status.clone())),
            ..Status::default()
        });
        Ok(())
    }

    fn note_finished_jobs(&mut self, client: &mut impl Client) {
        for name in std::mem::take(&mut self.active) {
            let Some(job) = client.job(&name) else {
                report(CronMessage::Missing(&name.name), client);
                continue;
            };
            let has = |kind| {
                job.status
                    .as_ref()
                    .is_some_and(|status| status.conditions.is_true(kind))
            };
            if has(ConditionType::Complete) {
                report(
                    CronMessage::Finished(&name.name, &ConditionType::Complete),
                    client,
                );
                self.status.succeeded += 1;
                keep(&mut self.complete, name);
            } else if has(ConditionType::Failed) {
                report(
                    CronMessage::Finished(&name.name, &ConditionType::Failed),
                    client,
                );
                self.status.failed += 1;
                keep(&mut self.failed, name);
            } else {
                self.active.push(name);
            }
        }
    }

    /// `mostRecentScheduleTime`. Returns the next scheduled time.
    fn pass_scheduled_times(&mut self, spec: &CronSpec, client: &impl Client) -> Deadline {
        let now = client.now();
        let status = &mut self.status;
        if status.schedule != spec.schedule || status.time_zone != spec.time_zone {
            status.schedule.clone_from(&spec.schedule);
            status.time_zone.clone_from(&spec.time_zone);
            let since = status
                .last_schedule_time
                .unwrap_or(client.workload().created);
            self.calendar = Some(Calendar::new(spec, client.wall_clock(), since));
            self.due = None;
        }
        let calendar = self.calendar.as_mut().expect("no schedule is empty");
        while let Some(due) = calendar.take_due(now) {
            status.missed += u32::from(self.due.is_some());
            self.due = Some(due);
            self.unmet += 1;
        }
        if let Some((due, deadline)) = self.due.zip(spec.starting_deadline_seconds)
            && due + deadline <= now
        {
            status.missed += 1;
            self.due = None;
            self.unmet = 0;
        }
        calendar.next
    }

    /// Under Forbid the time stays due, so its Job starts when the active one has finished.
    fn start_job(
        &mut self,
        due: Time,
        spec: &CronSpec,
        client: &mut impl Client,
    ) -> Result<(), Exceeded> {
        if self.unmet > MANY_MISSED && spec.starting_deadline_seconds.is_none() {
            report(CronMessage::TooManyMissed, client);
        }
        if spec.concurrency_policy == ConcurrencyPolicy::Forbid && !self.active.is_empty() {
            report(CronMessage::AlreadyActive, client);
            return Ok(());
        }
        self.due = None;
        self.unmet = 0;
        let own = &client.workload().spec.id;
        let minute = client.wall_clock().at(due).as_second() / 60;
        let name = ObjectId::new("job", &own.namespace, &format!("{}-{minute}", own.name));
        // A Job is named for its minute, so `@every 10s` gets no more than one in each.
        if client.job(&name).is_some() {
            self.status.missed += 1;
            return Ok(());
        }
        if spec.concurrency_policy == ConcurrencyPolicy::Replace {
            for replaced in std::mem::take(&mut self.active) {
                client.delete_job(&replaced);
                report(CronMessage::Deleted(&replaced.name), client);
            }
        }
        report(CronMessage::Created(&name.name), client);
        client.create_job(name.clone())?;
        self.active.push(name);
        self.status.started += 1;
        self.status.last_schedule_time = Some(due);
        Ok(())
    }
}

/// Jobs are named for their times, so their names sort as their starts do.
fn keep(history: &mut VecDeque<ObjectId>, job: ObjectId) {
    history.insert(history.partition_point(|kept| *kept < job), job);
}

/// `cleanupFinishedJobs`. One that its time to live has removed counts no longer.
fn clean_up(history: &mut VecDeque<ObjectId>, limit: u32, client: &mut impl Client) {
    while let Some(oldest) = history.pop_front() {
        if client.job(&oldest).is_none() {
            continue;
        }
        if history.len() < limit as usize {
            return history.push_front(oldest);
        }
        client.delete_job(&oldest);
        report(CronMessage::Deleted(&oldest.name), client);
    }
}
