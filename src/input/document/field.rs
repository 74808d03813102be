//! A place in a document, and typed reads of it that report their own mistakes.

use std::str::FromStr;

use super::yaml::{Node, Value};
use crate::input::{Diagnostic, Diagnostics, ErrorKind};
use crate::kernel::Time;
use crate::spec::{Count, Labels, Origin, Span, Word, limits};

#[derive(Clone)]
pub struct Field<'a> {
    pub node: &'a Node,
    /// Where its key was written, if it has one.
    pub key_origin: &'a Origin,
    /// As the API server writes it: `spec.containers[0].name`.
    pub path: String,
    pub log: &'a Diagnostics,
    /// It stands for a key that `node` lacks.
    pub is_absent: bool,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, log: &'a Diagnostics) -> Self {
        Field {
            node,
            key_origin: &node.origin,
            path: String::new(),
            log,
            is_absent: false,
        }
    }

    fn child(&self, (key, node): &'a (Node, Node)) -> (&'a str, Field<'a>) {
        let name = key.text().unwrap_or("null");
        let path = if self.path.is_empty() {
            name.to_owned()
        } else {
            format!("{}.{name}", self.path)
        };
        (
            name,
            Field {
                node,
                key_origin: &key.origin,
                path,
                log: self.log,
                is_absent: false,
            },
        )
    }

    /// The key's value, even if that is null.
    pub fn entry(&self, key: &str) -> Option<Field<'a>> {
        if self.is_absent {
            return None;
        }
        self.node
            .entries()
            .iter()
            .find(|entry| entry.0.text() == Some(key))
            .map(|entry| self.child(entry).1)
    }

    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.entry(key).filter(|field| !field.node.is_null())
    }

    /// The key's value, unless that is an empty string, which the API server takes for none.
    pub fn given(&self, key: &str) -> Option<Field<'a>> {
        self.get(key).filter(|field| field.node.text() != Some(""))
    }

    /// The key's value or, to report its absence at, this field under the key's path.
    pub fn at(&self, key: &str) -> Field<'a> {
        let separator = if self.path.is_empty() { "" } else { "." };
        self.get(key).unwrap_or_else(|| Field {
            path: format!("{}{separator}{key}", self.path),
            is_absent: true,
            ..self.clone()
        })
    }

    pub fn require(&self, key: &str) -> Option<Field<'a>> {
        self.get(key)
            .or_else(|| self.at(key).reject("Required value"))
    }

    pub fn entries(&self) -> Vec<(&'a str, Field<'a>)> {
        if !self.node.is_map() && !self.node.is_null() {
            self.error("must be a mapping of keys to values");
        }
        self.node
            .entries()
            .iter()
            .map(|entry| self.child(entry))
            .collect()
    }

    pub fn items(&self) -> Vec<Field<'a>> {
        if !matches!(self.node.value, Value::List(_) | Value::Null) {
            self.error_with(
                "must be a list",
                "begin each item with `- `, or put them in [ ]".to_owned(),
            );
        }
        let item = |(index, node): (usize, &'a Node)| Field {
            path: format!("{}[{index}]", self.path),
            ..Field::root(node, self.log)
        };
        self.node.items().iter().enumerate().map(item).collect()
    }

    pub fn list(&self, key: &str) -> Vec<Field<'a>> {
        self.get(key).map(|list| list.items()).unwrap_or_default()
    }

    /// The items of a list, or the field itself where a scenario gives one value in place of a list.
    pub fn one_or_more(&self) -> Vec<Field<'a>> {
        if matches!(self.node.value, Value::List(_) | Value::Null) {
            self.items()
        } else {
            vec![self.clone()]
        }
    }

    /// The same, for a list that is searched at each step of a simulation.
    pub fn few(&self) -> Vec<Field<'a>> {
        let items = self.one_or_more();
        if items.len() > limits::FAULTS_IN_A_LIST {
            self.past_limit::<()>(format!(
                "{} items are past the limit of {}",
                items.len(),
                limits::FAULTS_IN_A_LIST
            ));
        }
        items
    }

    pub fn diagnostic(
        &self,
        make: fn(String) -> Diagnostic,
        message: impl AsRef<str>,
    ) -> Diagnostic {
        let separator = if self.path.is_empty() { "" } else { ": " };
        let origin = if self.node.text().is_some() {
            &self.node.origin
        } else {
            self.key_origin
        };
        make(format!("{}{separator}{}", self.path, message.as_ref())).at(origin)
    }

    pub fn error(&self, message: impl AsRef<str>) {
        self.error_with(message, None);
    }

    pub fn error_with(&self, message: impl AsRef<str>, help: impl Into<Option<String>>) {
        let placeholder = self
            .node
            .text()
            .is_some_and(|text| text.contains("{{") || text.contains("${"));
        let render = placeholder.then(|| {
            "this is a placeholder; render the file first, as with helm template or envsubst"
                .to_owned()
        });
        self.log.add(
            self.diagnostic(Diagnostic::error, message)
                .help(render.or(help.into())),
        );
    }

    pub fn past_limit<T>(&self, message: impl AsRef<str>) -> Option<T> {
        self.log.add(
            self.diagnostic(Diagnostic::error, message)
                .of_kind(ErrorKind::Limit),
        );
        None
    }

    pub fn reject<T>(&self, message: impl AsRef<str>) -> Option<T> {
        self.error(message);
        None
    }

    /// The API server's `Invalid value`.
    pub fn invalid<T>(&self, detail: impl AsRef<str>) -> Option<T> {
        self.reject(format!(
            "Invalid value: {}: {}",
            self.quoted(),
            detail.as_ref()
        ))
    }

    /// The API server's `Duplicate value`.
    pub fn duplicate(&self) {
        self.error(format!("Duplicate value: {}", self.quoted()));
    }

    pub fn warn(&self, message: impl AsRef<str>, help: impl Into<Option<String>>) {
        self.log
            .add(self.diagnostic(Diagnostic::warning, message).help(help));
    }

    pub fn warn_of_unmodelled(&self) {
        let message = "this bears on the lifecycle, and podsim does not model it";
        self.log.add(Diagnostic {
            is_unmodelled: true,
            ..self.diagnostic(Diagnostic::warning, message)
        });
    }

    fn quoted(&self) -> String {
        match self.node.text() {
            _ if self.is_absent => "\"\"".to_owned(),
            Some(text) if self.node.number().is_some() || self.node.boolean().is_some() => {
                text.to_owned()
            }
            Some(text) => format!("\"{}\"", &text[..text.floor_char_boundary(100)]),
            None if self.node.is_map() => "a mapping".to_owned(),
            None => if self.node.is_null() {
                "null"
            } else {
                "a list"
            }
            .to_owned(),
        }
    }

    /// Any scalar, as it was written.
    pub fn text(&self) -> Option<&'a str> {
        self.node
            .text()
            .or_else(|| self.invalid("must be a single value"))
    }

    /// As strictly as the API server: an unquoted number or boolean is no string.
    pub fn string(&self) -> Option<&'a str> {
        if self.node.number().is_some() || self.node.boolean().is_some() {
            self.error_with(
                format!("Invalid value: {}: must be a string", self.quoted()),
                "put it in quotes".to_owned(),
            );
        }
        self.text()
    }

    pub fn string_at(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.string().filter(|text| !text.is_empty())
    }

    pub fn labels(&self) -> Labels {
        let value = |field: Field<'a>| {
            if field.node.is_null() {
                ""
            } else {
                field.string().unwrap_or_default()
            }
        };
        self.entries()
            .into_iter()
            .map(|(key, field)| (key.to_owned(), value(field).to_owned()))
            .collect()
    }

    pub fn boolean(&self) -> Option<bool> {
        self.node
            .boolean()
            .or_else(|| self.invalid("must be true or false"))
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key)
            .and_then(|field| field.boolean())
            .unwrap_or_default()
    }

    pub fn integer(&self) -> Option<i64> {
        let whole = self.node.number().filter(|number| number.fract() == 0.0);
        if whole.is_none() {
            let help = match self.node.text().and_then(|text| text.parse::<Time>().ok()) {
                Some(time) if time == time.floor(Time::SECOND) => Some(format!(
                    "write {}, with no quotes and no unit",
                    time.whole_secs()
                )),
                _ => None,
            };
            self.error_with(
                format!("Invalid value: {}: must be an integer", self.quoted()),
                help,
            );
        }
        whole.map(|number| number as i64)
    }

    pub fn between(&self, min: i64, max: i64) -> Option<i64> {
        let number = self.integer()?;
        if (min..=max).contains(&number) {
            Some(number)
        } else {
            self.invalid(format!("must be between {min} and {max}, inclusive"))
        }
    }

    /// An int32 that may not be negative.
    pub fn unsigned(&self) -> Option<u32> {
        match self.integer()? {
            ..0 => self.invalid("must be greater than or equal to 0"),
            _ => self.between(0, i32::MAX.into()).map(|number| number as u32),
        }
    }

    pub fn unsigned_at(&self, key: &str) -> Option<u32> {
        self.get(key)?.unsigned()
    }

    pub fn seconds_at(&self, key: &str) -> Option<Time> {
        self.unsigned_at(key)
            .map(|seconds| Time::secs(seconds.into()))
    }

    pub fn port(&self) -> Option<u16> {
        self.between(1, 65_535).map(|port| port as u16)
    }

    /// The API server's `Unsupported value`.
    pub fn one_of(&self, choices: &[&'static str]) -> Option<&'static str> {
        let text = self.text()?;
        let found = choices.iter().copied().find(|choice| *choice == text);
        if found.is_none() {
            let message = format!(
                "Unsupported value: {}: supported values: \"{}\"",
                self.quoted(),
                choices.join("\", \"")
            );
            self.error_with(
                message,
                super::diagnostic::misspelling(text, choices.iter().copied())
                    .map(|near| format!("did you mean `{near}`?")),
            );
        }
        found
    }

    pub fn word<W: Word>(&self) -> Option<W> {
        W::named(self.one_of(&W::names())?)
    }

    /// A word of the API's, where an empty string is no value.
    pub fn word_at<W: Word>(&self, key: &str) -> Option<W> {
        self.given(key)?.word()
    }

    pub fn parse<T: FromStr<Err = String>>(&self) -> Option<T> {
        self.text()?
            .parse()
            .map_or_else(|problem: String| self.reject(problem), Some)
    }

    pub fn time(&self) -> Option<Time> {
        self.parse()
    }

    pub fn time_at(&self, key: &str) -> Option<Time> {
        self.get(key)?.time()
    }

    pub fn positive_time(&self) -> Option<Time> {
        self.time().and_then(|time| {
            if time > Time::ZERO {
                Some(time)
            } else {
                self.reject("an interval must be longer than 0s")
            }
        })
    }

    pub fn count(&self) -> Option<Count> {
        self.parse()
    }

    /// A duration, or a range of them to draw from.
    pub fn span_at(&self, key: &str) -> Option<Span> {
        let field = self.get(key)?;
        let span: Span = field.parse()?;
        if span.max == Time::NEVER {
            field.reject("a range to draw from needs both ends, as in 40s..70s")
        } else {
            Some(span)
        }
    }

    /// The one of these keys that is present.
    pub fn choice(&self, keys: &[&'static str]) -> Option<(&'static str, Field<'a>)> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some(first), Some(second)) => second.1.reject(format!(
                "cannot go with `{}`; give each an entry of its own",
                first.0
            )),
            (None, _) => self.reject(format!("needs one of {}", keys.join(", "))),
            (first, None) => first,
        }
    }
}
