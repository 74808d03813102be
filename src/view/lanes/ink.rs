//! The colours of blocks, and the states that they stand for.

use crate::spec::words;
use crate::trace::{Band, NodeBand};
use crate::view::canvas::{Rgb, Theme};

words!(Ink {
    Sand = "sand", Sky = "sky", Yellow = "yellow", Teal = "teal", Green = "green", Pale = "pale", Lilac = "lilac",
    Vermilion = "vermilion", Indigo = "indigo", Grey = "grey", Orange = "orange", Rose = "rose",
    Blank = "blank", Doubt = "doubt",
});

impl Ink {
    /// From the palettes of Okabe and Ito and of Tol, which also differ in lightness.
    pub fn rgb(self, theme: Theme) -> Rgb {
        match (self, theme) {
            (Ink::Sand, _) => [221, 204, 140],
            (Ink::Sky, _) => [136, 204, 238],
            (Ink::Yellow, _) => [240, 228, 66],
            (Ink::Teal, _) => [110, 200, 190],
            (Ink::Green, _) => [0, 158, 115],
            (Ink::Pale, Theme::Light) => [204, 221, 170],
            (Ink::Pale, Theme::Dark) => [92, 112, 62],
            (Ink::Lilac, _) => [190, 175, 225],
            (Ink::Vermilion, _) => [213, 94, 0],
            (Ink::Indigo, Theme::Light) => [68, 52, 160],
            (Ink::Indigo, Theme::Dark) => [104, 88, 208],
            (Ink::Grey, _) => [200, 200, 200],
            (Ink::Orange, _) => [230, 159, 0],
            (Ink::Rose, _) => [238, 153, 170],
            (Ink::Blank, Theme::Light) => [241, 241, 241],
            (Ink::Blank, Theme::Dark) => [42, 45, 53],
            (Ink::Doubt, _) => [128, 128, 128],
        }
    }

    pub fn is_dark(self) -> bool {
        matches!(self, Ink::Green | Ink::Vermilion | Ink::Indigo)
    }

    pub(super) fn of_node(band: NodeBand) -> Ink {
        match band {
            NodeBand::Schedulable => Ink::Green,
            NodeBand::Cordoned | NodeBand::Absent => Ink::Grey,
            NodeBand::Draining => Ink::Sky,
            NodeBand::Held => Ink::Orange,
            NodeBand::Away => Ink::Yellow,
            NodeBand::NotReady => Ink::Vermilion,
        }
    }

    pub(super) fn of(band: Band) -> Ink {
        match band {
            Band::Pending => Ink::Sand,
            Band::Starting => Ink::Sky,
            Band::Unready => Ink::Yellow,
            Band::Running => Ink::Teal,
            Band::Ready => Ink::Green,
            Band::NotUp => Ink::Orange,
            Band::PreStop => Ink::Pale,
            Band::Terminating => Ink::Lilac,
            Band::Killing => Ink::Vermilion,
            Band::BackOff => Ink::Indigo,
            Band::Exited => Ink::Grey,
            Band::Other => Ink::Rose,
            Band::Unknown => Ink::Blank,
        }
    }
}
