//! A line of CSV for each change of a pod.

use std::io::{self, Write};

use super::Stream;
use super::watch::Changes;
use crate::spec::printable;
use crate::trace::{Body, Record};

pub const HEADINGS: [&str; 8] = [
    "seconds",
    "namespace",
    "pod",
    "ready",
    "containers",
    "status",
    "restarts",
    "phase",
];

/// A cell that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn write_cells(out: &mut dyn Write, cells: &[impl AsRef<str>]) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    writer.write_record(cells.iter().map(|cell| {
        let cell = printable(cell.as_ref());
        format!(
            "{}{cell}",
            if cell.trim_start().starts_with(['=', '+', '-', '@']) {
                "'"
            } else {
                ""
            }
        )
    }))?;
    out.write_all(
        &writer
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?,
    )
}

#[derive(Default)]
pub struct Csv(Changes);

impl Stream for Csv {
    fn write(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        let Body::Row(row) = &record.body else {
            return Ok(());
        };
        if !self.0.is_change(row, true) {
            return Ok(());
        }
        let (ready, status) = if row.gone {
            (0, "Deleted")
        } else {
            (row.ready.ready, &*row.status)
        };
        let [ready, containers, restarts] =
            [ready, row.ready.total, row.restarts.count].map(|count| count.to_string());
        write_cells(
            out,
            &[
                &*record.t.decimal(),
                &row.pod.namespace,
                &row.pod.name,
                &ready,
                &containers,
                status,
                &restarts,
                &row.phase.to_string(),
            ],
        )
    }
}
