//! The interactive page. Everything in it is computed here; its script only looks things up and shows them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde_json::{Value, json};

use super::canvas::Theme;
use super::chart::{Chart, Framing, Given, Ink, Room, Side};
use super::describe::Described;
use super::drains;
use super::flow::block;
use super::get;
use super::live::{Live, Part, text};
use super::story::{Beat, Story};
use crate::kernel::Time;
use crate::spec::{Values, Word, printable};
use crate::trace::{Age, Body, Header, Of, Record, Sink, Timeline};

/// A page holds every moment, so a long trace makes one too large for a browser.
pub const MOST_RECORDS: usize = 200_000;
const ROOM: Room = Room {
    containers: 160,
    blocks: 3000,
};
const ZOOM_LEVELS: u32 = 7;
/// The table of ages reaches this far past the oldest pod, and never past the next.
const LONGEST_COUNTDOWN: Time = Time::secs(600);
const OLDEST_AGE: Time = Time::secs(20 * 366 * 86_400);

/// Lines of cells, each stored once and known by its number.
#[derive(Default)]
struct Lines {
    numbers: HashMap<Vec<Live>, usize>,
    texts: BTreeMap<String, usize>,
    encoded: Vec<Value>,
    /// The earliest moment that any age is of.
    earliest: Time,
}

