//! The scenario format as a JSON Schema, for editors.

use serde_json::{Map, Value, json};

use super::keys::{self, Key, SCENARIO, Shape};

const DURATION: &str = r"(\d+(\.\d+)?\s*[a-z]*\s*)+";

pub fn schema() -> Value {
    let mut schema =
        json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "podsim scenario"});
    extend(&mut schema, describe(&Shape::Object(SCENARIO)));
    schema
}

fn extend(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

fn describe(shape: &Shape) -> Value {
    let range_of = |number: &str, end: &str| json!({"type": [number, "string"], "pattern": format!(r"^({end})?(\.\.({end})?)?$")});
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Integer => json!({"type": "integer"}),
        Shape::Number => json!({"type": "number"}),
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::Duration => {
            json!({"type": ["number", "string"], "pattern": format!("^{DURATION}$")})
        }
        Shape::Span => range_of("number", DURATION),
        Shape::Count => range_of("integer", r"\d+"),
        Shape::Words(words) => json!({"enum": words}),
        Shape::Manifest => json!({"type": ["string", "object"]}),
        Shape::List(item) => {
            json!({"anyOf": [{"type": ["array", "null"], "items": describe(item)}, describe(item)]})
        }
        Shape::Named(value) => {
            json!({"type": ["object", "null"], "additionalProperties": describe(value)})
        }
        Shape::Either(shapes) => json!({"anyOf": shapes.iter().map(describe).collect::<Vec<_>>()}),
        Shape::Object(keys) => describe_object(keys),
        // A term's shape cannot contain itself, so the parser alone checks those within one.
        Shape::Terms => json!({"type": ["string", "object", "array"]}),
        Shape::Expectation => describe_object(&keys::expect()),
    }
}

fn describe_object(keys: &[Key]) -> Value {
    let properties = keys.iter().map(|key| {
        let mut property = json!({"description": key.about});
        extend(&mut property, describe(&key.shape));
        (key.name.to_owned(), property)
    });
    let properties: Map<_, _> = properties.collect();
    json!({"type": ["object", "null"], "additionalProperties": false, "properties": properties})
}
