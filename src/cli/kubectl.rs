//! `diagnose --from-cluster`: the user's own kubectl, run with no shell and asked only to read.

use std::process::{Command, Stdio};

use super::output::{Outcome, warn};
use crate::spec::printable;
use crate::{Error, ErrorKind, KubectlOutput};

/// Where to look.
#[derive(clap::Args)]
pub struct Cluster {
    /// The namespace, for --from-cluster
    #[arg(short, long, requires = "from_cluster", conflicts_with = "paths")]
    namespace: Option<String>,
    /// The kubeconfig context, for --from-cluster
    #[arg(long, requires = "from_cluster", conflicts_with = "paths")]
    context: Option<String>,
}

impl Cluster {
    /// Only the pods are needed, since a user may be forbidden to list the rest.
    pub fn collect(&self, output: &mut KubectlOutput) -> Outcome<()> {
        const HELPFUL: [&[&str]; 3] = [
            &["get", "events", "--field-selector=involvedObject.kind=Pod"],
            &["get", "deployments,statefulsets,daemonsets"],
            &["version"],
        ];
        output.add("kubectl get pods", &self.ask(&["get", "pods"])?)?;
        for words in HELPFUL {
            match self.ask(words) {
                Ok(text) => output.add("kubectl", &text)?,
                Err(error) => warn(&format!("note: {error}\n")),
            }
        }
        Ok(())
    }

    fn ask(&self, words: &[&str]) -> Outcome<String> {
        let mut kubectl = Command::new("kubectl");
        kubectl
            .args(words)
            .args(["--output=json", "--request-timeout=60s"]);
        // Joined to its flag, a value cannot be taken for another.
        kubectl.args(
            self.namespace
                .iter()
                .map(|name| format!("--namespace={name}")),
        );
        kubectl.args(self.context.iter().map(|name| format!("--context={name}")));
        let failed = |message: String| Error::new(ErrorKind::Unreadable, message);
        let done = kubectl.stdin(Stdio::inherit()).output().map_err(|error| {
            failed(format!("cannot run kubectl: {error}; put it on the PATH, or give podsim its output as a file"))
        })?;
        if !done.status.success() {
            let said = String::from_utf8_lossy(&done.stderr);
            let last = said.trim().lines().last().unwrap_or_default();
            return Err(failed(format!(
                "`kubectl {}` failed: {}",
                words.join(" "),
                printable(last)
            )));
        }
        Ok(String::from_utf8_lossy(&done.stdout).into_owned())
    }
}
