//! The rows of `kubectl get pods`: plain, wide, of all namespaces, watched, or in custom columns.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::gather::Subject;
use super::message::pattern;
use super::{RowEvidence, When, name_of};

/// A row of the usual columns needs no heading. k9s has a dot before READY.
pub fn usual_row(line: &str) -> Option<(Subject, RowEvidence)> {
    pattern!(
        ROW,
        r"^(?:[A-Z]+\s+)?(?:([a-z0-9-]+)\s+)?(?:pod/)?([a-z0-9][a-z0-9.-]*)\s+(?:\W\s+)?(\d+)/(\d+)\s+([A-Z][\w:/]*)(?:\s+(\d+)(?: \((\w+) ago\))?(?:\s+(\S+))?)?(?:\s|$)"
    );
    if !line.contains('/') {
        return None;
    }
    let row = ROW.captures(line.trim())?;
    let part = |group| row.get(group).map(|part| part.as_str());
    let subject = Subject {
        namespace: part(1).and_then(name_of),
        name: name_of(&row[2]),
        ..Subject::default()
    };
    let row = RowEvidence {
        ready: row[3].parse().ok().zip(row[4].parse().ok()),
        status: row[5].to_owned(),
        restarts: part(6).and_then(|count| count.parse().ok()),
        restarted: part(7).and_then(When::age),
        created: part(8).and_then(When::age),
    };
    Some((subject, row))
}

/// The headings of a table of custom columns.
pub struct Columns(Vec<String>);

impl Columns {
    /// Only pods have RESTARTS or a PHASE, and only a table of them is this narrow.
    pub fn of(line: &str) -> Option<Columns> {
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
        (is_of_pods && !is_other_table).then_some(Columns(headings))
    }

    pub fn row(&self, line: &str) -> Option<(Subject, RowEvidence)> {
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
        let cells: Vec<&str> = line.split_whitespace().collect();
        if cells.len() != self.0.len() {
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
        let subject = Subject {
            namespace: first_name(under(&|heading| ["NAMESPACE", "NS"].contains(&heading))),
            name: Some(first_name(under(&|heading| {
                ["NAME", "POD", "POD_NAME", "PODNAME"].contains(&heading)
            }))?),
            ..Subject::default()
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
            ..RowEvidence::default()
        };
        Some((subject, row))
    }
}
