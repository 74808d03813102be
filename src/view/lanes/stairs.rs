//! The lanes whose height is a count.

use super::{Block, Ink, Lane, Lanes};
use crate::kernel::Time;
use crate::spec::Word;
use crate::trace::{Band, Steps};

/// What was seen at one instant is drawn this small a part of the axis wide, so that it shows.
const SLIVERS_ON_AN_AXIS: i64 = 240;

impl Lanes<'_> {
    pub(super) fn most_of(&self, steps: &Steps<u64>) -> u64 {
        let shown = steps.during(self.start, self.end).iter();
        shown.map(|step| step.1).max().unwrap_or(0)
    }

    /// The greater of this and the top of the other panel's lane of that name.
    pub(super) fn shared_top(&mut self, label: &str, own: f64) -> f64 {
        if own <= 0.0 && !self.tops.contains_key(label) {
            return own;
        }
        let top = self.tops.entry(label.to_owned()).or_default();
        *top = top.max(own);
        *top
    }

    pub(super) fn count(&mut self, label: String, steps: &Steps<u64>) {
        self.stairs(label, steps, self.most_of(steps), |count| count.to_string());
    }

    pub(super) fn stairs(
        &mut self,
        mut label: String,
        steps: &Steps<u64>,
        most: u64,
        print: impl Fn(u64) -> String,
    ) {
        let most = self.shared_top(&label, most as f64) as u64;
        let height = |value: u128| (value / u128::from(most.max(1))).min(1000) as u16;
        let shown = steps.during(self.start, self.end);
        let stairs = if shown.len() > self.most_blocks {
            if !shown.is_sorted_by_key(|step| step.1) {
                label += " (mean)";
            }
            let spans = steps.spans(self.end);
            let (width, sums) = self.columns(spans.map(|(from, to, &value)| (from, to, value)));
            let starts = (0..).map(|column| self.start + width * column);
            let columns = starts.zip(sums).filter(|column| column.0 < self.end);
            let mean = |from: Time, sum| sum * 1000 / width.min(self.end - from).millis() as u128;
            columns
                .map(|(from, sum)| (from, height(mean(from, sum))))
                .collect()
        } else {
            let step = |&(time, value): &(Time, u64)| {
                (time.max(self.start), height(u128::from(value) * 1000))
            };
            shown.iter().map(step).collect()
        };
        let top = if most == 0 {
            String::new()
        } else {
            print(most)
        };
        self.lanes.push(Lane {
            label,
            stairs,
            scale: Some((print(0), top)),
            ..Lane::default()
        });
    }

    /// Covers the last lane where its count is not known.
    pub(super) fn blank_out(&mut self, unknown: &Steps<u64>) {
        let gaps = unknown.spans(self.end).filter(|span| *span.2 > 0);
        let mut blocks = Vec::new();
        // The count that was seen at a gap's end is drawn from there on, so that needs no room.
        let covers = gaps.filter_map(|(from, to, _)| Some((self.narrowed(from, to)?.0, to)));
        for (from, to) in covers {
            blocks.push(Block(from, to, Ink::Blank, 0, 1000, String::new()));
        }
        if !blocks.is_empty() {
            self.explain(Ink::Blank, Band::Unknown.name());
        }
        if let Some(lane) = self.lanes.last_mut() {
            lane.blocks = blocks;
        }
    }

    /// A stretch that was not seen, less the room for what was seen at its ends.
    pub(super) fn narrowed(&self, from: Time, to: Time) -> Option<(Time, Time)> {
        let sliver = self.length() / SLIVERS_ON_AN_AXIS;
        let from = if from == Time::ZERO {
            from
        } else {
            from + sliver
        };
        let to = if to >= self.end { to } else { to - sliver };
        self.clipped(from, to)
    }
}
