//! The interactive page. Everything in it is computed here; its script only looks things up and shows them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::chart::{Chart, Room, Side};
use super::describe::Described;
use super::get;
use super::live::{Live, Part, text};
use super::story::{Beat, Story};
use crate::kernel::Time;
use crate::spec::{Word, printable};
use crate::trace::{Age, Body, Header, Of, Record, Sink, Timeline};

/// A page holds every moment, so a long trace makes one too large for a browser.
pub const MOST_RECORDS: usize = 200_000;
const ROOM: Room = Room {
    containers: 160,
    blocks: 3000,
};
const ZOOM_LEVELS: u32 = 7;

/// Lines of cells, each stored once and known by its number.
#[derive(Default)]
struct Lines {
    numbers: BTreeMap<Vec<Live>, usize>,
    texts: BTreeMap<String, usize>,
    encoded: Vec<Value>,
}

impl Lines {
    /// A cell is a list of parts: the number of a text, `[t]` for the age of a moment, or `[t, 1]` for the time to it.
    fn number(&mut self, cells: Vec<Live>) -> usize {
        let (texts, encoded) = (&mut self.texts, &mut self.encoded);
        *self.numbers.entry(cells).or_insert_with_key(|cells| {
            let mut encode = |part: &Part| match part {
                Part::Text(text) => {
                    let next = texts.len();
                    json!(texts.entry(printable(text).into_owned()).or_insert(next))
                }
                Part::Since(time) => json!([time]),
                Part::Until(time) => json!([time, 1]),
            };
            encoded.push(
                cells
                    .iter()
                    .map(|cell| cell.0.iter().map(&mut encode).collect::<Value>())
                    .collect(),
            );
            encoded.len() - 1
        })
    }
}

/// Which lines show from each moment on.
#[derive(Default, serde::Serialize)]
struct Track(Vec<(Time, Vec<usize>)>);

impl Track {
    fn set(&mut self, now: Time, rows: impl IntoIterator<Item = Vec<Live>>, lines: &mut Lines) {
        let numbers: Vec<usize> = rows.into_iter().map(|cells| lines.number(cells)).collect();
        if self.0.last().is_none_or(|last| last.1 != numbers) {
            self.0.push((now, numbers));
        }
    }
}

#[derive(Default, serde::Serialize)]
struct PodTracks {
    row: Track,
    events: Track,
    counters: Track,
    why: Track,
}

/// Gathers one input of a page.
pub struct PageSide<'a> {
    header: &'a Header,
    pub timeline: Timeline,
    pub records: usize,
    described: Described<'a>,
    story: Story,
    lines: Lines,
    pods: Vec<PodTracks>,
    /// The tables of everything but pods, with an empty line between one and the next.
    others: Track,
    /// What is to be looked at again once every record of that instant is in: a pod, or else the others.
    stale: BTreeSet<(Time, Option<usize>)>,
}

impl Sink for PageSide<'_> {
    fn record(&mut self, record: Record) {
        self.refresh(record.t - Time::MILLISECOND);
        self.records += 1;
        self.timeline.note(&record);
        let pod = self.story.note(&record);
        if pod.is_some()
            || matches!(
                record.body,
                Body::Workload(_) | Body::Controller(_) | Body::Endpoints(_) | Body::Object(_)
            )
        {
            self.stale.insert((record.t, pod));
        }
        self.described.note(record);
    }

    fn has_enough(&self) -> bool {
        self.records > MOST_RECORDS
    }
}

impl<'a> PageSide<'a> {
    pub fn new(header: &'a Header) -> Self {
        let (timeline, story, lines, others, stale) = Default::default();
        PageSide {
            header,
            timeline,
            records: 0,
            described: Described::new(header),
            story,
            lines,
            pods: Vec::new(),
            others,
            stale,
        }
    }

    fn refresh(&mut self, until: Time) {
        while let Some(&(now, pod)) = self.stale.first().filter(|stale| stale.0 <= until) {
            self.stale.pop_first();
            match pod {
                Some(pod) => self.refresh_pod(pod, now),
                None => {
                    let tables =
                        get::others(&self.described.state, self.header, &Of::kind("all"), None);
                    self.others
                        .set(now, tables.join(&Vec::new()), &mut self.lines);
                }
            }
        }
    }

