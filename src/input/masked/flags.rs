//! The values of `--set`, `--with` and `--action`, as a replay or a caption may have them.

use serde_json::Value;

use super::Documents;
use super::shapes::{self, Shape};
use crate::input::Diagnostics;
use crate::input::patch::{flag_value, level_of};
use crate::input::scenario::keys;
use crate::input::written::to_json;
use crate::spec::MASK;

/// A `--set`. `None` is one that sets nothing that podsim models.
pub fn mask_setting(text: &str) -> Option<String> {
    setting(&mut Documents::default(), text)
}

/// A `--with`.
pub fn mask_scenario_key(text: &str) -> Option<String> {
    let (path, value) = text.split_once('=')?;
    let mut steps = path.split('.');
    let shape = shapes::of_scenario_key(steps.next()?);
    Some(format!(
        "{path}={}",
        below(&mut Documents::default(), shape, steps, value)?
    ))
}

/// An `--action`.
pub fn mask_action(text: &str) -> Option<String> {
    below(
        &mut Documents::default(),
        Shape::Paths,
        std::iter::empty(),
        text,
    )
}

pub(super) fn setting(documents: &mut Documents, text: &str) -> Option<String> {
    let (path, value) = text.split_once('=')?;
    let steps: Vec<&str> = path.rsplit('/').next()?.split('.').collect();
    let shape_of = |field: &str| {
        let of_app = keys::APP
            .iter()
            .any(|key| key.name == field)
            .then_some(Shape::Paths);
        of_app.or_else(|| {
            shapes::SETTABLE
                .iter()
                .find_map(|shape| shape.of(field))
                .filter(|_| field.parse::<usize>().is_err())
        })
    };
    // A container may be named like a field, as in `image.env.0.value`, so the stricter reading wins.
    let is_inner_field = |name| matches!(shape_of(steps[0]), Some(shape @ Shape::Fields(..)) if shape.of(name).is_some());
    let has_target = steps
        .get(1)
        .is_some_and(|name| level_of(name).is_some() && !is_inner_field(name));
    let mut steps = steps.into_iter().skip(usize::from(has_target));
    let shape = shape_of(steps.next()?)?;
    Some(format!("{path}={}", below(documents, shape, steps, value)?))
}

/// The YAML of a value that is so many steps below a shape. It stays as it was typed where nothing
/// in it is masked and it has no comment.
fn below<'a>(
    documents: &mut Documents,
    mut shape: Shape,
    steps: impl Iterator<Item = &'a str>,
    yaml: &str,
) -> Option<String> {
    for step in steps {
        shape = match shape {
            // One word of a list that is masked as a whole.
            Shape::Command | Shape::Present(_) => return Some(Value::from(MASK).to_string()),
            _ => shape.of(step)?,
        };
    }
    let value = to_json(&flag_value("", yaml, &Diagnostics::default()).ok()?);
    let masked = documents.mask(shape, &value)?;
    Some(if masked == value && !yaml.contains('#') {
        yaml.to_owned()
    } else {
        masked.to_string()
    })
}
