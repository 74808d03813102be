//! One or two traces on one time axis, with their titles, legend and caption.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::caption::{caption, merge};
use super::differences::differences;
use super::lanes::Lanes;
pub use super::lanes::{Block, Ink, Lane, LaneKind};
use crate::kernel::Time;
use crate::spec::Span;
use crate::trace::{ActionTaken, Header, Timeline, WallTime};

/// The last row of a transcript is drawn for this small a part of its length, so that it shows.
const ENDINGS_IN_A_TRANSCRIPT: i64 = 60;

/// All that a simulation was a function of.
pub struct Given {
    pub scenario: Value,
    /// Only to tell whether two differ. No value of it is ever shown.
    pub unmasked: Value,
    pub flags: Vec<String>,
}

/// One input of a picture.
pub struct Side<'a> {
    pub name: &'a str,
    pub header: &'a Header,
    pub timeline: &'a Timeline,
    /// `None` for a trace, which keeps only some of it.
    pub given: Option<&'a Given>,
    pub end: Time,
}

#[derive(Serialize)]
pub struct Panel {
    pub title: String,
    pub end: Time,
    pub lanes: Vec<Lane>,
    pub actions: Vec<(Time, String)>,
}

#[derive(Serialize)]
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub start: Time,
    pub end: Time,
    /// The time of day at time 0.
    #[serde(skip)]
    pub clock: Option<WallTime>,
    pub panels: Vec<Panel>,
    pub legend: Vec<(Ink, String)>,
    pub caption: Vec<String>,
}

/// How much detail there is room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub containers: usize,
    pub blocks: usize,
}

/// What the user has chosen of a chart, and what `diagnose` adds to it.
#[derive(Default)]
pub struct Framing {
    pub title: Option<String>,
    pub from: Time,
    pub to: Option<Time>,
    pub lanes: Vec<LaneKind>,
    /// For the first panel: the label of each thing that is forecast, and when it comes.
    pub forecasts: Vec<(String, Span)>,
}

impl Side<'_> {
    /// How far it is drawn, where the longest side ends at `latest`.
    pub fn drawn_end(&self, latest: Time) -> Time {
        let end = self.end.max(Time::SECOND);
        match self.header.duration {
            // A recording ends with its last change, and says nothing of how long it was watched.
            None => latest.max(end),
            Some(_) if self.header.is_recording() => {
                end + (end - self.begins()) / ENDINGS_IN_A_TRANSCRIPT
            }
            Some(_) => end,
        }
    }

    /// Where its input begins.
    pub fn begins(&self) -> Time {
        let observed = self.header.observed.as_ref();
        observed.map_or(Time::ZERO, |observed| observed.begins)
    }
}

impl Chart {
    pub fn new(sides: &[Side<'_>], room: Room, framing: &Framing) -> Chart {
        let mut tops = BTreeMap::new();
        if sides.len() > 1 {
            // Only to learn the scales that the panels share.
            Chart::with_tops(sides, room, framing, &mut tops);
        }
        let mut chart = Chart::with_tops(sides, room, framing, &mut tops);
        chart.add_forecasts(&framing.forecasts);
        chart.subtitle = match sides {
            [one, other] if one.header.is_recording() != other.header.is_recording() => {
                chart.compare(sides)
            }
            [one, other] => differences([one, other]),
            _ => sides[0].header.description.clone(),
        };
        chart
    }

    fn with_tops(
        sides: &[Side<'_>],
        room: Room,
        framing: &Framing,
        tops: &mut BTreeMap<String, f64>,
    ) -> Chart {
        let (mut legend, mut panels, mut captions) = (BTreeMap::new(), Vec::new(), Vec::new());
        let latest = sides
            .iter()
            .map(|side| side.end)
            .fold(Time::SECOND, Time::max);
        let start = framing.from;
        for (side, letter) in sides.iter().zip(["A", "B"]) {
            let end = side
                .drawn_end(latest)
                .min(framing.to.unwrap_or(Time::NEVER));
            let mut lanes = Lanes {
                lanes: Vec::new(),
                legend: &mut legend,
                tops,
                wanted: &framing.lanes,
                notes: Vec::new(),
                start,
                end,
                most_containers: room.containers / sides.len(),
                most_blocks: room.blocks,
            };
            if start < end {
                lanes.add(side.timeline, side.header);
            } else {
                lanes
                    .notes
                    .push("It ends before the time that is shown.".to_owned());
            }
            captions.push([caption(side, end), lanes.notes].concat());
            let actions = side.timeline.actions.iter();
            let shown = actions.filter(|(at, _)| (start..=end).contains(at));
            panels.push(Panel {
                title: match sides {
                    [_] => String::new(),
                    _ => format!("{letter}: {}", side.name),
                },
                end,
                lanes: lanes.lanes,
                actions: shown.map(|(at, action)| (*at, label(action))).collect(),
            });
        }
        let names: Vec<&str> = sides.iter().map(|side| side.name).collect();
        let meanings = legend.into_iter();
        Chart {
            title: framing.title.clone().unwrap_or(names.join(" vs. ")),
            subtitle: String::new(),
            start,
            end: panels
                .iter()
                .map(|panel| panel.end)
                .fold(start + Time::MILLISECOND, Time::max),
            clock: sides.iter().find_map(|side| side.header.clock()),
            panels,
            legend: meanings.map(|(ink, all)| (ink, all.join(" / "))).collect(),
            caption: match &captions[..] {
                [ours, theirs] => merge(ours, theirs),
                _ => captions.concat(),
            },
        }
    }

    fn add_forecasts(&mut self, forecasts: &[(String, Span)]) {
        const MEANING: &str = "forecast";
        for (label, span) in forecasts {
            let range = format!("{} to {}", self.name_of(span.min), self.name_of(span.max));
            let to = span.max.max(span.min + (self.end - self.start) / 200);
            let block = Block(span.min, to, Ink::Rose, 0, 1000, String::new());
            self.caption
                .insert(0, format!("The {label} is forecast for {range}."));
            self.panels[0].lanes.push(Lane {
                label: label.clone(),
                blocks: vec![block],
                ..Lane::default()
            });
            self.end = self.end.max(to);
        }
        match self.legend.iter_mut().find(|(ink, _)| *ink == Ink::Rose) {
            _ if forecasts.is_empty() => {}
            Some((_, meaning)) => *meaning += &format!(" / {MEANING}"),
            None => self.legend.push((Ink::Rose, MEANING.to_owned())),
        }
    }
}

fn label(action: &ActionTaken) -> String {
    let is_told_by_object = action.value.is_empty() || action.object.starts_with("node-");
    let what = if is_told_by_object {
        &action.object
    } else {
        &action.value
    };
    let refused = action
        .refused
        .as_ref()
        .map(|word| format!(": {word}"))
        .unwrap_or_default();
    format!("{} {what}{refused}", action.action)
}
