//! `--selector` and `--field-selector`.

use super::flags::Flags;
use super::from_server;
use crate::shell::Done;
use crate::shell::objects::Object;
use crate::shell::objects::json::word;
use crate::shell::objects::kinds::Kind;
use crate::spec::{MatchExpression, Operator, pattern};

#[derive(Clone)]
pub struct Selectors {
    labels: Vec<MatchExpression>,
    fields: Vec<MatchExpression>,
}

fn parse(text: &str) -> Result<Vec<MatchExpression>, String> {
    pattern!(
        TERM,
        r"^\s*(?:(!)?\s*([\w./-]+))(?:\s*(==?|!=)\s*([\w./:-]*)|\s+(in|notin)\s*\(([^)]*)\))?\s*(?:,|$)"
    );
    pattern!(NO_BRACKET, r"^\s*\S+\s+(?:in|notin)\s+([^\s(]+)");
    let (mut rest, mut terms) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let Some(term) = TERM.captures(rest) else {
            return Err(match NO_BRACKET.captures(rest) {
                Some(found) => format!("found '{}' expected: '('", &found[1]),
                None => format!("found '{rest}', expected: in, notin, =, ==, !="),
            });
        };
        let part = |group| term.get(group).map(|it| it.as_str());
        let operator = match part(1).or(part(3)).or(part(5)) {
            None => Operator::Exists,
            Some("!") => Operator::DoesNotExist,
            Some("!=" | "notin") => Operator::NotIn,
            Some(_) => Operator::In,
        };
        let values = part(4).or(part(6)).unwrap_or_default().split(',');
        terms.push(MatchExpression {
            key: term[2].to_owned(),
            operator,
            values: values.map(|it| it.trim().to_owned()).collect(),
        });
        rest = &rest[term[0].len()..];
    }
    Ok(terms)
}

/// Whether a manifest's selector matches these labels.
pub fn selects(selector: &serde_json::Value, labels: &serde_json::Value) -> bool {
    let terms = parse(&crate::shell::objects::selector_text(selector));
    terms.is_ok_and(|terms| {
        terms
            .iter()
            .all(|term| term.holds(labels[&term.key].as_str()))
    })
}

impl Selectors {
    pub fn are_given(flags: &Flags) -> bool {
        flags
            .get("selector")
            .or(flags.get("field-selector"))
            .is_some()
    }

    pub fn of(flags: &Flags, kind: &Kind) -> Done<Selectors> {
        let [labels, fields] =
            ["selector", "field-selector"].map(|name| flags.get(name).unwrap_or_default());
        let refuse = |problem: String| {
            let version = if kind.api_version.contains('/') {
                ""
            } else {
                "/"
            }
            .to_owned()
                + &kind.api_version;
            let asked = format!(
                "\"{version}, Resource={}\" that match label selector \"{labels}\", field selector \"{fields}\"",
                kind.plural()
            );
            from_server(
                "BadRequest",
                &format!("Unable to find {asked}: unable to parse requirement: {problem}"),
            )
        };
        Ok(Selectors {
            labels: parse(labels).map_err(refuse)?,
            fields: parse(fields).map_err(refuse)?,
        })
    }

    pub fn select(&self, object: &Object) -> bool {
        let labels = &object.json["metadata"]["labels"];
        let field = |path: &str| word(path.split('.').fold(&object.json, |value, key| &value[key]));
        self.labels
            .iter()
            .all(|term| term.holds(labels[&term.key].as_str()))
            && self
                .fields
                .iter()
                .all(|term| term.holds(Some(&field(&term.key))))
    }
}
