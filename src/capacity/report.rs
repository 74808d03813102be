//! What `capacity` found, as text, Markdown and JSON.

use serde_json::{Value, json};

use super::trial::{Question, STALL, TIME_TO_RECOVER};
use super::{RateRange, ServiceCapacity, Tried};
use crate::input::Diagnostic;
use crate::spec::{
    Bottleneck, Costs, ObjectId, Quantity, SPARE_REQUESTS, Word, about, in_prose, plural, printable,
};
use crate::trace::Header;
use crate::view::markdown::{escaped, fenced};
use crate::view::prose::latency;
use crate::view::summary::assumed;
use crate::view::table::{aligned, hanging, strings};

const CURE_HEADINGS: [&str; 4] = ["CURE", "HOLDS", "LESS ONE POD", "RECOVERS"];

/// All that `capacity` found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CapacityReport {
    /// Each Service that has traffic, and pods with a capacity.
    pub services: Vec<ServiceCapacity>,
    /// The warnings and notes about the input.
    pub warnings: Vec<Diagnostic>,
    pub(crate) header: Header,
}

/// What keeps a pod from serving more.
pub fn bottleneck(costs: &Costs) -> String {
    match costs.capacity().map(|(_, bottleneck)| bottleneck) {
        Some(Bottleneck::CpuLimit) => format!("its CPU limit of {}", Quantity::near(costs.cores())),
        Some(Bottleneck::Cores) => format!(
            "the {} of CPU that it can use",
            Quantity::near(costs.cores())
        ),
        Some(Bottleneck::Workers) => format!(
            "its {}",
            plural(costs.serves.workers.unwrap_or(0), "worker")
        ),
        Some(Bottleneck::Rate) | None => "its stated rate".to_owned(),
    }
}

/// A whole number has no decimals in JSON.
fn number(rate: f64) -> Value {
    let rate = (rate * 1000.0).round() / 1000.0;
    if rate.fract() == 0.0 {
        json!(rate as i64)
    } else {
        json!(rate)
    }
}

impl ServiceCapacity {
    fn ranges(&self) -> [RateRange; 3] {
        [self.holds, self.holds_less_one, self.recovers]
    }

    fn id(&self) -> String {
        ObjectId::new("service", &self.namespace, &self.service).qualified()
    }

    fn lead(&self) -> String {
        let each = about(self.capacity / f64::from(self.pods));
        format!(
            "{}; each serves {each} requests a second, bounded by {}",
            plural(self.pods, "pod"),
            self.bottleneck
        )
    }

    /// The question, its answer in requests a second, and what that means.
    fn answers(&self) -> Vec<Vec<String>> {
        let without_one = about(self.capacity * f64::from(self.pods - 1) / f64::from(self.pods));
        let rows = [
            ("holds", "nothing fails".to_owned()),
            (
                "less one pod",
                format!(
                    "it is well again after a pod is killed; the others serve {without_one} meanwhile"
                ),
            ),
            (
                "recovers",
                format!("it is well again after every pod has stalled for {STALL}"),
            ),
        ];
        let each = rows
            .into_iter()
            .zip(self.ranges())
            .map(|((name, meaning), range)| {
                let rates = match (about(range.min), about(range.max)) {
                    (_, max) if !self.can_tell => format!("at most {max}/s"),
                    (min, max) if min == max => format!("{max}/s"),
                    (min, max) => format!("{min} to {max}/s"),
                };
                vec![name.to_owned(), rates, meaning]
            });
        each.collect()
    }

    fn doubt(&self) -> Option<String> {
        let timeout = latency(self.shortest_timeout?);
        Some(if self.can_tell {
            format!(
                "Plan by the lower figures. They leave each pod {SPARE_REQUESTS} requests to spare in a timeout of {timeout}, for the queues that chance makes."
            )
        } else {
            format!(
                "The model cannot tell how far below these it fails: a pod serves at most {SPARE_REQUESTS} requests in a timeout of {timeout}, so chance decides."
            )
        })
    }

    fn what_gives_way(&self) -> String {
        let (rate, failures, _) = &self.overload;
        let each = failures
            .iter()
            .map(|(at, failure)| format!("{} after {}", failure.clause(), at.rounded()));
        let what = match each.collect::<Vec<_>>() {
            none if none.is_empty() => {
                format!("nothing fails within {TIME_TO_RECOVER}, and the backlog grows without end")
            }
            all => in_prose(&all, "and"),
        };
        format!("At {}/s, {what}.", about(*rate))
    }

