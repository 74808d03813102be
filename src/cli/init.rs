//! `podsim init`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::output::{Outcome, Verdict, print, warn};
use super::source::load;
use crate::report::command;
use crate::spec::printable;
use crate::{Error, Files, Options};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders of manifests
    #[arg(value_name = "MANIFESTS", required = true)]
    paths: Vec<PathBuf>,
    /// The file to write, or - for standard output [default: scenarios/NAME.yaml, after the first workload]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let files = Files::open(&self.paths)?;
        if files.has_scenario() {
            return Err(Error::invalid(
                "init takes manifests, and this is a scenario already",
            ));
        }
        let scenario = load(&files, &Options::default())?;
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
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()));
        written.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::invalid(format!(
                "{} exists, and init never overwrites; choose another file with --out",
                path.display()
            )),
            _ => Error::invalid(format!("cannot write {}: {error}", path.display())),
        })?;
        let name = path.display().to_string();
        if self.paths.iter().any(|path| path == Path::new("-")) {
            warn(
                "note: the manifests came from standard input, so pipe them in again with --manifests -\n",
            );
        }
        writeln!(
            out,
            "Wrote {}. Edit it, then: {}",
            printable(&name),
            command(["run", &name])
        )?;
        Ok(Verdict::Fine)
    }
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
