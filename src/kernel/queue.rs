//! The event queue: one deadline for each owner, in a heap that knows where each owner sits.

use super::Time;

/// A deadline. Deadlines fire in the order of these fields, never in the order in which they were set.
#[derive(Clone, Copy, Debug)]
pub struct Due {
    /// When it fires.
    pub time: Time,
    /// Of two at one time, the lower rank fires first.
    pub rank: u32,
    /// Whose it is. Each owner has at most one.
    pub owner: u32,
}

impl Due {
    /// One number in the same order, which compares without a branch.
    fn key(self) -> i128 {
        i128::from(self.time.millis()) << 64 | i128::from(self.rank) << 32 | i128::from(self.owner)
    }
}

const ABSENT: u32 = u32::MAX;

/// Moving a deadline costs O(log n) and leaves no stale entry, so memory follows the owners that are awake.
#[derive(Default)]
pub struct Queue {
    heap: Vec<Due>,
    positions: Vec<u32>,
}

impl Queue {
    /// The earliest deadline, if it is not after `end`. What is due exactly at the end still fires.
    pub fn first(&self, end: Time) -> Option<Due> {
        self.heap.first().copied().filter(|due| due.time <= end)
    }

    /// Replaces the owner's deadline.
    pub fn set(&mut self, due: Due) {
        let owner = due.owner as usize;
        if owner >= self.positions.len() {
            self.positions.resize(owner + 1, ABSENT);
        }
        match self.positions[owner] {
            ABSENT => {
                self.heap.push(due);
                self.settle(self.heap.len() - 1, due);
            }
            position => self.settle(position as usize, due),
        }
    }

    /// Removes the owner's deadline, if it has one.
    pub fn clear(&mut self, owner: u32) {
        let Some(position) = self.positions.get_mut(owner as usize) else {
            return;
        };
        let position = std::mem::replace(position, ABSENT);
        if position != ABSENT {
            self.heap.swap_remove(position as usize);
            if let Some(&moved) = self.heap.get(position as usize) {
                self.settle(position as usize, moved);
            }
        }
    }

    fn settle(&mut self, mut position: usize, due: Due) {
        while position > 0 && due.key() < self.heap[(position - 1) / 2].key() {
            self.place(position, self.heap[(position - 1) / 2]);
            position = (position - 1) / 2;
        }
        loop {
            let mut child = 2 * position + 1;
            if child + 1 < self.heap.len() {
                child += usize::from(self.heap[child + 1].key() < self.heap[child].key());
            }
            if child >= self.heap.len() || due.key() <= self.heap[child].key() {
                return self.place(position, due);
            }
            self.place(position, self.heap[child]);
            position = child;
        }
    }

    fn place(&mut self, position: usize, due: Due) {
        self.heap[position] = due;
        self.positions[due.owner as usize] = position as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::{Due, Queue, Time};

    fn drain(dues: &[(i64, u32, u32)], end: i64) -> Vec<u32> {
        let mut queue = Queue::default();
        for &(millis, rank, owner) in dues {
            queue.set(Due {
                time: Time::ms(millis),
                rank,
                owner,
            });
        }
        std::iter::from_fn(|| {
            let due = queue.first(Time::ms(end))?;
            queue.clear(due.owner);
            Some(due.owner)
        })
        .collect()
    }

    #[test]
    fn ties_go_by_kind_then_owner_whatever_the_insertion_order() {
        let mut dues = [(5, 1, 0), (5, 0, 3), (5, 0, 2), (4, 9, 4), (6, 0, 1)];
        for _ in 0..dues.len() {
            dues.rotate_left(1);
            assert_eq!(drain(&dues, 9), [4, 2, 3, 0, 1]);
        }
    }

    #[test]
    fn what_is_due_at_the_end_fires_and_nothing_later() {
        assert_eq!(drain(&[(10, 0, 0), (11, 0, 1)], 10), [0]);
    }

    #[test]
    fn a_new_deadline_replaces_the_old() {
        assert_eq!(
            drain(
                &[(1, 0, 0), (2, 0, 1), (3, 0, 2), (4, 0, 0), (i64::MAX, 0, 1)],
                9
            ),
            [2, 0]
        );
    }
}
