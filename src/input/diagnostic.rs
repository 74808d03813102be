//! Errors, warnings and notes, with the line that they are about.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::spec::{Origin, printable};

const MOST_SHOWN: usize = 100;
/// Of a line, on either side of the mistake. Minified JSON is one long line.
const CONTEXT_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub origin: Option<Origin>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            origin: None,
            help: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(message)
        }
    }

    pub fn note(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Note,
            ..Diagnostic::error(message)
        }
    }

    pub fn at(self, origin: &Origin) -> Diagnostic {
        Diagnostic {
            origin: Some(origin.clone()),
            ..self
        }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Diagnostic {
        Diagnostic {
            help: help.into(),
            ..self
        }
    }
}

/// The template that `helm template` says this document came from.
fn helm_source(before: &str) -> Option<&str> {
    let document = before
        .lines()
        .rev()
        .take_while(|line| !line.starts_with("---"));
    document
        .into_iter()
        .find_map(|line| line.strip_prefix("# Source: "))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Note => Level::NOTE,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let mut group =
            Group::with_title(level.primary_title(printable(&self.message).into_owned()));
        if let Some(origin) = &self.origin {
            let text = origin.source.text.as_str();
            let start = text.floor_char_boundary(origin.start as usize);
            let before = text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start]
                .rsplit('\n')
                .next()
                .unwrap_or_default();
            let rest = text[start..text.floor_char_boundary(start + CONTEXT_BYTES)]
                .lines()
                .next()
                .unwrap_or_default();
            let (marked, after) = rest.split_at(
                rest.floor_char_boundary(origin.end.saturating_sub(origin.start) as usize),
            );
            let [before, marked, after] = [before, marked, after].map(printable);
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let snippet = Snippet::source(format!("{before}{marked}{after}"))
                .line_start(origin.line.max(1) as usize);
            group = group.element(
                snippet
                    .path(printable(&origin.source.name).into_owned())
                    .annotation(mark),
            );
            let template = helm_source(&text[..start]);
            group = group.elements(
                template
                    .map(|path| Level::NOTE.message(format!("rendered from {}", printable(path)))),
            );
        }
        let group = group.elements(
            self.help
                .iter()
                .map(|help| Level::HELP.message(printable(help).into_owned())),
        );
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Everything that one load had to say.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(RefCell<Vec<Diagnostic>>);

impl Diagnostics {
    pub fn add(&self, diagnostic: Diagnostic) {
        self.0.borrow_mut().push(diagnostic);
    }

    pub fn has_errors(&self) -> bool {
        self.0
            .borrow()
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Past this, a search for the nearest name is wasted on a message that nobody will see.
    pub fn is_full(&self) -> bool {
        self.0.borrow().len() > 10 * MOST_SHOWN
    }

    pub fn extend(&self, other: &Diagnostics) {
        self.0.borrow_mut().extend(other.0.borrow().iter().cloned());
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Diagnostics {
        Diagnostics(RefCell::new(vec![diagnostic]))
    }
}

/// Errors come last, where the eye lands.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, mut seen) = (self.0.borrow(), BTreeSet::new());
        for severity in [Severity::Note, Severity::Warning, Severity::Error] {
            let these = all
                .iter()
                .filter(|diagnostic| diagnostic.severity == severity);
            let mut distinct = these.filter(|it| {
                seen.insert((
                    &it.message,
                    it.origin.as_ref().map(|at| (&at.source.name, at.start)),
                ))
            });
            distinct
                .by_ref()
                .take(MOST_SHOWN)
                .try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
            if let more @ 1.. = distinct.count() {
                writeln!(f, "... and {more} more")?;
            }
        }
        Ok(())
    }
}

fn distance(typed: &str, candidate: &str) -> usize {
    let plain = |word: &str| {
        word.chars()
            .filter(|letter| !"-_ ".contains(*letter))
            .take(100)
            .collect::<String>()
            .to_lowercase()
    };
    strsim::osa_distance(&plain(typed), &plain(candidate))
}

pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .take(10_000)
        .min_by_key(|candidate| distance(typed, candidate))
}

/// The candidate that `typed` is probably a slip for.
pub fn misspelling<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    nearest(typed, candidates).filter(|near| distance(typed, near) <= (near.len() / 4).clamp(1, 2))
}

/// Names the nearest candidate and, where they are few, all of them.
pub fn suggest(typed: &str, candidates: &[impl AsRef<str>]) -> Option<String> {
    let names = || candidates.iter().map(AsRef::as_ref);
    let near = nearest(typed, names())?;
    Some(match candidates.len() {
        2..=20 if misspelling(typed, [near]).is_none() => {
            format!(
                "did you mean `{near}`? The choices are {}",
                names().collect::<Vec<_>>().join(", ")
            )
        }
        _ => format!("did you mean `{near}`?"),
    })
}
