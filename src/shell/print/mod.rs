//! Objects as kubectl prints them.

pub mod describe;
pub mod jsonpath;
pub mod table;
mod yaml;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::PrettyFormatter;

pub use self::yaml::yaml;

/// With the keys in the order that they have, and the escapes of Go's encoder.
pub fn json(value: &Value) -> String {
    let mut bytes = Vec::new();
    let mut serializer =
        serde_json::Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"    "));
    value
        .serialize(&mut serializer)
        .expect("it has only text for keys");
    let text = String::from_utf8_lossy(&bytes);
    text.replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('&', "\\u0026")
        + "\n"
}

pub fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}
