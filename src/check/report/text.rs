//! `check` for a person at a terminal.

use super::groups::Group;
use super::harms::{paragraph, subject, unjudged};
use super::sentences::sentences;
use super::words::{caveat, cell, conflict, fix_yaml, shortfall, verified};
use super::{Report, TextStyle, WORST_FIRST, name, place};
use crate::check::{Checked, Fix, Harm};
use crate::spec::{Word, plural, printable};
use crate::view::table::{Tint, aligned, hanging, strings};

impl Report<'_> {
    pub fn text(&self, style: TextStyle) -> String {
        let containers = &self.check.containers;
        let mut parts = Vec::new();
        if style.table || style.replays {
            parts.push(self.table());
        } else if !containers.is_empty() {
            parts.extend(containers.iter().map(container));
            let version = self.check.version;
            parts.push(format!("Each figure is the worst case on Kubernetes {version}, over every phase and lag. -o table has the ranges.\n"));
        }
        if style.replays {
            parts.extend(containers.iter().map(|checked| self.replays(checked)));
        }
        for checked in containers {
            if let Some(caveat) = caveat(checked, self.check.version) {
                parts.push(format!(
                    "note: {}\n{}",
                    printable(&name(checked)),
                    hanging("  ", &caveat)
                ));
            }
        }
        if self.check.baseline_version.is_some() {
            parts.push(self.changes());
        }
        parts.extend(
            self.groups(|_| true)
                .iter()
                .map(|group| self.finding(group, style.colour)),
        );
        let short = containers
            .iter()
            .filter(|checked| !checked.shortfalls.is_empty());
        parts.extend(short.map(|checked| self.shortfalls(checked, style.colour)));
        let comparison = &self.check.comparison;
        parts.extend(
            comparison
                .harms
                .iter()
                .map(|harm| self.harm(harm, style.colour)),
        );
        if !comparison.unjudged.is_empty() {
            let lines = comparison
                .unjudged
                .iter()
                .map(|edit| hanging("  - ", &unjudged(edit)));
            parts.push(format!("Not judged:\n{}", lines.collect::<String>()));
        }
        if !self.check.assumptions.is_empty() {
            let lines = self
                .check
                .assumptions
                .iter()
                .map(|each| format!("  {}\n", printable(&each.to_string())));
            parts.push(format!("Assumed:\n{}", lines.collect::<String>()));
        }
        parts.push(format!("{}\n", self.totals()));
        parts.join("\n")
    }

    fn harm(&self, harm: &Harm, colour: bool) -> String {
        let replay = self
            .replay_of_harm(harm)
            .map(|command| format!("  replay: {command}\n"));
        format!(
            "{}: {}\n{}{}",
            Tint::Bad.paint(&format!("harm ({})", harm.name), colour),
            printable(&format!("{} ({})", subject(harm), place(harm.origin()))),
            hanging("  ", &paragraph(harm)),
            replay.unwrap_or_default()
        )
    }

    fn finding(&self, group: &Group<'_>, colour: bool) -> String {
        let tint = if group.first().is_note {
            Tint::Faint
        } else {
            Tint::Busy
        };
        let mut text = tint.paint(group.first().name.name(), colour);
        match &group.places()[..] {
            [place] => text += &format!(": {}\n", printable(place)),
            places => {
                text += &format!(": {}\n", plural(places.len() as u64, "place"));
                text.extend(
                    places
                        .iter()
                        .map(|place| format!("  - {}\n", printable(place))),
                );
            }
        }
        format!(
            "{text}{}  replay: {}\n",
            hanging("  ", &group.paragraph()),
            group.replay(self)
        )
    }

    fn changes(&self) -> String {
        let mut rows = Vec::new();
        for (checked, shift) in WORST_FIRST
            .iter()
            .flat_map(|&trend| self.check.shifts(trend))
        {
            let change = format!("{} -> {}", cell(shift.old), cell(shift.new));
            rows.push(strings([
                shift.trend.name(),
                &name(checked),
                shift.figure.name(),
                &change,
            ]));
        }
        let added = self
            .check
            .containers
            .iter()
            .filter(|checked| checked.is_added);
        rows.extend(added.map(|checked| strings(["added", &name(checked)])));
        rows.extend(
            self.check
                .comparison
                .removed
                .iter()
                .map(|name| strings(["removed", name])),
        );
        if rows.is_empty() {
            format!("No figure differs from {}.\n", self.baseline())
        } else {
            format!("Against {}:\n{}", self.baseline(), aligned(&rows, "  "))
        }
    }

    fn shortfalls(&self, checked: &Checked, colour: bool) -> String {
        let mut text = String::new();
        for unmet in &checked.shortfalls {
            text += &format!(
                "{}: {}{}\n{}",
                Tint::Bad.paint(&format!("unmet --{}", unmet.requirement), colour),
                heading(checked),
                if unmet.is_new {
                    ""
                } else {
                    ", as in the baseline"
                },
                hanging("  ", &shortfall(unmet)),
            );
            if let Ok(worst) = &unmet.worst {
                text += &format!("  replay: {}\n", self.replay(checked, &worst.experiment));
            }
        }
        match &checked.fix {
            Some(Ok(Fix { container, figures })) => {
                text += &format!(
                    "  Fix, verified by simulation ({}):\n",
                    verified(checked, figures)
                );
                if checked.figures.escapes_startup_probe && !figures.escapes_startup_probe {
                    text += "    # The startup probe now ticks before liveness can kill a run that replaces a killed one.\n";
                }
                let yaml = fix_yaml(checked, container);
                text.extend(
                    yaml.lines()
                        .map(|line| format!("    {}\n", printable(line))),
                );
            }
            Some(Err(why)) => text += &hanging("  ", &conflict(why)),
            None => {}
        }
        text
    }
}

fn heading(checked: &Checked) -> String {
    printable(&format!(
        "{} ({})",
        name(checked),
        place(&checked.container().origin)
    ))
    .into_owned()
}

fn container(checked: &Checked) -> String {
    let lines: Vec<String> = sentences(checked)
        .iter()
        .map(|sentence| hanging("  ", sentence))
        .collect();
    format!("{}\n{}", heading(checked), lines.concat())
}
