//! Columns of text, as kubectl lays them out.

use crate::spec::printable;

const GAP: usize = 3;

/// A terminal's colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Tint {
    Good = 32,
    Busy = 33,
    Bad = 31,
    Faint = 2,
}

impl Tint {
    pub fn paint(self, text: &str, colour: bool) -> String {
        if colour {
            format!("\x1b[{}m{text}\x1b[0m", self as u8)
        } else {
            text.to_owned()
        }
    }

    pub fn of_status(status: &str) -> Tint {
        match status {
            "Running" | "Completed" => Tint::Good,
            _ if ["Err", "BackOff", "OOM", "Unknown", "Exceeded"]
                .iter()
                .any(|word| status.contains(word)) =>
            {
                Tint::Bad
            }
            _ => Tint::Busy,
        }
    }
}

/// Widths that only ever grow, for lines that are written one at a time.
#[derive(Default)]
pub struct Columns(pub Vec<usize>);

impl Columns {
    pub fn fit(&mut self, cells: &[impl AsRef<str>]) {
        self.0.resize(self.0.len().max(cells.len()), 0);
        self.0
            .iter_mut()
            .zip(cells)
            .for_each(|(width, cell)| *width = cell.as_ref().chars().count().max(*width));
    }

    /// `tinted` is a column and its colour.
    pub fn line(&mut self, cells: &[impl AsRef<str>], tinted: Option<(usize, Tint)>) -> String {
        self.fit(cells);
        let mut line = String::new();
        for (column, (cell, width)) in cells.iter().zip(&self.0).enumerate() {
            let cell = printable(cell.as_ref());
            match tinted.filter(|tinted| tinted.0 == column) {
                Some((_, tint)) => line += &tint.paint(&cell, true),
                None => line += &cell,
            }
            line.extend(std::iter::repeat_n(' ', width + GAP - cell.chars().count()));
        }
        line.truncate(line.trim_end().len());
        line + "\n"
    }
}

pub fn aligned(rows: &[Vec<String>], indent: &str) -> String {
    let mut columns = Columns::default();
    rows.iter().for_each(|row| columns.fit(row));
    rows.iter()
        .map(|row| indent.to_owned() + &columns.line(row, None))
        .collect()
}

pub fn strings<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

/// Breaks prose at spaces. `fits` says whether a line is short enough.
pub fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// A paragraph for the terminal that hangs from `lead`.
pub fn hanging(lead: &str, text: &str) -> String {
    let margin = lead.chars().count();
    let lines = wrap(text, |line| margin + line.chars().count() <= 110);
    format!("{lead}{}\n", lines.join(&format!("\n{:margin$}", "")))
}
