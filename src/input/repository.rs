//! Finds the file of a repository that a manifest, or what Helm rendered, was written in.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::files::yaml_files_below;
use crate::spec::Origin;

const CHART_FILE: &str = "Chart.yaml";

pub struct Repository {
    root: PathBuf,
    /// The folders that have `templates`, each with its chart's name.
    charts: OnceCell<Vec<(PathBuf, String)>>,
}

impl Repository {
    /// Outside any repository, the working folder stands for one.
    pub fn of_working_folder() -> Repository {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let root = here.ancestors().find(|folder| folder.join(".git").exists());
        Repository {
            root: root.unwrap_or(&here).to_owned(),
            charts: OnceCell::new(),
        }
    }

    /// A path from the root, and a line. Piped input has none, unless Helm names its template.
    pub fn locate(&self, origin: &Origin) -> Option<(String, u32)> {
        let name = &origin.source.name;
        let (path, line) = match origin.template().map(|it| (it, self.template(it))) {
            Some((_, Some(path))) => (path.clone(), line_like(origin, &path)),
            Some((template, None)) if name == "<stdin>" => (template.into(), 1),
            _ if name == "<stdin>" || name.starts_with("--") => return None,
            _ => (
                Path::new(name)
                    .canonicalize()
                    .ok()
                    .filter(|it| it.starts_with(&self.root))
                    .unwrap_or(name.into()),
                origin.line,
            ),
        };
        let from_root = path.strip_prefix(&self.root).unwrap_or(&path);
        Some((from_root.display().to_string(), line))
    }

    /// Helm names it by the chart's name, which need not be its folder's. One of a dependency that
    /// is not unpacked here is found as the place where that is declared.
    fn template(&self, named: &str) -> Option<PathBuf> {
        let (name, rest) = named.split_once('/').filter(|_| !named.contains(".."))?;
        let charts = self.charts.get_or_init(|| charts(&self.root));
        let called = || {
            charts
                .iter()
                .filter(|(_, own)| own == name)
                .map(|(folder, _)| folder)
        };
        let own = called().map(|folder| folder.join(rest));
        let declaring = called().map(|folder| folder.join(CHART_FILE));
        let unnamed = charts
            .iter()
            .map(|(folder, _)| folder)
            .filter(|it| !it.join(CHART_FILE).exists());
        own.chain(declaring)
            .chain(unnamed.map(|folder| folder.join(rest)))
            .find(|path| path.is_file())
    }
}

/// The nearest to the root comes first.
fn charts(root: &Path) -> Vec<(PathBuf, String)> {
    let files = yaml_files_below(root).unwrap_or_default();
    let marks = files
        .iter()
        .flat_map(|file| file.ancestors().take_while(|it| *it != root));
    let marks = marks.filter(|it| it.ends_with(CHART_FILE) || it.ends_with("templates"));
    let mut folders: Vec<&Path> = marks.filter_map(Path::parent).collect();
    folders.sort_by_key(|folder| (folder.components().count(), *folder));
    folders.dedup();
    let each = folders.into_iter().map(|folder| {
        let text = std::fs::read_to_string(folder.join(CHART_FILE)).unwrap_or_default();
        let named = text
            .lines()
            .find_map(|line| line.strip_prefix("name:")?.split_whitespace().next());
        let name = named
            .or(folder.file_name().and_then(|it| it.to_str()))
            .unwrap_or_default();
        (folder.to_owned(), name.trim_matches(['"', '\'']).to_owned())
    });
    each.collect()
}

/// The template's line that is the same as the rendered one, or else has its key.
fn line_like(origin: &Origin, template: &Path) -> u32 {
    let rendered = origin
        .source
        .text
        .lines()
        .nth(origin.line.saturating_sub(1) as usize);
    let rendered = rendered.unwrap_or_default().trim();
    let key = rendered.split_inclusive(':').next().unwrap_or_default();
    let text = std::fs::read_to_string(template).unwrap_or_default();
    let find = |start: &str| text.lines().position(|line| line.trim().starts_with(start));
    find(rendered)
        .or(find(key))
        .map_or(1, |place| place as u32 + 1)
}
