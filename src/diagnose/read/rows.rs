//! The rows of `kubectl get pods`: plain, wide, of all namespaces, watched, or in custom columns.

use super::gather::InvolvedObject;
use super::paste::Line;
use crate::diagnose::facts::{RowEvidence, When, name_of};
use crate::spec::pattern;

/// A row of the usual columns needs no heading. k9s has a dot before READY.
pub fn usual_row(line: &Line) -> Option<(InvolvedObject, RowEvidence)> {
    pattern!(
        ROW,
        r"^(?:[A-Z]+\s+)?(?:([a-z0-9-]+)\s+)?(?:po(?:ds?)?/)?([\w<*][\w.<>*-]*)\s+(?:\W\s+)?(\d+)/(\d+)\s+([A-Z][\w:/]*)(?:\s+(\d+)(?:\s+\(([\w<>]+) ago\))?(?:\s+(\S+))?)?(?:\s+(?:[\d.]+|<none>)\s+([\w.-]+))?(?:\s|$)"
    );
    if !line.text.contains('/') {
        return None;
    }
    let row = ROW.captures(line.trimmed())?;
    let part = |group| row.get(group).map(|part| part.as_str());
    let subject = InvolvedObject {
        namespace: part(1).and_then(name_of),
        name: name_of(&row[2]),
        ..InvolvedObject::default()
    };
    let row = RowEvidence {
        ready: row[3].parse().ok().zip(row[4].parse().ok()),
        status: row[5].to_owned(),
        restarts: part(6).and_then(|count| count.parse().ok()),
        restarted: part(7).and_then(When::age),
        created: part(8).and_then(When::age),
        node: part(9).and_then(name_of),
        lines: line.place.clone(),
    };
    // Prose, or the table of some other kind, may look like the first three columns.
    let has_restarts = row.restarts.is_some() || line.trimmed().ends_with(&row.status);
    has_restarts.then_some((subject, row))
}

/// The headings of a table of custom columns, or of Jobs.
pub struct Table(Vec<String>);

impl Table {
    /// Only pods have RESTARTS or a PHASE, and only a table of them is this narrow.
    pub fn of(line: &str) -> Option<Table> {
        if line.contains(|letter: char| letter.is_lowercase()) {
            return None;
        }
        let headings: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        let has = |parts: &[&str]| {
            headings
                .iter()
                .any(|heading| parts.iter().any(|part| heading.contains(part)))
        };
        let is_other_table = has(&["CHART", "ROLES", "VOLUME", "COMPLETIONS", "SEEN"]);
        let is_of_pods =
            has(&["NAME", "POD"]) && has(&["RESTART", "PHASE", "REASON", "STATUS", "STATE"]);
        let is_wanted = is_of_pods && !is_other_table || has(&["COMPLETIONS", "SUCCESSFUL"]);
        is_wanted.then_some(Table(headings))
    }

    fn is_of_jobs(&self) -> bool {
        self.0
            .iter()
            .any(|heading| ["COMPLETIONS", "SUCCESSFUL"].contains(&heading.as_str()))
    }

    /// The name in a row of Jobs.
    pub fn job(&self, line: &Line) -> Option<String> {
        let cells: Vec<&str> = line.text.split_whitespace().collect();
        let place = self.0.iter().position(|heading| heading == "NAME")?;
        (self.is_of_jobs() && cells.len() == self.0.len())
            .then(|| name_of(cells[place].rsplit('/').next()?))?
    }

    pub fn pod(&self, line: &Line) -> Option<(InvolvedObject, RowEvidence)> {
        const KNOWN: [&str; 12] = [
            "Running",
            "Pending",
            "Succeeded",
            "Failed",
            "Completed",
            "Error",
            "Evicted",
            "OOMKilled",
            "BackOff",
            "Image",
            "Container",
            "Init:",
        ];
        let cells: Vec<&str> = line.text.split_whitespace().collect();
        if cells.len() != self.0.len() || self.is_of_jobs() {
            return None;
        }
        let under = |is_it: &dyn Fn(&str) -> bool| {
            let all = self.0.iter().zip(&cells);
            let found = all.filter(|(heading, cell)| is_it(heading) && **cell != "<none>");
            found
                .flat_map(|(_, cell)| cell.split(','))
                .collect::<Vec<&str>>()
        };
        let first_name = |cells: Vec<&str>| name_of(cells.first()?);
        let subject = InvolvedObject {
            namespace: first_name(under(&|heading| ["NAMESPACE", "NS"].contains(&heading))),
            name: Some(first_name(under(&|heading| {
                ["NAME", "POD", "POD_NAME", "PODNAME"].contains(&heading)
            }))?),
            ..InvolvedObject::default()
        };
        // A reason says more than a phase, and that a container was killed for memory says most.
        let mut statuses = under(&|heading| {
            ["REASON", "STATUS", "STATE", "PHASE", "LAST", "WAITING"]
                .iter()
                .any(|part| heading.contains(part))
        });
        statuses.retain(|status| KNOWN.iter().any(|known| status.contains(known)));
        let status = statuses
            .into_iter()
            .max_by_key(|status| (*status == "OOMKilled", !KNOWN[..4].contains(status)));
        let counts = under(&|heading| heading.contains("RESTART"));
        let restarts = counts
            .iter()
            .filter_map(|count| count.parse::<u32>().ok())
            .reduce(u32::saturating_add);
        let flags = under(&|heading| heading == "READY");
        let ready = flags
            .iter()
            .filter(|flag| flag.eq_ignore_ascii_case("true"))
            .count() as u32;
        if status.is_none() && restarts.is_none() {
            return None;
        }
        let row = RowEvidence {
            ready: (!flags.is_empty()).then_some((ready, flags.len() as u32)),
            status: status.and_then(name_of).unwrap_or_default(),
            restarts,
            lines: line.place.clone(),
            ..RowEvidence::default()
        };
        Some((subject, row))
    }
}
