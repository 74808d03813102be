//! Pictures, and the page.

use super::{Error, Playback, Trace};
use crate::input::ErrorKind;
use crate::report::sweep::Sweep;
use crate::trace::Timeline;
use crate::view::canvas::Canvas;
use crate::view::chart::Side;
use crate::view::page::{MOST_RECORDS, PageSide, page};

/// The formats of `podsim plot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlotFormat {
    /// A picture of lines and text.
    Svg,
    /// A picture of pixels.
    Png,
    /// An interactive page in one file.
    Html,
    /// The JSON that the page's scripts show. Its form may change with each release.
    PageData,
}

/// Draws runs on one time axis, each with its title. Returns the bytes of the file.
pub fn plot(runs: Vec<(String, Playback<'_>)>, format: PlotFormat) -> Result<Vec<u8>, Error> {
    if !(1..=2).contains(&runs.len()) {
        return Err(Error::invalid("a plot takes one run or two"));
    }
    let (titles, runs): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
    let (headers, players): (Vec<_>, Vec<_>) =
        runs.into_iter().map(|run| (run.header, run.player)).unzip();
    let each = titles.iter().zip(&headers).zip(players);
    if format == PlotFormat::Html {
        let mut sides = Vec::new();
        for ((title, header), player) in each {
            let mut side = PageSide::new(header);
            let end = player.play(&mut side)?;
            if side.records > MOST_RECORDS {
                let message = format!(
                    "this run is past the limit of {MOST_RECORDS} records for a page; \
                     shorten --duration, or write .svg or .png"
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
            sides.push((title.as_str(), side, end));
        }
        return Ok(page(sides).into_bytes());
    }
    let mut timelines = vec![Timeline::default(); headers.len()];
    let mut sides = Vec::new();
    for (((name, header), player), timeline) in each.zip(&mut timelines) {
        let end = player.play(timeline)?;
        sides.push(Side {
            name,
            header,
            timeline,
            end,
        });
    }
    encode(&crate::view::plot::plot(&sides), format)
}

fn encode(canvas: &Canvas, format: PlotFormat) -> Result<Vec<u8>, Error> {
    let cannot_draw = |why: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Unwritable, format!("cannot draw: {why}"))
    };
    match format {
        PlotFormat::Svg => Ok(canvas.to_svg().into_bytes()),
        #[cfg(feature = "plot")]
        PlotFormat::Png => canvas.to_png().map_err(|error| cannot_draw(&error)),
        #[cfg(not(feature = "plot"))]
        PlotFormat::Png => Err(cannot_draw(&"PNG takes the feature `plot`")),
        PlotFormat::Html | PlotFormat::PageData => {
            Err(Error::invalid("only a run can be made into a page"))
        }
    }
}

impl Trace {
    /// The timeline as the bytes of an SVG file.
    pub fn to_svg(&self, title: &str) -> Result<Vec<u8>, Error> {
        plot(vec![(title.to_owned(), self.play())], PlotFormat::Svg)
    }

    /// The timeline as the bytes of a PNG file.
    pub fn to_png(&self, title: &str) -> Result<Vec<u8>, Error> {
        plot(vec![(title.to_owned(), self.play())], PlotFormat::Png)
    }
}

impl Sweep {
    /// The spreads as the bytes of an SVG or a PNG file.
    pub fn plot(&self, title: &str, format: PlotFormat) -> Result<Vec<u8>, Error> {
        encode(&self.canvas(title), format)
    }
}
