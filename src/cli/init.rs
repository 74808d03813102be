//! `podsim init`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output::{ExitStatus, Outcome, deliver, print};
use super::source::load;
use crate::report::command;
use crate::spec::{plural, printable};
use crate::view::table::{aligned, hanging, strings};
use crate::{Error, Files, Options, Values, Version};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of manifests
    #[arg(value_name = "MANIFESTS", required = true)]
    paths: Vec<PathBuf>,
    /// The starter scenario, beside which the suite goes; - prints the starter alone [default: scenarios/NAME.yaml, after the first workload]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The version to model, which each scenario then names [default: 1.36]
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Version>,
    /// The namespace of objects that name none [default: the one that the others share]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Write the suite anew, over the one that is there. A starter that is there is kept
    #[arg(long)]
    force: bool,
    /// Quote the line of each warning. The scenarios hold no value of the manifests either way
    #[arg(long)]
    show_values: bool,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let files = Files::open(&self.paths)?;
        if files.has_scenario() {
            return Err(Error::invalid(
                "init takes manifests, and this is a scenario already",
            ));
        }
        let options = Options {
            kubernetes: self.kubernetes,
            namespace: self.namespace.clone(),
            values: if self.show_values {
                Values::Shown
            } else {
                Values::Masked
            },
            ..Options::default()
        };
        let scenario = load(&files, &options)?;
        let path = self.out.clone().unwrap_or_else(|| {
            let first = PathBuf::from(format!("{}.yaml", scenario.workloads()[0]));
            Path::new("scenarios").join(first.file_name().unwrap_or_default())
        });
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut manifests = Vec::new();
        for manifest in &self.paths {
            manifests.extend(seen_from(folder, manifest)?);
        }
        let text = scenario.starter(&manifests);
        if path == Path::new("-") {
            return print(text, out);
        }
        let suite = scenario.regression_suite(&manifests);
        let (mut files, mut rows) = (Vec::new(), Vec::new());
        if !(self.force && path.exists()) {
            rows.push(strings([
                &path.display().to_string(),
                "A starter: say here how your app behaves.",
            ]));
            files.push((path.clone(), text));
        }
        let mark = mark(&path);
        for test in suite.scenarios {
            let path = folder.join(format!("{}.yaml", test.name));
            rows.push(strings([&path.display().to_string(), &test.description]));
            files.push((path, test.yaml + &mark));
        }
        let (old, new): (Vec<_>, Vec<_>) = files
            .iter()
            .cloned()
            .partition(|(path, _)| self.force && path.exists());
        create_all(folder, &new)?;
        for (path, text) in &old {
            deliver(Some(path), out, |file, _| {
                Ok(file.write_all(text.as_bytes())?)
            })?;
        }
        write!(
            out,
            "Wrote {}:\n{}",
            plural(files.len() as u64, "scenario"),
            aligned(&rows, "  ")
        )?;
        if self.force {
            remove_outdated(folder, &mark, &files, out)?;
        }
        if !suite.gaps.is_empty() {
            writeln!(
                out,
                "Left out, because it is so already (`podsim check` tells why):"
            )?;
            for gap in &suite.gaps {
                write!(out, "{}", hanging("  ", gap))?;
            }
        }
        writeln!(out, "Next, to run them: {}", self.next_command(folder))?;
        Ok(ExitStatus::Fine)
    }

    fn next_command(&self, folder: &Path) -> String {
        let folder = match folder.display().to_string() {
            name if name.is_empty() => ".".to_owned(),
            name => name,
        };
        if self.paths.iter().any(|path| path == Path::new("-")) {
            let test = command(["test", &folder, "--manifests", "-"]);
            format!("pipe the manifests in again, now and at each test, to `{test}`")
        } else {
            command(["test", &folder])
        }
    }
}

/// The last line of each scenario of the suite that goes with this starter.
fn mark(starter: &Path) -> String {
    let name = printable(&starter.file_name().unwrap_or_default().to_string_lossy()).into_owned();
    format!("# Of the suite beside {name}. `podsim init --force` writes it anew, or removes it.\n")
}

/// Those of the same suite that protect what the manifests no longer have.
fn remove_outdated(
    folder: &Path,
    mark: &str,
    kept: &[(PathBuf, String)],
    out: &mut dyn Write,
) -> Outcome<()> {
    let mut names: Vec<_> = Path::new(".")
        .join(folder)
        .read_dir()?
        .flatten()
        .map(|it| it.file_name())
        .collect();
    names.sort();
    for path in names.iter().map(|name| folder.join(name)) {
        let is_marked = || std::fs::read_to_string(&path).is_ok_and(|text| text.ends_with(mark));
        if kept.iter().all(|(own, _)| *own != path) && is_marked() {
            std::fs::remove_file(&path)?;
            writeln!(out, "Removed {}.", path.display())?;
        }
    }
    Ok(())
}

/// Writes all of them or none, and none if one exists.
fn create_all(folder: &Path, files: &[(PathBuf, String)]) -> Outcome<()> {
    let mut names = BTreeSet::new();
    let taken = files
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok() || !names.insert(path));
    if let Some((path, _)) = taken {
        return Err(Error::invalid(format!(
            "{} exists; write the suite anew with --force, or choose another folder with --out FOLDER/NAME.yaml",
            path.display()
        )));
    }
    let new_folders: Vec<&Path> = folder
        .ancestors()
        .take_while(|each| !each.exists())
        .collect();
    let mut created = Vec::new();
    let written = files.iter().try_for_each(|(path, text)| {
        let mut write = || {
            std::fs::create_dir_all(folder)?;
            let mut file = File::create_new(path)?;
            created.push(path);
            file.write_all(text.as_bytes())
        };
        write().map_err(|error| Error::invalid(format!("cannot write {}: {error}", path.display())))
    });
    if written.is_err() {
        // Part of a suite would pass for all of it, and would make the next `init` refuse.
        created
            .iter()
            .for_each(|path| _ = std::fs::remove_file(path));
        new_folders
            .iter()
            .for_each(|path| _ = std::fs::remove_dir(path));
    }
    written
}

/// `None` for standard input.
fn seen_from(folder: &Path, manifest: &Path) -> io::Result<Option<String>> {
    let real = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(Path::new(".").join(path)))
    };
    let relative =
        pathdiff::diff_paths(real(manifest)?, real(folder)?).filter(|_| manifest != Path::new("-"));
    Ok(relative.map(|path| {
        Path::new(if path.as_os_str().is_empty() { "." } else { "" })
            .join(path)
            .display()
            .to_string()
    }))
}
