//! A lane for each container or, where those are too many, a stacked one for each workload.

use std::collections::{BTreeMap, BTreeSet};

use super::totals::changes;
use super::{Block, COLUMNS, Ink, Lane, Lanes, MOST_OF_A_KIND};
use crate::kernel::Time;
use crate::spec::Word;
use crate::trace::{Band, ContainerLine, Header, PodLine, Timeline, generated_name};

/// Several workloads get a lane each as soon as their containers are this part of the most.
const SHARE_FOR_SEVERAL: usize = 3;
/// The height of the strip that shows when a row may have come.
const DOUBT_HEIGHT: u16 = 180;

/// From the bottom of a stacked lane.
const STACKED: [Band; 13] = [
    Band::Ready,
    Band::NotUp,
    Band::PreStop,
    Band::Running,
    Band::Unready,
    Band::Starting,
    Band::Pending,
    Band::Terminating,
    Band::Killing,
    Band::BackOff,
    Band::Exited,
    Band::Other,
    Band::Unknown,
];

type Member<'a> = (&'a PodLine, &'a ContainerLine);

/// A pod of a recording has only its name to tell its workload by.
fn workload_of<'a>(pod: &'a PodLine, header: &'a Header) -> &'a str {
    match pod.spec.and_then(|spec| header.specs.get(spec)) {
        Some(spec) => &spec.id.name,
        None => generated_name(&pod.pod.name).workload,
    }
}

/// When RESTARTS rose, for a pod whose runs are not known.
fn restarts_of(pod: &PodLine) -> impl Iterator<Item = Time> {
    let rises = changes(&pod.restarts, |count| (*count).into()).skip(1);
    let shown = rises.filter(|rise| rise.1 > 0 && pod.containers.is_empty());
    shown.map(|(time, _)| time)
}

