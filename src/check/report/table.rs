//! Every figure of every container, and the commands that reach them.

use std::collections::BTreeSet;

use super::words::{cell, reason};
use super::{Report, name};
use crate::check::{Checked, Figure};
use crate::spec::{Word, printable};
use crate::view::table::{Columns, aligned, strings};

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

impl Report<'_> {
    /// A container's name has a line of its own, which keeps the table narrow.
    pub(super) fn table(&self) -> String {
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
                printable(&match checked.container().origin.template() {
                    Some(template) => format!("{}, from {template}", name(checked)),
                    None => name(checked),
                }),
                columns.line(&cells(checked), None)
            );
        }
        text + "\nSeconds, from the least to the most over every phase and lag. Of the first four, the least always survives and\n\
                anything over the most never does. --replays prints a run that reaches each end.\n"
    }

    pub(super) fn replays(&self, checked: &Checked) -> String {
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
}
