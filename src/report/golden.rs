//! How a run differs from its golden: what that comes to, and where it begins.

use serde::Deserialize;
use serde_json::Value;

use super::outcome::changes;
use crate::analysis::golden::{Difference, Divergence, MovedProbe};
use crate::analysis::outcome::Outcome;
use crate::spec::printable;
use crate::trace::{MODEL, Record};
use crate::view::flow::flow;
use crate::view::log::in_words;

/// More would push the first difference off the screen.
const MOST_OUTCOMES: usize = 8;
/// If one of these differs, the two lines are of different things, as their words show.
const IDENTITY: [&str; 8] = [
    "source",
    "what",
    "pod",
    "object",
    "service",
    "container",
    "probe",
    "reason",
];

/// A run that differs from its golden.
pub struct Differs {
    pub divergence: Divergence,
    /// What the run comes to now.
    pub outcome: Outcome,
}

impl Differs {
    /// What the difference comes to.
    pub fn outcome(&self) -> Vec<String> {
        if self.divergence.is_cut_short {
            return vec![
                "The golden is cut short. Restore it, or write it anew with --update.".to_owned(),
            ];
        }
        if let Some(MovedProbe {
            container,
            probe,
            golden,
            actual,
        }) = &self.divergence.moved_probe
        {
            let line = format!(
                "The {probe} probe of {container} asked {golden}, and now asks {actual}. podsim cannot know whether the app serves that."
            );
            return vec![printable(&line).into()];
        }
        let mut lines = changes(&self.divergence.golden_outcome, &self.outcome);
        if lines.len() > MOST_OUTCOMES {
            let more = lines.split_off(MOST_OUTCOMES).len();
            lines.push(format!("and {more} more have changed"));
        }
        if lines.is_empty() {
            lines.push(
                "Restarts, readiness and failed requests are as in the golden, but the trace differs."
                    .to_owned(),
            );
        }
        lines.iter().map(|line| printable(line).into()).collect()
    }

    /// The first line that differs, in the golden at `path`.
    pub fn first_difference(&self, path: &str) -> Vec<String> {
        let divergence = &self.divergence;
        if divergence.moved_probe.is_some() {
            return vec![format!("{path}:1: its header has the old path")];
        }
        if divergence.golden.is_none() && divergence.actual.is_none() {
            return vec![format!(
                "{path}:{}: its last line is missing",
                divergence.line
            )];
        }
        let mut lines = vec![format!(
            "{path}:{}: the trace first differs at {}",
            divergence.line, divergence.at
        )];
        let (golden, now) = (told(&divergence.golden), told(&divergence.actual));
        if golden == now {
            lines.push(format!("  both:   {now}"));
        } else {
            lines.extend([format!("  golden: {golden}"), format!("  now:    {now}")]);
        }
        if let (Some(golden), Some(actual), Some(field)) =
            (&divergence.golden, &divergence.actual, &divergence.field)
            && IDENTITY.iter().all(|key| golden[key] == actual[key])
        {
            lines.push(format!("  {}", changed(field)));
        }
        if let Some(model) = divergence.other_model {
            lines.push(format!(
                "the model has changed: the golden is of model {model} and this podsim is of model {MODEL}, \
                 so a rule or a lag has changed"
            ));
        }
        lines.iter().map(|line| printable(line).into()).collect()
    }
}

fn told(line: &Option<Value>) -> String {
    match line
        .as_ref()
        .and_then(|line| Record::deserialize(line).ok())
    {
        Some(record) => format!("at {}, {}", record.t, in_words(&record)),
        None => "nothing more".to_owned(),
    }
}

fn changed(field: &Difference) -> String {
    let spoken = |value: &Value| {
        if value.is_null() {
            "absent".to_owned()
        } else {
            flow(value)
        }
    };
    if field.path != "t" {
        format!(
            "{} was {} and is {}",
            field.path,
            spoken(&field.golden),
            spoken(&field.actual)
        )
    } else if field.actual.as_f64() < field.golden.as_f64() {
        "it now comes sooner".to_owned()
    } else {
        "it now comes later".to_owned()
    }
}
