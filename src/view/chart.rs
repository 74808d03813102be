//! One or two traces on one time axis, with their titles, legend and caption.

use std::collections::BTreeMap;

use serde::Serialize;

use super::differences::differences;
use super::lanes::Lanes;
pub use super::lanes::{Block, Ink, Lane};
use crate::kernel::Time;
use crate::trace::{Header, Timeline};

/// One input of a picture.
pub struct Side<'a> {
    pub name: &'a str,
    pub header: &'a Header,
    pub timeline: &'a Timeline,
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
    pub end: Time,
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

impl Chart {
    pub fn new(sides: &[Side<'_>], room: Room) -> Chart {
        let (mut legend, mut panels, mut caption) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (side, letter) in sides.iter().zip(["A", "B"]) {
            let (end, most_containers) =
                (side.end.max(Time::SECOND), room.containers / sides.len());
            let mut lanes = Lanes {
                lanes: Vec::new(),
                legend: &mut legend,
                notes: Vec::new(),
                end,
                most_containers,
                most_blocks: room.blocks,
            };
            lanes.add(side.timeline, side.header);
            let actions = side.timeline.actions.iter().map(|(at, action)| {
                let refused = action
                    .refused
                    .as_ref()
                    .map(|word| format!(": {word}"))
                    .unwrap_or_default();
                (
                    *at,
                    format!(
                        "{} {}{refused}",
                        action.action,
                        if action.value.is_empty() || action.object.starts_with("node-") {
                            &action.object
                        } else {
                            &action.value
                        }
                    ),
                )
            });
            let title = if sides.len() > 1 {
                format!("{letter}: {}", side.name)
            } else {
                String::new()
            };
            panels.push(Panel {
                title,
                end,
                lanes: lanes.lanes,
                actions: actions.collect(),
            });

            let (header, provenance) = (side.header, side.header.provenance());
            let assumed = header
                .assumptions
                .iter()
                .map(|assumption| format!("Assumed of {assumption}."));
            let made = if header.is_recording() {
                "Recorded on a real cluster.".to_owned()
            } else {
                format!("Simulated: {provenance}.")
            };
            caption.push(
                std::iter::once(made)
                    .chain(assumed)
                    .chain(lanes.notes)
                    .collect::<Vec<_>>(),
            );
        }
        let (first, title) = (
            &sides[0],
            sides
                .iter()
                .map(|side| side.name)
                .collect::<Vec<_>>()
                .join(" vs. "),
        );
        let (subtitle, caption) = match (&sides[1..], &caption[..]) {
            ([second], [ours, theirs]) => (differences([first, second]), merge(ours, theirs)),
            _ => (first.header.description.clone(), caption.concat()),
        };
        let legend = legend
            .into_iter()
            .map(|(ink, meanings)| (ink, meanings.join(" / ")))
            .collect();
        Chart {
            title,
            subtitle,
            end: panels
                .iter()
                .map(|panel| panel.end)
                .max()
                .unwrap_or(Time::SECOND),
            panels,
            legend,
            caption,
        }
    }

    /// Round moments on the axis, no more than `most` of them.
    pub fn ticks(&self, most: i64) -> Vec<(Time, String)> {
        const STEPS: [i64; 21] = [
            1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
            86_400, 172_800, 604_800, 2_592_000,
        ];
        let step = Time::secs(
            STEPS
                .into_iter()
                .find(|step| self.end.whole_secs() / step < most)
                .unwrap_or(7_776_000),
        );
        (0..=self.end.millis() / step.millis())
            .map(|index| (step * index, (step * index).to_string()))
            .collect()
    }
}

/// What holds for one side only is marked with its letter.
fn merge(ours: &[String], theirs: &[String]) -> Vec<String> {
    let own = |letter: &str, lines: &[String], others: &[String]| -> Vec<String> {
        lines
            .iter()
            .filter(|line| !others.contains(line))
            .map(|line| format!("{letter}: {line}"))
            .collect()
    };
    [
        own("A", ours, theirs),
        own("B", theirs, ours),
        ours.iter()
            .filter(|line| theirs.contains(line))
            .cloned()
            .collect(),
    ]
    .concat()
}
