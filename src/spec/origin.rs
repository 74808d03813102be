//! Where a value came from.

use std::fmt;
use std::sync::Arc;

/// A file, standard input or a flag's value.
#[derive(Default)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// A stretch of a source. It takes no part in comparisons: two specs are equal wherever they were written.
#[derive(Clone, Default)]
pub struct Origin {
    pub source: Arc<Source>,
    pub start: u32,
    pub end: u32,
    pub line: u32,
}

impl Origin {
    pub fn text(&self) -> &str {
        self.source
            .text
            .get(self.start as usize..self.end as usize)
            .unwrap_or_default()
    }

    /// The chart's template that `helm template` says this document came from.
    pub fn template(&self) -> Option<&str> {
        let text = &self.source.text;
        let before = text[..text.floor_char_boundary(self.start as usize)]
            .lines()
            .rev();
        let mut document = before.take_while(|line| !line.starts_with("---"));
        document
            .find_map(|line| line.strip_prefix("# Source: "))
            .map(str::trim_end)
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Origin) -> bool {
        true
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line)
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
