//! Random draws that depend on their key alone, never on how many came before.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Time;

/// The draws of one owner (a pod, a node, a controller) under one seed.
#[derive(Clone, Copy)]
pub struct Draws {
    seed: u64,
    owner: u64,
}

impl Draws {
    pub fn new(seed: u64, owner: Fingerprint) -> Draws {
        Draws { seed, owner: owner.0 }
    }

    /// The ChaCha8 key is the seed and the owner, the stream is the purpose, and the position is the index.
    pub fn word(self, purpose: u64, index: u64) -> u64 {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..16].copy_from_slice(&self.owner.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(purpose);
        generator.set_word_pos(u128::from(index) * 2);
        generator.next_u64()
    }

    /// Uniform in `0..count`.
    pub fn below(self, purpose: u64, index: u64, count: u64) -> u64 {
        ((u128::from(self.word(purpose, index)) * u128::from(count)) >> 64) as u64
    }

    /// Uniform in `min..=max`.
    pub fn between(self, purpose: u64, index: u64, min: Time, max: Time) -> Time {
        if min >= max {
            return min;
        }
        min + Time::ms(self.below(purpose, index, (max - min).millis() as u64 + 1) as i64)
    }
}

/// 64-bit FNV-1a. The standard library's hasher may change between releases, and goldens depend on this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Fingerprint {
        Fingerprint(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprint {
    pub fn text(self, text: &str) -> Fingerprint {
        self.bytes(text.as_bytes()).bytes(&[0xff])
    }

    pub fn number(self, number: u64) -> Fingerprint {
        self.bytes(&number.to_le_bytes())
    }

    pub fn and(self, other: Fingerprint) -> Fingerprint {
        self.number(other.0)
    }

    fn bytes(self, bytes: &[u8]) -> Fingerprint {
        Fingerprint(bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)))
    }
}

#[cfg(test)]
mod tests {
    use super::{Draws, Fingerprint, Time};

    #[test]
    fn the_first_values_are_pinned() {
        // The published ChaCha8 keystream for an all-zero key begins 3e 00 ef 2f 89 5f 40 d6.
        assert_eq!(Draws::new(0, Fingerprint(0)).word(0, 0), 0xd640_5f89_2fef_003e);
        let draws = Draws::new(7, Fingerprint::default().text("web"));
        assert_eq!([draws.below(1, 0, 1000), draws.below(1, 1, 1000), draws.below(2, 0, 1000)], [0, 0, 0]);
    }

    #[test]
    fn a_range_includes_both_ends() {
        let draws = Draws::new(0, Fingerprint::default());
        let mut seen: Vec<_> =
            (0..50).map(|index| draws.between(0, index, Time::ms(3), Time::ms(5)).millis()).collect();
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen, [3, 4, 5]);
    }
}
