//! The `podsim` command: one file for each subcommand, and the only place that prints or exits.
//!
//! This module is public only so that the binary can call it. It is no part of the library's interface.

mod capacity;
mod check;
mod completions;
mod describe;
mod diagnose;
mod explain;
mod flags;
mod get;
mod init;
mod json;
mod kubectl;
mod list;
mod output;
mod plot;
mod run;
mod shell;

mod source;
mod sweep;
mod test;
mod wait;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Error;
use json::{Document, Failure, Format, print_json};
use output::{ExitStatus, ReportFormat};

/// Tells what Kubernetes will do to a pod, and why, without a cluster or the wait.
#[derive(Parser)]
#[command(
    name = "podsim",
    version,
    after_help = "Try: podsim run liveness-dead-port"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Simulate, and print what happens
    Run(run::Args),
    /// Tell from kubectl's output why a real pod is broken, what comes next, and what cures it
    Diagnose(diagnose::Args),
    /// Type kubectl's commands at a cluster whose clock you move
    Shell(shell::Args),
    /// Print `kubectl get pods` at a moment
    Get(get::Args),
    /// Print the lifecycle parts of `kubectl describe` at a moment
    Describe(describe::Args),
    /// Tell why: each kill, wait and change of READY, with its arithmetic
    Explain(explain::Args),
    /// Draw the timeline as SVG, PNG or an interactive page
    Plot(plot::Args),
    /// Check scenarios against their `expect` and their golden traces
    Test(test::Args),
    /// Find what these probes tolerate and how fast they react
    Check(check::Args),
    /// Find how much load a Service holds, what gives way first, and what cures it
    Capacity(capacity::Args),
    /// Run many seeds, and print the spread of outcomes
    Sweep(sweep::Args),
    /// Tell when a condition is met, as `kubectl wait`
    Wait(wait::Args),
    /// List the built-in scenarios, or print one to edit
    List(list::Args),
    /// Write a starter scenario for manifests, and a regression suite with its goldens
    Init(init::Args),
    /// Print the JSON Schema of scenario files, or of what a command prints under -o json
    Schema {
        #[arg(value_enum, default_value_t = Document::Scenario)]
        of: Document,
    },
    /// Print completions for a shell
    Completions(completions::Args),
}

impl Command {
    fn has_json_errors(&self) -> bool {
        match self {
            Command::Run(args) => args.is_json(),
            Command::Check(args) => args.is_json(),
            Command::Sweep(args) => args.is_json(),
            Command::Diagnose(diagnose::Args { output, .. })
            | Command::Capacity(capacity::Args { output, .. }) => *output == ReportFormat::Json,
            Command::Get(get::Args { output, .. })
            | Command::Explain(explain::Args { output, .. })
            | Command::Wait(wait::Args { output, .. })
            | Command::Test(test::Args { output, .. }) => *output == Format::Json,
            _ => false,
        }
    }
}

/// kubectl runs a plugin under the name `kubectl-podsim`, and its users know it by two words.
fn parse() -> Cli {
    let mut words = std::env::args_os();
    let mut program = words.next().unwrap_or_default();
    if Path::new(&program).file_stem() == Some("kubectl-podsim".as_ref()) {
        program = "kubectl podsim".into();
    }
    Cli::parse_from(std::iter::once(program).chain(words))
}

/// Runs the command line, and returns the exit code.
pub fn main() -> ExitCode {
    let command = parse().command;
    let has_json_errors = command.has_json_errors();
    crate::input::opened::keep_track();
    let out = &mut BufWriter::with_capacity(1 << 15, io::stdout().lock());
    let result = match command {
        Command::Run(args) => args.run(out),
        Command::Diagnose(args) => args.run(out),
        Command::Shell(args) => args.run(out),
        Command::Get(args) => args.run(out),
        Command::Describe(args) => args.run(out),
        Command::Explain(args) => args.run(out),
        Command::Plot(args) => args.run(),
        Command::Test(args) => args.run(out),
        Command::Check(args) => args.run(out),
        Command::Capacity(args) => args.run(out),
        Command::Sweep(args) => args.run(out),
        Command::Wait(args) => args.run(out),
        Command::List(args) => args.run(out),
        Command::Init(args) => args.run(out),
        Command::Schema { of } => output::print(of.schema(), out),
        Command::Completions(args) => args.run(out),
    };
    // A reader that has left changes no verdict.
    let flushed = output::unless_closed(out.flush()).map_err(Error::from);
    match result.and_then(|verdict| flushed.map(|()| verdict)) {
        Ok(verdict) => ExitCode::from(verdict as u8),
        Err(error) if error.is_broken_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            output::warn(&format!("{}\n", error.to_report()));
            if has_json_errors {
                _ = print_json(&Failure::of(&error), out);
            }
            ExitCode::from(ExitStatus::BadInput as u8)
        }
    }
}
