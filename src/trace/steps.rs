//! A value over time.

use crate::kernel::Time;

/// A value that holds from each time until the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Steps<T>(Vec<(Time, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Steps(Vec::new())
    }
}

impl<T: PartialEq> Steps<T> {
    pub fn starting(now: Time, value: T) -> Self {
        Steps(vec![(now, value)])
    }

    /// A value that does not outlast its instant leaves no step, nor does one that was set ahead.
    pub fn set(&mut self, now: Time, value: T) {
        while self.0.pop_if(|(since, _)| *since >= now).is_some() {}
        if self.last() != Some(&value) {
            self.0.push((now, value));
        }
    }

    /// If the last value is `old`, it has been `new` all along.
    pub fn revise_last(&mut self, old: T, new: T) {
        if let Some((since, _)) = self.0.pop_if(|(_, last)| *last == old) {
            self.set(since, new);
        }
    }

    pub fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    /// The value that holds at that moment, if any does yet.
    pub fn at(&self, now: Time) -> Option<&T> {
        self.during(now, now).first().map(|(_, value)| value)
    }

    /// Each value that holds at some moment from `from` to `to`, with its start.
    pub fn during(&self, from: Time, to: Time) -> &[(Time, T)] {
        let begun_by = |now: Time| self.0.partition_point(|(since, _)| *since <= now);
        &self.0[begun_by(from).saturating_sub(1)..begun_by(to.max(from))]
    }

    /// Each value with its start.
    pub fn changes(&self) -> &[(Time, T)] {
        &self.0
    }

    /// Each value with its start and its end.
    pub fn spans(&self, end: Time) -> impl Iterator<Item = (Time, Time, &T)> {
        let ends = self.0.iter().skip(1).map(|(next, _)| *next).chain([end]);
        let spans = self.0.iter().zip(ends);
        spans
            .map(move |((from, value), to)| (*from, to.min(end), value))
            .filter(|(from, to, _)| from < to)
    }
}
