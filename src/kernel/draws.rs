//! Random draws that depend on their key alone, never on how many came before.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Time;

/// The draws of one owner (a pod, a node, a controller) under one seed.
#[derive(Clone, Copy)]
pub struct Draws {
    seed: u64,
    owner: Fingerprint,
}

impl Draws {
    pub fn new(seed: u64, owner: Fingerprint) -> Draws {
        Draws { seed, owner }
    }

    /// The ChaCha8 key is the seed, the owner, the stream and the index.
    fn key(self, stream: u64, index: u64) -> [u8; 32] {
        let mut key = [0; 32];
        for (bytes, part) in key
            .chunks_exact_mut(8)
            .zip([self.seed, self.owner.0, stream, index])
        {
            bytes.copy_from_slice(&part.to_le_bytes());
        }
        key
    }

    /// The first eight bytes of the key's ChaCha8 stream.
    pub fn word(self, stream: impl Into<u64>, index: u64) -> u64 {
        ChaCha8Rng::from_seed(self.key(stream.into(), index)).random()
    }

    /// Uniform in `0..count`, by the high half of a product.
    ///
    /// Goldens and stored seeds depend on every draw of a simulation. ChaCha's output is fixed by its
    /// specification, but rand may change how `random_range` maps it in any minor release, and did in
    /// 0.9. So a simulation uses this mapping, and only tests and benchmarks use rand's.
    pub fn below(self, stream: impl Into<u64>, index: u64, count: u64) -> u64 {
        ((u128::from(self.word(stream, index)) * u128::from(count)) >> 64) as u64
    }

    /// Uniform in `min..=max`.
    pub fn between(self, stream: impl Into<u64>, index: u64, min: Time, max: Time) -> Time {
        if min >= max {
            return min;
        }
        let choices = (max - min).millis() as u64 + 1;
        min + Time::ms(self.below(stream, index, choices) as i64)
    }
}

const PAGE: usize = 64;

/// The draws of a stream whose indices come close together. One key gives a whole page of them.
#[derive(Default)]
pub struct PagedDraws(Option<Box<Page>>);

struct Page {
    number: u64,
    words: [u32; PAGE],
}

impl Page {
    #[cold]
    fn draw(place: &mut Option<Box<Page>>, draws: Draws, stream: u64, number: u64) -> &Page {
        let page = place.get_or_insert_with(|| {
            Box::new(Page {
                number,
                words: [0; PAGE],
            })
        });
        page.number = number;
        ChaCha8Rng::from_seed(draws.key(stream, number)).fill(&mut page.words);
        page
    }
}

impl PagedDraws {
    /// Uniform in `0..count`, as in [`Draws::below`]. `draws` and `stream` are the same at every call.
    pub fn below(&mut self, draws: Draws, stream: impl Into<u64>, index: u64, count: u32) -> u32 {
        let number = index / PAGE as u64;
        let page = match &mut self.0 {
            Some(page) if page.number == number => &**page,
            old => Page::draw(old, draws, stream.into(), number),
        };
        ((u64::from(page.words[index as usize % PAGE]) * u64::from(count)) >> 32) as u32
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

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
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
    use super::*;

    #[test]
    fn the_first_values_are_pinned() {
        // The published ChaCha8 keystream for an all-zero key begins 3e 00 ef 2f 89 5f 40 d6.
        assert_eq!(
            Draws::new(0, Fingerprint(0)).word(0_u64, 0),
            0xd640_5f89_2fef_003e
        );
        let draws = Draws::new(7, Fingerprint::default().text("web"));
        assert_eq!(
            [
                draws.below(1_u64, 0, 1000),
                draws.below(1_u64, 1, 1000),
                draws.below(2_u64, 0, 1000)
            ],
            [548, 876, 354]
        );
    }

    #[test]
    fn paged_draws_are_the_same_in_any_order() {
        let draws = Draws::new(3, Fingerprint::default());
        let mut paged = PagedDraws::default();
        let in_order: Vec<u32> = (0..200)
            .map(|index| paged.below(draws, 1_u64, index, 1000))
            .collect();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..500 {
            let index = random.random_range(0..200);
            assert_eq!(
                paged.below(draws, 1_u64, index, 1000),
                in_order[index as usize]
            );
        }
    }

    #[test]
    fn a_range_includes_both_ends() {
        let draws = Draws::new(0, Fingerprint::default());
        let mut seen: Vec<_> = (0..50)
            .map(|index| {
                draws
                    .between(0_u64, index, Time::ms(3), Time::ms(5))
                    .millis()
            })
            .collect();
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen, [3, 4, 5]);
    }
}
