//! `podsim init`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::flags::Flags;
use super::output::{Outcome, Verdict, failure, warn};
use super::source::{load, read_files};
use crate::input::Loaded;
use crate::kernel::Time;
use crate::report::command;
use crate::spec::{Role, printable};
use crate::view::flow::flow;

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
        let files = read_files(&self.paths, &Flags::default())?;
        if files.has_scenario() {
            return Err(failure(
                "init takes manifests, and this is a scenario already",
            ));
        }
        let loaded = load(&files, &Flags::default(), Time::ZERO)?;
        let path = self.out.clone().unwrap_or_else(|| {
            format!("scenarios/{}.yaml", loaded.scenario.workloads[0].id.name).into()
        });
        let folder = path.parent().unwrap_or(Path::new(""));
        let text = starter(
            &loaded,
            &self
                .paths
                .iter()
                .map(|manifest| seen_from(folder, manifest))
                .collect::<io::Result<Vec<_>>>()?,
        );
        if path == Path::new("-") {
            return Ok(out.write_all(text.as_bytes()).map(|()| Verdict::Fine)?);
        }
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| File::create_new(&path)?.write_all(text.as_bytes()));
        written.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => failure(format!(
                "{} exists, and init never overwrites; choose another file with --out",
                path.display()
            )),
            _ => failure(format!("cannot write {}: {error}", path.display())),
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

fn starter(loaded: &Loaded, manifests: &[Option<String>]) -> String {
    let workloads = &loaded.scenario.workloads;
    let paths: Vec<&String> = manifests.iter().flatten().collect();
    let mut text = format!(
        "description: How {} starts and recovers.\nduration: 10m\nmanifests: {}\napps:\n",
        workloads[0].id.name,
        flow(&paths)
    );
    let mut has_hints = false;
    for (workload, targets) in workloads.iter().zip(&loaded.targets) {
        for (container, target) in workload.pod.containers.iter().zip(targets) {
            text += &format!("  {}:\n", flow(target));
            if container.role == Role::Init || workload.is_job() && container.role == Role::Regular
            {
                text += "    exit: {after: 5s, code: 0}  # how long it works, and how it ends\n";
                continue;
            }
            text += "    startup: 0s  # how long until it answers; a range such as 20s..40s is drawn at each start\n";
            if !std::mem::replace(&mut has_hints, true) {
                let ports: Vec<u16> = container
                    .ports
                    .iter()
                    .map(|port| port.container_port)
                    .collect();
                text.extend((!ports.is_empty()).then(|| {
                    format!(
                        "    # listen: {}  # the ports that are really open\n",
                        flow(&ports)
                    )
                }));
                text += "    # onTerm: {after: 5s, code: 0}  # or `ignore`\n";
                text += "    # exit: {after: 2m, code: 1}  # a crash\n";
                text += "    # faults:\n    #   - {at: 2m, for: 20s, effect: pause}  # or fail, hang, slow, refuse\n";
            }
        }
    }
    text += "expect:  # what `podsim test` checks\n";
    for workload in workloads
        .iter()
        .filter(|workload| workload.size(1) > 0 && !workload.is_job())
    {
        let is_unique = workloads
            .iter()
            .filter(|other| other.id.name == workload.id.name)
            .count()
            == 1;
        let name = if is_unique {
            workload.id.name.clone()
        } else {
            format!(
                "{}/{}/{}",
                workload.id.kind, workload.id.namespace, workload.id.name
            )
        };
        text += &format!(
            "  - {{at: 10m, pod: {}, ready: true, restarts: 0}}\n",
            flow(&name)
        );
    }
    for job in workloads.iter().filter(|workload| workload.is_job()) {
        text += &format!(
            "  - {{at: 10m, job: {}, failed: 0}}\n",
            flow(&format!("{}/{}", job.id.namespace, job.id.name))
        );
    }
    text
}
