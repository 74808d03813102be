//! The timeline as a picture.

use super::canvas::{Align, Canvas, Palette, TEXT, Theme, WHITE, fitted, width_of};
use super::chart::{Block, Chart, Framing, Ink, Lane, Panel, Room, Side};
use super::marks::Mark;
use crate::kernel::Time;

const MARGIN: i32 = 24;
const LABEL: i32 = 17;
const SMALL: i32 = 15;
const ROOM: Room = Room {
    containers: 48,
    blocks: 400,
};
/// Lanes shrink until a picture is no taller than this share of its width, or they can no more.
const SCREEN: (i32, i32) = (10, 16);
/// No screen is taken to be lower than this.
const LOWEST_SCREEN: i32 = 720;

/// The space above a lane, its height, and the space below.
type Extent = [i32; 3];

struct Plot<'a> {
    chart: &'a Chart,
    canvas: Canvas,
    theme: Theme,
    colours: Palette,
    left: i32,
    right: i32,
    /// How tall the lanes are, in percent of the way from their least to their most.
    fullness: i32,
}

pub fn plot(sides: &[Side<'_>], framing: &Framing, width: i32, theme: Theme) -> Canvas {
    let chart = Chart::new(sides, ROOM, framing);
    let screen = (width * SCREEN.0 / SCREEN.1).max(LOWEST_SCREEN);
    let mut tries = [100, 75, 50, 25]
        .into_iter()
        .map(|fullness| draw(&chart, width, theme, fullness));
    let fitting = tries.find(|canvas| canvas.height <= screen);
    fitting.unwrap_or_else(|| draw(&chart, width, theme, 0))
}

fn draw(chart: &Chart, width: i32, theme: Theme, fullness: i32) -> Canvas {
    let colours = theme.palette();
    let mut plot = Plot {
        chart,
        canvas: Canvas::new(width),
        theme,
        colours,
        left: 0,
        right: 0,
        fullness,
    };
    let labels = plot
        .lanes()
        .map(|lane| width_of(&lane.label, plot.label_size()));
    plot.left = MARGIN + labels.max().unwrap_or(0).min(width * 3 / 10) + 12;
    let scales = plot.lanes().filter_map(|lane| lane.scale.as_ref());
    let scale = scales
        .map(|scale| width_of(&scale.1, SMALL))
        .fold(16, i32::max);
    plot.right = width - MARGIN - scale - 8;

    (plot.canvas.paper, plot.canvas.height) = (colours.paper, MARGIN);
    plot.canvas
        .paragraph(MARGIN, &chart.title, 28, colours.text);
    plot.canvas
        .paragraph(MARGIN, &chart.subtitle, 19, colours.text);
    plot.legend();
    chart.panels.iter().for_each(|panel| plot.panel(panel));
    for line in &chart.caption {
        plot.canvas.paragraph(MARGIN, line, SMALL, colours.faint);
    }
    plot.canvas.height += MARGIN;
    plot.canvas
}

impl<'a> Plot<'a> {
    fn lanes(&self) -> impl Iterator<Item = &'a Lane> + use<'a> {
        self.chart.panels.iter().flat_map(|panel| &panel.lanes)
    }

    fn label_size(&self) -> i32 {
        if self.fullness < 50 { SMALL } else { LABEL }
    }

    fn x(&self, time: Time) -> i32 {
        let Chart { start, end, .. } = *self.chart;
        let along = (time.clamp(start, end) - start).millis();
        self.left + (along * i64::from(self.right - self.left) / (end - start).millis()) as i32
    }

    /// It has only the inks that some pixel has.
    fn legend(&mut self) {
        let is_drawn = |ink: Ink| {
            let mut blocks = self.lanes().flat_map(|lane| &lane.blocks);
            blocks.any(|block| block.2 == ink && self.x(block.0) < self.x(block.1))
        };
        let inks = self.chart.legend.iter().filter(|(ink, _)| is_drawn(*ink));
        let inks: Vec<&(Ink, String)> = inks.collect();
        let mut pen = (MARGIN, self.canvas.height + 20);
        for (ink, meaning) in inks {
            let (x, y) = self.legend_entry(&mut pen, meaning);
            self.canvas
                .rectangle((x, y - 8), (x + 18, y + 8), ink.rgb(self.theme));
        }
        for mark in Mark::ALL.into_iter().rev() {
            if self.lanes().any(|lane| !mark.times(lane).is_empty()) {
                let (x, y) = self.legend_entry(&mut pen, mark.meaning());
                mark.draw(&mut self.canvas, (x + 12, y - 5), 10, self.theme);
            }
        }
        self.canvas.height = pen.1 + 22;
    }

    /// Writes the meaning and moves the pen. Returns where its sign goes.
    fn legend_entry(&mut self, pen: &mut (i32, i32), meaning: &str) -> (i32, i32) {
        let width = 24 + width_of(meaning, LABEL);
        if pen.0 + width > self.canvas.width - MARGIN {
            *pen = (MARGIN, pen.1 + 24);
        }
        let (x, y) = *pen;
        self.canvas
            .text((x + 24, y), meaning, LABEL, Align::Left, self.colours.text);
        pen.0 += width + 22;
        (x, y)
    }

    fn extent(&self, lane: &Lane) -> Extent {
        let (least, most): (Extent, Extent) = match (lane.has_marks, lane.scale.is_some()) {
            (true, true) => ([7, 20, 6], [14, 130, 16]),
            (true, false) => ([6, 13, 4], [14, 36, 16]),
            (false, true) => ([7, 17, 7], [12, 64, 12]),
            (false, false) => ([1, 16, 1], [4, 24, 4]),
        };
        [0, 1, 2].map(|part| least[part] + (most[part] - least[part]) * self.fullness / 100)
    }

    fn panel(&mut self, panel: &Panel) {
        let Palette {
            text, faint, grid, ..
        } = self.colours;
        self.canvas.paragraph(MARGIN, &panel.title, 20, text);
        let labels = self.action_labels(panel);
        let top = self.canvas.height;
        let bottom = top
            + panel
                .lanes
                .iter()
                .flat_map(|lane| self.extent(lane))
                .sum::<i32>();
        let room_of_a_tick = if self.chart.clock.is_some() { 90 } else { 80 };
        let most = ((self.right - self.left) / room_of_a_tick).clamp(2, 13);
        for (time, label) in self.chart.ticks(most.into()) {
            let x = self.x(time);
            self.canvas.rectangle((x, top), (x + 1, bottom + 5), grid);
            self.canvas
                .text((x, bottom + 16), &label, LABEL, Align::Centre, faint);
        }
        // Behind the lanes, so that none strikes through a word.
        for (x, from) in labels {
            for y in (from..bottom).step_by(8) {
                self.canvas.rectangle((x, y), (x + 1, y + 4), faint);
            }
        }
        for lane in &panel.lanes {
            self.lane(lane, panel.end);
        }
        self.canvas.height = bottom + 40;
    }

    /// Stacks the labels so that none overlaps. Returns where each action's line begins.
    fn action_labels(&mut self, panel: &Panel) -> Vec<(i32, i32)> {
        const ROWS: usize = 4;
        let (mut starts, mut lines, top) = (Vec::<i32>::new(), Vec::new(), self.canvas.height);
        let mut placed = Vec::new();
        // From the right, so that a label rises above those that its text would cross, and no line cuts a label.
        for (time, label) in panel.actions.iter().rev().take(100) {
            let (x, label) = (self.x(*time), fitted(label, SMALL, 300));
            let left = (x + 5).min(self.canvas.width - MARGIN - width_of(&label, SMALL));
            let row = starts
                .iter()
                .rposition(|&start| start < left + width_of(&label, SMALL) + 8)
                .map_or(0, |row| row + 1);
            if row < ROWS {
                starts.resize(starts.len().max(row + 1), self.canvas.width);
                starts[row] = left.min(x);
            }
            placed.push((x, left, row, label));
        }
        self.canvas.height += 20 * starts.len() as i32;
        for (x, left, row, label) in placed {
            let y = top + 20 * (starts.len() as i32 - row as i32) - 10;
            if row < ROWS {
                self.canvas
                    .text((left, y), &label, SMALL, Align::Left, self.colours.text);
            }
            lines.push((
                x,
                if row < ROWS && left > x {
                    y - 6
                } else {
                    self.canvas.height
                },
            ));
        }
        lines
    }

    fn lane(&mut self, lane: &Lane, end: Time) {
        let Palette {
            text, faint, grid, ..
        } = self.colours;
        let [above, height, below] = self.extent(lane);
        let top = self.canvas.height + above;
        let bottom = top + height;
        let y = |share: u16| bottom - i32::from(share) * height / 1000;
        let size = self.label_size();
        let label = fitted(&lane.label, size, self.left - MARGIN - 12);
        self.canvas
            .text((self.left - 12, y(500)), &label, size, Align::Right, text);
        if let Some((low, high)) = &lane.scale {
            let size = if self.fullness < 25 { 13 } else { SMALL };
            for (value, y) in [(low, bottom), (high, top)] {
                if !value.is_empty() {
                    self.canvas
                        .rectangle((self.left, y), (self.right, y + 1), grid);
                    self.canvas
                        .text((self.right + 8, y), value, size, Align::Left, faint);
                }
            }
        }
        // Where a count is not known, a blank covers its staircase.
        let is_cover = |block: &&Block| block.2 == Ink::Blank && !lane.has_marks;
        for block in lane.blocks.iter().filter(|block| !is_cover(block)) {
            self.block(block, y(block.4), y(block.3));
        }
        self.stairs(lane, end, y);
        for block in lane.blocks.iter().filter(is_cover) {
            self.block(block, top - 1, bottom + 1);
        }
        for mark in Mark::ALL {
            let most = if mark.times(lane).len() > 100 { 6 } else { 10 };
            let (size, from) = if mark.is_below_its_lane() {
                ((below - 2).clamp(4, 11), bottom + below / 8)
            } else if lane.has_marks {
                let size = (above - 1).clamp(6, most);
                (size, top - size - above / 10)
            } else {
                (most, y(500) - most / 2)
            };
            for &time in mark.times(lane) {
                let x = self.x(time);
                mark.draw(&mut self.canvas, (x, from), size, self.theme);
            }
        }
        self.canvas.height = bottom + below;
    }

    fn block(&mut self, Block(from, to, ink, _, _, label): &Block, top: i32, bottom: i32) {
        let (left, right) = (self.x(*from), self.x(*to));
        if left < right && top < bottom {
            self.canvas
                .rectangle((left, top), (right, bottom), ink.rgb(self.theme));
        }
        let fits = |&size: &i32| size <= bottom - top && width_of(label, size) + 3 <= right - left;
        if let Some(size) = [self.label_size(), 13, 11].into_iter().find(fits) {
            let colour = if ink.is_dark() { WHITE } else { TEXT };
            let middle = ((left + right) / 2, (top + bottom) / 2);
            self.canvas.text(middle, label, size, Align::Centre, colour);
        }
    }

    fn stairs(&mut self, lane: &Lane, end: Time, y: impl Fn(u16) -> i32) {
        let ends = lane.stairs.iter().skip(1).map(|step| step.0).chain([end]);
        let mut before = None;
        for (&(from, share), to) in lane.stairs.iter().zip(ends) {
            let (left, right, level) = (self.x(from), self.x(to), y(share));
            let last = before.replace(level).unwrap_or(level);
            self.canvas.rectangle(
                (left - 1, level.min(last) - 1),
                (left + 1, level.max(last) + 1),
                self.colours.stairs,
            );
            self.canvas.rectangle(
                (left, level - 1),
                (right + 1, level + 1),
                self.colours.stairs,
            );
        }
    }
}