impl Lanes<'_> {
    pub(super) fn containers(&mut self, timeline: &Timeline, header: &Header) {
        let is_in_view = |pod: &PodLine| {
            pod.created <= self.end
                && pod
                    .gone
                    .is_none_or(|gone| gone > self.start.max(pod.created))
        };
        let all = timeline.pods.iter().enumerate();
        let pods: Vec<(usize, &PodLine)> = all.filter(|(_, pod)| is_in_view(pod)).collect();
        let mut groups: BTreeMap<&str, Vec<Member<'_>>> = BTreeMap::new();
        for (_, pod) in &pods {
            let group = groups.entry(workload_of(pod, header)).or_default();
            group.extend(pod.lines().iter().map(|line| (*pod, line)));
        }
        let has_several = groups.len() > MOST_OF_A_KIND / 2 && groups.len() < pods.len();
        let most = self.most_containers / if has_several { SHARE_FOR_SEVERAL } else { 1 };
        if groups.values().map(Vec::len).sum::<usize>() <= most {
            return self.each_container(&pods, !timeline.nodes.is_empty());
        }
        if groups.len() > 4 * MOST_OF_A_KIND {
            groups = BTreeMap::from([("all", groups.into_values().flatten().collect())]);
        }
        let unit = if header.is_transcript() {
            "pods"
        } else {
            "containers"
        };
        for (name, group) in groups {
            let (blocks, most) = self.shares(&group);
            let lane = Lane {
                label: format!("{name} {unit}"),
                blocks,
                scale: Some(("0".to_owned(), most.to_string())),
                ..self.marks(&group)
            };
            self.lanes.push(lane);
        }
    }

    fn each_container(&mut self, pods: &[(usize, &PodLine)], do_nodes_matter: bool) {
        let count = |of: fn(&PodLine) -> Option<&str>| {
            let distinct: BTreeSet<&str> = pods.iter().filter_map(|(_, pod)| of(pod)).collect();
            distinct.len()
        };
        let names_namespace = count(|pod| Some(&pod.pod.namespace)) > 1;
        let names_node = do_nodes_matter || count(|pod| pod.node.as_deref()) > 1;
        for &(index, pod) in pods {
            for line in pod.lines() {
                let mut label = generated_name(&pod.pod.name).without_hash();
                if names_namespace {
                    label = format!("{}/{label}", pod.pod.namespace);
                }
                if pod.containers.len() > 1 {
                    label = format!("{label}/{}", line.name);
                }
                if let Some(node) = pod.node.as_ref().filter(|_| names_node) {
                    label = format!("{label} on {}", node.split('.').next().unwrap_or(node));
                }
                let lane = Lane {
                    label,
                    pod: Some(index),
                    blocks: self.blocks(pod, line),
                    ..self.marks(&[(pod, line)])
                };
                self.lanes.push(lane);
            }
        }
    }

    /// A lane with nothing else in it yet.
    fn marks(&self, group: &[Member<'_>]) -> Lane {
        let of = |times: fn(&ContainerLine) -> &Vec<Time>| {
            self.thinned(group.iter().flat_map(|(_, line)| times(line)))
        };
        let restarts: Vec<Time> = group.iter().flat_map(|(pod, _)| restarts_of(pod)).collect();
        Lane {
            failed: of(|line| &line.failed_checks),
            unready: of(|line| &line.failed_readiness),
            kills: of(|line| &line.kills),
            crashes: of(|line| &line.crashes),
            oom_kills: of(|line| &line.oom_kills),
            faults: of(|line| &line.faults),
            restarts: self.thinned(&restarts),
            has_marks: true,
            ..Lane::default()
        }
    }

    fn blocks(&mut self, pod: &PodLine, line: &ContainerLine) -> Vec<Block> {
        let end = pod.gone.unwrap_or(self.end).min(self.end);
        if line.bands.during(self.start, end).len() > self.most_blocks {
            return self.shares(&[(pod, line)]).0;
        }
        let mut blocks: Vec<Block> = Vec::new();
        for (from, to, &band) in line.bands.spans(end) {
            let label = match pod.statuses.during(from, to - Time::MILLISECOND) {
                [(_, status)] if band != Band::Unknown => status.to_string(),
                // A wait that the end cuts short has no length yet.
                [] if band == Band::BackOff && to < end => {
                    (to - from + Time::ms(500)).floor(Time::SECOND).to_string()
                }
                _ => String::new(),
            };
            let shown = match band {
                Band::Unknown => self.narrowed(from, to),
                _ => self.clipped(from, to),
            };
            let Some((mut from, to)) = shown else {
                continue;
            };
            // What was seen at either end of a gap gets the room that the gap has left.
            match blocks.last_mut() {
                Some(last) if band == Band::Unknown => last.1 = from,
                Some(last) if last.2 == Ink::Blank => from = last.1,
                Some(last) if last.1 < from => {
                    from = (last.1 + from) / 2;
                    last.1 = from;
                }
                _ => {}
            }
            let ink = self.explain(Ink::of(band), band.name());
            blocks.push(Block(from, to, ink, 0, 1000, label));
        }
        for &(from, to) in &pod.doubts {
            let is_wide = |(from, to): &(Time, Time)| (*to - *from) * 100 > self.length();
            if let Some((from, to)) = self.clipped(from, to.min(end)).filter(is_wide) {
                let ink = self.explain(Ink::Doubt, "a row came at some time in here");
                blocks.push(Block(from, to, ink, 0, DOUBT_HEIGHT, String::new()));
            }
        }
        blocks
    }

    /// How many containers are in each state, stacked; and the most that there are at once.
    fn shares(&mut self, group: &[Member<'_>]) -> (Vec<Block>, u128) {
        let layers = STACKED.map(|band| {
            let spans = group.iter().flat_map(|(pod, line)| {
                line.bands.spans(pod.gone.unwrap_or(self.end).min(self.end))
            });
            let own = spans.filter(|span| *span.2 == band);
            self.columns(own.map(|(from, to, _)| (from, to, 1)))
        });
        let width = layers[0].0;
        let totals = (0..COLUMNS as usize)
            .map(|column| layers.iter().map(|layer| layer.1[column]).sum::<u128>());
        let most = totals
            .max()
            .unwrap_or(0)
            .div_ceil(width.millis() as u128)
            .max(1);
        let mut blocks = Vec::new();
        for column in 0..COLUMNS {
            let from = self.start + width * column;
            let to = (from + width).min(self.end);
            let whole = most * (to - from).millis().max(1) as u128;
            let height = |sum: u128| (sum * 1000 / whole).min(1000) as u16;
            let mut below = 0;
            for (band, (_, sums)) in STACKED.into_iter().zip(&layers) {
                let above = below + sums[column as usize];
                if above > below {
                    let ink = self.explain(Ink::of(band), band.name());
                    blocks.push(Block(
                        from,
                        to,
                        ink,
                        height(below),
                        height(above),
                        String::new(),
                    ));
                }
                below = above;
            }
        }
        let note = format!(
            "Stacked lanes show the share of each state in steps of {}.",
            width.rounded().max(Time::ms(100))
        );
        self.notes
            .extend((!self.notes.contains(&note)).then_some(note));
        (blocks, most)
    }
}
