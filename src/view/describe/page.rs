//! The layout of `kubectl describe`.

use crate::spec::{Reason, printable};
use crate::trace::Conditions;
use crate::view::table::strings;

/// Lines of cells, which are aligned within each run of lines that have more than one, as by Go's tabwriter.
#[derive(Default)]
pub struct Page(Vec<Vec<String>>);

impl Page {
    pub fn field(&mut self, depth: usize, name: &str, value: impl ToString) {
        self.0.push(vec![
            format!("{}{name}:", "  ".repeat(depth)),
            value.to_string(),
        ]);
    }

    pub fn heading(&mut self, depth: usize, name: &str) {
        self.0.push(vec![format!("{}{name}:", "  ".repeat(depth))]);
    }

    pub fn table(&mut self, name: &str, mut rows: Vec<Vec<String>>, underlined: bool) {
        if rows.len() == 1 {
            return self.field(0, name, "<none>");
        }
        self.heading(0, name);
        if underlined {
            rows.insert(
                1,
                rows[0]
                    .iter()
                    .map(|heading| "-".repeat(heading.len().max(4)))
                    .collect(),
            );
        }
        rows.iter_mut().for_each(|row| row[0].insert_str(0, "  "));
        self.0.extend(rows.into_iter().chain([Vec::new()]));
    }

    pub fn conditions(&mut self, conditions: &Conditions, with_reasons: bool) {
        let columns = 2 + usize::from(with_reasons);
        let rows = conditions.iter().map(|condition| {
            let mut cells = vec![condition.kind.to_string(), condition.status.to_string()];
            cells.extend(condition.reason.as_ref().map(Reason::to_string));
            cells.truncate(columns);
            cells
        });
        self.table(
            "Conditions",
            std::iter::once(strings(["Type", "Status", "Reason"])[..columns].to_vec())
                .chain(rows)
                .collect(),
            with_reasons,
        );
    }

    pub fn render(&self) -> String {
        let mut text = String::new();
        for block in self.0.chunk_by(|one, next| one.len() > 1 && next.len() > 1) {
            let width = |column: usize| {
                block
                    .iter()
                    .filter_map(|row| row.get(column))
                    .map(|cell| cell.chars().count())
                    .max()
                    .unwrap_or(0)
            };
            for row in block.iter().filter(|row| !row.is_empty()) {
                let cells = row.iter().enumerate().map(|(column, cell)| {
                    format!("{:1$}", printable(cell), (width(column) + 2).min(1000))
                });
                text += cells.collect::<String>().trim_end();
                text += "\n";
            }
        }
        text
    }
}

pub fn named(name: &str, namespace: &str) -> Page {
    let mut page = Page::default();
    page.field(0, "Name", name);
    page.field(0, "Namespace", namespace);
    page
}
