//! The public interface. All of it is promised to stay.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::input::{self, Files, Input, Options};
use crate::kernel::Time;
use crate::spec::{self, Timing, limits, printable};
use crate::trace::{self, Detail, Header, Of, Record, Sink, State, Summary, Timeline};
use crate::{analysis, cluster, report, view};

/// What went wrong, as the `podsim` command would print it: for bad input, with the file, the line and a fix.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error(String);

impl Error {
    fn new(problem: impl ToString) -> Error {
        Error(problem.to_string().trim_end().to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that a test that fails with `?` or `unwrap` stays readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Debug)]
enum Source {
    Text(String),
    Path(PathBuf),
}

/// Manifests, how their apps behave, and what is done to them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    source: Source,
    options: Options,
    spec: spec::Scenario,
}

impl Scenario {
    /// Reads a scenario, or bare manifests, from YAML or JSON. Paths in it are relative to the working folder.
    pub fn from_yaml(text: &str) -> Result<Scenario, Error> {
        Scenario::load(Source::Text(text.to_owned()), Options::default())
    }

    /// Reads a file or a folder. A word that is no path names a built-in scenario.
    pub fn open(path: impl AsRef<Path>) -> Result<Scenario, Error> {
        Scenario::load(Source::Path(path.as_ref().to_owned()), Options::default())
    }

    fn load(source: Source, options: Options) -> Result<Scenario, Error> {
        let mut files = Files::default();
        match &source {
            Source::Text(text) => files.add_text("<scenario>", text).map_err(Error::new)?,
            Source::Path(path) => {
                match Input::open(std::slice::from_ref(path)).map_err(Error::new)? {
                    Input::Files(opened) => files = opened,
                    Input::Trace(name, _) => {
                        return Err(Error::new(format!("{name} is a trace, not a scenario")));
                    }
                }
            }
        }
        Ok(Scenario {
            spec: input::load(&files, &options).map_err(Error::new)?.scenario,
            source,
            options,
        })
    }

    /// Changes an app key or a field of a manifest, as `--set` does: `listen=80`, `web.livenessProbe.periodSeconds=5`.
    pub fn set(mut self, setting: &str) -> Result<Scenario, Error> {
        self.options.set.push(setting.to_owned());
        Scenario::load(self.source, self.options)
    }

    /// Chooses the version of Kubernetes, such as `"1.35"`.
    pub fn kubernetes(mut self, version: &str) -> Result<Scenario, Error> {
        self.options.version = Some(version.parse().map_err(Error::new)?);
        Scenario::load(self.source, self.options)
    }

    /// Chooses between the lags of a real node and none.
    #[must_use]
    pub fn timing(mut self, timing: Timing) -> Scenario {
        (self.options.timing, self.spec.settings.timing) = (Some(timing), timing);
        self
    }

    /// Chooses the lags and the draws. The same scenario and seed always give the same trace.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Scenario {
        (self.options.seed, self.spec.seed) = (Some(seed), seed);
        self
    }

    /// Chooses how long to simulate.
    #[must_use]
    pub fn duration(mut self, duration: Duration) -> Scenario {
        (self.options.duration, self.spec.duration) = (Some(duration.into()), duration.into());
        self
    }

    fn runnable(&self) -> Result<&spec::Scenario, Error> {
        limits::check_duration(self.spec.duration)
            .map(|_| &self.spec)
            .map_err(Error::new)
    }

    /// Runs it, and keeps all that happened.
    pub fn simulate(&self) -> Result<Trace, Error> {
        self.record(Detail::Full)
    }

    /// The same, with passing checks in the trace too, as under `--checks`. No pod sleeps, so it is slower.
    pub fn simulate_with_checks(&self) -> Result<Trace, Error> {
        self.record(Detail::Checks)
    }

    fn record(&self, detail: Detail) -> Result<Trace, Error> {
        let mut recorded = Recorded {
            detail,
            records: Vec::new(),
            timeline: Timeline::default(),
        };
        cluster::simulate(self.runnable()?, &mut recorded).map_err(Error::new)?;
        Ok(Trace {
            header: Header::of(&self.spec),
            records: recorded.records,
            timeline: recorded.timeline,
        })
    }

    /// Runs it and only counts, which is quicker and takes no memory for a trace.
    pub fn totals(&self) -> Result<Totals, Error> {
        let mut summary = Summary::new(&self.spec.workloads);
        let events = cluster::simulate(self.runnable()?, &mut summary).map_err(Error::new)?;
        Ok(Totals {
            events,
            restarts: summary.restarts(),
            failed_requests: summary.failed_requests(self.spec.duration),
        })
    }

    /// Runs it and holds it to its `expect`. The error lists each expectation that is not met; having none is one too.
    pub fn verify(&self) -> Result<(), Error> {
        match &analysis::expect::judge(self.runnable()?).map_err(Error::new)?[..] {
            [] if self.spec.expect.is_empty() => Err(Error::new(
                "the scenario has no `expect`, so it checks nothing",
            )),
            [] => Ok(()),
            unmet => Err(Error::new(
                unmet
                    .iter()
                    .map(report::expect::unmet)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )),
        }
    }
}

