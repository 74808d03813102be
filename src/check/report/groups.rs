//! The findings, with those of one kind together, so that each is said once.

use super::words::{advice, evidence};
use super::{Report, name, place};
use crate::check::{Checked, Evidence, Finding};

/// Findings of one name and level. It has at least one.
pub struct Group<'a>(Vec<(&'a Checked, &'a Finding)>);

impl<'a> Report<'a> {
    /// Notes come last.
    pub(super) fn groups(&self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<Group<'a>> {
        let mut groups: Vec<Group<'a>> = Vec::new();
        for checked in &self.check.containers {
            for finding in checked.findings.iter().filter(|it| is_wanted(it)) {
                let is_its = |group: &&mut Group<'_>| {
                    group.first().name == finding.name && group.first().is_note == finding.is_note
                };
                match groups.iter_mut().find(is_its) {
                    Some(group) => group.0.push((checked, finding)),
                    None => groups.push(Group(vec![(checked, finding)])),
                }
            }
        }
        groups.sort_by_key(|group| group.first().is_note);
        groups
    }
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Finding {
        self.0[0].1
    }

    /// Where each finding is, with what tells it from the others.
    pub fn places(&self) -> Vec<String> {
        let each = self.0.iter().map(|(checked, finding)| {
            let detail = match &finding.evidence {
                _ if self.0.len() == 1 => String::new(),
                Evidence::NeverRuns { probe, port, .. } => {
                    format!(", {probe} probe of port {port}")
                }
                Evidence::PortUndeclared { probe, port, .. } => {
                    format!(", {probe} probe of port {port}")
                }
                Evidence::PortUnresolved {
                    service, target, ..
                } => format!(", targetPort {target} of service/{service}"),
                _ => String::new(),
            };
            let is_old = if finding.is_new {
                ""
            } else {
                ", as in the baseline"
            };
            format!(
                "{} ({}){detail}{is_old}",
                name(checked),
                place(&finding.origin)
            )
        });
        each.collect()
    }

    /// What a run shows of the first, and what to do.
    pub fn paragraph(&self) -> String {
        let finding = self.first();
        let (title, advice) = advice(finding.name);
        let shown = evidence(&finding.evidence).0;
        let mut text = match self.0.len() {
            1 => format!("{shown} {advice}"),
            _ => format!("{title}. In the first of these: {shown} {advice}"),
        };
        if finding.is_note {
            text += " A sound manifest often looks the same, so this is only a note and fails no build.";
        }
        text
    }

    pub fn replay(&self, report: &Report<'_>) -> String {
        let (checked, finding) = self.0[0];
        report.replay(checked, &finding.experiment)
    }
}