impl Lines {
    /// A cell is a list of parts: the number of a text, `[t]` for the age of a moment, `[t, 1]` for
    /// the time to it, or an object for a count that grows.
    fn number(&mut self, cells: Vec<Live>) -> usize {
        let (texts, encoded) = (&mut self.texts, &mut self.encoded);
        *self.numbers.entry(cells).or_insert_with_key(|cells| {
            let mut encode = |part: &Part| match part {
                Part::Text(text) => {
                    let next = texts.len();
                    json!(texts.entry(printable(text).into_owned()).or_insert(next))
                }
                Part::Since(time) => {
                    self.earliest = self.earliest.min(*time);
                    json!([time])
                }
                Part::Failed(growth) => {
                    // As text, since they may have more digits than a script's numbers.
                    let term = [growth.millionths.to_string(), growth.rate.to_string()];
                    json!({"since": growth.since, "terms": [term]})
                }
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
    name: &'a str,
    header: &'a Header,
    given: Option<&'a Given>,
    pub end: Time,
    timeline: Timeline,
    pub records: usize,
    described: Described<'a>,
    story: Story,
    lines: Lines,
    pods: Vec<PodTracks>,
    /// The tables of everything but pods, with an empty line between one and the next.
    others: Track,
    /// What holds up the drains, which is told beside every pod.
    waits: Track,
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
            || !matches!(
                record.body,
                Body::Event(_) | Body::Action(_) | Body::Dependency(_)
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
    pub fn new(name: &'a str, header: &'a Header, given: Option<&'a Given>) -> Self {
        PageSide {
            name,
            header,
            given,
            end: Time::ZERO,
            timeline: Timeline::default(),
            records: 0,
            described: Described::new(header),
            story: Story::new(header),
            lines: Lines::default(),
            pods: Vec::new(),
            others: Track::default(),
            waits: Track::default(),
            stale: BTreeSet::new(),
        }
    }

    fn refresh(&mut self, until: Time) {
        while let Some(&(now, pod)) = self.stale.first().filter(|stale| stale.0 <= until) {
            self.stale.pop_first();
            match pod {
                Some(pod) => self.refresh_pod(pod, now),
                None => {
                    let tables = get::others(&self.described.state, self.header, &Of::kind("all"));
                    self.others
                        .set(now, tables.join(&Vec::new()), &mut self.lines);
                    let waits = drains::waits(&self.described.state).into_iter();
                    self.waits
                        .set(now, waits.map(|wait| vec![text(wait)]), &mut self.lines);
                }
            }
        }
    }

    fn refresh_pod(&mut self, index: usize, now: Time) {
        self.pods
            .resize_with(self.story.stories.len(), PodTracks::default);
        let (pod_story, tracks, lines) = (
            &self.story.stories[index],
            &mut self.pods[index],
            &mut self.lines,
        );
        let row = self
            .described
            .state
            .pods
            .get(&pod_story.pod)
            .filter(|_| self.story.story_of(&pod_story.pod) == Some(index));
        tracks.row.set(
            now,
            row.map(|row| {
                let cells = get::pod_cells(row, get::spans_namespaces(self.header));
                with_node(cells, row.node.as_deref().unwrap_or("<none>"), self.header)
            }),
            lines,
        );
        let sentence = |sentence: String| [vec![text(sentence)]];
        if tracks.why.0.is_empty() && now > Time::ZERO {
            tracks.why.set(
                Time::ZERO,
                sentence(format!(
                    "This pod is not there yet. It is made at {}.",
                    now.rounded()
                )),
                lines,
            );
        }
        let Some(row) = row else {
            let gone = pod_story.beats.last().map_or(now, |last| last.t);
            tracks.counters.set(now, [], lines);
            return tracks.why.set(
                now,
                sentence(format!(
                    "This pod has been gone since {}. Its last events are below.",
                    gone.rounded()
                )),
                lines,
            );
        };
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
            .set(now, pod_story.why.counters(spec, now), lines);
        tracks.why.set(
            now,
            pod_story
                .why
                .lines(row, spec, now)
                .into_iter()
                .map(|line| vec![line]),
            lines,
        );
        let changes = [
            pod_story.why.next_change(now),
            folded.and_then(|folded| folded.next_expiry(now)),
        ];
        self.stale.extend(
            changes
                .into_iter()
                .flatten()
                .map(|time| (time, Some(index))),
        );
    }

    fn finish(mut self) -> Value {
        let manifest = self.manifest();
        let headings = get::pod_headings(get::spans_namespaces(self.header));
        let headings = self.lines.number(with_node(headings, "NODE", self.header));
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
        order.sort_by_key(|&index| &self.story.stories[index].pod);
        let mut pods = Vec::new();
        for (pod_story, tracks) in self.story.stories.iter().zip(&self.pods) {
            let mut pod = json!({"name": pod_story.pod.name, "tracks": tracks});
            pod["story"] = told(&pod_story.beats);
            pods.push(pod);
        }
        let world = told(&self.story.world);
        let mut texts: Vec<(&String, &usize)> = self.lines.texts.iter().collect();
        texts.sort_by_key(|entry| entry.1);
        let mut side = json!({
            "texts": texts.into_iter().map(|entry| entry.0).collect::<Vec<_>>(),
            "headings": headings, "order": order, "others": self.others, "waits": self.waits, "manifest": manifest,
        });
        // The macro would copy these.
        side["lines"] = self.lines.encoded.into();
        side["pods"] = pods.into();
        side["world"] = world;
        side
    }

    /// The manifests as `--set` has left them or, for a trace that was read back, its resolved specs.
    fn manifest(&self) -> String {
        let specs = json!(self.header.specs);
        let documents = match self.given {
            Some(given) => {
                let scenario = &given.scenario;
                let actions = scenario["actions"].as_array().into_iter().flatten();
                let mut lists = vec![&scenario["manifests"], &scenario["staticPods"]];
                lists.extend(actions.map(|action| &action["apply"]));
                lists
            }
            None => vec![&specs],
        };
        let documents = documents.into_iter().filter_map(Value::as_array).flatten();
        let blocks: Vec<String> = documents.map(block).collect();
        blocks.join("---\n")
    }
}

/// A pod's row says its node where there are several.
fn with_node(mut cells: Vec<Live>, node: &str, header: &Header) -> Vec<Live> {
    cells.extend((header.nodes > 1).then(|| text(node)));
    cells
}

/// All that the page's scripts show, as JSON.
pub fn data(mut inputs: Vec<PageSide<'_>>, framing: &Framing, values: Values) -> String {
    let sides: Vec<Side<'_>> = inputs
        .iter()
        .map(|side| Side {
            name: side.name,
            header: side.header,
            timeline: &side.timeline,
            given: side.given,
            end: side.end,
        })
        .collect();
    let chart = Chart::new(&sides, ROOM, framing);
    for (side, panel) in inputs.iter_mut().zip(&chart.panels) {
        side.refresh(panel.end);
        side.story.finish(side.end);
    }
    let earliest = inputs
        .iter()
        .map(|side| side.lines.earliest)
        .fold(Time::ZERO, Time::min);
    let mut data = frame(&chart, earliest, values);
    data["sides"] = inputs.into_iter().map(PageSide::finish).collect();
    data.to_string()
}

/// The same with the timeline alone, which is far quicker to make.
pub fn chart_data(sides: &[Side<'_>], framing: &Framing, values: Values) -> String {
    let mut data = frame(&Chart::new(sides, ROOM, framing), Time::ZERO, values);
    data["sides"] = json!([]);
    data.to_string()
}

/// All but the panels. `earliest` is the earliest moment that any age is of.
fn frame(chart: &Chart, earliest: Time, values: Values) -> Value {
    let oldest = (chart.end - earliest + LONGEST_COUNTDOWN).min(OLDEST_AGE);
    let ages = std::iter::successors(Some(Age(Time::ZERO)), |age| {
        Some(age.next()).filter(|age| age.0 <= oldest)
    });
    json!({
        "chart": chart,
        "inks": Ink::ALL.iter().map(|ink| (ink.name(), json!([ink.rgb(Theme::Light), ink.is_dark()]))).collect::<BTreeMap<_, _>>(),
        "ticks": (0..ZOOM_LEVELS).map(|level| chart.ticks(8 << level)).collect::<Vec<_>>(),
        "ages": ages.map(|age| (age.0, age)).collect::<Vec<_>>(),
        "isMasked": values == Values::Masked,
    })
}

/// The page around its data.
pub fn html(data: &str) -> String {
    let script = [
        include_str!("lookup.js"),
        include_str!("timeline.js"),
        include_str!("panels.js"),
        include_str!("player.js"),
    ];
    // With no `<` in it, nothing in the data can end its element. It goes in last, so nothing in it is replaced.
    include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("<!--PLAYER-->", include_str!("player.html"))
        .replace("/*SCRIPT*/", &script.concat())
        .replace("/*DATA*/", &data.replace('<', "\\u003c"))
}
