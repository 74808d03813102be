//! Names, labels and annotations (apimachinery pkg/util/validation, pkg/api/validation).

use super::known;
use crate::input::document::field::Field;

const LONGEST_LABEL: usize = 63;
const LONGEST_SUBDOMAIN: usize = 253;
const MOST_ANNOTATION_BYTES: usize = 256 << 10;

/// What a name must be.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Subdomain,
    Label,
    /// A label that begins with a letter, as a Service's name is.
    LetterLabel,
}

fn is_dns_label(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty()
        && text.bytes().all(is_allowed)
        && !text.starts_with('-')
        && !text.ends_with('-')
}

impl Syntax {
    fn problem(self, name: &str) -> Option<String> {
        const ENDS: &str = "and must start and end with an alphanumeric character";
        const WORD: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
        let longest = if self == Syntax::Subdomain {
            LONGEST_SUBDOMAIN
        } else {
            LONGEST_LABEL
        };
        match self {
            _ if name.len() > longest => Some(format!("must be no more than {longest} characters")),
            Syntax::Subdomain if !name.split('.').all(is_dns_label) => Some(format!(
                "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', {ENDS} (e.g. 'example.com', regex used for validation is '{WORD}(\\.{WORD})*')"
            )),
            Syntax::Label | Syntax::LetterLabel if !is_dns_label(name) => Some(format!(
                "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', {ENDS} (e.g. 'my-name',  or '123-abc', regex used for validation is '{WORD}')"
            )),
            Syntax::LetterLabel if name.starts_with(|first: char| first.is_ascii_digit()) => {
                Some("a DNS-1035 label must start with an alphabetic character".to_owned())
            }
            _ => None,
        }
    }

    pub fn check<'a>(self, field: &Field<'a>) -> Option<&'a str> {
        let name = field.string()?;
        if let Some(problem) = self.problem(name) {
            field.invalid::<()>(problem);
        }
        Some(name)
    }
}

/// What is wrong with a label's value, or with the part of a key after its prefix.
fn word_problem(word: &str) -> Option<&'static str> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let is_alphanumeric = |letter: char| letter.is_ascii_alphanumeric();
    if word.len() > LONGEST_LABEL {
        Some("must be no more than 63 characters")
    } else if word.chars().all(is_allowed)
        && word.starts_with(is_alphanumeric)
        && word.ends_with(is_alphanumeric)
    {
        None
    } else {
        Some(
            "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character",
        )
    }
}

/// `IsQualifiedName`, of a `key` that is in `field`.
pub fn check_key(field: &Field<'_>, key: &str) {
    let (prefix, name) = key.split_once('/').unzip();
    let of_prefix = prefix.and_then(|prefix| Syntax::Subdomain.problem(prefix));
    let of_name = word_problem(name.unwrap_or(key)).map(|problem| format!("name part {problem}"));
    if let Some(problem) = of_prefix
        .map(|problem| format!("prefix part {problem}"))
        .or(of_name)
    {
        field.error(format!("Invalid value: \"{key}\": {problem}"));
    }
}

pub fn check_label_value(field: &Field<'_>) {
    if let Some(problem) = field
        .node
        .text()
        .filter(|text| !text.is_empty())
        .and_then(word_problem)
    {
        field.invalid::<()>(format!("a valid label {problem}"));
    }
}

/// `ValidateLabels`, which names the mapping and not the key.
pub fn check_labels(labels: &Field<'_>) {
    for (key, value) in labels.entries() {
        let value = Field {
            path: labels.path.clone(),
            ..value
        };
        check_key(&value, key);
        check_label_value(&value);
    }
}

/// Validates the metadata of an object or a template.
pub fn check_labels_and_annotations(metadata: &Field<'_>) {
    if let Some(labels) = metadata.get("labels") {
        labels.labels();
        check_labels(&labels);
    }
    if let Some(annotations) = metadata.get("annotations") {
        let mut bytes = 0;
        for (key, value) in annotations.entries() {
            check_key(&annotations, &key.to_lowercase());
            if !value.node.is_null() {
                bytes += key.len() + value.string().map_or(0, str::len);
            }
        }
        if bytes > MOST_ANNOTATION_BYTES {
            annotations.error(format!(
                "Too long: may not be more than {MOST_ANNOTATION_BYTES} bytes"
            ));
        }
    }
}

/// `ValidateObjectMeta`. Some kinds have names of at most `longest` characters, to leave room in
/// the labels or names that are made from them.
pub fn check_metadata(root: &Field<'_>, syntax: Syntax, longest: Option<usize>) {
    let Some(metadata) = root.require("metadata") else {
        return;
    };
    known::METADATA.check(&metadata);
    check_labels_and_annotations(&metadata);
    if (metadata.get("name").is_some() || metadata.get("generateName").is_none())
        && let Some(name) = metadata.require("name")
        && let Some(text) = syntax.check(&name)
        && let Some(longest) = longest
        && text.len() > longest
    {
        name.invalid::<()>(format!("must be no more than {longest} characters"));
    }
    if let Some(namespace) = metadata.given("namespace") {
        Syntax::Label.check(&namespace);
    }
}
