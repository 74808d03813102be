//! The flags that the commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::input::Options;
use crate::kernel::Time;
use crate::spec::{Count, Pins, Timing, Version, Word, limits};

pub fn word<W: Word + Send + Sync>() -> impl TypedValueParser<Value = W> {
    PossibleValuesParser::new(W::names()).try_map(|name| W::named(&name).ok_or("no such value"))
}

/// `N` is seeds 0 to N-1, and `A..B` is inclusive.
pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let Count { min, max } = text.parse()?;
    let seeds = if text.contains("..") {
        min..=max
    } else {
        0..=max.checked_sub(1).ok_or("give at least one seed")?
    };
    if seeds.end() - seeds.start() >= limits::SWEEP_RUNS {
        return Err(format!(
            "that is past the limit of {} runs in a sweep",
            limits::SWEEP_RUNS
        ));
    }
    Ok(seeds)
}

// No doc comment: clap would print it as each command's description.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Manifests")]
pub struct ManifestFlags {
    /// Set an app key, or a field of a container, pod or workload: listen=80, web.livenessProbe.periodSeconds=5
    #[arg(long, value_name = "[TARGET.]FIELD=YAML")]
    pub set: Vec<String>,
    /// Keep only these workloads
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Replace the scenario's manifests; - reads standard input
    #[arg(long, value_name = "FILE")]
    pub manifests: Vec<PathBuf>,
    /// The version to model, from 1.34 to 1.37 [default: 1.34]
    #[arg(long, value_name = "VERSION")]
    pub kubernetes: Option<Version>,
}

#[derive(clap::Args, Clone, Default)]
pub struct Flags {
    #[command(flatten)]
    pub chosen: ManifestFlags,
    /// How long to simulate, as 90s, 2m30s, 1h or 7d [default: 30m]
    #[arg(long, help_heading = "Scenario")]
    pub duration: Option<Time>,
    /// Picks the lags and the draws [default: 0]
    #[arg(long, help_heading = "Scenario", overrides_with = "seed")]
    pub seed: Option<u64>,
    /// The lags of a real node, or none [default: measured]
    #[arg(long, help_heading = "Scenario", value_parser = word::<Timing>())]
    pub timing: Option<Timing>,
    /// Fix lags instead of drawing them: all=max,relist=min
    #[arg(long, help_heading = "Scenario", value_name = "LAG=VALUE,..")]
    pub pin: Option<Pins>,
    /// Add an action: '{at: 60s, delete: pod/web}'
    #[arg(long, help_heading = "Scenario", value_name = "YAML")]
    pub action: Vec<String>,
    /// Set a key of the scenario: warm=true, nodes=3, 'traffic={web: {rate: 100}}'
    #[arg(long, help_heading = "Scenario", value_name = "KEY=YAML")]
    pub with: Vec<String>,
    /// Take only the manifests, nodes and kubelet of a scenario
    #[arg(long, help_heading = "Scenario")]
    pub manifests_only: bool,
    /// Stop with an error after this many events [default: 200000000]
    #[arg(long, help_heading = "Scenario", value_name = "N")]
    pub max_events: Option<u64>,
}

impl Flags {
    /// `reach` is the latest moment that the command asks about.
    pub fn options(&self, reach: Time) -> Options {
        Options {
            duration: self.duration,
            reach,
            seed: self.seed,
            timing: self.timing,
            pin: self.pin,
            version: self.chosen.kubernetes,
            max_events: self.max_events,
            only: self.chosen.only.clone(),
            set: self.chosen.set.clone(),
            actions: self.action.clone(),
            with: self.with.clone(),
            manifests_only: self.manifests_only,
        }
    }

    /// The flags as they could be typed again, for a command that replays a run.
    pub fn words(&self) -> Vec<String> {
        fn texts<T: ToString>(values: impl IntoIterator<Item = T>) -> Vec<String> {
            values.into_iter().map(|value| value.to_string()).collect()
        }
        let flags = [
            (
                "manifests",
                texts(self.chosen.manifests.iter().map(|path| path.display())),
            ),
            ("only", texts(&self.chosen.only)),
            ("kubernetes", texts(self.chosen.kubernetes)),
            ("set", texts(&self.chosen.set)),
            ("duration", texts(self.duration)),
            ("seed", texts(self.seed)),
            ("timing", texts(self.timing)),
            ("pin", texts(self.pin)),
            ("action", texts(&self.action)),
            ("with", texts(&self.with)),
            ("max-events", texts(self.max_events)),
        ];
        let pairs = flags.into_iter().flat_map(|(name, values)| {
            values
                .into_iter()
                .flat_map(move |value| [format!("--{name}"), value])
        });
        pairs
            .chain(self.manifests_only.then(|| "--manifests-only".to_owned()))
            .collect()
    }
}
