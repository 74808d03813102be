//! Amounts of CPU and memory, as manifests write them (apimachinery `resource.Quantity`).

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// In thousandths, rounded up, which is as far as the API server goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(pub i128);

/// Each with its power of ten and its power of two.
const SUFFIXES: [(&str, i64, u32); 16] = [
    ("Ki", 0, 10),
    ("Mi", 0, 20),
    ("Gi", 0, 30),
    ("Ti", 0, 40),
    ("Pi", 0, 50),
    ("Ei", 0, 60),
    ("n", -9, 0),
    ("u", -6, 0),
    ("m", -3, 0),
    ("", 0, 0),
    ("k", 3, 0),
    ("M", 6, 0),
    ("G", 9, 0),
    ("T", 12, 0),
    ("P", 15, 0),
    ("E", 18, 0),
];

/// So many digits still fit in a `u128` under the largest suffix.
const SIGNIFICANT_DIGITS: usize = 20;

impl Quantity {
    /// Whether it is a whole number of `unit`s.
    pub fn is_multiple_of(self, unit: Quantity) -> bool {
        self.0.checked_rem(unit.0) == Some(0)
    }

    /// In cores or bytes.
    pub fn whole(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// The nearest to so many cores or bytes.
    pub fn near(whole: f64) -> Quantity {
        Quantity((whole * 1000.0).round() as i128)
    }

    /// `ParseQuantity`, in integers, so that 8.3G is exactly 8300M.
    fn parse(text: &str) -> Option<Quantity> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let suffix =
            unsigned.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let number = &unsigned[..unsigned.len() - suffix.len()];
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (tens, twos) = match SUFFIXES.iter().find(|(name, ..)| *name == suffix) {
            Some(&(_, tens, twos)) => (tens, twos),
            None => (
                suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(),
                0,
            ),
        };
        if text.is_empty() || fraction.contains('.') {
            return None;
        }
        let digits = [whole, fraction].concat();
        let digits = digits.trim_start_matches('0');
        let (kept, cut) = digits.split_at(digits.len().min(SIGNIFICANT_DIGITS));
        let rounding = u128::from(cut.contains(|digit| digit != '0'));
        let mantissa = (kept.parse::<u128>().unwrap_or(0) + rounding) << twos;
        let tens = tens + 3 + cut.len() as i64 - fraction.len() as i64;
        let power = 10u128.saturating_pow(tens.unsigned_abs().min(100) as u32);
        let thousandths = if tens < 0 {
            mantissa.div_ceil(power)
        } else {
            mantissa.saturating_mul(power)
        };
        // The API server caps a quantity at the largest int64.
        let size = thousandths.min(Resources::UNLIMITED.0.unsigned_abs()) as i128;
        Some(Quantity(if text.starts_with('-') { -size } else { size }))
    }
}

/// As a manifest would have it: `250m`, `2` or `512Mi`. Any other size of memory gets one decimal.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut units = [("Gi", 30), ("Mi", 20), ("Ki", 10)].into_iter();
        let exact =
            units.find(|(_, twos)| self.0 > 0 && self.is_multiple_of(Quantity(1000 << twos)));
        match exact {
            Some((unit, twos)) if twos > 10 || self.0 < 1000 << 20 => {
                write!(f, "{}{unit}", self.0 / (1000 << twos))
            }
            _ if self.0 >= 1000 << 20 => write!(f, "{:.1}Mi", self.whole() / f64::from(1 << 20)),
            _ if self.0 % 1000 == 0 => write!(f, "{}", self.0 / 1000),
            _ => write!(f, "{}m", self.0),
        }
    }
}

impl FromStr for Quantity {
    type Err = String;

    fn from_str(text: &str) -> Result<Quantity, String> {
        let text = text.trim();
        Quantity::parse(text)
            .ok_or_else(|| format!("`{text}` is not a quantity such as 500m, 2, 512Mi or 1G"))
    }
}

/// By the resource's name.
pub type Amounts = BTreeMap<String, Quantity>;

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

    /// The names of those that are requested and do not fit in `free` (`fitsRequest`).
    pub fn insufficient<'n>(self, free: Resources) -> impl Iterator<Item = &'n str> {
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
            (["8.3G", "8300M"], 8_300_000_000_000),
            (
                ["9007199254740993", "9007199254740.993k"],
                9_007_199_254_740_993_000,
            ),
            (["1e99", "100000Ei"], i128::from(i64::MAX) * 1000),
        ] {
            for text in texts {
                assert_eq!(text.parse(), Ok(Quantity(thousandths)), "{text}");
            }
        }
        for text in ["", "1GB", "512mi", "inf", "lots", "1e3Mi", "1.2.3"] {
            assert!(text.parse::<Quantity>().is_err(), "{text}");
        }
    }
}
