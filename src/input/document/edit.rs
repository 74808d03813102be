//! Changes one value of a YAML text in place, so that comments, anchors and layout stay as they are.

use std::ops::Range;

use serde_json::{Value, json};

use super::yaml::Node;
use crate::input::to_json;
use crate::spec::pattern;

/// A stretch of a file, and what to put in its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The file's name.
    pub file: String,
    /// In bytes.
    pub range: Range<usize>,
    /// The new text.
    pub text: String,
}

/// A mapping as it is written.
#[derive(Clone, Copy)]
pub struct Mapping<'a> {
    node: &'a Node,
    /// Writes a value on one line.
    flow: fn(&Value) -> String,
}

/// The value with what is at a path below it replaced, or with `None` removed.
fn with(mut whole: Value, path: &[&str], value: Option<&Value>) -> Value {
    let Some((key, rest)) = path.split_first() else {
        return value.cloned().unwrap_or_default();
    };
    if !whole.is_object() {
        whole = json!({});
    }
    whole[key] = with(whole[key].take(), rest, value);
    whole
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, it| !it.is_null()));
    whole
}

impl<'a> Mapping<'a> {
    pub fn new(node: &'a Node, flow: fn(&Value) -> String) -> Mapping<'a> {
        Mapping { node, flow }
    }

    /// The innermost that begins at this byte.
    pub fn find(nodes: impl IntoIterator<Item = &'a Node>, start: u32) -> Option<&'a Node> {
        nodes.into_iter().find_map(|node| {
            let inner = node
                .items()
                .iter()
                .chain(node.entries().iter().map(|(_, value)| value));
            let is_it = node.is_map() && node.origin.start == start;
            let holds_it = (node.origin.start..node.origin.end).contains(&start);
            holds_it.then(|| {
                Mapping::find(inner.collect::<Vec<_>>(), start).or(is_it.then_some(node))
            })?
        })
    }

    fn text(self) -> &'a str {
        &self.node.origin.source.text
    }

    fn is_flow(self) -> bool {
        self.node.origin.text().starts_with('{')
    }

    fn is_json(self) -> bool {
        self.is_flow() && self.node.origin.text()[1..].trim_start().starts_with('"')
    }

    fn edit(self, range: Range<usize>, text: String) -> Edit {
        Edit {
            file: self.node.origin.source.name.clone(),
            range,
            text,
        }
    }

    fn written(self, value: &Value) -> String {
        if self.is_json() {
            value.to_string()
        } else {
            (self.flow)(value)
        }
    }

    /// What a merge key brings is written elsewhere.
    fn own_entry(self, key: &str) -> Option<&'a (Node, Node)> {
        let mut entries = self.node.entries().iter();
        entries
            .find(|(own, _)| own.text() == Some(key) && own.origin.start >= self.node.origin.start)
    }

    /// A line break, and the spaces that bring the new line to the column of this byte.
    fn margin(self, at: usize) -> String {
        let line = self.text()[..at].rsplit('\n').next().unwrap_or_default();
        let ending = if self.text().contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        format!("{ending}{}", " ".repeat(line.chars().count()))
    }

    /// The anchor or the alias that follows a key, with its sign and its place.
    fn name_after(self, key: &Node) -> Option<(&'a str, Range<usize>)> {
        pattern!(NAME, r"^\s*:(?:\s|#.*)*([&*][^\s,\[\]{}]+)");
        let from = key.origin.end as usize;
        let found = NAME.captures(&self.text()[from..])?.get(1)?;
        Some((found.as_str(), from + found.start()..from + found.end()))
    }

    /// Where an entry's value ends. In a block that is on its last line which is indented further.
    fn end_of(self, (key, value): &(Node, Node)) -> usize {
        let (start, end) = (value.origin.start as usize, value.origin.end as usize);
        if let Some((_, alias)) = self
            .name_after(key)
            .filter(|(name, _)| name.starts_with('*'))
        {
            return alias.end;
        }
        // A value that is left out has no text, and so the entry ends with its colon.
        if end <= key.origin.end as usize && self.text()[key.origin.end as usize..].starts_with(':')
        {
            return key.origin.end as usize + 1;
        }
        let is_on_key_line = start >= key.origin.end as usize
            && !self.text()[key.origin.start as usize..end].contains('\n');
        if self.is_flow() || is_on_key_line || value.origin.text().starts_with(['{', '[']) {
            return end;
        }
        let column = self
            .margin(key.origin.start as usize)
            .trim_start_matches(['\r', '\n'])
            .len();
        let (mut place, mut end) = (key.origin.start as usize, 0);
        for (number, line) in self.text()[place..].split_inclusive('\n').enumerate() {
            let (content, depth) = (line.trim(), line.len() - line.trim_start().len());
            if number == 0
                || !content.is_empty()
                    && (depth > column || depth == column && content.starts_with("- "))
            {
                end = place + line.trim_end().len();
            } else if !content.is_empty() && !content.starts_with('#') {
                break;
            }
            place += line.len();
        }
        end
    }

