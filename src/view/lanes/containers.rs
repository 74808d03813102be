//! A lane for each container or, where those are too many, a stacked one for each workload.

use std::collections::BTreeMap;

use super::{Block, COLUMNS, Ink, Lane, Lanes, MOST_OF_A_KIND, sum};
use crate::kernel::Time;
use crate::spec::Word;
use crate::trace::{Band, ContainerLine, Header, PodLine, Timeline};

impl Lanes<'_> {
    pub(super) fn containers(&mut self, timeline: &Timeline, header: &Header) {
        let lines =
            || {
                timeline.pods.iter().enumerate().flat_map(|(index, pod)| {
                    pod.containers.iter().map(move |line| (index, pod, line))
                })
            };
        if lines().count() <= self.most_containers {
            return lines().for_each(|(index, pod, line)| self.container(index, pod, line));
        }
        let mut groups: BTreeMap<&str, Vec<(&PodLine, &ContainerLine)>> = BTreeMap::new();
        for (_, pod, line) in lines() {
            let owner = pod
                .spec
                .and_then(|spec| header.specs.get(spec))
                .filter(|_| header.specs.len() <= 4 * MOST_OF_A_KIND);
            groups
                .entry(owner.map_or("all", |spec| &spec.id.name))
                .or_default()
                .push((pod, line));
        }
        for (name, group) in groups {
            let (blocks, most) = self.shares(&group);
            let kills = self.thinned(
                group
                    .iter()
                    .flat_map(|(_, line)| &line.runs)
                    .filter_map(|run| run.killed),
            );
            let failed = self.thinned(
                group
                    .iter()
                    .flat_map(|(_, line)| line.failed_checks.iter().copied()),
            );
            let scale = Some(("0".to_owned(), most.to_string()));
            self.lanes.push(Lane {
                label: format!("{name} containers"),
                blocks,
                scale,
                kills,
                failed,
                has_marks: true,
                ..Lane::default()
            });
        }
    }

    fn container(&mut self, index: usize, pod: &PodLine, line: &ContainerLine) {
        let end = pod.gone.unwrap_or(self.end).min(self.end);
        let blocks = if line.bands.changes().len() > self.most_blocks {
            self.shares(&[(pod, line)]).0
        } else {
            let blocks = line.bands.spans(end).map(|(from, to, &band)| {
                // A wait that the end cuts short has no length yet.
                let label = if band == Band::BackOff && to < end {
                    (to - from + Time::ms(500)).floor(Time::SECOND).to_string()
                } else {
                    String::new()
                };
                Block(
                    from,
                    to,
                    self.explain(Ink::of(band), band.name()),
                    0,
                    1000,
                    label,
                )
            });
            blocks.collect()
        };
        let label = if pod.containers.len() > 1 {
            format!("{}/{}", pod.pod.name, line.name)
        } else {
            pod.pod.name.clone()
        };
        let (failed, kills) = (
            self.thinned(line.failed_checks.iter().copied()),
            self.thinned(line.runs.iter().filter_map(|run| run.killed)),
        );
        self.lanes.push(Lane {
            label,
            pod: Some(index),
            blocks,
            failed,
            kills,
            has_marks: true,
            ..Lane::default()
        });
    }

    /// How many containers are in each state, stacked; and the most that there are at once.
    fn shares(&mut self, group: &[(&PodLine, &ContainerLine)]) -> (Vec<Block>, u128) {
        const STACKED: [Band; 7] = [
            Band::Ready,
            Band::NotUp,
            Band::Unready,
            Band::Starting,
            Band::Killing,
            Band::BackOff,
            Band::Exited,
        ];
        let layers = STACKED.map(|band| {
            let spans = group.iter().flat_map(|(pod, line)| {
                line.bands.spans(pod.gone.unwrap_or(self.end).min(self.end))
            });
            let edges = spans
                .filter(|span| *span.2 == band)
                .flat_map(|(from, to, _)| [(from, 1), (to, -1)]);
            self.columns(
                sum(edges)
                    .spans(self.end)
                    .map(|(from, to, &count)| (from, to, count)),
            )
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
            let (from, to) = (width * column, (width * (column + 1)).min(self.end));
            let (height, mut below) = (
                |sum: u128| {
                    (sum * 1000 / (most * (to - from).millis().max(1) as u128)).min(1000) as u16
                },
                0,
            );
            for (band, sum) in STACKED
                .into_iter()
                .zip(&layers)
                .map(|(band, layer)| (band, layer.1[column as usize]))
                .filter(|layer| layer.1 > 0)
            {
                blocks.push(Block(
                    from,
                    to,
                    self.explain(Ink::of(band), band.name()),
                    height(below),
                    height(below + sum),
                    String::new(),
                ));
                below += sum;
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
