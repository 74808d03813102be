//! A workload's label selector (`ValidateLabelSelector`).

use super::names::{check_key, check_label_value, check_labels};
use crate::input::Diagnostic;
use crate::input::document::field::Field;
use crate::spec::{LabelSelector, Labels, MatchExpression, Operator, Word};

pub fn label_selector(field: &Field<'_>) -> LabelSelector {
    let match_labels = field.get("matchLabels");
    if let Some(labels) = &match_labels {
        check_labels(labels);
    }
    LabelSelector {
        match_labels: match_labels
            .map(|labels| labels.labels())
            .unwrap_or_default(),
        match_expressions: field
            .list("matchExpressions")
            .iter()
            .filter_map(|field| expression(field, &["In", "NotIn", "Exists", "DoesNotExist"]))
            .collect(),
    }
}

pub fn expression(field: &Field<'_>, operators: &[&'static str]) -> Option<MatchExpression> {
    let key = field.require("key")?;
    check_key(&key, key.string()?);
    let operator = Operator::named(field.require("operator")?.one_of(operators)?)?;
    let values = field.list("values");
    match operator {
        Operator::In | Operator::NotIn if values.is_empty() => field
            .at("values")
            .error("Required value: must be specified when `operator` is 'In' or 'NotIn'"),
        Operator::Exists | Operator::DoesNotExist if !values.is_empty() => field
            .at("values")
            .error("Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'"),
        Operator::Gt | Operator::Lt if values.len() != 1 => field.at("values").error(
            "Required value: must be specified single value when `operator` is 'Lt' or 'Gt'",
        ),
        _ => values.iter().for_each(check_label_value),
    }
    Some(MatchExpression {
        key: key.text()?.to_owned(),
        operator,
        values: values
            .iter()
            .filter_map(Field::string)
            .map(str::to_owned)
            .collect(),
    })
}

/// It must select the template. One that selects everything is taken for one that is left out.
pub fn check_selector(field: &Field<'_>, template: &Labels) {
    if !label_selector(field).matches(template) {
        let message = "spec.template.metadata.labels: Invalid value: `selector` does not match template `labels`";
        let help = "give the template the labels that the selector asks for".to_owned();
        let origin = field
            .get("matchLabels")
            .map_or(field.key_origin, |labels| labels.key_origin);
        field
            .log
            .add(Diagnostic::error(message).at(origin).help(help));
    }
}
