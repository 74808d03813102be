//! A whole run in memory.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use super::{Error, Playback};
use crate::input::{ErrorKind, nearest};
use crate::kernel::Time;
use crate::spec::printable;
use crate::trace::{self, Body, ClusterState, Event, Header, Of, PodLine, Record, Row, Timeline};

/// All that happened in one simulation, or in one recording of a real cluster.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(super) header: Header,
    records: Vec<Record>,
    timeline: Timeline,
    end: Time,
}

impl Trace {
    pub(super) fn new(header: Header, records: Vec<Record>, end: Time) -> Trace {
        let mut timeline = Timeline::default();
        for record in &records {
            timeline.note(record);
        }
        Trace {
            header,
            records,
            timeline,
            end,
        }
    }

    /// Reads what [`Trace::write_jsonl`] writes, or a recording.
    pub fn from_jsonl(lines: impl BufRead) -> Result<Trace, Error> {
        Playback::from_jsonl("<trace>", lines)?.into_trace()
    }

    /// Its last moment.
    pub fn end(&self) -> Time {
        self.end
    }

    /// Every record, in order.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Each change of a pod, with its time.
    pub fn rows(&self) -> impl Iterator<Item = (Time, &Row)> {
        self.records.iter().filter_map(|record| match &record.body {
            Body::Row(row) => Some((record.t, row)),
            _ => None,
        })
    }

    /// Each event, with its time.
    pub fn events(&self) -> impl Iterator<Item = (Time, &Event)> {
        self.records.iter().filter_map(|record| match &record.body {
            Body::Event(event) => Some((record.t, event)),
            _ => None,
        })
    }

    /// Every pod that there has been, oldest first.
    pub fn pods(&self) -> impl ExactSizeIterator<Item = Pod<'_>> {
        self.timeline.pods.iter().map(|line| Pod {
            line,
            header: &self.header,
        })
    }

    /// A container of the pod that has this name, or of the one pod of the workload that has. Where
    /// there have been several, choose among [`Trace::pods`].
    pub fn container(&self, pod: &str, container: &str) -> Result<Container<'_>, Error> {
        let of = Of::new(&format!("pod/{pod}"));
        let mut found = self.pods().filter(|each| {
            of.includes_pod(each.namespace(), each.name(), each.line.spec, &self.header)
        });
        match (found.next(), found.count()) {
            (Some(only), 0) => only.container(container),
            (Some(_), more) => Err(Error::invalid(format!(
                "`{}` matches {} pods; choose one of `Trace::pods`",
                printable(pod),
                more + 1
            ))),
            (None, _) => Err(not_found(
                "pod",
                pod,
                self.header.specs.iter().map(|spec| spec.id.name.as_str()),
            )),
        }
    }

    fn state_at(&self, at: Time) -> ClusterState {
        let mut state = ClusterState::default();
        for record in self.records.iter().take_while(|record| record.t <= at) {
            state.apply(record.clone());
        }
        state
    }

    /// The last row of each pod that exists at that moment, by namespace and name.
    pub fn rows_at(&self, at: impl Into<Time>) -> Vec<Row> {
        self.state_at(at.into()).pods.into_values().collect()
    }

    /// What `podsim explain` prints.
    pub fn explain(&self) -> String {
        self.play()
            .explain("pods", None)
            .expect("memory can be read")
    }

    /// For all else that can be asked of a run: `describe`, `wait`, listings and plots.
    pub fn play(&self) -> Playback<'_> {
        Playback::replaying(self)
    }

    /// Writes the trace as JSON Lines, as `podsim run -o jsonl` does.
    pub fn write_jsonl(&self, mut out: impl Write) -> io::Result<()> {
        trace::write_header(&mut out, &self.header)?;
        for record in &self.records {
            trace::write_line(&mut out, record)?;
        }
        trace::write_end(&mut out, &self.header, self.end())
    }
}

fn not_found<'a>(what: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let mut message = format!("`{name}` matches no {what}");
    if let Some(near) = nearest(name, names) {
        message += &format!("; did you mean `{near}`?");
    }
    Error::new(ErrorKind::NotFound, printable(&message))
}

/// One pod, over a whole trace.
#[derive(Clone, Copy, Debug)]
pub struct Pod<'a> {
    line: &'a PodLine,
    header: &'a Header,
}

impl<'a> Pod<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.line.pod.name
    }

    /// Its namespace.
    pub fn namespace(&self) -> &'a str {
        &self.line.pod.namespace
    }

    /// The workload that it belongs to, as `kind/name`. A recording does not say.
    pub fn workload(&self) -> Option<String> {
        Some(self.header.specs.get(self.line.spec?)?.id.to_string())
    }

    /// When it was created.
    pub fn created(&self) -> Duration {
        self.line.created.into()
    }

    /// When it left the API, if it did.
    pub fn gone(&self) -> Option<Duration> {
        self.line.gone.map(Duration::from)
    }

    /// Its containers with their names, init containers first.
    pub fn containers(&self) -> impl ExactSizeIterator<Item = (&'a str, Container<'a>)> + use<'a> {
        let lines = self.line.containers.iter();
        lines.map(|line| (&*line.name, Container(&line.runs)))
    }

    /// The container with this name.
    pub fn container(&self, name: &str) -> Result<Container<'a>, Error> {
        match self.line.container(name) {
            Some(line) => Ok(Container(&line.runs)),
            None => Err(not_found(
                "container",
                name,
                self.containers().map(|(name, _)| name),
            )),
        }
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
