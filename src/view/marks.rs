//! The small shapes above and below a lane of a picture.

use super::canvas::{Canvas, Palette, Point, Theme};
use super::chart::{Ink, Lane};
use crate::kernel::Time;

/// What happens to a container at an instant.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    FailedCheck,
    FailedReadiness,
    Restart,
    Fault,
    Crash,
    OomKill,
    Kill,
}

impl Mark {
    /// In the order in which they are drawn.
    pub const ALL: [Mark; 7] = [
        Mark::FailedCheck,
        Mark::FailedReadiness,
        Mark::Restart,
        Mark::Fault,
        Mark::Crash,
        Mark::OomKill,
        Mark::Kill,
    ];

    pub fn meaning(self) -> &'static str {
        match self {
            Mark::FailedCheck => "failed liveness or startup check",
            Mark::FailedReadiness => "failed readiness check",
            Mark::Restart => "RESTARTS has risen",
            Mark::Fault => "a fault begins",
            Mark::Crash => "exit with an error",
            Mark::OomKill => "OOM kill",
            Mark::Kill => "kill",
        }
    }

    pub fn times(self, lane: &Lane) -> &[Time] {
        match self {
            Mark::FailedCheck => &lane.failed,
            Mark::FailedReadiness => &lane.unready,
            Mark::Restart => &lane.restarts,
            Mark::Fault => &lane.faults,
            Mark::Crash => &lane.crashes,
            Mark::OomKill => &lane.oom_kills,
            Mark::Kill => &lane.kills,
        }
    }

    pub fn is_below_its_lane(self) -> bool {
        matches!(self, Mark::FailedCheck | Mark::FailedReadiness)
    }

    /// Within a square of this size, whose top has its middle at `(x, top)`.
    pub fn draw(self, canvas: &mut Canvas, (x, top): Point, size: i32, theme: Theme) {
        let Palette { text, stairs, .. } = theme.palette();
        let (left, right) = (x - size / 2, x + size / 2);
        let (middle, bottom) = (top + size / 2, top + size);
        match self {
            // It ends above the mark of a readiness check, which often comes with it.
            Mark::FailedCheck => {
                let end = (bottom - 4).max(top + 3);
                canvas.rectangle((x, top), (x + 1 + size / 8, end), text);
            }
            Mark::Crash | Mark::OomKill => {
                let colour = if self == Mark::Crash {
                    text
                } else {
                    Ink::Vermilion.rgb(theme)
                };
                canvas.rectangle((left + 1, top + 1), (right - 1, bottom - 1), colour);
            }
            Mark::FailedReadiness => canvas.rectangle((x - 1, bottom - 3), (x + 2, bottom), stairs),
            Mark::Restart => {
                canvas.polygon(vec![(left, bottom), (right, bottom), (x, top)], stairs)
            }
            Mark::Fault => {
                let corners = vec![(left, middle), (x, top), (right, middle), (x, bottom)];
                canvas.polygon(corners, Ink::Vermilion.rgb(theme));
            }
            Mark::Kill => canvas.polygon(vec![(left, top), (right, top), (x, bottom)], text),
        }
    }
}
