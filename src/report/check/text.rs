//! `check` for a person.

use std::collections::BTreeSet;

use super::Report;
use super::TextStyle;
use super::words::{
    advice, caveat, conflict, evidence, fix_yaml, reason, seconds, shortfall, verified,
};
use crate::analysis::check::Fix;
use crate::analysis::check::{Checked, Figure};
use crate::spec::{Span, Word, plural, printable};
use crate::view::table::{Columns, Tint, aligned, hanging, strings};

/// Two lines of heading for each [`Figure`].
const HEADINGS: [[&str; 11]; 2] = [
    [
        "", "SLOWEST", "SLOWEST", "LONGEST", "STALL,", "HANG TO", "HANG TO", "HANG TO", "UP TO",
        "DELETE", "DELETE",
    ],
    [
        "", "START", "RESTART", "STALL", "READY", "UNREADY", "KILL", "RESTART", "READY", "TO TERM",
        "TO KILL",
    ],
];

fn name(checked: &Checked) -> String {
    format!(
        "{} {}",
        checked.workload.id.qualified(),
        checked.container().name
    )
}

fn cell(span: Option<Span>) -> String {
    span.map_or("-".to_owned(), seconds)
}

impl Report<'_> {
    pub fn text(&self, TextStyle { replays, colour }: TextStyle) -> String {
        let mut parts = vec![self.table()];
        parts.extend(
            self.check
                .containers
                .iter()
                .filter(|_| replays)
                .map(|checked| self.replays(checked)),
        );
        for checked in &self.check.containers {
            if let Some(caveat) = caveat(checked, self.check.version) {
                parts.push(format!(
                    "note: {}\n{}",
                    printable(&name(checked)),
                    hanging("  ", &caveat)
                ));
            }
        }
        parts.extend(self.check.baseline_version.map(|_| self.changes()));
        for checked in &self.check.containers {
            parts.extend(checked.findings.iter().map(|finding| {
                let heading = self.heading(
                    Tint::Busy.paint(finding.name.name(), colour),
                    finding.is_new,
                    checked,
                    &finding.origin,
                );
                let text = format!(
                    "{} {}",
                    evidence(&finding.evidence).0,
                    advice(finding.name).1
                );
                format!(
                    "{heading}{}  replay: {}\n",
                    hanging("  ", &text),
                    self.replay(checked, &finding.experiment)
                )
            }));
        }
        parts.extend(
            self.check
                .containers
                .iter()
                .filter(|checked| !checked.shortfalls.is_empty())
                .map(|checked| self.shortfalls(checked, colour)),
        );
        let count = |each: fn(&Checked) -> usize| {
            self.check.containers.iter().map(each).sum::<usize>() as u64
        };
        let (findings, unmet) = (
            plural(count(|it| it.findings.len()), "finding"),
            plural(count(|it| it.shortfalls.len()), "unmet requirement"),
        );
        parts.push(format!(
            "{}, {findings}, {unmet}\n",
            plural(count(|_| 1), "container")
        ));
        parts.join("\n")
    }

    fn heading(
        &self,
        what: String,
        is_new: bool,
        checked: &Checked,
        origin: &crate::spec::Origin,
    ) -> String {
        format!(
            "{what}: {}{}\n",
            printable(&format!("{} ({origin})", name(checked))),
            if is_new { "" } else { ", as in the baseline" }
        )
    }

    /// A container's name has a line of its own, which keeps the table narrow.
    fn table(&self) -> String {
        let cells = |checked: &Checked| {
            Figure::ALL
                .iter()
                .map(|&figure| cell(checked.figures.span(figure)))
                .collect::<Vec<_>>()
        };
        let (mut columns, headings) = (
            Columns::default(),
            HEADINGS.map(|line| strings(line)[1..].to_vec()),
        );
        headings
            .iter()
            .cloned()
            .chain(self.check.containers.iter().map(cells))
            .for_each(|row| columns.fit(&row));
        let mut text: String = headings
            .iter()
            .map(|line| format!("  {}", columns.line(line, None)))
            .collect();
        for checked in &self.check.containers {
            let reasons: BTreeSet<String> = Figure::ALL
                .iter()
                .filter_map(|&figure| checked.figures.get(figure).err())
                .map(reason)
                .collect();
            let reasons = if reasons.is_empty() {
                String::new()
            } else {
                format!(" (-: {})", Vec::from_iter(reasons).join("; "))
            };
            text += &format!(
                "{}{reasons}\n  {}",
                printable(&name(checked)),
                columns.line(&cells(checked), None)
            );
        }
        text + "\nSeconds, from the least to the most over every phase and lag. Of the first four, the least always survives and\n\
                anything over the most never does. --replays prints a run that reaches each end.\n"
    }

    fn replays(&self, checked: &Checked) -> String {
        let bounded = Figure::ALL
            .iter()
            .filter_map(|&figure| Some((figure, checked.figures.get(figure).ok()?)));
        let lines = bounded.flat_map(|(figure, bounds)| {
            let ends = [bounds.span.min, bounds.span.max]
                .into_iter()
                .zip([&bounds.witnesses.min, &bounds.witnesses.max]);
            ends.map(move |(end, experiment)| {
                vec![
                    figure.to_string(),
                    end.decimal(),
                    self.replay(checked, experiment),
                ]
            })
        });
        format!(
            "{}\n{}",
            printable(&name(checked)),
            aligned(&lines.collect::<Vec<_>>(), "  ")
        )
    }

    fn changes(&self) -> String {
        let shifts = self.check.containers.iter().flat_map(|checked| {
            checked.shifts.iter().map(move |it| {
                vec![
                    it.trend.to_string(),
                    name(checked),
                    it.figure.to_string(),
                    format!("{} -> {}", cell(it.old), cell(it.new)),
                ]
            })
        });
        let rows: Vec<_> = shifts
            .chain(
                self.check
                    .removed
                    .iter()
                    .map(|name| strings(["removed", name])),
            )
            .collect();
        let baseline = match self.check.baseline_version {
            Some(old) if old != self.check.version => {
                format!(
                    "the baseline on {}, now on {}",
                    old.title(),
                    self.check.version.title()
                )
            }
            _ => "the baseline".to_owned(),
        };
        if rows.is_empty() {
            format!("No figure differs from {baseline}.\n")
        } else {
            format!("Against {baseline}:\n{}", aligned(&rows, "  "))
        }
    }

    fn shortfalls(&self, checked: &Checked, colour: bool) -> String {
        let mut text = String::new();
        for it in &checked.shortfalls {
            text += &self.heading(
                Tint::Bad.paint(&format!("unmet --{}", it.requirement), colour),
                it.is_new,
                checked,
                &checked.container().origin,
            );
            text += &hanging("  ", &shortfall(it));
            text.extend(
                it.worst.iter().map(|worst| {
                    format!("  replay: {}\n", self.replay(checked, &worst.experiment))
                }),
            );
        }
        match &checked.fix {
            Some(Ok(Fix {
                container: fixed,
                figures,
            })) => {
                text += &format!(
                    "  Fix, verified by simulation ({}):\n",
                    verified(checked, figures)
                );
                if checked.figures.escapes_startup_probe && !figures.escapes_startup_probe {
                    text += "    # The startup probe now ticks before liveness can kill a run that replaces a killed one.\n";
                }
                text.extend(
                    fix_yaml(checked, fixed)
                        .lines()
                        .map(|line| format!("    {}\n", printable(line))),
                );
            }
            Some(Err(why)) => text += &hanging("  ", &conflict(why)),
            None => {}
        }
        text
    }
}
