//! `--output`.

use serde_json::{Value, json};

use super::flags::Flags;
use crate::shell::print::jsonpath::{Path, Template};
use crate::shell::print::table::Layout;
use crate::shell::{Done, not_simulated, print};

pub enum Format {
    Table(Layout),
    Name,
    Json,
    Yaml,
    JsonPath(Template, String),
}

fn custom_columns(text: &str) -> Done<Vec<(String, Path)>> {
    let each = text.split(',').map(|column| {
        let (heading, path) = column.split_once(':').ok_or_else(|| format!("error: unexpected custom-columns spec: {column}, expected <header>:<json-path-expr>"))?;
        Ok((heading.to_owned(), Path::relaxed(path).map_err(|problem| format!("error: {problem}"))?))
    });
    each.collect()
}

impl Format {
    pub fn of(flags: &Flags) -> Done<Format> {
        let given = flags.get("output").unwrap_or_default();
        let (name, argument) = given.split_once('=').unwrap_or((given, ""));
        Ok(match &*name.to_lowercase() {
            "" | "wide" | "custom-columns" => Format::Table(Layout {
                is_wide: name == "wide",
                has_no_headers: flags.has("no-headers"),
                shows_namespace: flags.has("all-namespaces"),
                shows_kind: flags.has("show-kind"),
                shows_labels: flags.has("show-labels"),
                label_columns: flags
                    .all("label-columns")
                    .iter()
                    .flat_map(|it| it.split(','))
                    .map(str::to_owned)
                    .collect(),
                custom_columns: if name == "custom-columns" {
                    custom_columns(argument)?
                } else {
                    Vec::new()
                },
            }),
            "name" => Format::Name,
            "json" => Format::Json,
            "yaml" => Format::Yaml,
            "jsonpath" if argument.is_empty() => {
                return Err("error: template format specified but no template given".to_owned());
            }
            "jsonpath" => {
                let template = Template::parse(argument).map_err(|problem| {
                    format!("error: error parsing jsonpath {argument}, {problem}")
                })?;
                Format::JsonPath(template, argument.to_owned())
            }
            other
                if other.contains("template")
                    || other.contains("-file")
                    || other == "jsonpath-as-json" =>
            {
                return Err(not_simulated(&format!("`-o {other}`")));
            }
            _ => {
                return Err(format!(
                    "error: unable to match a printer suitable for the output format \"{given}\", allowed formats are: \
                    custom-columns,custom-columns-file,go-template,go-template-file,json,jsonpath,jsonpath-as-json,jsonpath-file,name,template,templatefile,wide,yaml"
                ));
            }
        })
    }

    /// `None` for the formats that are not of the whole object.
    pub fn print(&self, value: &Value) -> Done<Option<String>> {
        Ok(Some(match self {
            Format::Table(_) | Format::Name => return Ok(None),
            Format::Json => print::json(value),
            Format::Yaml => print::yaml(value),
            Format::JsonPath(template, text) => template
                .render(value)
                .map_err(|problem| format!("error: error executing jsonpath \"{text}\": Error executing template: {problem}"))?,
        }))
    }
}

pub fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}})
}
