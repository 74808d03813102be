//! What goes wrong with a pod over a whole run, which `explain` says before the story.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::why::Why;
use crate::spec::{ProbeKind, plural};
use crate::trace::{Body, Cause, Obstacle, ProbeAttempt, Record, What};

/// One way in which a container's runs end.
struct Ending {
    container: Arc<str>,
    /// The sentence, up to the count.
    what: String,
    /// The reason of the first time.
    why: Option<String>,
    times: u32,
}

/// The troubles of one pod.
#[derive(Default)]
pub struct Troubles {
    endings: Vec<Ending>,
    /// What each probe last failed for, in any run.
    obstacles: BTreeMap<(Arc<str>, ProbeKind), Obstacle>,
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
            Body::Process(process) => {
                let name = &process.container;
                let (What::Exit { code, oom }, Some(facts)) = (&process.what, why.0.get(name))
                else {
                    return;
                };
                if process.cause == Some(Cause::Rebooted) {
                    self.count(name, format!("A reboot of its node ends {name}"), None);
                } else if let Some((probe, why)) = facts.fatal_failure() {
                    self.count(name, format!("Its {probe} probe kills {name}"), Some(why));
                } else if *oom {
                    self.count(name, format!("{name} runs out of memory"), None);
                } else if facts.kill.is_none() && *code != 0 {
                    self.count(name, format!("{name} exits by itself with {code}"), None);
                }
            }
            _ => {}
        }
    }

    fn count(&mut self, container: &Arc<str>, what: String, why: Option<String>) {
        match self.endings.iter_mut().find(|ending| ending.what == what) {
            Some(ending) => ending.times += 1,
            None => self.endings.push(Ending {
                container: container.clone(),
                what,
                why,
                times: 1,
            }),
        }
    }

    /// One sentence for each. `why` is how the pod stands at the end.
    pub fn sentences(&self, why: &Why) -> Vec<String> {
        let mut sentences = Vec::new();
        for Ending {
            what, why, times, ..
        } in &self.endings
        {
            let times = if *times == 1 {
                "once".to_owned()
            } else {
                plural(*times, "time")
            };
            sentences.push(match why {
                Some(why) => format!("{what} {times}: {why}."),
                None => format!("{what} {times}."),
            });
        }
        for (name, facts) in &why.0 {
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
