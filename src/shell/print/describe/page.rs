//! Lines of cells, which a tabwriter aligns as kubectl's does.

use std::io::Write;

use serde_json::Value;
use tabwriter::TabWriter;

use crate::shell::objects::Object;
use crate::shell::objects::json::{labels, pairs, word};
use crate::spec::printable;

#[derive(Default)]
pub struct Page(String);

/// A timestamp of the API's, as `describe` has it.
pub fn date(stamp: &Value) -> String {
    let time = word(stamp).parse::<jiff::Timestamp>();
    time.map_or("<unset>".to_owned(), |time| {
        time.strftime("%a, %d %b %Y %T %z").to_string()
    })
}

pub fn capitalized(flag: &Value) -> &'static str {
    if *flag == true { "True" } else { "False" }
}

impl Page {
    /// `depth` is in spaces.
    pub fn line(&mut self, depth: usize, cells: &[impl AsRef<str>]) {
        let cells: Vec<_> = cells.iter().map(|cell| printable(cell.as_ref())).collect();
        self.0 += &format!("{:depth$}{}\n", "", cells.join("\t"));
    }

    pub fn field(&mut self, depth: usize, name: &str, value: impl ToString) {
        self.line(depth, &[format!("{name}:"), value.to_string()]);
    }

    /// Nothing, where the value is not there.
    pub fn optional(&mut self, depth: usize, name: &str, value: &Value) {
        if !value.is_null() {
            self.field(depth, name, word(value));
        }
    }

    pub fn heading(&mut self, depth: usize, name: &str) {
        self.line(depth, &[format!("{name}:")]);
    }

    /// One on each line.
    pub fn list(&mut self, depth: usize, name: &str, values: Vec<String>) {
        self.field(depth, name, values.first().map_or("<none>", String::as_str));
        values
            .iter()
            .skip(1)
            .for_each(|value| self.line(0, &["", value]));
    }

    /// Its lines are indented, unless it has none.
    pub fn section(&mut self, depth: usize, name: &str, lines: Vec<Vec<String>>) {
        if lines.is_empty() {
            return self.field(depth, name, "<none>");
        }
        self.heading(depth, name);
        lines.iter().for_each(|cells| self.line(depth + 2, cells));
    }

    pub fn table(
        &mut self,
        name: &str,
        headings: &[impl AsRef<str>],
        rows: impl Iterator<Item = Vec<String>>,
    ) {
        self.heading(0, name);
        self.line(2, headings);
        self.line(
            2,
            &Vec::from_iter(
                headings
                    .iter()
                    .map(|it| "-".repeat(it.as_ref().len().max(4))),
            ),
        );
        rows.for_each(|row| self.line(2, &row));
    }

    pub fn created(&mut self, object: &Object) {
        self.field(
            0,
            "CreationTimestamp",
            date(&object.json["metadata"]["creationTimestamp"]),
        );
    }

    pub fn annotations(&mut self, depth: usize, metadata: &Value) {
        let mut annotations = labels(&metadata["annotations"]);
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        self.list(
            depth,
            "Annotations",
            annotations
                .iter()
                .map(|(key, value)| format!("{key}: {value}"))
                .collect(),
        );
    }

    pub fn labels_and_annotations(&mut self, object: &Object) {
        self.list(0, "Labels", pairs(&object.json["metadata"]["labels"]));
        self.annotations(0, &object.json["metadata"]);
    }

    pub fn controlled_by(&mut self, object: &Object) {
        object
            .controller()
            .iter()
            .for_each(|owner| self.field(0, "Controlled By", owner));
    }

    pub fn render(&self) -> String {
        let mut writer = TabWriter::new(Vec::new()).minwidth(0).padding(2);
        writer
            .write_all(self.0.as_bytes())
            .expect("it writes to memory");
        let bytes = writer.into_inner().expect("it writes to memory");
        String::from_utf8_lossy(&bytes)
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }
}
