//! The event queue: one deadline for each owner, in a heap that knows where each owner sits.

use std::hint::select_unpredictable;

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

    fn of_key(key: i128) -> Due {
        Due {
            time: Time::ms((key >> 64) as i64),
            rank: (key >> 32) as u32,
            owner: key as u32,
        }
    }
}

const ABSENT: u32 = u32::MAX;
/// Four keys fill a cache line, and make the heap half as deep as two would.
const CHILDREN: usize = 4;

/// Moving a deadline costs O(log n) and leaves no stale entry, so memory follows the owners that are awake.
#[derive(Default)]
pub struct Queue {
    /// The [`Due::key`] of each entry.
    heap: Vec<i128>,
    positions: Vec<u32>,
}

impl Queue {
    /// The earliest deadline, if it is not after `end`. What is due exactly at the end still fires.
    pub fn first(&self, end: Time) -> Option<Due> {
        let first = Due::of_key(*self.heap.first()?);
        (first.time <= end).then_some(first)
    }

    /// Replaces the owner's deadline.
    #[inline(always)]
    pub fn set(&mut self, due: Due) {
        let key = due.key();
        match self.positions.get(due.owner as usize) {
            None | Some(&ABSENT) => self.push(key),
            Some(_) if self.heap.len() == 1 => self.heap[0] = key,
            Some(&position) => self.settle(position as usize, key),
        }
    }

    #[inline(never)]
    fn push(&mut self, key: i128) {
        let owner = Due::of_key(key).owner as usize;
        if owner >= self.positions.len() {
            self.positions.resize(owner + 1, ABSENT);
        }
        self.heap.push(key);
        self.settle(self.heap.len() - 1, key);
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

    #[inline(never)]
    fn settle(&mut self, mut position: usize, key: i128) {
        while position > 0 && key < self.heap[(position - 1) / CHILDREN] {
            let parent = (position - 1) / CHILDREN;
            self.place(position, self.heap[parent]);
            position = parent;
        }
        while let Some(child) = self.least_child(position)
            && self.heap[child] < key
        {
            self.place(position, self.heap[child]);
            position = child;
        }
        self.place(position, key);
    }

    fn least_child(&self, parent: usize) -> Option<usize> {
        let first = CHILDREN * parent + 1;
        let rest = self.heap.get(first..)?;
        let Some(children) = rest.first_chunk::<CHILDREN>() else {
            return (first..self.heap.len()).min_by_key(|&child| self.heap[child]);
        };
        // No processor can foresee which is least, so this has no branch.
        let left = usize::from(children[1] < children[0]);
        let right = 2 + usize::from(children[3] < children[2]);
        Some(first + select_unpredictable(children[right] < children[left], right, left))
    }

    fn place(&mut self, position: usize, key: i128) {
        self.heap[position] = key;
        self.positions[Due::of_key(key).owner as usize] = position as u32;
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
    fn many_deadlines_fire_in_order_after_they_have_moved() {
        let scattered =
            |step: u32| (0..100).map(move |owner| (i64::from(owner * step % 101), 0, owner));
        let dues: Vec<_> = scattered(37).chain(scattered(59)).collect();
        let mut expected: Vec<u32> = (0..100).collect();
        expected.sort_by_key(|owner| owner * 59 % 101);
        assert_eq!(drain(&dues, 101), expected);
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