    fn cure_cells(&self, tried: &Tried) -> Vec<String> {
        let cells =
            tried
                .most
                .iter()
                .zip(self.ranges())
                .map(|(&most, range)| match most - range.max {
                    0.0 => about(most),
                    gain @ 0.0.. => format!("{} (+{})", about(most), about(gain)),
                    loss => format!("{} (-{})", about(most), about(-loss)),
                });
        std::iter::once(tried.cure.change.clone())
            .chain(cells)
            .collect()
    }

    fn text(&self) -> String {
        let mut text = format!("{}: {}\n", printable(&self.id()), self.lead());
        text += &aligned(&self.answers(), "  ");
        text.extend(self.doubt().map(|doubt| hanging("  ", &doubt)));
        text += &format!(
            "\n{}    {}\n",
            hanging("  ", &self.what_gives_way()),
            self.overload.2
        );
        if !self.cures.is_empty() {
            let rows = self.cures.iter().map(|tried| self.cure_cells(tried));
            let rows: Vec<_> = std::iter::once(strings(CURE_HEADINGS))
                .chain(rows)
                .collect();
            text += &format!(
                "\n{}\n  Each cure at the rate where it gains most:\n",
                aligned(&rows, "  ")
            );
            text.extend(
                self.cures
                    .iter()
                    .map(|it| format!("    {}\n      {}\n", it.cure.change, it.replay)),
            );
        }
        text + "\n"
    }

    fn markdown(&self) -> String {
        let row = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
        let mut text = format!("### {}\n\n{}.\n\n", escaped(&self.id()), self.lead());
        text += "| | requests | up to which |\n|---|---|---|\n";
        text.extend(self.answers().iter().map(|cells| row(cells)));
        text.extend(self.doubt().map(|doubt| format!("\n{doubt}\n")));
        text += &format!(
            "\n{}\n\n{}\n",
            self.what_gives_way(),
            fenced("sh", &self.overload.2)
        );
        if !self.cures.is_empty() {
            text += &format!(
                "{}|---|---|---|---|\n",
                row(&CURE_HEADINGS.map(str::to_lowercase))
            );
            text.extend(self.cures.iter().map(|tried| row(&self.cure_cells(tried))));
            let replays = self
                .cures
                .iter()
                .map(|it| format!("# {}\n{}", it.cure.change, it.replay));
            text += &format!(
                "\n{}\n",
                fenced("sh", &replays.collect::<Vec<_>>().join("\n"))
            );
        }
        text
    }

    fn json(&self) -> Value {
        let mut service =
            json!({"service": self.service, "namespace": self.namespace, "pods": self.pods});
        for (question, range) in Question::ALL.iter().zip(self.ranges()) {
            service[question.name()] = json!({"min": number(range.min), "max": number(range.max)});
        }
        let (rate, failures, replay) = &self.overload;
        let failures = failures
            .iter()
            .map(|(at, failure)| json!({"what": failure, "after": at}));
        let cures = self.cures.iter().map(|tried| {
            let mut cure = json!({"name": tried.cure.name, "change": tried.cure.change, "gain": number(tried.gain)});
            for (question, most) in Question::ALL.iter().zip(tried.most) {
                cure[question.name()] = number(most);
            }
            cure["replay"] = json!(tried.replay);
            cure
        });
        service["canTell"] = json!(self.can_tell);
        service["bottleneck"] = json!(self.bottleneck);
        service["overload"] = json!({"rate": number(*rate), "givesWay": failures.collect::<Value>(), "replay": replay});
        service["cures"] = cures.collect();
        service
    }
}

impl CapacityReport {
    /// What `podsim capacity` prints.
    pub fn to_text(&self) -> String {
        let services: String = self.services.iter().map(ServiceCapacity::text).collect();
        format!(
            "{services}({})\n{}",
            self.header.provenance(),
            assumed(&self.header)
        )
    }

    /// What `podsim capacity -o markdown` prints.
    pub fn to_markdown(&self) -> String {
        let mut text: String = self
            .services
            .iter()
            .map(ServiceCapacity::markdown)
            .collect();
        text += &format!("Simulated: {}. Assumed:\n\n", self.header.provenance());
        text.extend(
            self.header
                .assumptions
                .iter()
                .map(|it| format!("- {}\n", escaped(&it.to_string()))),
        );
        text
    }

    /// What `podsim capacity -o json` prints.
    pub fn to_json(&self) -> String {
        let report = json!({
            "kubernetes": self.header.settings.version,
            "services": self.services.iter().map(ServiceCapacity::json).collect::<Value>(),
            "assumptions": self.header.assumptions,
        });
        format!("{report:#}\n")
    }
}
