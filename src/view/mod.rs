//! One trace as tables, describe, explanations, CSV, plots and the page.

pub mod autoscaler;
mod axis;
pub mod canvas;
mod caption;
mod chain;
pub mod chart;

pub mod csv;
pub mod describe;
mod differences;
mod drains;
pub mod explain;
pub mod flow;
pub mod folded;
pub mod get;
mod lanes;
pub mod live;
pub mod log;
pub mod markdown;
mod marks;
pub mod page;
mod parting;
pub mod plot;
pub mod prose;
pub mod story;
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
