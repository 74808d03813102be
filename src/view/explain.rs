//! `explain`: a run as a short story, or why things are as they are at one moment.

use std::collections::BTreeMap;

use super::chain::Chain;
use super::drains::waits;
use super::get::pod_cells;
use super::live::all_at;
use super::story::{Beat, PodStory, Story};
use super::summary::assumed;
use super::table::hanging;
use super::why::Why;
use crate::kernel::{Fingerprint, Time};
use crate::spec::{plural, printable};
use crate::trace::{ClusterState, Header, Of, Record, Row, Sink};

/// More than the longest wait.
pub const LOOK_AHEAD: Time = Time::secs(11 * 60);
const LONGEST_CYCLE: usize = 24;
const MOST_PODS_OF_A_WORKLOAD: usize = 4;

/// A story's shape, the story, and how many more pods have that shape.
type Told<'a> = (Fingerprint, &'a PodStory, u64);

pub struct Explain<'a> {
    header: &'a Header,
    of: &'a Of,
    at: Option<Time>,
    story: Story,
    chain: Chain,
    state: ClusterState,
    /// The pods at the moment, once it has passed, each with its story.
    moment: Option<Vec<(Row, usize, Why)>>,
    /// What is being waited for around them at that moment.
    waits: Vec<String>,
}

/// All that there is to tell, before it is folded into paragraphs.
#[cfg(feature = "cli")]
pub struct Account<'a> {
    pub around: &'a [Beat],
    pub waits: Vec<String>,
    /// Each with its troubles or, at a moment, with why it is as it is.
    pub pods: Vec<(&'a PodStory, Vec<String>)>,
}

impl Sink for Explain<'_> {
    fn record(&mut self, record: Record) {
        if self.at.is_some_and(|at| record.t > at) {
            self.capture();
        }
        self.story.note(&record);
        self.chain.note(&record);
        self.state.apply(record);
    }
}

impl<'a> Explain<'a> {
    pub fn new(header: &'a Header, of: &'a Of, at: Option<Time>) -> Self {
        Explain {
            header,
            of,
            at,
            story: Story::new(header),
            chain: Chain::default(),
            state: ClusterState::default(),
            moment: None,
            waits: Vec::new(),
        }
    }

    fn capture(&mut self) {
        if self.moment.is_none() {
            self.waits = waits(&self.state);
        }
        let (story, state) = (&self.story, &self.state);
        self.moment.get_or_insert_with(|| {
            let rows = self.of.rows(state, self.header).into_iter();
            rows.filter_map(|row| {
                story
                    .story_of(&row.pod)
                    .map(|pod_story| (row.clone(), pod_story, story.stories[pod_story].why.clone()))
            })
            .collect()
        });
    }

    pub fn finish(mut self, end: Time) -> String {
        self.story.finish(end);
        let body = match self.at {
            Some(at) => self.moment(at, end),
            None => self.chain.text() + &self.whole(),
        };
        format!(
            "{body}({})\n{}",
            self.header.provenance(),
            assumed(self.header)
        )
    }

