//! Errors, warnings and notes, with the line that they are about.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::spec::{Origin, printable};

const MOST_SHOWN: usize = 100;
/// Millions of mistakes would take more memory than the input that has them.
const MOST_KEPT: usize = 100_000;
const MOST_CHOICES: usize = 30;
/// How much of a line is shown on either side of the mistake. Minified JSON is one long line.
const CONTEXT_BYTES: usize = 200;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Something was passed over or taken for granted.
    Note,
    /// The answer may not be what was meant.
    Warning,
    /// There is no answer.
    Error,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read.
    Unreadable,
    /// The input, or an option, has a mistake in it.
    Invalid,
    /// A name matches nothing in the run.
    NotFound,
    /// The input or the run is past one of podsim's limits.
    Limit,
    /// The scenario ran, and did not do what its `expect` or its golden says.
    Unmet,
    /// Output could not be written.
    Unwritable,
}

/// One error, warning or note. An error prints with the line that it is about.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    pub(crate) origin: Option<Origin>,
    pub(crate) kind: ErrorKind,
    /// It is about a field that bears on the answer, and that podsim leaves out.
    pub(crate) is_unmodelled: bool,
    /// Its line is printed though it is no error. That line may have a secret in it.
    pub(crate) quotes_line: bool,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            origin: None,
            help: None,
            kind: ErrorKind::Invalid,
            is_unmodelled: false,
            quotes_line: false,
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(message)
        }
    }

    pub(crate) fn note(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Note,
            ..Diagnostic::error(message)
        }
    }

    /// The file that it is about, or the flag.
    pub fn file(&self) -> Option<&str> {
        self.origin.as_ref().map(|origin| &*origin.source.name)
    }

    /// The line in that file, from 1.
    pub fn line(&self) -> Option<u32> {
        self.origin.as_ref().map(|origin| origin.line)
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Diagnostic {
        Diagnostic { kind, ..self }
    }

    pub(crate) fn at(self, origin: &Origin) -> Diagnostic {
        Diagnostic {
            origin: Some(origin.clone()),
            ..self
        }
    }

    pub(crate) fn help(self, help: impl Into<Option<String>>) -> Diagnostic {
        Diagnostic {
            help: help.into(),
            ..self
        }
    }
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
        if let Some(origin) = &self.origin
            && self.severity != Severity::Error
            && !self.quotes_line
        {
            let place =
                annotate_snippets::Origin::path(printable(&origin.source.name).into_owned());
            group = group.element(place.line(origin.line.max(1) as usize));
        } else if let Some(origin) = &self.origin {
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
        }
        let template = self.origin.as_ref().and_then(Origin::template);
        let group = group.elements(
            template.map(|path| Level::NOTE.message(format!("rendered from {}", printable(path)))),
        );
        let group = group.elements(
            self.help
                .iter()
                .map(|help| Level::HELP.message(printable(help).into_owned())),
        );
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Everything that one load had to say.
#[derive(Debug, Default)]
pub struct Diagnostics(Mutex<Vec<Diagnostic>>);

impl Clone for Diagnostics {
    fn clone(&self) -> Diagnostics {
        self.to_vec().into()
    }
}

impl Diagnostics {
    fn all(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn to_vec(&self) -> Vec<Diagnostic> {
        self.all().clone()
    }

    pub fn add(&self, diagnostic: Diagnostic) {
        let mut all = self.all();
        // Past the limit only an error is worth keeping, in the place of the last.
        if all.len() < MOST_KEPT || diagnostic.severity == Severity::Error && all.pop().is_some() {
            all.push(diagnostic);
        }
    }

    /// As under `--show-values`.
    pub fn quote_every_line(&self) {
        self.all()
            .iter_mut()
            .for_each(|diagnostic| diagnostic.quotes_line = true);
    }

    pub fn len(&self) -> usize {
        self.all().len()
    }

    /// The paths of the fields that were found not to be modelled, since there were this many.
    pub fn unmodelled_since(&self, count: usize) -> Vec<String> {
        let all = self.all();
        let unmodelled = all[count..].iter().filter(|each| each.is_unmodelled);
        let paths = unmodelled.filter_map(|each| each.message.split(':').next());
        paths.map(str::to_owned).collect()
    }

    pub fn has_errors(&self) -> bool {
        self.all()
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Past this, a search for the nearest name is wasted on a message that nobody will see.
    pub fn is_full(&self) -> bool {
        self.all().len() > 10 * MOST_SHOWN
    }

    pub fn extend(&self, other: &Diagnostics) {
        self.all().extend(other.to_vec());
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(all: Vec<Diagnostic>) -> Diagnostics {
        Diagnostics(Mutex::new(all))
    }
}

/// Errors come last, where the eye lands.
impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, mut seen) = (self.all(), BTreeSet::new());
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

fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .take(10_000)
        .min_by_key(|candidate| distance(typed, candidate))
}

/// The candidate that is worth suggesting: one that differs in a third of its letters at most, or
/// else one of which `typed` is a part. A kind or a file's ending that they share counts for nothing.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const SHORTEST_PART: usize = 3;
    let candidates: Vec<&str> = candidates.into_iter().take(10_000).collect();
    let name = stem(typed).to_lowercase();
    let is_near = |candidate: &&str| distance(&name, stem(candidate)) <= (name.len() / 3).max(1);
    let overlaps = |candidate: &&str| {
        let other = stem(candidate).to_lowercase();
        name.len().min(other.len()) >= SHORTEST_PART
            && (other.contains(&name) || name.starts_with(&other))
    };
    let near = closest(typed, candidates.iter().copied().filter(is_near));
    near.or_else(|| closest(typed, candidates.iter().copied().filter(overlaps)))
}

fn stem(name: &str) -> &str {
    let last = name.rsplit('/').next().unwrap_or(name);
    last.rsplit_once('.').map_or(last, |(stem, _)| stem)
}

/// The candidate that `typed` is probably a slip for.
pub fn misspelling<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    closest(typed, candidates).filter(|near| distance(typed, near) <= (near.len() / 4).clamp(1, 2))
}

/// Names a candidate that is near and, unless that is surely the one, all of them where they are few.
pub fn suggest(typed: &str, candidates: &[impl AsRef<str>]) -> Option<String> {
    let names = || candidates.iter().map(AsRef::as_ref);
    let all = || names().collect::<Vec<_>>().join(", ");
    match (nearest(typed, names()), candidates.len()) {
        (Some(near), 2..=MOST_CHOICES) if misspelling(typed, [near]).is_none() => {
            Some(format!("did you mean `{near}`? The choices are {}", all()))
        }
        (Some(near), _) => Some(format!("did you mean `{near}`?")),
        (None, 1) => Some(format!("the only choice is {}", all())),
        (None, 2..=MOST_CHOICES) => Some(format!("the choices are {}", all())),
        (None, _) => None,
    }
}
