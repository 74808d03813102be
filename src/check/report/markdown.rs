//! `check` as a comment on a pull request, with what got worse first.

use super::sentences::sentences;
use super::words::{amount, caveat, conflict, fix_yaml, meaning, shortfall, verified};
use super::{Report, name, place};
use crate::check::{Checked, Trend};
use crate::spec::printable;
use crate::view::markdown::{escaped, fenced};

impl Report<'_> {
    pub fn markdown(&self) -> String {
        let mut parts = vec![
            "## podsim check\n".to_owned(),
            format!("{}, on {}.\n", self.totals(), self.check.version.title()),
        ];
        let mut section = |title: &str, blocks: Vec<String>| {
            if !blocks.is_empty() {
                parts.push(format!("### {title}\n"));
                parts.extend(blocks);
            }
        };
        let containers = &self.check.containers;
        section("Got worse", self.shifts(Trend::Worse));
        section(
            "Unmet requirements",
            containers
                .iter()
                .flat_map(|checked| self.unmet_blocks(checked))
                .collect(),
        );
        section("Findings", self.finding_blocks());
        section(
            "Changed",
            [self.shifts(Trend::Changed), self.came_and_went()].concat(),
        );
        section("Got better", self.shifts(Trend::Better));
        let assumed = self.check.assumptions.iter().map(ToString::to_string);
        section("Assumed", list(assumed));
        if self.check.baseline_version.is_some()
            && containers.iter().all(|checked| checked.shifts.is_empty())
        {
            parts.push(format!("No figure differs from {}.\n", self.baseline()));
        }
        if !containers.is_empty() {
            parts.push(
                "<details><summary>What each container tolerates, at worst</summary>\n".to_owned(),
            );
            for checked in containers {
                parts.push(format!("{}\n", heading(checked)));
                parts.extend(list(
                    sentences(checked)
                        .into_iter()
                        .chain(caveat(checked, self.check.version)),
                ));
            }
            parts.push("</details>\n".to_owned());
        }
        parts.join("\n")
    }

    /// A table, if any figure has gone this way.
    fn shifts(&self, trend: Trend) -> Vec<String> {
        let rows = self.check.shifts(trend).map(|(checked, shift)| {
            let figure = format!("{} (`{}`)", meaning(shift.figure), shift.figure);
            format!(
                "| {} | {figure} | {} | {} |\n",
                heading(checked),
                amount(shift.old),
                amount(shift.new)
            )
        });
        match rows.collect::<String>() {
            rows if rows.is_empty() => Vec::new(),
            rows => vec![format!(
                "| container | figure | was | now |\n|---|---|---|---|\n{rows}"
            )],
        }
    }

    fn came_and_went(&self) -> Vec<String> {
        let added = self
            .check
            .containers
            .iter()
            .filter(|checked| checked.is_added);
        let added = added.map(|checked| format!("{} is new.", name(checked)));
        list(
            added.chain(
                self.check
                    .removed
                    .iter()
                    .map(|name| format!("{name} is removed.")),
            ),
        )
    }

    fn unmet_blocks(&self, checked: &Checked) -> Vec<String> {
        let mut blocks = Vec::new();
        for unmet in &checked.shortfalls {
            let is_old = if unmet.is_new {
                ""
            } else {
                " The baseline did not meet it either."
            };
            blocks.push(format!(
                "{}: {}{is_old}\n",
                heading(checked),
                escaped(&shortfall(unmet))
            ));
            if let Ok(worst) = &unmet.worst {
                blocks.push(fenced("sh", &self.replay(checked, &worst.experiment)));
            }
        }
        match &checked.fix {
            Some(Ok(fix)) => {
                blocks.push(format!(
                    "Fix, verified by simulation ({}):\n",
                    verified(checked, &fix.figures)
                ));
                let yaml = fix_yaml(checked, &fix.container);
                blocks.push(fenced(
                    "yaml",
                    &yaml.lines().map(printable).collect::<Vec<_>>().join("\n"),
                ));
            }
            Some(Err(why)) => blocks.push(format!("{}\n", escaped(&conflict(why)))),
            None => {}
        }
        blocks
    }

    fn finding_blocks(&self) -> Vec<String> {
        let mut blocks = Vec::new();
        for group in self.groups() {
            blocks.push(format!("**`{}`**\n", group.first().name));
            blocks.extend(list(group.places().into_iter()));
            blocks.push(format!("{}\n", escaped(&group.paragraph())));
            blocks.push(fenced("sh", &group.replay(self)));
        }
        blocks
    }
}

fn heading(checked: &Checked) -> String {
    format!(
        "**{}** ({})",
        escaped(&name(checked)),
        escaped(&place(&checked.container().origin))
    )
}

/// One block, or none if there is no item.
fn list(items: impl Iterator<Item = String>) -> Vec<String> {
    let lines: String = items
        .map(|item| format!("- {}\n", escaped(&item)))
        .collect();
    if lines.is_empty() {
        Vec::new()
    } else {
        vec![lines]
    }
}
