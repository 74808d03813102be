//! A sweep as a table, CSV, JSON or a plot.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use super::command;
use crate::analysis::sweep::{Measure, PERCENTILES, Spread};
use crate::kernel::Time;
use crate::spec::Word;
use crate::trace::Header;
use crate::view::canvas::{Align, Canvas, FAINT, GRID, TEXT, fitted, width_of};
use crate::view::chart::Ink;
use crate::view::csv::write_cells;
use crate::view::summary::assumed;
use crate::view::table::aligned;

/// One point of the grid.
pub struct Variant {
    /// One for each of the sweep's fields.
    pub values: Vec<String>,
    /// The inputs and flags of a `run` of it.
    pub words: Vec<String>,
    pub spread: Spread,
}

pub struct Sweep {
    pub name: String,
    pub header: Header,
    pub fields: Vec<String>,
    pub seeds: RangeInclusive<u64>,
    pub variants: Vec<Variant>,
}

fn title(measure: Measure) -> &'static str {
    [
        "restarts",
        "time to Ready",
        "time unready",
        "failed requests",
    ][measure as usize]
}

fn spoken(measure: Measure, value: Option<u64>) -> String {
    value.map_or("never".to_owned(), |value| {
        if measure.is_time() {
            Time::ms(value as i64).rounded().to_string()
        } else {
            value.to_string()
        }
    })
}

fn number(measure: Measure, value: Option<u64>) -> Value {
    value.map_or(Value::Null, |value| {
        if measure.is_time() {
            json!(Time::ms(value as i64))
        } else {
            json!(value)
        }
    })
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

    fn replay(&self) -> String {
        command(
            ["run"]
                .into_iter()
                .chain(self.words.iter().map(String::as_str))
                .chain(["--seed", &self.spread.worst_seed.to_string()]),
        )
    }
}

impl Sweep {
    fn measures(&self) -> Vec<Measure> {
        let has_traffic = self
            .variants
            .iter()
            .any(|variant| variant.spread.has_traffic);
        Measure::ALL
            .iter()
            .copied()
            .filter(|&measure| measure != Measure::FailedRequests || has_traffic)
            .collect()
    }

    fn method(&self) -> String {
        let (settings, duration) = (
            self.header.settings,
            self.header.duration.unwrap_or_default(),
        );
        let varies = |field: &str| self.fields.iter().any(|varied| varied == field);
        let version = if varies("kubernetes") {
            String::new()
        } else {
            format!(", Kubernetes {}", settings.version)
        };
        let timing = if varies("timing") {
            String::new()
        } else {
            format!(", {} timing", settings.timing)
        };
        format!(
            "Seeds {}..{}, {duration} each{version}{timing}.",
            self.seeds.start(),
            self.seeds.end()
        )
    }

