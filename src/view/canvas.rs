//! Shapes in pixels, drawn to SVG or PNG with plotters and a font that is built in.

use std::error::Error;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont};
use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, RGBColor};

use super::table::wrap;
use crate::spec::printable;

/// An SVG viewer without DejaVu gets a font that is no wider.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
const PNG_SCALE: i32 = 2;

pub type Rgb = [u8; 3];
pub type Point = (i32, i32);
pub const WHITE: Rgb = [255, 255, 255];
pub const TEXT: Rgb = [30, 30, 30];
pub const FAINT: Rgb = [95, 95, 95];
pub const GRID: Rgb = [228, 228, 228];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Svg,
    Png,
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
    shapes: Vec<(Shape, Rgb)>,
}

static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).ok());

/// Places each glyph, and returns the width. plotters' own layout drops the side bearings, so letters collide.
fn lay_out(text: &str, size: i32, mut each: impl FnMut(Glyph)) -> i32 {
    let Some(font) = FONT.as_ref().map(|font| font.as_scaled(size as f32)) else {
        return 0;
    };
    let width = text.chars().fold(0.0, |x, letter| {
        let glyph = Glyph {
            position: ab_glyph::point(x, 0.0),
            ..font.scaled_glyph(letter)
        };
        // A letter that the font lacks, as CJK, gets a whole em from an SVG viewer's.
        let advance = if glyph.id.0 == 0 {
            size as f32
        } else {
            font.h_advance(glyph.id)
        };
        each(glyph);
        x + advance
    });
    width.ceil() as i32
}

pub fn width_of(text: &str, size: i32) -> i32 {
    lay_out(text, size, |_| {})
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

    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Box<dyn Error>> {
        if format == Format::Svg {
            let mut svg = String::new();
            self.draw(
                SVGBackend::with_string(&mut svg, (self.width as u32, self.height as u32)),
                format,
            )?;
            return Ok(svg.into_bytes());
        }
        let size = (
            (self.width * PNG_SCALE) as u32,
            (self.height * PNG_SCALE) as u32,
        );
        let (mut pixels, mut file) = (vec![0; 3 * size.0 as usize * size.1 as usize], Vec::new());
        self.draw(BitMapBackend::with_buffer(&mut pixels, size), format)?;
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(file)
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        mut backend: B,
        format: Format,
    ) -> Result<(), Box<dyn Error>> {
        let scale = if format == Format::Png { PNG_SCALE } else { 1 };
        let scaled = |point: &Point| (point.0 * scale, point.1 * scale);
        backend.draw_rect(
            (0, 0),
            scaled(&(self.width, self.height)),
            &plotters::style::WHITE,
            true,
        )?;
        for (shape, [red, green, blue]) in &self.shapes {
            let colour = RGBColor(*red, *green, *blue);
            match shape {
                Shape::Rectangle(corner, opposite) => {
                    backend.draw_rect(scaled(corner), scaled(opposite), &colour, true)?
                }
                Shape::Polygon(points) => {
                    backend.fill_polygon(points.iter().map(scaled), &colour)?
                }
                Shape::Text(at, text, size, align) if format == Format::Svg => {
                    let anchor = Pos::new(
                        [HPos::Left, HPos::Center, HPos::Right][*align as usize],
                        VPos::Center,
                    );
                    let font =
                        FontDesc::new(FontFamily::Name(FAMILY), (*size).into(), FontStyle::Normal);
                    backend.draw_text(text, &font.color(&colour).pos(anchor), *at)?;
                }
                Shape::Text(at, text, size, align) => {
                    let ((x, y), size) = (scaled(at), size * scale);
                    let left = x - lay_out(text, size, |_| {}) * *align as i32 / 2;
                    lay_out(text, size, |glyph| {
                        let Some(outline) =
                            FONT.as_ref().and_then(|font| font.outline_glyph(glyph))
                        else {
                            return;
                        };
                        let corner = (
                            left + outline.px_bounds().min.x as i32,
                            y + size * 3 / 10 + outline.px_bounds().min.y as i32,
                        );
                        outline.draw(|x, y, cover| {
                            _ = backend.draw_pixel(
                                (corner.0 + x as i32, corner.1 + y as i32),
                                colour.mix(cover.into()).to_backend_color(),
                            );
                        });
                    });
                }
            }
        }
        Ok(backend.present()?)
    }
}
