//! Amounts of CPU and memory, as manifests write them (apimachinery `resource.Quantity`).

use std::str::FromStr;

/// In thousandths, rounded up, which is as far as the API server goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(pub i128);

const SUFFIXES: [(&str, f64); 15] = [
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
    ("Pi", (1u64 << 50) as f64),
    ("Ei", (1u64 << 60) as f64),
    ("n", 1e-9),
    ("u", 1e-6),
    ("m", 1e-3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
];
/// Less than this above a whole thousandth is an error of binary fractions, and is not rounded up.
const ROUNDING_ERROR: f64 = 1e-7;
/// The API server caps a quantity at the largest int64.
const LARGEST: f64 = i64::MAX as f64;

impl FromStr for Quantity {
    type Err = String;

    fn from_str(text: &str) -> Result<Quantity, String> {
        let text = text.trim();
        let mut suffixes = SUFFIXES.iter();
        let (number, unit) = suffixes
            .find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, *unit)))
            .unwrap_or((text, 1.0));
        match number.parse::<f64>() {
            Ok(number) if number.is_finite() => {
                let thousandths = (number * unit).clamp(-LARGEST, LARGEST) * 1000.0;
                Ok(Quantity((thousandths - ROUNDING_ERROR).ceil() as i128))
            }
            _ => Err(format!(
                "`{text}` is not a quantity such as 500m, 2, 512Mi or 1G"
            )),
        }
    }
}

/// What a pod requests, or what a node has for pods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Resources {
    pub cpu: Quantity,
    pub memory: Quantity,
}

impl Resources {
    pub const UNLIMITED: Quantity = Quantity(i64::MAX as i128 * 1000);

    fn combine(self, other: Resources, each: fn(i128, i128) -> i128) -> Resources {
        Resources {
            cpu: Quantity(each(self.cpu.0, other.cpu.0)),
            memory: Quantity(each(self.memory.0, other.memory.0)),
        }
    }

    pub fn plus(self, other: Resources) -> Resources {
        self.combine(other, i128::saturating_add)
    }

    pub fn minus(self, other: Resources) -> Resources {
        self.combine(other, i128::saturating_sub)
    }

    /// The larger of each.
    pub fn max(self, other: Resources) -> Resources {
        self.combine(other, i128::max)
    }

    /// The names of those that are requested and do not fit in `free` (`fitsRequest`).
    pub fn insufficient(self, free: Resources) -> impl Iterator<Item = &'static str> {
        let both = [
            ("cpu", self.cpu, free.cpu),
            ("memory", self.memory, free.memory),
        ];
        let lacking = both
            .into_iter()
            .filter(|(_, wanted, free)| wanted.0 > 0 && wanted > free);
        lacking.map(|(name, ..)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    #[test]
    fn a_quantity_is_the_same_however_it_is_written() {
        for (texts, thousandths) in [
            (["0.5", "500m"], 500),
            (["1.1", "1100m"], 1100),
            (["1Gi", "1024Mi"], 1000 << 30),
            (["1e3", "1k"], 1_000_000),
            (["1u", "0.0009"], 1),
        ] {
            for text in texts {
                assert_eq!(text.parse(), Ok(Quantity(thousandths)), "{text}");
            }
        }
        for text in ["", "1GB", "512mi", "inf", "lots"] {
            assert!(text.parse::<Quantity>().is_err(), "{text}");
        }
    }
}