    pub fn table(&self) -> String {
        let headings = self
            .measures()
            .into_iter()
            .map(|measure| title(measure).to_uppercase());
        let mut rows = vec![
            self.fields
                .iter()
                .cloned()
                .chain(["WITH A RESTART".to_owned()])
                .chain(headings)
                .chain(["WORST SEED".to_owned()])
                .collect(),
        ];
        for variant in &self.variants {
            let cells = self.measures().into_iter().map(|measure| {
                let [_, median, p90, _, max] = variant.spread.percentiles[measure as usize];
                [median, p90, max]
                    .map(|value| spoken(measure, value))
                    .join(" / ")
            });
            rows.push(
                variant
                    .values
                    .iter()
                    .cloned()
                    .chain([variant.percent()])
                    .chain(cells)
                    .chain([variant.spread.worst_seed.to_string()])
                    .collect(),
            );
        }
        let worst =
            self.variants.iter().rev().max_by_key(|variant| {
                [0, 3, 2].map(|measure| variant.spread.percentiles[measure][4])
            });
        let replay = worst.map(Variant::replay).unwrap_or_default();
        format!(
            "{}\n{} Cells are median / p90 / max.\nThe worst run: {replay}\n{}",
            aligned(&rows, ""),
            self.method(),
            assumed(&self.header)
        )
    }

    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = || {
            Measure::ALL.iter().flat_map(|&measure| {
                PERCENTILES
                    .iter()
                    .enumerate()
                    .map(move |(index, it)| (measure, index, it.0))
            })
        };
        let fixed = ["runs", "runsWithRestart", "restartShare", "worstSeed"].map(str::to_owned);
        write_cells(
            out,
            &self
                .fields
                .iter()
                .cloned()
                .chain(fixed)
                .chain(columns().map(|(measure, _, name)| format!("{measure}_{name}")))
                .collect::<Vec<_>>(),
        )?;
        self.variants.iter().try_for_each(|variant| {
            let it = &variant.spread;
            let fixed = [
                it.runs.to_string(),
                it.runs_with_restart.to_string(),
                variant.share().to_string(),
                it.worst_seed.to_string(),
            ];
            let figures = columns().map(|(measure, index, _)| {
                number(measure, it.percentiles[measure as usize][index])
                    .as_number()
                    .map(ToString::to_string)
                    .unwrap_or_default()
            });
            write_cells(
                out,
                &variant
                    .values
                    .iter()
                    .cloned()
                    .chain(fixed)
                    .chain(figures)
                    .collect::<Vec<_>>(),
            )
        })
    }

    pub fn json(&self) -> Value {
        let variants = self.variants.iter().map(|variant| {
            let (it, values) = (
                &variant.spread,
                self.fields
                    .iter()
                    .cloned()
                    .zip(variant.values.iter().map(|value| json!(value))),
            );
            let mut object = json!({
                "values": values.collect::<Map<_, _>>(),
                "runs": it.runs,
                "runsWithRestart": it.runs_with_restart,
                "restartShare": variant.share(),
                "worstSeed": it.worst_seed,
                "replay": variant.replay(),
            });
            for &measure in Measure::ALL {
                let figures = PERCENTILES
                    .iter()
                    .zip(it.percentiles[measure as usize])
                    .map(|(name, value)| (name.0.to_owned(), number(measure, value)));
                object[measure.name()] = Value::Object(figures.collect());
            }
            object
        });
        let (seeds, header) = (
            json!({"first": self.seeds.start(), "last": self.seeds.end()}),
            &self.header,
        );
        json!({"seeds": seeds, "duration": header.duration, "assumptions": header.assumptions, "variants": variants.collect::<Value>()})
    }

    /// A row for each variant, and a column for the share of runs with a restart and for each measure.
    pub fn plot(&self) -> Canvas {
        const MARGIN: i32 = 24;
        const ROW: i32 = 46;
        let mut canvas = Canvas::new(1280);
        canvas.height = MARGIN;
        canvas.paragraph(MARGIN, &self.name, 28, TEXT);
        let key = "The pale bar runs from the least to the greatest, the dark one from the median to the 90th percentile.";
        canvas.paragraph(MARGIN, &format!("{} {key}", self.method()), 17, TEXT);
        let labels: Vec<String> = self
            .variants
            .iter()
            .map(|variant| variant.values.join(", "))
            .collect();
        let heading = self.fields.join(", ");
        let left = MARGIN
            + labels
                .iter()
                .chain([&heading])
                .map(|label| width_of(label, 17) + 20)
                .max()
                .unwrap_or(0)
                .min(340);
        let (top, measures) = (canvas.height + 44, self.measures());
        let pitch = (canvas.width - MARGIN - left) / (measures.len() as i32 + 1);
        let titles = ["runs with a restart"]
            .into_iter()
            .chain(measures.iter().map(|&measure| title(measure)));
        (0..).zip(titles).for_each(|(column, title)| {
            canvas.text(
                (left + column * pitch, top - 18),
                title,
                17,
                Align::Left,
                TEXT,
            )
        });
        canvas.text(
            (MARGIN, top - 18),
            &fitted(&heading, 17, left - MARGIN - 20),
            17,
            Align::Left,
            TEXT,
        );
        for ((row, variant), label) in (0..).zip(&self.variants).zip(&labels) {
            let y = top + row * ROW;
            canvas.rectangle((MARGIN, y), (canvas.width - MARGIN, y + 1), GRID);
            canvas.text(
                (MARGIN, y + ROW / 2),
                &fitted(label, 17, left - MARGIN - 20),
                17,
                Align::Left,
                TEXT,
            );
            let mut cell = |column: i32, bars: &[(f64, f64, Ink)], text: &str| {
                let x = |share: f64| left + column * pitch + (share * f64::from(pitch - 30)) as i32;
                canvas.rectangle((x(0.0), y + 13), (x(1.0) + 3, y + 15), GRID);
                bars.iter().for_each(|&(from, to, ink)| {
                    canvas.rectangle((x(from), y + 7), (x(to) + 3, y + 21), ink.rgb())
                });
                canvas.text(
                    (x(0.0), y + 33),
                    &fitted(text, 15, pitch - 10),
                    15,
                    Align::Left,
                    FAINT,
                );
            };
            cell(
                0,
                &Vec::from_iter(
                    (variant.share() > 0.0).then(|| (0.0, variant.share(), Ink::Vermilion)),
                ),
                &variant.percent(),
            );
            for (column, &measure) in (1..).zip(&measures) {
                let all = self
                    .variants
                    .iter()
                    .flat_map(|variant| variant.spread.percentiles[measure as usize]);
                let (most, values) = (
                    all.flatten().max().unwrap_or(0).max(1) as f64,
                    variant.spread.percentiles[measure as usize],
                );
                let [min, median, p90, _, max] =
                    values.map(|value| value.map_or(1.0, |value| value as f64 / most));
                let [least, middle, _, _, greatest] = values.map(|value| spoken(measure, value));
                let range = if least == greatest {
                    least
                } else {
                    format!("{least} to {greatest}")
                };
                let text = Some(format!("{range}, median {middle}"))
                    .filter(|text| min < max && width_of(text, 15) < pitch - 10)
                    .unwrap_or(range);
                cell(
                    column,
                    &[(min, max, Ink::Sky), (median, p90, Ink::Indigo)]
                        [..if values[0].is_some() { 2 } else { 0 }],
                    &text,
                );
            }
        }
        canvas.height = top + ROW * self.variants.len() as i32 + 12;
        self.header
            .assumptions
            .iter()
            .for_each(|it| canvas.paragraph(MARGIN, &format!("Assumed of {it}."), 15, FAINT));
        canvas.height += MARGIN;
        canvas
    }
}