    /// An error if other values are aliases of what is written in this stretch.
    fn spare_anchors(self, range: Range<usize>) -> Result<(), String> {
        pattern!(ANCHOR, r"(?:^|[\s,\[{])&([^\s,\[\]{}]+)");
        for anchor in ANCHOR.captures_iter(&self.text()[range.clone()]) {
            let alias = format!("*{}", &anchor[1]);
            let rest = &self.text()[range.end..];
            let document = rest.split("\n---").next().unwrap_or_default();
            let is_whole = |(place, _): &(usize, &str)| {
                !document[place + alias.len()..]
                    .starts_with(|it: char| it.is_alphanumeric() || "_-".contains(it))
            };
            if let Some((place, _)) = document.match_indices(&alias).find(is_whole) {
                let line = 1 + self.text()[..range.end + place].matches('\n').count();
                return Err(format!(
                    "{alias} on line {line} would change too; give each its own copy first"
                ));
            }
        }
        Ok(())
    }

    /// Sets the value at a path, or with `None` removes it. A new key goes before `before`, or else last.
    pub fn put(
        self,
        path: &[&str],
        value: Option<&Value>,
        before: &str,
    ) -> Result<Option<Edit>, String> {
        let Some((&name, rest)) = path.split_first() else {
            return Ok(None);
        };
        let whole = || with(self.value_at(&[name]), rest, value);
        let Some(entry @ (key, old)) = self.own_entry(name) else {
            let is_needed = value.is_some() || self.node.get(name).is_some();
            return Ok(is_needed.then(|| self.insert(name, &whole(), before)));
        };
        let (start, end) = (key.origin.start as usize, self.end_of(entry));
        match (self.name_after(key), rest.first()) {
            (Some((alias, range)), Some(&field)) if alias.starts_with('*') && old.is_map() => Ok(
                Some(self.merged(alias, range, &json!({field: whole()[field]}))),
            ),
            (anchor, Some(_)) if old.is_map() => {
                self.spare_anchors(anchor.map_or(0..0, |(_, range)| range))?;
                Mapping { node: old, ..self }.put(rest, value, before)
            }
            _ => {
                self.spare_anchors(start..end)?;
                Ok(Some(match whole() {
                    Value::Null => self.remove(start..end),
                    new => self.edit(
                        key.origin.end as usize..end,
                        format!(": {}", self.written(&new)),
                    ),
                }))
            }
        }
    }

    /// Sets several fields of the mapping at a key. An alias takes them all in one edit.
    pub fn put_all(self, key: &str, fields: Vec<(&String, &Value)>) -> Result<Vec<Edit>, String> {
        let alias = self
            .own_entry(key)
            .and_then(|(key, _)| self.name_after(key));
        let own: Value = fields
            .iter()
            .map(|&(name, value)| (name.clone(), value.clone()))
            .collect();
        match alias.filter(|(name, _)| name.starts_with('*')) {
            _ if fields.is_empty() => Ok(Vec::new()),
            Some((alias, range)) => Ok(vec![self.merged(alias, range, &own)]),
            None if self.own_entry(key).is_none() => {
                let whole = fields
                    .iter()
                    .fold(self.value_at(&[key]), |whole, (name, value)| {
                        with(whole, &[name], Some(value))
                    });
                Ok(vec![self.insert(key, &whole, "")])
            }
            None => fields
                .iter()
                .filter_map(|(name, value)| self.put(&[key, name], Some(value), "").transpose())
                .collect(),
        }
    }

    /// The alias, with fields of its own over what that stands for.
    fn merged(self, alias: &str, range: Range<usize>, own: &Value) -> Edit {
        self.edit(range, format!("{{<<: {alias}, {}", &(self.flow)(own)[1..]))
    }

    pub fn value_at(self, path: &[&str]) -> Value {
        self.node.at(path).map(to_json).unwrap_or_default()
    }

    fn insert(self, key: &str, value: &Value, before: &str) -> Edit {
        let key = self.written(&json!(key));
        let next = self
            .own_entry(before)
            .map(|(key, _)| key.origin.start as usize);
        if self.is_flow() {
            let entry = format!("{key}: {}", self.written(value));
            let last = self.node.origin.start as usize
                + self
                    .node
                    .origin
                    .text()
                    .trim_end_matches(|it| it != '}')
                    .len()
                - 1;
            let own = self
                .node
                .entries()
                .iter()
                .filter(|(key, _)| key.origin.start > self.node.origin.start);
            return match (next, own.map(|entry| self.end_of(entry)).max()) {
                (Some(at), _) => self.edit(at..at, entry + ", "),
                (None, Some(at)) => self.edit(at..at, format!(", {entry}")),
                _ if self.node.entries().is_empty() => self.edit(last..last, entry),
                _ => self.edit(last..last, format!(", {entry}")),
            };
        }
        let first = self.node.origin.start as usize;
        let margin = self.margin(first);
        let entry = match value.as_object().filter(|fields| !fields.is_empty()) {
            Some(fields) => {
                let lines = fields.iter().map(|(key, value)| {
                    format!(
                        "{margin}  {}: {}",
                        (self.flow)(&json!(key)),
                        (self.flow)(value)
                    )
                });
                format!("{key}:{}", lines.collect::<String>())
            }
            None => format!("{key}: {}", (self.flow)(value)),
        };
        let own = self
            .node
            .entries()
            .iter()
            .filter(|(key, _)| key.origin.start as usize >= first);
        match (next, own.map(|entry| self.end_of(entry)).max()) {
            (None, Some(end)) => {
                // After any comment on that line.
                let at = end
                    + self.text()[end..]
                        .find(['\r', '\n'])
                        .unwrap_or(self.text().len() - end);
                self.edit(at..at, margin + &entry)
            }
            (next, _) => self.edit(
                next.unwrap_or(first)..next.unwrap_or(first),
                entry + &margin,
            ),
        }
    }

