//! Shapes in pixels, which `svg` and `png` turn into files.

#[cfg(feature = "plot")]
mod png;
mod svg;

use super::table::wrap;
use crate::spec::{printable, words};

pub type Rgb = [u8; 3];
pub type Point = (i32, i32);
pub const WHITE: Rgb = [255, 255, 255];
pub const TEXT: Rgb = [30, 30, 30];
pub const FAINT: Rgb = [95, 95, 95];
pub const GRID: Rgb = [228, 228, 228];

words!(
    /// The colours of a picture.
    #[derive(Default)]
    #[non_exhaustive]
    Theme { #[default] Light = "light", Dark = "dark" }
);

/// The colours of all but the lanes' blocks.
#[derive(Clone, Copy)]
pub struct Palette {
    pub paper: Rgb,
    pub text: Rgb,
    pub faint: Rgb,
    pub grid: Rgb,
    pub stairs: Rgb,
}

impl Theme {
    pub(crate) fn palette(self) -> Palette {
        match self {
            Theme::Light => Palette {
                paper: WHITE,
                text: TEXT,
                faint: FAINT,
                grid: GRID,
                stairs: [0, 90, 160],
            },
            Theme::Dark => Palette {
                paper: [22, 24, 29],
                text: [232, 232, 232],
                faint: [166, 169, 176],
                grid: [56, 60, 69],
                stairs: [125, 188, 245],
            },
        }
    }
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

enum Shape {
    Rectangle(Point, Point),
    Polygon(Vec<Point>),
    Text(Point, String, i32, Align),
}

pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub paper: Rgb,
    shapes: Vec<(Shape, Rgb)>,
}

/// The advance of each printable ASCII letter in DejaVu Sans, and the height of a line, in the
/// font's own units. With these a picture is laid out where the font itself is left out.
#[rustfmt::skip]
const ADVANCES: [u16; 95] = [
    651, 821, 942, 1716, 1303, 1946, 1597, 563, 799, 799, 1024, 1716, 651, 739, 651, 690, 1303,
    1303, 1303, 1303, 1303, 1303, 1303, 1303, 1303, 1303, 690, 690, 1716, 1716, 1716, 1087, 2048,
    1401, 1405, 1430, 1577, 1294, 1178, 1587, 1540, 604, 604, 1343, 1141, 1767, 1532, 1612, 1235,
    1612, 1423, 1300, 1251, 1499, 1401, 2025, 1403, 1251, 1403, 799, 690, 799, 1716, 1024, 1024,
    1255, 1300, 1126, 1300, 1260, 721, 1300, 1298, 569, 569, 1186, 569, 1995, 1298, 1253, 1300,
    1300, 842, 1067, 803, 1298, 1212, 1675, 1212, 1212, 1075, 1303, 690, 1303, 1716,
];
const LINE_HEIGHT: i64 = 2384;
/// What any other letter is given: that of a wide Latin one, or a whole line's height as CJK has.
const WIDE_LETTER: i64 = 1500;

pub fn width_of(text: &str, size: i32) -> i32 {
    let advance = |letter: char| match letter {
        ' '..='~' => ADVANCES[letter as usize - usize::from(b' ')].into(),
        ..'\u{530}' => WIDE_LETTER,
        _ => LINE_HEIGHT,
    };
    let units: i64 = text.chars().map(advance).sum();
    ((units * i64::from(size) + LINE_HEIGHT - 1) / LINE_HEIGHT) as i32
}

/// Shortens in the middle, since a pod's name differs at its end.
pub fn fitted(text: &str, size: i32, room: i32) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    let shortened = |kept: usize| {
        letters[..kept / 2]
            .iter()
            .chain(&['…'])
            .chain(&letters[letters.len() - kept.div_ceil(2)..])
            .collect()
    };
    let mut candidates = std::iter::once(letters.iter().collect())
        .chain((0..letters.len().min(200)).rev().map(shortened));
    candidates
        .find(|candidate: &String| width_of(candidate, size) <= room)
        .unwrap_or_default()
}

impl Canvas {
    pub fn new(width: i32) -> Canvas {
        Canvas {
            width,
            height: 0,
            paper: WHITE,
            shapes: Vec::new(),
        }
    }

    pub fn rectangle(&mut self, corner: Point, opposite: Point, colour: Rgb) {
        self.shapes
            .push((Shape::Rectangle(corner, opposite), colour));
    }

    pub fn polygon(&mut self, points: Vec<Point>, colour: Rgb) {
        self.shapes.push((Shape::Polygon(points), colour));
    }

    /// `at` is level with the middle of the letters.
    pub fn text(&mut self, at: Point, text: &str, size: i32, align: Align, colour: Rgb) {
        if !text.is_empty() {
            self.shapes.push((
                Shape::Text(at, printable(text).into_owned(), size, align),
                colour,
            ));
        }
    }

    /// Adds up to four lines below all that there is, between margins.
    pub fn paragraph(&mut self, margin: i32, text: &str, size: i32, colour: Rgb) {
        let room = self.width - 2 * margin;
        let mut lines = wrap(&text[..text.floor_char_boundary(2000)], |line| {
            width_of(line, size) <= room
        });
        if lines.len() > 4 {
            let rest = lines.split_off(3).join(" ");
            lines.push(rest);
        }
        for line in lines {
            self.text(
                (margin, self.height + size * 2 / 3),
                &fitted(&line, size, room),
                size,
                Align::Left,
                colour,
            );
            self.height += size * 4 / 3;
        }
    }
}
