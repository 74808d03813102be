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
        Draws {
            seed,
            owner: owner.0,
        }
    }

    /// The ChaCha8 key is the seed, the owner, the purpose and the index.
    fn generator(self, purpose: u64, index: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        for (bytes, part) in key
            .chunks_exact_mut(8)
            .zip([self.seed, self.owner, purpose, index])
        {
            bytes.copy_from_slice(&part.to_le_bytes());
        }
        ChaCha8Rng::from_seed(key)
    }

    pub fn word(self, purpose: u64, index: u64) -> u64 {
        self.generator(purpose, index).next_u64()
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

/// Draws for one purpose whose indices come close together. One key gives a whole page of them, which is kept.
#[derive(Default)]
pub struct Tape(Option<Box<(u64, [u32; Tape::PAGE])>>);

impl Tape {
    const PAGE: usize = 64;

    /// Uniform in `0..count`. It is always to be given the same `draws` and `purpose`.
    pub fn below(&mut self, draws: Draws, purpose: u64, index: u64, count: u32) -> u32 {
        let (page, kept) = (
            index / Tape::PAGE as u64,
            self.0
                .get_or_insert_with(|| Box::new((u64::MAX, [0; Tape::PAGE]))),
        );
        if kept.0 != page {
            let mut generator = draws.generator(purpose, page);
            **kept = (page, std::array::from_fn(|_| generator.next_u32()));
        }
        ((u64::from(kept.1[index as usize % Tape::PAGE]) * u64::from(count)) >> 32) as u32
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
        Fingerprint(bytes.iter().fold(self.0, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::{Draws, Fingerprint, Tape, Time};

    #[test]
    fn the_first_values_are_pinned() {
        // The published ChaCha8 keystream for an all-zero key begins 3e 00 ef 2f 89 5f 40 d6.
        assert_eq!(
            Draws::new(0, Fingerprint(0)).word(0, 0),
            0xd640_5f89_2fef_003e
        );
        let draws = Draws::new(7, Fingerprint::default().text("web"));
        assert_eq!(
            [
                draws.below(1, 0, 1000),
                draws.below(1, 1, 1000),
                draws.below(2, 0, 1000)
            ],
            [548, 876, 354]
        );
    }

    #[test]
    fn a_tape_gives_the_same_draws_in_any_order() {
        let draws = Draws::new(3, Fingerprint::default());
        let (mut forwards, mut backwards) = (Tape::default(), Tape::default());
        let mut later: Vec<u32> = (0..200)
            .rev()
            .map(|index| backwards.below(draws, 1, index, 1000))
            .collect();
        later.reverse();
        assert!(
            (0..200)
                .map(|index| forwards.below(draws, 1, index, 1000))
                .eq(later)
        );
    }

    #[test]
    fn a_range_includes_both_ends() {
        let draws = Draws::new(0, Fingerprint::default());
        let mut seen: Vec<_> = (0..50)
            .map(|index| draws.between(0, index, Time::ms(3), Time::ms(5)).millis())
            .collect();
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen, [3, 4, 5]);
    }
}
