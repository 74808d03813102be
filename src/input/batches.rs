//! The objects that are applied at 0, and then those of each action.

use std::collections::BTreeSet;
use std::path::Path;

use super::document::field::Field;
use super::document::yaml::Node;
use super::manifest::bundle::{Bundle, Draft, Kind};
use super::manifest::names::Syntax;
use super::manifest::scaled_object::ScaledObjects;
use super::{Diagnostic, Diagnostics, Files};
use crate::spec::{Assumption, DEFAULT_NAMESPACE, ObjectId};

pub struct Batches {
    pub drafts: Vec<Vec<Draft>>,
    pub configs: Vec<Vec<ObjectId>>,
    pub scaled_objects: ScaledObjects,
    pub assumptions: Vec<Assumption>,
}

pub fn batches(
    files: &mut Files,
    root: &Field<'_>,
    actions: &[Field<'_>],
    folder: &Path,
) -> Batches {
    let mut given = std::mem::take(&mut files.manifests);
    if root.get("manifests").is_none() {
        given.splice(..0, std::mem::take(&mut files.beside));
    }
    let replacement = files.replacement.take();
    let mut read = |list| documents(list, files, folder);
    // A scenario's list has an order, in which a later object replaces an earlier one. Files that
    // were only named, or found in a folder, have none.
    let listed = match replacement {
        Some(documents) => {
            given.splice(..0, documents);
            Vec::new()
        }
        None => read(root.get("manifests")),
    };
    let statics = read(root.get("staticPods"));
    let applied: Vec<Vec<Node>> = actions
        .iter()
        .map(|action| read(action.get("apply")))
        .collect();

    let all = [&listed, &given, &statics]
        .into_iter()
        .chain(&applied)
        .flatten();
    let (namespace, assumption) = match root
        .get("namespace")
        .and_then(|it| Syntax::Label.check(&it))
    {
        Some(namespace) => (namespace.to_owned(), None),
        None => shared_namespace(all),
    };
    let mut bundle = Bundle::new(&namespace, root.log);
    let mut drafts = vec![bundle.drafts(&listed, &given)];
    let mut static_ids = BTreeSet::new();
    for draft in bundle.drafts(&statics, &[]) {
        if draft.kind != Kind::Pod {
            root.log
                .add(Diagnostic::error("only a Pod can be in `staticPods`").at(&draft.node.origin));
        }
        static_ids.insert(draft.id.clone());
        drafts[0].push(Draft {
            kind: Kind::StaticPod,
            ..draft
        });
    }
    let mut configs = vec![std::mem::take(&mut bundle.configs)];
    for documents in &applied {
        let mut batch = bundle.drafts(documents, &[]);
        for draft in batch
            .iter_mut()
            .filter(|draft| static_ids.contains(&draft.id))
        {
            draft.kind = Kind::StaticPod;
        }
        drafts.push(batch);
        configs.push(std::mem::take(&mut bundle.configs));
    }
    bundle.finish();
    bundle.assumptions.extend(assumption);
    Batches {
        drafts,
        configs,
        scaled_objects: bundle.scaled_objects,
        assumptions: bundle.assumptions,
    }
}

/// The documents that a list of paths and objects stands for.
fn documents(list: Option<Field<'_>>, files: &mut Files, folder: &Path) -> Vec<Node> {
    let mut documents = Vec::new();
    for item in list.iter().flat_map(Field::one_or_more) {
        match item
            .node
            .text()
            .map(|path| files.manifests_at(&folder.join(path)))
        {
            None => documents.push(item.node.clone()),
            Some(Ok(more)) => documents.extend(more),
            Some(Err(error)) if error.origin.is_some() => item.log.add(error),
            Some(Err(error)) => item.log.add(error.at(&item.node.origin)),
        }
    }
    documents
}

/// The namespace for objects that name none. A chart often names the release's in only some of its
/// templates, and `helm install -n` then puts the rest there too.
fn shared_namespace<'a>(documents: impl Iterator<Item = &'a Node>) -> (String, Option<Assumption>) {
    let unreported = Diagnostics::default();
    let mut bundle = Bundle::new("", &unreported);
    let mut drafts = Vec::new();
    documents.for_each(|document| bundle.collect(document, None, &mut drafts));
    let mut ids: BTreeSet<&ObjectId> = drafts.iter().map(|draft| &draft.id).collect();
    let unplaced: Vec<&ObjectId> = ids.extract_if(.., |id| id.namespace.is_empty()).collect();
    let targets = || {
        bundle
            .scaled_objects
            .targets()
            .map(|id| id.namespace.as_str())
    };
    let mut named: BTreeSet<&str> = ids
        .iter()
        .map(|id| id.namespace.as_str())
        .chain(targets())
        .collect();
    let has_unplaced = named.remove("") || !unplaced.is_empty();
    let Some(&first) = named
        .iter()
        .find(|&&name| name != DEFAULT_NAMESPACE && has_unplaced)
    else {
        return (DEFAULT_NAMESPACE.to_owned(), None);
    };
    // Two objects of one name were meant to be apart.
    let clashes = unplaced
        .iter()
        .any(|id| ids.contains(&ObjectId::new(&id.kind, first, &id.name)));
    let (chosen, why, other) = match named.len() {
        1 if !clashes => (first, ", as the others are", DEFAULT_NAMESPACE),
        _ => (DEFAULT_NAMESPACE, "", first),
    };
    let text = format!("objects that name no namespace: they are in {chosen}{why}");
    (
        chosen.to_owned(),
        Some(Assumption::of_manifests(text, format!("-n {other}"))),
    )
}
