//! A sweep as a table, CSV, JSON or a plot.

mod measure;
mod plot;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use super::command;
use crate::analysis::sweep::Spread;
use crate::input::Diagnostic;
use crate::spec::Word;
use crate::trace::Header;
use crate::view::csv::write_cells;
use crate::view::summary::assumed;
use crate::view::table::aligned;
use measure::Measure;

/// One point of a sweep's grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// One for each field that is varied.
    pub values: Vec<String>,
    /// What its runs came to.
    pub spread: Spread,
    /// The inputs and flags of a `run` of it.
    pub(crate) words: Vec<String>,
}

/// The outcomes of a scenario over many seeds, for each point of a grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// The fields that are varied.
    pub fields: Vec<String>,
    /// With the last field varying fastest. Where nothing is varied there is one.
    pub variants: Vec<Variant>,
    /// The seeds that each was run on.
    pub seeds: RangeInclusive<u64>,
    /// The warnings and notes about the first variant's input.
    pub warnings: Vec<Diagnostic>,
    pub(crate) header: Header,
}

impl Variant {
    fn share(&self) -> f64 {
        self.spread.runs_with_restart as f64 / self.spread.runs as f64
    }

    /// Never 0% or 100% by rounding alone.
    fn percent(&self) -> String {
        match self.share() * 100.0 {
            share if share > 0.0 && share < 0.1 => "<0.1%".to_owned(),
            share if share > 99.9 && share < 100.0 => ">99.9%".to_owned(),
            share => format!("{share:.1}").trim_end_matches(".0").to_owned() + "%",
        }
    }

    /// The command that plays its worst run.
    pub fn replay(&self) -> String {
        let words = self.words.iter().map(String::as_str);
        let seed = self.spread.worst_seed.to_string();
        command(["run"].into_iter().chain(words).chain(["--seed", &seed]))
    }

    /// With their headings.
    fn csv_cells(&self, measures: &[Measure]) -> Vec<(String, String)> {
        let spread = &self.spread;
        let mut cells = vec![
            ("runs".into(), spread.runs.to_string()),
            (
                "runsWithRestart".into(),
                spread.runs_with_restart.to_string(),
            ),
            ("restartShare".into(), self.share().to_string()),
            ("worstSeed".into(), spread.worst_seed.to_string()),
        ];
        for &measure in measures {
            for (name, value) in measure.of(spread).named() {
                let number = measure.json(value).as_number().map(ToString::to_string);
                cells.push((format!("{measure}_{name}"), number.unwrap_or_default()));
            }
        }
        cells
    }

    fn json(&self, fields: &[String], measures: &[Measure]) -> Value {
        let values = self.values.iter().map(|value| json!(value));
        let mut object = json!({
            "values": fields.iter().cloned().zip(values).collect::<Map<_, _>>(),
            "runs": self.spread.runs,
            "runsWithRestart": self.spread.runs_with_restart,
            "restartShare": self.share(),
            "worstSeed": self.spread.worst_seed,
            "replay": self.replay(),
        });
        for &measure in measures {
            for (name, value) in measure.of(&self.spread).named() {
                object[measure.name()][name] = measure.json(value);
            }
        }
        object
    }
}

impl Sweep {
    /// Those that a person is shown.
    fn measures(&self) -> Vec<Measure> {
        let mut measures = Measure::ALL.to_vec();
        measures.retain(|measure| {
            self.variants
                .iter()
                .any(|each| measure.applies_to(&each.spread))
        });
        measures
    }

    /// Those that a program is given: failed requests too, even with no traffic.
    fn fields_of_measures(&self) -> Vec<Measure> {
        let shown = self.measures();
        let mut measures = Measure::ALL.to_vec();
        measures.retain(|measure| *measure == Measure::FailedRequests || shown.contains(measure));
        measures
    }

    fn method(&self) -> String {
        let settings = self.header.settings;
        let varies = |field: &str| self.fields.iter().any(|varied| varied == field);
        let mut text = format!(
            "Seeds {}..{}, {} each",
            self.seeds.start(),
            self.seeds.end(),
            self.header.duration.unwrap_or_default()
        );
        if !varies("kubernetes") {
            text += &format!(", Kubernetes {}", settings.version);
        }
        if !varies("timing") {
            text += &format!(", {} timing", settings.timing);
        }
        text + "."
    }

    /// What `podsim sweep` prints.
    pub fn to_table(&self) -> String {
        let measures = self.measures();
        let mut headings = self.fields.clone();
        headings.push("WITH A RESTART".to_owned());
        headings.extend(measures.iter().map(|each| each.title().to_uppercase()));
        headings.push("WORST SEED".to_owned());
        let mut rows = vec![headings];
        for variant in &self.variants {
            let mut row = variant.values.clone();
            row.push(variant.percent());
            for measure in &measures {
                let values = measure
                    .of(&variant.spread)
                    .map(|value| measure.spoken(value));
                row.push(format!("{} / {} / {}", values.p50, values.p90, values.max));
            }
            row.push(variant.spread.worst_seed.to_string());
            rows.push(row);
        }
        // Of variants that are as bad, the first is named.
        let worst = self
            .variants
            .iter()
            .rev()
            .max_by_key(|Variant { spread, .. }| {
                (
                    spread.restarts.max,
                    spread.failed_requests.max,
                    spread.time_unready.max,
                )
            });
        format!(
            "{}\n{} Cells are median / p90 / max.\nThe worst run: {}\n{}",
            aligned(&rows, ""),
            self.method(),
            worst.map(Variant::replay).unwrap_or_default(),
            assumed(&self.header)
        )
    }

    /// Writes a line of CSV for each variant.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        let measures = self.fields_of_measures();
        for (index, variant) in self.variants.iter().enumerate() {
            let (headings, cells): (Vec<String>, Vec<String>) =
                variant.csv_cells(&measures).into_iter().unzip();
            if index == 0 {
                write_cells(&mut out, &[self.fields.clone(), headings].concat())?;
            }
            write_cells(&mut out, &[variant.values.clone(), cells].concat())?;
        }
        Ok(())
    }

    /// What `podsim sweep -o json` prints.
    pub fn to_json(&self) -> String {
        let measures = self.fields_of_measures();
        let variants = self
            .variants
            .iter()
            .map(|each| each.json(&self.fields, &measures));
        let report = json!({
            "seeds": {"first": self.seeds.start(), "last": self.seeds.end()},
            "duration": self.header.duration,
            "assumptions": self.header.assumptions,
            "variants": variants.collect::<Value>(),
        });
        format!("{report:#}\n")
    }
}
