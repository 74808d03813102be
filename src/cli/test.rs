//! `podsim test`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Component, Path, PathBuf};

use super::flags::{Flags, seeds};
use super::output::{Failure, Outcome, Verdict, failure, has_colour, unless_closed, write_file};
use super::source::{Player, load};
use crate::analysis::expect::judge;
use crate::analysis::golden::Golden;
use crate::analysis::sweep::on_seeds;
use crate::cluster::simulate;
use crate::input::{Files, Input, open_text, yaml_files};
use crate::kernel::Time;
use crate::report::test::{Case, GoldenVerdict, Tested, junit, totals};
use crate::spec::{Scenario, limits};
use crate::trace::{Detail, write_line};

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios, or folders to search for them. scenarios/a/b.yaml has golden/a/b.jsonl
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,
    /// Write the golden traces that are missing or differ
    #[arg(long)]
    update: bool,
    /// Hold `expect` on seeds 0 to N-1, or on A..B
    #[arg(long, value_name = "N", value_parser = seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn gather(path: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Outcome<()> {
    if !path.is_dir() {
        found.push(path.to_owned());
    } else if depth < limits::NESTING {
        let (files, folders) = yaml_files(path)?;
        found.extend(files);
        folders
            .iter()
            .filter(|folder| !folder.is_symlink())
            .try_for_each(|folder| gather(folder, depth + 1, found))?;
    }
    Ok(())
}

/// Outside a `scenarios` folder, the goldens are in a `golden` folder beside the scenario.
fn golden_of(scenario: &Path) -> PathBuf {
    let is_scenarios = |part: &Component<'_>| part.as_os_str() == "scenarios";
    let is_inside = scenario.is_relative()
        && !scenario.starts_with("..")
        && std::env::current_dir().is_ok_and(|folder| folder.ends_with("scenarios"));
    let path = if is_inside {
        Path::new("../scenarios").join(scenario)
    } else {
        scenario.to_owned()
    }
    .with_extension("jsonl");
    let (mut parts, golden): (Vec<Component<'_>>, _) = (
        path.components().collect(),
        Component::Normal("golden".as_ref()),
    );
    match parts.iter().rposition(is_scenarios) {
        Some(place) => parts[place] = golden,
        None => parts.insert(parts.len().saturating_sub(1), golden),
    }
    parts.iter().collect()
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let mut paths = Vec::new();
        self.paths
            .iter()
            .try_for_each(|path| gather(path, 0, &mut paths))?;
        let (mut cases, mut replacement) = (Vec::new(), Files::default());
        replacement.replace_manifests(&self.flags.chosen.manifests)?;
        for path in &paths {
            let outcome = match self.test(path, &replacement) {
                Ok(None) => continue,
                Ok(Some(tested)) => Ok(tested),
                Err(Failure::Message(message)) => Err(message),
                Err(closed) => return Err(closed),
            };
            let case = Case {
                path: path.display().to_string(),
                flags: self.flags.words(),
                outcome,
            };
            if let Err(message) = &case.outcome {
                super::output::warn(&format!("{}\n", message.trim_end()));
            }
            unless_closed(
                out.write_all(case.text(has_colour()).as_bytes())
                    .and_then(|()| out.flush()),
            )?;
            cases.push(case);
        }
        if cases.is_empty() {
            return Err(failure(format!(
                "no scenario in {}; `podsim init` writes one",
                super::source::typed(&self.paths).join(", ")
            )));
        }
        unless_closed(out.write_all(totals(&cases).as_bytes()))?;
        if let Some(path) = &self.junit {
            write_file(path, |out| {
                Ok(out.write_all(junit(&cases).map_err(failure)?.as_bytes())?)
            })?;
        }
        let verdicts = cases.iter().map(|case| match &case.outcome {
            Err(_) => Verdict::BadInput,
            Ok(_) if case.problems().is_empty() => Verdict::Fine,
            Ok(_) => Verdict::Failed,
        });
        Ok(verdicts.max().unwrap_or(Verdict::Fine))
    }

    /// `None` for a file that holds no scenario.
    fn test(&self, path: &Path, replacement: &Files) -> Outcome<Option<Tested>> {
        let mut files = match Input::open(&[path.to_owned()])? {
            Input::Files(files) if files.has_scenario() => files,
            _ => return Ok(None),
        };
        files.share_replacement(replacement);
        let scenario = load(&files, &self.flags, Time::ZERO)?.scenario;
        let seeds = self.seeds.clone().unwrap_or(scenario.seed..=scenario.seed);
        let mut unmet = if scenario.expect.is_empty() {
            Vec::new()
        } else {
            on_seeds(&scenario, seeds, judge)?
        };
        let (seeds, expectations, golden_path) =
            (unmet.len(), scenario.expect.len(), golden_of(path));
        unmet.retain(|unmet| !unmet.is_empty());
        let golden = match compare(&scenario, &golden_path) {
            Ok(GoldenVerdict::Same) => GoldenVerdict::Same,
            // A trace that fails its expectations is no golden.
            _ if self.update && unmet.is_empty() => update(scenario, &golden_path)?,
            other => other?,
        };
        Ok(Some(Tested {
            expectations,
            seeds,
            unmet,
            golden_path: golden_path.display().to_string(),
            golden,
        }))
    }
}

fn compare(scenario: &Scenario, path: &Path) -> Outcome<GoldenVerdict> {
    if !path.exists() {
        return Ok(GoldenVerdict::Absent);
    }
    let mut golden = Golden::new(
        open_text(path)
            .map_err(|error| failure(format!("cannot read {}: {error}", path.display())))?,
    );
    simulate(scenario, &mut golden)?;
    let divergence = golden
        .finish()
        .map_err(|bad| failure(format!("{}:{bad}; --update writes it anew", path.display())))?;
    Ok(divergence.map_or(GoldenVerdict::Same, |divergence| {
        GoldenVerdict::Differs(Box::new(divergence))
    }))
}

fn update(scenario: Scenario, path: &Path) -> Outcome<GoldenVerdict> {
    let (header, mut player) = Player::of(scenario);
    write_file(path, |out| {
        write_line(out, &header)?;
        player
            .play_until(None, Detail::Full, |record| Ok(write_line(out, &record)?))
            .map(|_| GoldenVerdict::Written)
    })
}
