//! Text with ages in it, which can be shown for any moment. The page gets it as it is.

use std::fmt::Write;

use crate::kernel::Time;
use crate::trace::{Age, Growth};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Text(String),
    Since(Time),
    Until(Time),
    /// A count of failed requests.
    Failed(Growth),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Live(pub Vec<Part>);

impl Live {
    pub fn text(mut self, text: impl ToString) -> Live {
        self.0.push(Part::Text(text.to_string()));
        self
    }

    pub fn since(mut self, time: Time) -> Live {
        self.0.push(Part::Since(time));
        self
    }

    pub fn until(mut self, time: Time) -> Live {
        self.0.push(Part::Until(time));
        self
    }

    pub fn at(&self, now: Time) -> String {
        self.0.iter().fold(String::new(), |mut text, part| {
            _ = match part {
                Part::Text(part) => text.write_str(part),
                Part::Since(time) => write!(text, "{}", Age(now - *time)),
                Part::Until(time) => write!(text, "{}", Age(*time - now)),
                Part::Failed(growth) => write!(text, "{}", growth.at(now)),
            };
            text
        })
    }
}

pub fn text(text: impl ToString) -> Live {
    Live::default().text(text)
}

pub fn since(time: Time) -> Live {
    Live::default().since(time)
}

pub fn all_at(cells: &[Live], now: Time) -> Vec<String> {
    cells.iter().map(|cell| cell.at(now)).collect()
}