    fn remove(self, entry: Range<usize>) -> Edit {
        let (before, after) = (&self.text()[..entry.start], &self.text()[entry.end..]);
        let spaces = |text: &str| text.len() - text.trim_start().len();
        let range = match (
            after.trim_start().strip_prefix(','),
            before.trim_end().strip_suffix(','),
        ) {
            (Some(rest), _) if self.is_flow() => {
                entry.start..self.text().len() - rest.len() + spaces(rest)
            }
            (_, Some(kept)) if self.is_flow() => kept.len()..entry.end,
            _ if self.is_flow() => entry,
            _ if self.node.entries().len() == 1 => return self.edit(entry, "{}".to_owned()),
            _ => {
                let end = entry.end + after.find(['\r', '\n']).unwrap_or(after.len());
                match before.trim_end_matches(' ').strip_suffix('\n') {
                    Some(kept) => kept.trim_end_matches('\r').len()..end,
                    // It follows the dash of a list's item, where the next key must go.
                    None => entry.start..end + spaces(&self.text()[end..]),
                }
            }
        };
        self.edit(range, String::new())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Mapping;
    use crate::input::Files;

    fn put(text: &str, path: &str, value: Option<Value>) -> String {
        let documents = Files::documents("a.yaml", text).unwrap();
        let mapping = Mapping::new(&documents[0], |value| {
            value.to_string().replace('"', "").replace(':', ": ")
        });
        match mapping.put(&Vec::from_iter(path.split('.')), value.as_ref(), "") {
            Ok(Some(edit)) => [
                &text[..edit.range.start],
                &edit.text,
                &text[edit.range.end..],
            ]
            .concat(),
            Ok(None) => text.to_owned(),
            Err(why) => why,
        }
    }

    #[test]
    fn a_value_is_set_where_it_is_written() {
        for (text, path, edited) in [
            (
                "a:  # why\n  b: 1 # é\n  # last\nc: 2\n",
                "a.b",
                "a:  # why\n  b: 5 # é\n  # last\nc: 2\n",
            ),
            (
                "a:\r\n  b: 1 # x\r\nc: 2\r\n",
                "a.d",
                "a:\r\n  b: 1 # x\r\n  d: 5\r\nc: 2\r\n",
            ),
            (
                "a:\n  b: |\n    x # y\n\n    z\nc: 2",
                "a.d",
                "a:\n  b: |\n    x # y\n\n    z\n  d: 5\nc: 2",
            ),
            ("a: {b: 1} # x", "a.c.d", "a: {b: 1, c: {d: 5}} # x"),
            ("a: {}", "a.b", "a: {b: 5}"),
            ("a:\nb: 1", "a.c", "a: {c: 5}\nb: 1"),
            (
                "{\"a\": {\"b\": 1}}",
                "a.c",
                "{\"a\": {\"b\": 1, \"c\": 5}}",
            ),
            (
                "a: &p {b: 1}\nc: *p # x",
                "c.b",
                "a: &p {b: 1}\nc: {<<: *p, b: 5} # x",
            ),
            (
                "a: &p {b: 1}\nc: {<<: *p}",
                "c.b",
                "a: &p {b: 1}\nc: {<<: *p, b: 5}",
            ),
            ("a: &p\n  b: 1\n", "a.b", "a: &p\n  b: 5\n"),
            (
                "a: &p {b: 1}\nc: *p",
                "a.b",
                "*p on line 2 would change too; give each its own copy first",
            ),
        ] {
            assert_eq!(put(text, path, Some(json!(5))), edited);
        }
    }

    #[test]
    fn an_entry_is_removed_with_its_own_lines() {
        for (text, path, edited) in [
            (
                "a: 1\nb:\n  c:\n  - 1\n# of d\nd: 2\n",
                "b",
                "a: 1\n# of d\nd: 2\n",
            ),
            ("b:\n- 1\nd: 2\n", "b", "d: 2\n"),
            ("{a: 1, b: {c: 2}, d: 3}", "b", "{a: 1, d: 3}"),
            ("{a: 1, b: 2}", "b", "{a: 1}"),
            ("a:\n  b: 1\n", "a.b", "a:\n  {}\n"),
            ("a: 1", "b", "a: 1"),
        ] {
            assert_eq!(put(text, path, None), edited);
        }
    }
}
