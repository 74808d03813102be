//! A canvas as PNG, drawn with plotters and a font that is built in.

use std::error::Error;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont};
use plotters::backend::{BitMapBackend, DrawingBackend};
use plotters::style::{Color, RGBColor};

use super::{Align, Canvas, Point, Shape};

/// Pixels to each of the canvas's, for a screen of high density.
const SCALE: i32 = 2;

impl Canvas {
    pub fn to_png(&self) -> Result<Vec<u8>, Box<dyn Error>> {
        let size = ((self.width * SCALE) as u32, (self.height * SCALE) as u32);
        let mut pixels = self.paper.repeat(size.0 as usize * size.1 as usize);
        self.draw(BitMapBackend::with_buffer(&mut pixels, size))?;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(file)
    }

    fn draw(&self, mut backend: BitMapBackend<'_>) -> Result<(), Box<dyn Error>> {
        let font = FontRef::try_from_slice(dejavu::sans::regular())?;
        let scaled = |point: &Point| (point.0 * SCALE, point.1 * SCALE);
        for (shape, [red, green, blue]) in &self.shapes {
            let colour = RGBColor(*red, *green, *blue);
            match shape {
                Shape::Rectangle(corner, opposite) => {
                    backend.draw_rect(scaled(corner), scaled(opposite), &colour, true)?
                }
                Shape::Polygon(points) => {
                    backend.fill_polygon(points.iter().map(scaled), &colour)?
                }
                Shape::Text(at, text, size, align) => {
                    let plot = |point, cover: f32| {
                        _ = backend.draw_pixel(point, colour.mix(cover.into()).to_backend_color())
                    };
                    draw_text(&font, text, scaled(at), size * SCALE, *align, plot);
                }
            }
        }
        Ok(backend.present()?)
    }
}

/// plotters' own layout drops the side bearings, so that letters collide.
fn draw_text(
    font: &FontRef<'_>,
    text: &str,
    (x, y): Point,
    size: i32,
    align: Align,
    mut plot: impl FnMut(Point, f32),
) {
    let scaled = font.as_scaled(size as f32);
    let mut width = 0.0;
    let mut glyphs = Vec::new();
    for letter in text.chars() {
        let glyph = Glyph {
            position: ab_glyph::point(width, 0.0),
            ..scaled.scaled_glyph(letter)
        };
        width += scaled.h_advance(glyph.id);
        glyphs.push(glyph);
    }
    let left = x - width.ceil() as i32 * align as i32 / 2;
    let baseline = y + size * 3 / 10;
    for outline in glyphs
        .into_iter()
        .filter_map(|glyph| font.outline_glyph(glyph))
    {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            plot(
                (
                    left + corner.x as i32 + x as i32,
                    baseline + corner.y as i32 + y as i32,
                ),
                cover,
            )
        });
    }
}

#[cfg(test)]
mod tests {
    use ab_glyph::{Font, FontRef};

    use crate::view::canvas::{ADVANCES, LINE_HEIGHT};

    #[test]
    fn the_table_of_advances_is_the_fonts() {
        let font = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
        let own = (' '..='~').map(|letter| font.h_advance_unscaled(font.glyph_id(letter)) as u16);
        assert!(own.eq(ADVANCES));
        assert_eq!(font.height_unscaled() as i64, LINE_HEIGHT);
    }
}
