//! One trace as tables, describe, explanations, CSV, plots and the page.

#[cfg(feature = "plot")]
pub mod canvas;
#[cfg(feature = "plot")]
pub mod chart;

pub mod csv;
pub mod describe;
#[cfg(feature = "plot")]
mod differences;
mod drains;
pub mod explain;
pub mod flow;
mod folded;
pub mod get;
#[cfg(feature = "plot")]
mod lanes;
mod live;
pub mod log;
pub mod markdown;
#[cfg(feature = "plot")]
pub mod page;
#[cfg(feature = "plot")]
pub mod plot;
mod prose;
mod story;
pub mod summary;
pub mod table;
mod trouble;
pub mod watch;
mod why;

use std::io::{self, Write};

use crate::trace::Record;

/// A view that writes as the records go by, and so takes no memory for them.
pub trait Stream {
    fn write(&mut self, record: &Record, out: &mut dyn Write) -> io::Result<()>;
}
