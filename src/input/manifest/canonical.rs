//! What a part of a manifest comes to once the API server has defaulted it, so that two spellings of
//! one template start no rollout (`EqualIgnoreHash`, `apiequality.Semantic`).

use crate::input::document::yaml::Node;
use crate::kernel::Fingerprint;
use crate::spec::Quantity;

/// Keys with the value that they have when they are left out (pkg/apis/core/v1/defaults.go). A flag
/// is here only if its Go field is no pointer.
const DEFAULTS: [(&str, &str); 20] = [
    ("dnsPolicy", "ClusterFirst"),
    ("schedulerName", "default-scheduler"),
    ("terminationMessagePath", "/dev/termination-log"),
    ("terminationMessagePolicy", "File"),
    ("protocol", "TCP"),
    ("apiVersion", "v1"),
    ("kind", "PersistentVolumeClaim"),
    ("volumeMode", "Filesystem"),
    ("defaultMode", "420"),
    ("defaultMode", "0644"),
    ("expirationSeconds", "3600"),
    ("divisor", "0"),
    ("hostPort", "0"),
    ("hostNetwork", "false"),
    ("hostPID", "false"),
    ("hostIPC", "false"),
    ("stdin", "false"),
    ("stdinOnce", "false"),
    ("tty", "false"),
    ("readOnly", "false"),
];
/// Mappings whose values are quantities.
const OF_QUANTITIES: [&str; 3] = ["requests", "limits", "overhead"];
/// Mappings whose keys are the user's own, so that none has a default.
const OF_LABELS: [&str; 4] = ["labels", "annotations", "nodeSelector", "matchLabels"];
/// Mappings that mean something even when they are empty.
const PRESENT_WHEN_EMPTY: [&str; 2] = ["labelSelector", "namespaceSelector"];

/// A hash of the content, whatever the order of its keys, and but for the top-level keys in `except`.
pub fn fingerprint(node: &Node, except: &[&str]) -> Fingerprint {
    of_node(node, "", except).unwrap_or_default()
}

/// The same of what is at a path, which may be absent.
pub fn fingerprint_at(node: &Node, path: &[&str]) -> Fingerprint {
    let key = path.last().copied().unwrap_or_default();
    let found = node.at(path).and_then(|node| of_node(node, key, &[]));
    found.unwrap_or_default()
}

/// A hash of the text itself, with no default taken into account.
pub fn as_written(node: &Node) -> Fingerprint {
    let entries = node.entries().iter();
    let mut parts: Vec<Fingerprint> = entries
        .map(|(key, value)| as_written(key).and(as_written(value)))
        .collect();
    parts.sort_unstable();
    parts.extend(node.items().iter().map(as_written));
    let own = Fingerprint::default().text(node.text().unwrap_or_default());
    parts.into_iter().fold(own, Fingerprint::and)
}

/// `None` for what is as good as absent.
fn of_node(node: &Node, key: &str, except: &[&str]) -> Option<Fingerprint> {
    if let Some(text) = node.text() {
        let is_default = text.is_empty() || DEFAULTS.contains(&(key, text));
        return (!is_default).then(|| Fingerprint::default().text(text));
    }
    let mut parts = Vec::new();
    for (name, value) in node.entries() {
        let name = name.text().unwrap_or_default();
        let text = value.text().unwrap_or_default();
        let value = if OF_LABELS.contains(&key) {
            Some(Fingerprint::default().text(text))
        } else if (OF_QUANTITIES.contains(&key) || name == "sizeLimit")
            && let Ok(Quantity(thousandths)) = text.parse()
        {
            Some(Fingerprint::default().text(&thousandths.to_string()))
        } else {
            of_node(value, name, &[])
        };
        if let Some(value) = value
            && !except.contains(&name)
        {
            parts.push(value.text(name));
        }
    }
    parts.sort_unstable();
    let items = node.items().iter();
    parts.extend(items.map(|item| of_node(item, "", &[]).unwrap_or_default()));
    let is_present = !parts.is_empty() || node.is_map() && PRESENT_WHEN_EMPTY.contains(&key);
    is_present.then(|| {
        parts
            .into_iter()
            .fold(Fingerprint::default(), Fingerprint::and)
    })
}
