//! A diagnosis as JSON. `docs/diagnose.md` lists the fields.

use serde_json::{Value, json};

use super::explanations::observed;
use super::{Account, Report};
use crate::diagnose::{Forecast, Problem};

impl Report {
    pub fn json(&self) -> Value {
        let problems: Vec<Value> = self.problems.iter().map(problem).collect();
        json!({"kubernetes": self.version.to_string(), "problems": problems})
    }
}

fn problem(problem: &Problem) -> Value {
    let account = Account::of(problem);
    let explanations = problem.explanations.iter().zip(&account.explanations).map(|(fitted, told)| {
        let misses: Vec<&str> = fitted.misses.iter().copied().map(observed).collect();
        json!({"name": told.name, "claim": told.claim, "command": told.command, "misses": misses})
    });
    let ruled_out = account
        .ruled_out
        .iter()
        .map(|(name, because)| json!({"name": name, "because": because}));
    let next_restart = match problem.forecast {
        Forecast::RestartIn(span) => json!({"min": span.min, "max": span.max}),
        Forecast::None | Forecast::NoRestart => Value::Null,
    };
    json!({
        "namespace": problem.case().pod.namespace,
        "workload": problem.workload.as_ref().map(ToString::to_string),
        "pods": problem.pods(),
        "container": problem.container(),
        "cause": problem.cause,
        "recovered": problem.is_recovered,
        "verdict": account.verdict,
        "evidence": account.evidence,
        "explanations": explanations.collect::<Vec<_>>(),
        "ruledOut": ruled_out.collect::<Vec<_>>(),
        "forecast": {"text": account.forecast, "nextRestart": next_restart, "healsAlone": account.heals_alone},
        "fix": {
            "text": account.fix,
            "command": account.command,
            "patch": account.patch.map(|patch| patch.operations),
            "cost": problem.fix.as_ref().map(|fix| fix.cost),
        },
        "lacks": account.lacks.map(|(lacks, _)| lacks),
    })
}
