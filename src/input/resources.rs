//! A container's requests and limits (`ValidateResourceRequirements`).

use super::field::Field;
use crate::spec::Quantity;

fn quantity(field: &Field<'_>) -> Option<Quantity> {
    match field.parse()? {
        Quantity(..0) => field.invalid("must be greater than or equal to 0"),
        quantity => Some(quantity),
    }
}

pub fn check_resources(container: &Field<'_>) {
    let resources = container.at("resources");
    let given = |key: &str| {
        let mut entries = resources
            .get(key)
            .map(|list| list.entries())
            .unwrap_or_default();
        entries.retain(|(_, amount)| !amount.node.is_null());
        entries
    };
    for (_, limit) in given("limits") {
        quantity(&limit);
    }
    for (name, request) in given("requests") {
        let limit = resources.node.text_at(&["limits", name]);
        if let Some(requested) = quantity(&request)
            && let Some(limit) = limit
            && limit.parse().is_ok_and(|limit| requested > limit)
        {
            request.invalid::<()>(format!(
                "must be less than or equal to {name} limit of {limit}"
            ));
        }
    }
}
