//! What goes wrong with a pod over a whole run, which `explain` says before the story.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::why::Why;
use crate::spec::{ProbeKind, plural};
use crate::trace::{Body, Cause, EventReason, Obstacle, ProbeAttempt, Record, What};

/// One way in which a container's runs end.
struct Ending {
    container: Arc<str>,
    /// The sentence, up to the count.
    what: String,
    times: u32,
    /// For kills by a probe, in the order in which they first came.
    reasons: Vec<FailureReason>,
}

/// Why the checks failed that led to some of the kills.
struct FailureReason {
    obstacle: Option<Obstacle>,
    waits_for: Option<Arc<str>>,
    /// As a clause, of the first time.
    why: String,
    times: u32,
}

fn how_often(times: u32) -> String {
    match times {
        1 => "once".to_owned(),
        _ => plural(times, "time"),
    }
}

impl Ending {
    fn add_reason(&mut self, new: FailureReason) {
        let is_same = |old: &&mut FailureReason| {
            old.obstacle == new.obstacle && old.waits_for == new.waits_for
        };
        match self.reasons.iter_mut().find(is_same) {
            Some(old) => old.times += 1,
            None => self.reasons.push(new),
        }
    }

    fn sentence(&self) -> String {
        let lead = format!("{} {}", self.what, how_often(self.times));
        match &self.reasons[..] {
            [] => format!("{lead}."),
            [only] => format!("{lead}: {}.", only.why),
            several => {
                let each: Vec<String> = several
                    .iter()
                    .map(|reason| format!("{} because {}", how_often(reason.times), reason.why))
                    .collect();
                format!("{lead}: {}.", each.join("; "))
            }
        }
    }
}

/// The troubles of one pod.
#[derive(Default)]
pub struct Troubles {
    endings: Vec<Ending>,
    /// What each probe last failed for, in any run.
    obstacles: BTreeMap<(Arc<str>, ProbeKind), Obstacle>,
    /// Where the trace has only rows and events.
    shown: Option<ShownRestarts>,
}

/// What the cells and the events of a real pod show of its restarts.
#[derive(Default)]
struct ShownRestarts {
    first: u32,
    last: u32,
    is_out_of_memory: bool,
    /// As clauses, each once.
    causes: Vec<String>,
}

impl ShownRestarts {
    fn sentence(&self) -> Option<String> {
        let memory = self
            .is_out_of_memory
            .then(|| "STATUS shows OOMKilled".to_owned());
        let causes: Vec<String> = memory.into_iter().chain(self.causes.clone()).collect();
        let why = match causes.is_empty() {
            true => "The input does not show why.".to_owned(),
            false => format!(
                "Of their causes the input has only this: {}.",
                causes.join("; ")
            ),
        };
        (self.last > self.first)
            .then(|| format!("RESTARTS rises from {} to {}. {why}", self.first, self.last))
    }
}

impl Troubles {
    /// Whether the check fails for another reason than the last one that failed. One that merely
    /// meets a process on its way out tells nothing.
    pub fn is_news(&self, check: &ProbeAttempt) -> bool {
        let last = self.obstacles.get(&(check.container.clone(), check.probe));
        !matches!(check.obstacle, Some(Obstacle::NotRunning | Obstacle::Cut))
            && last != check.obstacle.as_ref()
    }

    /// Takes a record of the pod, which `why` has seen.
    pub fn note(&mut self, record: &Record, why: &Why) {
        match &record.body {
            Body::Probe(check) if self.is_news(check) => {
                let key = (check.container.clone(), check.probe);
                self.obstacles
                    .extend(check.obstacle.map(|obstacle| (key, obstacle)));
            }
            Body::Row(row) if row.has_only_cells() => {
                let first = row.restarts.count;
                let shown = self.shown.get_or_insert(ShownRestarts {
                    first,
                    ..ShownRestarts::default()
                });
                shown.last = row.restarts.count;
                shown.is_out_of_memory |= row.status.ends_with("OOMKilled");
            }
            Body::Event(event) if event.reason == EventReason::Killing => {
                let cause = format!("an event says \"{}\"", event.message);
                if let Some(shown) = self
                    .shown
                    .as_mut()
                    .filter(|shown| !shown.causes.contains(&cause))
                {
                    shown.causes.push(cause);
                }
            }
            Body::Process(process) => {
                let name = &process.container;
                let (What::Exit { code, oom }, Some(facts)) =
                    (&process.what, why.containers.get(name))
                else {
                    return;
                };
                if process.cause == Some(Cause::Rebooted) {
                    self.count(name, format!("A reboot of its node ends {name}"));
                } else if let Some((probe, why)) = facts.fatal_failure() {
                    let reason = FailureReason {
                        obstacle: facts.probes[probe as usize].obstacle,
                        waits_for: facts.waits_for.clone(),
                        why,
                        times: 1,
                    };
                    self.count(name, format!("Its {probe} probe kills {name}"))
                        .add_reason(reason);
                } else if *oom {
                    self.count(name, format!("{name} runs out of memory"));
                } else if facts.kill.is_none() && *code != 0 {
                    // A recording has no uids, and may lack the event of a kill.
                    let is_recorded = process.pod.uid.is_empty();
                    let how = if is_recorded { "" } else { " by itself" };
                    self.count(name, format!("{name} exits{how} with {code}"));
                }
            }
            _ => {}
        }
    }

    fn count(&mut self, container: &Arc<str>, what: String) -> &mut Ending {
        let ending = match self.endings.iter().position(|ending| ending.what == what) {
            Some(place) => &mut self.endings[place],
            None => self.endings.push_mut(Ending {
                container: container.clone(),
                what,
                times: 0,
                reasons: Vec::new(),
            }),
        };
        ending.times += 1;
        ending
    }

    /// One sentence for each. `why` is how the pod stands at the end.
    pub fn sentences(&self, why: &Why) -> Vec<String> {
        let mut sentences: Vec<String> = self.endings.iter().map(Ending::sentence).collect();
        sentences.extend(self.shown.as_ref().and_then(ShownRestarts::sentence));
        for (name, facts) in &why.containers {
            let has_ended =
                facts.kill.is_some() || self.endings.iter().any(|ending| ending.container == *name);
            if !has_ended && let Some(why) = facts.why_failing(ProbeKind::Readiness) {
                sentences.push(format!(
                    "In the end {name} is failing its readiness probe: {why}."
                ));
            }
        }
        sentences
    }
}