    #[cfg(feature = "cli")]
    pub fn account(&mut self, end: Time) -> Account<'_> {
        self.story.finish(end);
        self.capture();
        let pods = match self.at {
            Some(at) => {
                let each = self.moment.iter().flatten().map(|(row, story, why)| {
                    (&self.story.stories[*story], self.why_lines(row, why, at))
                });
                each.collect()
            }
            None => self
                .chosen()
                .map(|story| (story, story.troubles.sentences(&story.why)))
                .collect(),
        };
        Account {
            around: &self.story.world,
            waits: self.waits.clone(),
            pods,
        }
    }

    /// The stories that were asked for.
    fn chosen(&self) -> impl Iterator<Item = &PodStory> {
        self.story.stories.iter().filter(|story| {
            self.of.includes_pod(
                &story.pod.namespace,
                &story.pod.name,
                story.spec,
                self.header,
            )
        })
    }

    fn why_lines(&self, row: &Row, why: &Why, at: Time) -> Vec<String> {
        let workload = row.spec.and_then(|spec| self.header.specs.get(spec));
        all_at(
            &why.lines(row, workload.map(|workload| &workload.pod), at),
            at,
        )
    }

    fn moment(&mut self, at: Time, end: Time) -> String {
        self.capture();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for pod in self.moment.iter().flatten() {
            groups
                .entry((pod.0.spec, &pod.0.status, pod.0.ready.ready))
                .or_default()
                .push(pod);
        }
        let mut text = if groups.is_empty() {
            format!("At {at} there is no such pod.\n\n")
        } else {
            String::new()
        };
        for group in groups.values() {
            let (row, pod_story, why) = group[0];
            let cells = all_at(&pod_cells(row, false), at);
            text += &printable(&format!(
                "At {at}, pod/{} is {} {}, with RESTARTS {}.",
                cells[0], cells[1], cells[2], cells[3]
            ));
            text += "\n";
            text.extend(
                self.why_lines(row, why, at)
                    .iter()
                    .map(|line| hanging("  ", line)),
            );
            let mut past = self.story.stories[*pod_story]
                .beats
                .iter()
                .rev()
                .filter(|beat| beat.t <= at);
            if row.node.is_none()
                && !self.header.is_recording()
                && let Some(last) = past.next()
            {
                text += &hanging("  ", &format!("The scheduler says: {}", last.text));
            }
            let coming: Vec<&Beat> = self.story.stories[*pod_story]
                .beats
                .iter()
                .filter(|beat| beat.t > at)
                .take(3)
                .collect();
            text += &if coming.is_empty() {
                format!(
                    "Nothing more happens to it up to {}.\n",
                    end.max(at).rounded()
                )
            } else {
                "Next:\n".to_owned()
            };
            text.extend(coming.into_iter().map(told));
            text.extend((group.len() > 1).then(|| {
                format!(
                    "{} in the same state.\n",
                    plural(group.len() as u64 - 1, "more pod")
                )
            }));
            text += "\n";
        }
        text.extend(self.waits.iter().map(|line| hanging("", line)));
        text
    }

    fn whole(&self) -> String {
        let mut text = if self.story.world.is_empty() {
            String::new()
        } else {
            let waits: String = waits(&self.state)
                .iter()
                .map(|line| hanging("  In the end, ", line))
                .collect();
            format!("Around the pods\n{}{waits}\n", fold(&self.story.world))
        };
        let mut workloads: BTreeMap<Option<usize>, (Vec<Told<'_>>, u64)> = BTreeMap::new();
        for pod_story in self.chosen() {
            let shape = pod_story
                .beats
                .iter()
                .fold(Fingerprint::default(), |shape, beat| shape.and(beat.shape));
            let (told, untold) = workloads.entry(pod_story.spec).or_default();
            match told.iter().position(|other| other.0 == shape) {
                Some(same) => told[same].2 += 1,
                None if told.len() < MOST_PODS_OF_A_WORKLOAD => told.push((shape, pod_story, 0)),
                None => *untold += 1,
            }
        }
        text.extend(workloads.is_empty().then_some("There is no such pod.\n\n"));
        for (told, untold) in workloads.values() {
            for (_, pod_story, alike) in told {
                let others = if *alike > 0 {
                    format!(", and {} like it", plural(*alike, "more pod"))
                } else {
                    String::new()
                };
                let troubles = pod_story.troubles.sentences(&pod_story.why);
                let lead: String = troubles.iter().map(|line| hanging("  ", line)).collect();
                text += &format!(
                    "pod/{}{others}\n{lead}{}\n",
                    printable(&pod_story.pod.name),
                    fold(&pod_story.beats)
                );
            }
            text.extend((*untold > 0).then(|| {
                format!(
                    "{} not told; --of pod/NAME picks one.\n\n",
                    plural(*untold, "more pod")
                )
            }));
        }
        text
    }
}

fn told(beat: &Beat) -> String {
    hanging(&format!("  {:>9}  ", beat.t.rounded()), &beat.text)
}

/// Tells a cycle once, and then how often it repeats.
fn fold(mut beats: &[Beat]) -> String {
    let mut text = String::new();
    while !beats.is_empty() {
        let repeated = |length: usize| {
            beats
                .iter()
                .zip(&beats[length..])
                .take_while(|(one, other)| one.shape == other.shape)
                .count()
        };
        let cycles =
            (1..=LONGEST_CYCLE.min(beats.len() / 2)).map(|length| (length, repeated(length)));
        let best = cycles
            .filter(|&(length, repeated)| repeated >= length.max(3))
            .min_by_key(|&(length, repeated)| (std::cmp::Reverse(length + repeated), length));
        let (length, repeated) = best.unwrap_or((1, 0));
        text.extend(beats[..length].iter().map(told));
        if let times @ 1.. = repeated / length {
            let (every, last) = (
                Time::ms((beats[times * length].t - beats[0].t).millis() / times as i64),
                beats[length + repeated - 1].t,
            );
            let lines = if length == 1 {
                "The last step comes".to_owned()
            } else {
                format!("The last {length} steps come")
            };
            let part = if repeated % length > 0 {
                " and begin again"
            } else {
                ""
            };
            let about = (every + Time::ms(500)).floor(Time::SECOND);
            text += &hanging(
                "        ...  ",
                &format!(
                    "{lines} round {}{part}, about every {about}, until {}.",
                    plural(times as u64, "more time"),
                    last.rounded()
                ),
            );
        }
        beats = &beats[length + repeated..];
    }
    text
}
