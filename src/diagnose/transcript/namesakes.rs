//! Tells a pod from an earlier one of its name.

use super::listings::{CLOCK_SLACK, Listings};
use super::{Listed, Named};
use crate::kernel::Time;
use crate::trace::{Text, generated_name};

impl Listings {
    /// Gives each later pod a number of its own.
    pub(super) fn number_namesakes(
        &mut self,
        rows: &mut [Listed],
        pods: &mut Vec<Named>,
        statuses: &[Text],
    ) {
        // By name: the last row, its listing, and whether a watch has shown that the pod may go.
        let mut last: Vec<Option<(Listed, usize, bool)>> = vec![None; pods.len()];
        for (number, listing) in self.all.iter().enumerate() {
            for place in listing.rows.clone() {
                let row = &mut rows[place];
                let name = row.pod as usize;
                let status = &*statuses[row.status as usize];
                let mut may_go = row.is_deleted || status == "Terminating";
                if let Some((before, listed_in, might_go)) = last[name] {
                    row.pod = before.pod;
                    let elapsed = row
                        .clock
                        .zip(before.clock)
                        .map_or(Time::ZERO, |(now, then)| now - then - CLOCK_SLACK * 2);
                    let is_younger = row.age.zip(before.age).is_some_and(|(now, then)| {
                        self.span_of(now).max < self.span_of(then).min + elapsed.max(Time::ZERO)
                    });
                    let is_reborn = might_go && status == "Pending";
                    let could_be_new = (might_go || listed_in != number || status == "Pending")
                        && !generated_name(&pods[name].id.name).is_unique;
                    if before.is_deleted || could_be_new && (is_younger || is_reborn) {
                        self.replaced.push((before.pod, place as u32));
                        row.pod = pods.len() as u32;
                        pods.push(Named {
                            node: None,
                            ..pods[name].clone()
                        });
                    } else {
                        may_go |= might_go;
                    }
                }
                last[name] = Some((*row, number, may_go));
            }
        }
    }
}
