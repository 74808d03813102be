//! Where a run first differs from its golden.

use serde_json::Value;

use crate::analysis::golden::Divergence;
use crate::spec::printable;
use crate::trace::MODEL;
use crate::view::flow::flow;

pub fn divergence(divergence: &Divergence, path: &str) -> Vec<String> {
    let mut lines = vec![
        format!(
            "{path}:{}: the trace first differs at {}",
            divergence.line, divergence.at
        ),
        format!("  golden: {}", gist(&divergence.golden)),
        format!("  now:    {}", gist(&divergence.actual)),
    ];
    if let Some(field) = &divergence.field {
        lines.push(format!(
            "  {} was {} and is {}",
            field.path,
            spoken(&field.golden),
            spoken(&field.actual)
        ));
    }
    if let Some(model) = divergence.other_model {
        lines.push(format!(
            "the golden is of model {model} and this podsim is of model {MODEL}, \
             so a rule or a lag has changed"
        ));
    }
    lines.iter().map(|line| printable(line).into()).collect()
}

/// A line of a trace, by the fields that say what it is.
fn gist(line: &Option<Value>) -> String {
    let Some(line) = line else {
        return "nothing more".to_owned();
    };
    let keys = [
        "source",
        "pod",
        "object",
        "service",
        "container",
        "probe",
        "what",
        "result",
        "reason",
        "ready",
        "status",
        "restarts",
    ];
    let words = keys.iter().filter_map(|key| line.get(key)).map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    });
    format!("{}s {}", line["t"], words.collect::<Vec<_>>().join(" "))
}

fn spoken(value: &Value) -> String {
    if value.is_null() {
        "absent".to_owned()
    } else {
        flow(value)
    }
}
