//! The names of moments on a chart's axis.

use super::chart::Chart;
use crate::kernel::Time;
use crate::trace::A_DAY;

impl Chart {
    /// A moment as the axis has it.
    pub(super) fn name_of(&self, time: Time) -> String {
        match self.clock {
            Some(clock) => clock.plus(time).format("%T"),
            None => time.floor(Time::SECOND).to_string(),
        }
    }

    /// Round moments on the axis, no more than `most` of them.
    pub fn ticks(&self, most: i64) -> Vec<(Time, String)> {
        const STEPS: [i64; 21] = [
            1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
            86_400, 172_800, 604_800, 2_592_000,
        ];
        let length = self.end - self.start;
        let step = STEPS
            .into_iter()
            .find(|step| length.whole_secs() / step < most);
        let step = Time::secs(step.unwrap_or(7_776_000));
        let anchor = Time::ZERO - self.clock.map_or(Time::ZERO, |clock| clock.seconds);
        let first = self.start.next_on(anchor, step);
        let name = |time: Time| match self.clock.map(|clock| clock.plus(time)) {
            None => time.to_string(),
            Some(wall) if step < Time::secs(60) => wall.format("%T"),
            Some(wall) if wall.has_date && wall.seconds == wall.seconds.floor(A_DAY) => {
                wall.format("%b %-d")
            }
            Some(wall) if step >= A_DAY => {
                format!("day {}", 1 + wall.seconds.millis() / A_DAY.millis())
            }
            Some(wall) => wall.format("%R"),
        };
        let times = (0..).map(|index| first + step * index);
        times
            .take_while(|&time| time <= self.end)
            .map(|time| (time, name(time)))
            .collect()
    }
}
