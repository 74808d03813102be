//! A sweep as a picture: a row for each variant, and a column of bars for each measure.

use super::measure::Measure;
use super::{Sweep, Variant};
use crate::view::canvas::Theme;
use crate::view::canvas::{Align, Canvas, FAINT, GRID, TEXT, fitted, width_of};
use crate::view::chart::Ink;

const MARGIN: i32 = 24;
const ROW: i32 = 46;
const WIDEST_LABEL: i32 = 340;
const KEY: &str = "The pale bar runs from the least to the greatest, \
    the dark one from the median to the 90th percentile.";

/// Bars, each from one share of the column's width to another, and the text below them.
struct Cell {
    bars: Vec<(f64, f64, Ink)>,
    text: String,
}

impl Cell {
    fn of_restart_share(variant: &Variant) -> Cell {
        let mut bars = Vec::new();
        if variant.share() > 0.0 {
            bars.push((0.0, variant.share(), Ink::Vermilion));
        }
        Cell {
            bars,
            text: variant.percent(),
        }
    }

    fn of(measure: Measure, variant: &Variant, most: u64, pitch: i32) -> Cell {
        let values = measure.of(&variant.spread);
        let shares = values.map(|value| value.map_or(1.0, |value| value as f64 / most as f64));
        let words = values.map(|value| measure.spoken(value));
        let mut text = words.min.clone();
        if words.min != words.max {
            text += &format!(" to {}", words.max);
        }
        let with_median = format!("{text}, median {}", words.p50);
        if shares.min < shares.max && width_of(&with_median, 15) < pitch - 10 {
            text = with_median;
        }
        let mut bars = Vec::new();
        if values.min.is_some() {
            bars.push((shares.min, shares.max, Ink::Sky));
            bars.push((shares.p50, shares.p90, Ink::Indigo));
        }
        Cell { bars, text }
    }

    fn draw(&self, canvas: &mut Canvas, (left, y): (i32, i32), pitch: i32) {
        let x = |share: f64| left + (share * f64::from(pitch - 30)) as i32;
        canvas.rectangle((x(0.0), y + 13), (x(1.0) + 3, y + 15), GRID);
        for &(from, to, ink) in &self.bars {
            canvas.rectangle((x(from), y + 7), (x(to) + 3, y + 21), ink.rgb(Theme::Light));
        }
        let text = fitted(&self.text, 15, pitch - 10);
        canvas.text((left, y + 33), &text, 15, Align::Left, FAINT);
    }
}

impl Sweep {
    pub(crate) fn canvas(&self, title: &str) -> Canvas {
        let mut canvas = Canvas::new(1280);
        canvas.height = MARGIN;
        canvas.paragraph(MARGIN, title, 28, TEXT);
        canvas.paragraph(MARGIN, &format!("{} {KEY}", self.method()), 17, TEXT);

        let heading = self.fields.join(", ");
        let labels: Vec<String> = self
            .variants
            .iter()
            .map(|variant| variant.values.join(", "))
            .collect();
        let widths = labels
            .iter()
            .chain([&heading])
            .map(|label| width_of(label, 17) + 20);
        let left = MARGIN + widths.max().unwrap_or(0).min(WIDEST_LABEL);
        let label = |canvas: &mut Canvas, y: i32, text: &str| {
            let text = fitted(text, 17, left - MARGIN - 20);
            canvas.text((MARGIN, y), &text, 17, Align::Left, TEXT);
        };
        let top = canvas.height + 44;
        let measures = self.measures();
        let pitch = (canvas.width - MARGIN - left) / (measures.len() as i32 + 1);
        let titles = measures.iter().map(|measure| measure.title());
        for (column, title) in (0..).zip(["runs with a restart"].into_iter().chain(titles)) {
            canvas.text(
                (left + column * pitch, top - 18),
                title,
                17,
                Align::Left,
                TEXT,
            );
        }
        label(&mut canvas, top - 18, &heading);

        for ((row, variant), text) in (0..).zip(&self.variants).zip(&labels) {
            let y = top + row * ROW;
            canvas.rectangle((MARGIN, y), (canvas.width - MARGIN, y + 1), GRID);
            label(&mut canvas, y + ROW / 2, text);
            Cell::of_restart_share(variant).draw(&mut canvas, (left, y), pitch);
            for (column, &measure) in (1..).zip(&measures) {
                let cell = Cell::of(measure, variant, self.most(measure), pitch);
                cell.draw(&mut canvas, (left + column * pitch, y), pitch);
            }
        }
        canvas.height = top + ROW * self.variants.len() as i32 + 12;
        for assumption in &self.header.assumptions {
            canvas.paragraph(
                MARGIN,
                &format!("Assumed of {}.", assumption.text),
                15,
                FAINT,
            );
        }
        canvas.height += MARGIN;
        canvas
    }

    /// What fills a column.
    fn most(&self, measure: Measure) -> u64 {
        let all = self
            .variants
            .iter()
            .flat_map(|variant| measure.of(&variant.spread).named());
        all.filter_map(|(_, value)| value).fold(1, u64::max)
    }
}
