//! From what kubectl printed to the cause, a forecast and a fix.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::Error;
use crate::diagnose::transcript::Transcript;
use crate::diagnose::words::{Account, COLLECT};
use crate::diagnose::{Cause, Explanation, Gatherer, Report};
use crate::input::Diagnostic;
use crate::kernel::Time;
use crate::spec::{Values, Version, printable};

/// What kubectl has printed of real pods: JSON, YAML or text, in any mix.
#[derive(Default)]
pub struct KubectlOutput(Gatherer);

/// What the caller knows that the output does not say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiagnoseOptions {
    /// The cluster's version. Default: what the output shows.
    pub kubernetes: Option<Version>,
    /// Only this pod, or the pods of this workload, as `[KIND/]NAME`.
    pub only: Option<String>,
    /// When the output was taken. Default: as far as its ages and timestamps tell.
    pub taken_at: Option<SystemTime>,
    /// The kubeconfig context that the suggested commands name. Default: that of a pasted command.
    pub context: Option<String>,
    /// The same for the kubeconfig file.
    pub kubeconfig: Option<PathBuf>,
    /// Whether quoted messages show values that may be secret.
    pub values: Values,
}

impl DiagnoseOptions {
    /// The flags of kubectl that choose the cluster.
    pub(crate) fn cluster_flags(&self) -> Vec<String> {
        let context = self.context.iter().map(|name| format!("--context={name}"));
        context
            .chain(
                self.kubeconfig
                    .iter()
                    .map(|path| format!("--kubeconfig={}", path.display())),
            )
            .collect()
    }
}

impl KubectlOutput {
    /// Adds text, which messages call `name`. Whatever is not kubectl's is passed over.
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), Error> {
        Ok(self.0.read(name, text)?)
    }

    /// Adds a file, the files in a folder, or standard input for `-`.
    pub fn add_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.0.read_path(path.as_ref())?)
    }

    /// Finds each problem, as `podsim diagnose` does. Output that says nothing of any pod is an error.
    pub fn diagnose(mut self, options: &DiagnoseOptions) -> Result<Diagnosis, Error> {
        let rows = std::mem::take(&mut self.0.transcript);
        let now = options
            .taken_at
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let mut evidence = self.0.finish(now.map(Time::from));
        if let Some(target) = &options.only {
            evidence.pods.retain(|pod| pod.is_named_by(target));
        }
        if evidence.pods.is_empty() {
            let error =
                match &options.only {
                    Some(target) => Diagnostic::error(format!(
                        "no pod is, or belongs to, {}",
                        printable(target)
                    ))
                    .help("check the name and the namespace with `kubectl get pods -A`".to_owned()),
                    None if evidence.was_cut => Diagnostic::error(
                        "the input's JSON or YAML is broken before it tells the state of any pod",
                    )
                    .help(format!("collect it again with: {COLLECT}")),
                    None => Diagnostic::error("the input says nothing about the state of any pod")
                        .help(format!("collect it with: {COLLECT}")),
                };
            return Err(error.into());
        }
        if !options.cluster_flags().is_empty() {
            evidence.cluster_flags = options.cluster_flags();
        }
        let mut warnings = Vec::new();
        if evidence.was_cut {
            warnings.push(Diagnostic::note(
                "some JSON or YAML breaks off, and was read up to there",
            ));
        }
        Ok(Diagnosis {
            report: Report::of(evidence, options.kubernetes, options.values),
            transcript: rows.finish().map_err(Error::from),
            warnings,
        })
    }
}

impl fmt::Debug for KubectlOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KubectlOutput").finish_non_exhaustive()
    }
}

/// All that `diagnose` found.
pub struct Diagnosis {
    pub(super) report: Report,
    /// Rows that contradict each other keep only a plot from being drawn.
    pub(super) transcript: Result<Option<Transcript>, Error>,
    warnings: Vec<Diagnostic>,
}

/// One trouble of one container, in any number of replicas. What the input does not give is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The pods' namespace.
    pub namespace: Option<String>,
    /// What makes them, as `kind/name`.
    pub workload: Option<String>,
    /// Their names.
    pub pods: Vec<String>,
    /// The container, unless the trouble is the whole pod's.
    pub container: Option<String>,
    /// What Kubernetes did.
    pub cause: Cause,
    /// It has restarted, and has been well since.
    pub is_recovered: bool,
    /// Why a probe failed: each that the evidence allows, the best first.
    pub explanations: Vec<Explanation>,
    /// The others, each with the reason.
    pub ruled_out: Vec<(Explanation, String)>,
    /// How long after the output the next restart comes, where a loop is shown to be going on.
    pub next_restart: Option<RangeInclusive<Time>>,
    /// The JSON Patch of the workload that cures the best explanation.
    pub patch: Option<String>,
}

impl Diagnosis {
    /// Those that go on come before those that have recovered. Healthy pods have none.
    pub fn problems(&self) -> Vec<Problem> {
        let all = self.report.problems.iter().map(|problem| {
            let account = Account::of(&self.report, problem);
            Problem {
                namespace: problem.case().pod.namespace.clone(),
                workload: problem.workload.as_ref().map(ToString::to_string),
                pods: problem.pods(),
                container: problem.container().map(str::to_owned),
                cause: problem.verdict.cause,
                is_recovered: problem.verdict.is_recovered(),
                explanations: account
                    .explanations
                    .iter()
                    .map(|fitting| fitting.name)
                    .collect(),
                ruled_out: account.ruled_out,
                next_restart: problem.next_restart.map(|span| span.min..=span.max),
                patch: account
                    .patch
                    .map(|patch| serde_json::Value::from(patch.operations).to_string()),
            }
        });
        all.collect()
    }

    /// The version of Kubernetes that was simulated.
    pub fn version(&self) -> Version {
        self.report.version
    }

    /// The notes about the input.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What `podsim diagnose` prints.
    pub fn to_text(&self) -> String {
        self.report.text()
    }

    /// What `podsim diagnose -o markdown` prints.
    pub fn to_markdown(&self) -> String {
        self.report.markdown()
    }

    /// What `podsim diagnose -o json` prints.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", self.report.json())
    }
}

impl fmt::Debug for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text())
    }
}
