//! The tables of `kubectl get`.

use super::jsonpath::{Path, shown};
use crate::kernel::Time;
use crate::shell::objects::Object;
use crate::shell::objects::json::{or, pairs, word};
use crate::view::table::Columns;

/// kubectl's narrowest column, less the gap.
const NARROWEST: usize = 3;

/// What the flags add to a table.
#[derive(Default)]
pub struct Layout {
    pub is_wide: bool,
    pub has_no_headers: bool,
    pub shows_namespace: bool,
    pub shows_kind: bool,
    pub shows_labels: bool,
    pub label_columns: Vec<String>,
    /// In place of all others.
    pub custom_columns: Vec<(String, Path)>,
}

/// Its columns keep their widths from one row of a watch to the next.
pub struct Table<'a> {
    layout: &'a Layout,
    columns: Columns,
}

impl<'a> Table<'a> {
    pub fn new(layout: &'a Layout) -> Table<'a> {
        Table {
            layout,
            columns: Columns::default(),
        }
    }

    fn cells(&self, object: &Object, now: Time) -> Vec<(String, String)> {
        let layout = self.layout;
        if !layout.custom_columns.is_empty() {
            let each = layout.custom_columns.iter().map(|(heading, path)| {
                let found = path
                    .find(&object.json)
                    .unwrap_or_default()
                    .into_iter()
                    .map(shown);
                (
                    heading.clone(),
                    or(found.collect::<Vec<_>>().join(","), "<none>"),
                )
            });
            return each.collect();
        }
        let mut cells = Vec::new();
        if layout.shows_namespace && object.kind.is_namespaced() {
            cells.push(("NAMESPACE".to_owned(), object.id.namespace.clone()));
        }
        for cell in object
            .cells
            .iter()
            .filter(|cell| layout.is_wide || !cell.is_wide)
        {
            let is_titled = layout.shows_kind && cell.heading == "NAME";
            cells.push((
                cell.heading.to_owned(),
                if is_titled {
                    object.title()
                } else {
                    cell.value.at(now)
                },
            ));
        }
        let labels = &object.json["metadata"]["labels"];
        for key in &layout.label_columns {
            cells.push((
                key.rsplit('/').next().unwrap_or_default().to_uppercase(),
                word(&labels[key]),
            ));
        }
        if layout.shows_labels {
            cells.push(("LABELS".to_owned(), or(pairs(labels).join(","), "<none>")));
        }
        cells
    }

    /// The first that it is given come with the headings.
    pub fn rows(&mut self, objects: &[&Object], now: Time) -> String {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for object in objects {
            let (headings, cells): (Vec<String>, _) = self.cells(object, now).into_iter().unzip();
            if self.columns.0.is_empty() {
                self.columns = Columns(vec![NARROWEST; headings.len()]);
                rows.extend((!self.layout.has_no_headers).then_some(headings));
            }
            rows.push(cells);
        }
        rows.iter().for_each(|row| self.columns.fit(row));
        rows.iter()
            .map(|row| self.columns.line(row, None))
            .collect()
    }
}
