//! A whole run, written as it goes by.

use std::io::{self, Write};

use super::{Error, Playback};
use crate::kernel::Time;
use crate::trace::{Detail, Header, Record, Summary};
use crate::view::log::Log;
use crate::view::summary::summary;
use crate::view::watch::Watch;
use crate::view::{Stream, csv};

/// The formats of `podsim run`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// As `kubectl get pods --watch`, then the summary.
    Table {
        /// With a terminal's colours.
        colour: bool,
    },
    /// The event log with causes, then the summary.
    Events {
        /// With a terminal's colours.
        colour: bool,
    },
    /// The trace.
    Jsonl,
    /// A line for each change of a pod.
    Csv,
    /// Only the summary.
    Summary,
}

impl Listing {
    /// Whether it ends with the summary, which tells of refused actions and assumptions.
    pub fn has_summary(self) -> bool {
        !matches!(self, Listing::Jsonl | Listing::Csv)
    }
}

impl Playback<'_> {
    /// Writes what `podsim run` prints.
    pub fn write(self, listing: Listing, mut out: impl Write) -> Result<(), Error> {
        if !matches!(listing, Listing::Summary) {
            return self.write_with(listing, &mut out, |_, _| Ok(()));
        }
        Ok(out.write_all(self.summary_with(summary)?.as_bytes())?)
    }

    /// What `tell` makes of the totals and the run's end.
    pub(super) fn summary_with<T>(
        self,
        tell: impl FnOnce(&Summary<'_>, &Header, Time) -> T,
    ) -> Result<T, Error> {
        // With nobody to see the records, a simulation need not make them.
        let mut totals = Summary::new(&self.header.specs);
        let end = self.player.play(&mut totals)?;
        totals.finish(end);
        Ok(tell(&totals, &self.header, end))
    }

    /// As [`Playback::write`], calling `before` ahead of each record, where it may flush the output and wait.
    pub fn write_with(
        self,
        listing: Listing,
        out: &mut dyn Write,
        mut before: impl FnMut(&Record, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let header = &self.header;
        let mut stream: Option<Box<dyn Stream>> = match listing {
            Listing::Table { colour } => Some(Box::new(Watch::new(header, colour))),
            Listing::Events { colour } => Some(Box::new(Log::new(header, colour))),
            Listing::Jsonl => return self.write_jsonl(out, before),
            Listing::Csv => {
                csv::write_cells(out, &csv::HEADINGS)?;
                Some(Box::new(csv::Csv::default()))
            }
            Listing::Summary => None,
        };
        let detail = match listing {
            Listing::Events { .. } => self.player.fullest,
            _ => Detail::Rows,
        };
        let mut totals = Summary::new(&header.specs);
        let played = self.player.play_until(None, detail, |record| {
            before(&record, out)?;
            if listing.has_summary() {
                totals.note(&record);
            }
            if let Some(stream) = &mut stream {
                stream.write(&record, out)?;
            }
            Ok(())
        })?;
        if listing.has_summary() {
            if stream.is_some() {
                writeln!(out)?;
            }
            totals.finish(played.now);
            out.write_all(summary(&totals, header, played.now).as_bytes())?;
        }
        Ok(())
    }
}
