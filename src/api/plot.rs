//! Pictures, and the page.

use super::{Error, Playback, Trace};
use crate::input::ErrorKind;
use crate::kernel::Time;
use crate::report::sweep::Sweep;
use crate::spec::{Span, Values, limits};
use crate::trace::{A_DAY, Header, Timeline, WallTime};
use crate::view::canvas::{Canvas, Theme};
use crate::view::chart::{Framing, LaneKind, Side};
use crate::view::page::{self, MOST_RECORDS, PageSide};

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
    /// The same JSON with the timeline alone, and no panels.
    PageChart,
}

/// The flags of `podsim plot`. A page takes only a title and lanes, since it zooms and fits its window.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// Default: those of the runs.
    pub title: Option<String>,
    /// In pixels. Default: 1280.
    pub width: Option<u32>,
    /// Default: light.
    pub theme: Option<Theme>,
    /// Only these. Default: all that have anything to show.
    pub lanes: Vec<LaneKind>,
    /// A duration such as `90s`, or a time of day such as `09:10` where a run has a clock.
    pub from: Option<String>,
    /// The same for the end.
    pub to: Option<String>,
    pub(super) forecasts: Vec<(String, Span)>,
}

const USUAL_WIDTH: u32 = 1280;

/// Draws runs on one time axis, each with its title. Returns the bytes of the file. It is masked
/// unless every run shows its values.
pub fn plot(runs: Vec<(String, Playback<'_>)>, format: PlotFormat) -> Result<Vec<u8>, Error> {
    PlotOptions::default().plot(runs, format)
}

impl PlotOptions {
    /// As [`plot`] does, with these options.
    pub fn plot(
        &self,
        mut runs: Vec<(String, Playback<'_>)>,
        format: PlotFormat,
    ) -> Result<Vec<u8>, Error> {
        match &mut runs[..] {
            [_] => {}
            [(_, one), (_, other)] => {
                one.align_with(other);
                other.align_with(one);
            }
            _ => return Err(Error::invalid("a plot takes one run or two")),
        }
        let shows_all = runs
            .iter()
            .all(|(_, run)| run.header.values == Values::Shown);
        let values = if shows_all {
            Values::Shown
        } else {
            Values::Masked
        };
        let is_picture = matches!(format, PlotFormat::Svg | PlotFormat::Png);
        let headers: Vec<&Header> = runs.iter().map(|(_, run)| &*run.header).collect();
        let framing = self.framing(&headers, is_picture)?;
        let mut inputs = Vec::new();
        let mut players = Vec::new();
        for (title, run) in runs {
            inputs.push((title, run.given(), run.header));
            players.push(run.player);
        }
        if matches!(format, PlotFormat::Html | PlotFormat::PageData) {
            let mut sides = Vec::new();
            for ((title, given, header), player) in inputs.iter().zip(players) {
                let mut side = PageSide::new(title, header, given.as_ref());
                side.end = player.play(&mut side)?;
                if side.records > MOST_RECORDS {
                    let message = format!(
                        "this run is past the limit of {MOST_RECORDS} records for a page; shorten --duration, or write .svg or .png"
                    );
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                sides.push(side);
            }
            let data = page::data(sides, &framing, values);
            let is_html = format == PlotFormat::Html;
            return Ok(if is_html { page::html(&data) } else { data }.into_bytes());
        }
        let mut timelines = vec![Timeline::default(); inputs.len()];
        let mut sides = Vec::new();
        for (((name, given, header), player), timeline) in
            inputs.iter().zip(players).zip(&mut timelines)
        {
            let end = player.play(timeline)?;
            sides.push(Side {
                name,
                header,
                timeline,
                given: given.as_ref(),
                end,
            });
        }
        if !is_picture {
            return Ok(page::chart_data(&sides, &framing, values).into_bytes());
        }
        let end = sides
            .iter()
            .map(|side| side.end)
            .fold(Time::ZERO, Time::max);
        if let Some(from) = self.from.as_ref().filter(|_| framing.from >= end) {
            let end = end.rounded();
            return Err(Error::invalid(format!(
                "--from {from} is past the end, which comes after {end}"
            )));
        }
        let width = self.width.unwrap_or(USUAL_WIDTH) as i32;
        let theme = self.theme.unwrap_or_default();
        encode(
            &crate::view::plot::plot(&sides, &framing, width, theme),
            format,
        )
    }

    fn framing(&self, headers: &[&Header], is_picture: bool) -> Result<Framing, Error> {
        let is_for_picture = self.from.is_some()
            || self.to.is_some()
            || self.width.is_some()
            || self.theme.is_some();
        if is_for_picture && !is_picture {
            return Err(Error::invalid(
                "--from, --to, --width and --theme are for .svg and .png; a page zooms, and follows its window and the system's theme",
            ));
        }
        if let Some(width) = self
            .width
            .filter(|width| !limits::PICTURE_WIDTHS.contains(width))
        {
            let (least, most) = limits::PICTURE_WIDTHS.into_inner();
            let message =
                format!("a width of {width} is past the limits of {least} to {most} pixels");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let clock = headers.iter().find_map(|header| header.clock());
        let observed = headers.iter().filter_map(|header| header.observed.as_ref());
        let begins = observed
            .map(|observed| observed.begins)
            .min()
            .filter(|_| is_picture)
            .unwrap_or_default();
        let read = |flag: &str, text: &Option<String>| {
            text.as_ref()
                .map(|text| moment(text, clock, begins))
                .transpose()
                .map_err(|why| Error::invalid(format!("{flag}: {why}")))
        };
        let (from, to) = (
            read("--from", &self.from)?.unwrap_or(begins),
            read("--to", &self.to)?,
        );
        if to.is_some_and(|to| to <= from) {
            return Err(Error::invalid(
                "--to must come after --from, and after the input begins",
            ));
        }
        Ok(Framing {
            title: self.title.clone(),
            from,
            to,
            lanes: self.lanes.clone(),
            forecasts: self.forecasts.clone(),
        })
    }
}

/// A time of day with no date is the first from an hour before the input `begins`.
fn moment(text: &str, clock: Option<WallTime>, begins: Time) -> Result<Time, String> {
    if !text.contains(':') {
        return text.parse();
    }
    let wall = WallTime::find(text).or_else(|| WallTime::find(&format!("{text}:00")));
    let wall =
        wall.ok_or_else(|| format!("`{text}` is not a time of day such as 09:10 or 09:10:30"))?;
    let clock = clock.ok_or("the input has no time of day, so give a duration such as 90s")?;
    let after_zero = wall.seconds - clock.seconds;
    let time = if wall.has_date && clock.has_date {
        after_zero
    } else {
        (begins - A_DAY / 24).next_on(after_zero, A_DAY)
    };
    Ok(time.max(Time::ZERO))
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
        PlotFormat::Html | PlotFormat::PageData | PlotFormat::PageChart => {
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