    fn refresh_pod(&mut self, index: usize, now: Time) {
        self.pods
            .resize_with(self.story.tales.len(), PodTracks::default);
        let (tale, tracks, lines) = (
            &self.story.tales[index],
            &mut self.pods[index],
            &mut self.lines,
        );
        let row = self
            .described
            .state
            .pods
            .get(&tale.pod)
            .filter(|_| self.story.tale_of(&tale.pod) == Some(index));
        tracks.row.set(
            now,
            row.map(|row| get::pod_cells(row, get::spans_namespaces(self.header))),
            lines,
        );
        let Some(row) = row else { return };
        let spec = row
            .spec
            .and_then(|spec| self.header.specs.get(spec))
            .map(|spec| &spec.pod);
        let folded = self.described.events_of(row);
        let traits = self.header.settings.version.traits();
        tracks.events.set(
            now,
            folded
                .map(|folded| folded.table("pod", now, spec, traits))
                .unwrap_or_default(),
            lines,
        );
        tracks
            .counters
            .set(now, tale.why.counters(spec, now), lines);
        tracks.why.set(
            now,
            tale.why
                .lines(row, spec, now)
                .into_iter()
                .map(|line| vec![line]),
            lines,
        );
        let changes = [
            tale.why.next_change(now),
            folded.and_then(|folded| folded.next_expiry(now)),
        ];
        self.stale.extend(
            changes
                .into_iter()
                .flatten()
                .map(|time| (time, Some(index))),
        );
    }

    fn finish(mut self, end: Time, manifest: &str) -> Value {
        self.refresh(end);
        let headings = self
            .lines
            .number(get::pod_headings(get::spans_namespaces(self.header)));
        let mut told = |beats: &[Beat]| -> Value {
            beats
                .iter()
                .map(|beat| {
                    json!([
                        beat.t,
                        self.lines
                            .number(vec![text(beat.t.rounded()), text(&beat.text)])
                    ])
                })
                .collect()
        };
        let mut order: Vec<usize> = (0..self.pods.len()).collect();
        order.sort_by_key(|&index| &self.story.tales[index].pod);
        let pods = self
            .story
            .tales
            .iter()
            .zip(&self.pods)
            .map(|(tale, tracks)| json!({"name": tale.pod.name, "tracks": tracks, "story": told(&tale.beats)}));
        let (pods, world) = (pods.collect::<Value>(), told(&self.story.world));
        let mut texts: Vec<(&String, &usize)> = self.lines.texts.iter().collect();
        texts.sort_by_key(|entry| entry.1);
        json!({
            "texts": texts.into_iter().map(|entry| entry.0).collect::<Vec<_>>(),
            "lines": self.lines.encoded,
            "headings": headings,
            "pods": pods,
            "order": order,
            "others": self.others,
            "world": world,
            "manifest": manifest,
        })
    }
}

/// The manifests as they were written or, for a trace that was read back, its resolved specs.
fn manifest(header: &Header) -> String {
    let written = header.specs.iter().map(|spec| match spec.origin.text() {
        "" => serde_json::to_string_pretty(spec).unwrap_or_default() + "\n",
        _ => spec.origin.block(),
    });
    written.collect::<Vec<_>>().join("---\n")
}

/// Each input has its name and its end.
pub fn page(inputs: Vec<(&str, PageSide<'_>, Time)>) -> String {
    let sides: Vec<Side<'_>> = inputs
        .iter()
        .map(|(name, side, end)| Side {
            name,
            header: side.header,
            timeline: &side.timeline,
            end: *end,
        })
        .collect();
    let chart = Chart::new(&sides, ROOM);
    let oldest = chart.end + Time::secs(2 * 3600);
    let ages = std::iter::successors(Some(Age(Time::ZERO)), |age| {
        Some(age.next()).filter(|age| age.0 <= oldest)
    });
    let data = json!({
        "chart": chart,
        "inks": super::chart::Ink::ALL.iter().map(|ink| (ink.name(), json!([ink.rgb(), ink.is_dark()]))).collect::<BTreeMap<_, _>>(),
        "ticks": (0..ZOOM_LEVELS).map(|level| chart.ticks(8 << level)).collect::<Vec<_>>(),
        "ages": ages.map(|age| json!([age.0, age])).collect::<Value>(),
        "sides": inputs.into_iter().map(|(_, side, end)| { let manifest = manifest(side.header); side.finish(end, &manifest) }).collect::<Value>(),
    });
    // With no `<` in it, nothing in the data can end its element. It goes in last, so nothing in it is replaced.
    let data = data.to_string().replace('<', "\\u003c");
    let script = [
        include_str!("lookup.js"),
        include_str!("timeline.js"),
        include_str!("panels.js"),
        include_str!("player.js"),
    ]
    .concat();
    include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("/*SCRIPT*/", &script)
        .replace("/*DATA*/", &data)
}