struct Recorded {
    detail: Detail,
    records: Vec<Record>,
    timeline: Timeline,
}

impl Sink for Recorded {
    fn record(&mut self, record: Record) {
        self.timeline.note(&record);
        self.records.push(record);
    }

    fn detail(&self) -> Detail {
        self.detail
    }
}

/// What a simulation came to, over all of its pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// Restarts of all containers.
    pub restarts: u64,
    /// Requests of the scenario's `traffic` that failed.
    pub failed_requests: u64,
    /// Timers that fired: the work that the simulation took, and what `--max-events` limits.
    pub events: u64,
}

/// All that happened in one simulation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    header: Header,
    records: Vec<Record>,
    timeline: Timeline,
}

impl Trace {
    /// A container of the first pod that has this name, or whose workload has.
    pub fn container(&self, pod: &str, container: &str) -> Result<Container<'_>, Error> {
        let (of, header) = (
            format!("pod/{pod}").parse::<Of>().map_err(Error::new)?,
            &self.header,
        );
        let missing = |what: &str, name: &str, names: Vec<&str>| {
            let help = input::nearest(name, names)
                .map(|near| format!("; did you mean `{near}`?"))
                .unwrap_or_default();
            Error::new(printable(&format!("`{name}` matches no {what}{help}")))
        };
        let line =
            self.timeline.pods.iter().find(|line| {
                of.includes_pod(&line.pod.namespace, &line.pod.name, line.spec, header)
            });
        let line = line.ok_or_else(|| {
            missing(
                "pod",
                pod,
                header
                    .specs
                    .iter()
                    .map(|spec| spec.id.name.as_str())
                    .collect(),
            )
        })?;
        let found = line
            .containers
            .iter()
            .find(|each| *each.name == *container)
            .map(|each| Container(&each.runs));
        found.ok_or_else(|| {
            missing(
                "container",
                container,
                line.containers.iter().map(|each| &*each.name).collect(),
            )
        })
    }

    /// What `kubectl get pods` would print at that moment.
    pub fn get_pods(&self, at: Duration) -> String {
        let (mut state, at) = (State::default(), Time::from(at));
        self.records
            .iter()
            .take_while(|record| record.t <= at)
            .for_each(|record| state.apply(record.clone()));
        view::get::get(&state, &self.header, &Of::kind("pod"), at)
    }

    /// Writes the trace as JSON Lines, as `podsim run -o jsonl` does.
    pub fn write_jsonl(&self, mut out: impl Write) -> io::Result<()> {
        trace::write_line(&mut out, &self.header)?;
        self.records
            .iter()
            .try_for_each(|record| trace::write_line(&mut out, record))
    }

    /// The timeline as the bytes of an SVG file.
    #[cfg(feature = "plot")]
    pub fn to_svg(&self, title: &str) -> Result<Vec<u8>, Error> {
        self.plot(title, view::canvas::Format::Svg)
    }

    /// The timeline as the bytes of a PNG file.
    #[cfg(feature = "plot")]
    pub fn to_png(&self, title: &str) -> Result<Vec<u8>, Error> {
        self.plot(title, view::canvas::Format::Png)
    }

    #[cfg(feature = "plot")]
    fn plot(&self, name: &str, format: view::canvas::Format) -> Result<Vec<u8>, Error> {
        let (header, timeline) = (&self.header, &self.timeline);
        view::plot::plot(&[view::chart::Side {
            name,
            header,
            timeline,
            end: header.duration.unwrap_or_default(),
        }])
        .encode(format)
        .map_err(Error::new)
    }
}

/// One container of one pod, over a whole trace.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Container<'a>(&'a [trace::Run]);

impl<'a> Container<'a> {
    /// Each life of its process, in order.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Run> + use<'a> {
        self.0.iter().copied().map(Run)
    }
}

/// One life of a container's process. Moments count from when the manifests were applied.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run(trace::Run);

impl Run {
    /// When it started.
    pub fn started(&self) -> Duration {
        self.0.started.into()
    }

    /// From the exit of the run before to its start. The first run has none.
    pub fn waited(&self) -> Option<Duration> {
        self.0.waited.map(Duration::from)
    }

    /// When the kubelet began to kill it, if it did.
    pub fn killed(&self) -> Option<Duration> {
        self.0.killed.map(Duration::from)
    }

    /// From its start to its exit, if it has exited.
    pub fn lived(&self) -> Option<Duration> {
        self.0.lived().map(Duration::from)
    }

    /// Its exit code, if it has exited.
    pub fn exit_code(&self) -> Option<i32> {
        self.0.exit.map(|exit| exit.code)
    }
}
