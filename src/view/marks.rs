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
    Kill,
}

impl Mark {
    /// In the order in which they are drawn.
    pub const ALL: [Mark; 5] = [
        Mark::FailedCheck,
        Mark::FailedReadiness,
        Mark::Restart,
        Mark::Fault,
        Mark::Kill,
    ];

    pub fn meaning(self) -> &'static str {
        match self {
            Mark::FailedCheck => "failed liveness or startup check",
            Mark::FailedReadiness => "failed readiness check",
            Mark::Restart => "RESTARTS has risen",
            Mark::Fault => "a fault begins",
            Mark::Kill => "kill",
        }
    }

    pub fn times(self, lane: &Lane) -> &[Time] {
        match self {
            Mark::FailedCheck => &lane.failed,
            Mark::FailedReadiness => &lane.unready,
            Mark::Restart => &lane.restarts,
            Mark::Fault => &lane.faults,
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
            Mark::FailedCheck => canvas.rectangle((x, top), (x + 1 + size / 8, bottom), text),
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
