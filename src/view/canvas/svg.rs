//! A canvas as SVG.

use super::{Align, Canvas, Shape};

/// A viewer without DejaVu gets a font that is no wider.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// A size is the height of a line, of which the font's own size is this share.
const EM: f64 = 0.85;

impl Canvas {
    pub fn to_svg(&self) -> String {
        let Canvas { width, height, .. } = self;
        let [red, green, blue] = self.paper;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"{FAMILY}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#{red:02X}{green:02X}{blue:02X}\"/>\n"
        );
        for (shape, [red, green, blue]) in &self.shapes {
            let fill = format!("fill=\"#{red:02X}{green:02X}{blue:02X}\"");
            svg += &match shape {
                Shape::Rectangle((x, y), (right, bottom)) => {
                    format!(
                        "<rect x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{}\" {fill}/>\n",
                        (right - x).max(0),
                        (bottom - y).max(0)
                    )
                }
                Shape::Polygon(points) => {
                    let points: Vec<String> =
                        points.iter().map(|(x, y)| format!("{x},{y}")).collect();
                    format!("<polygon points=\"{}\" {fill}/>\n", points.join(" "))
                }
                Shape::Text((x, y), text, size, align) => {
                    let anchor = match align {
                        Align::Left => "start",
                        Align::Centre => "middle",
                        Align::Right => "end",
                    };
                    let text = text
                        .replace('&', "&amp;")
                        .replace('<', "&lt;")
                        .replace('>', "&gt;");
                    let size = f64::from(*size) * EM;
                    format!(
                        "<text x=\"{x}\" y=\"{y}\" dy=\"0.35em\" font-size=\"{size:.1}\" text-anchor=\"{anchor}\" {fill}>{text}</text>\n"
                    )
                }
            };
        }
        svg + "</svg>\n"
    }
}
