//! Names that look like a cluster's and are the same on every run, whatever the seed.

use std::net::Ipv4Addr;

use crate::kernel::{Draws, Fingerprint};
use crate::spec::Stream;

/// What Kubernetes' generated names are made of: no vowels, so no words.
const ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const HASH_ALPHABET: &[u8] = b"456789bcdf";
const LONGEST_PREFIX: usize = 58;

fn spell(mut number: u64, alphabet: &[u8], length: usize) -> impl Iterator<Item = char> {
    (0..length).map(move |_| {
        let digit = number % alphabet.len() as u64;
        number /= alphabet.len() as u64;
        char::from(alphabet[digit as usize])
    })
}

/// A ReplicaSet's name.
pub fn with_template_hash(name: &str, owner: Fingerprint, revision: usize) -> String {
    let hash = Draws::new(0, owner).word(Stream::TemplateHash, revision as u64);
    name.chars()
        .chain(['-'])
        .chain(spell(hash, HASH_ALPHABET, 10))
        .collect()
}

/// Five characters that no other pod of the owner gets: the stride shares no factor with the alphabet's size.
pub fn with_suffix(prefix: &str, owner: Fingerprint, ordinal: u32) -> String {
    const STRIDE: u64 = 8_868_113;
    let number =
        Draws::new(0, owner).below(Stream::NameSuffix, 0, 1 << 32) + u64::from(ordinal) * STRIDE;
    prefix
        .chars()
        .chain(['-'])
        .take(LONGEST_PREFIX)
        .chain(spell(number, ALPHABET, 5))
        .collect()
}

/// `podGenerateNameWithIndex`, which cuts the Job's name and never the index.
pub fn with_index(job: &str, index: u32, owner: Fingerprint, ordinal: u32) -> String {
    let index = format!("-{index}");
    let kept: String = job.chars().take(LONGEST_PREFIX - index.len() - 1).collect();
    with_suffix(&(kept + &index), owner, ordinal)
}

/// A version 4 UUID, and an address in the usual pod network.
pub fn uid_and_ip(pod: Fingerprint) -> (String, Ipv4Addr) {
    let high = Draws::new(0, pod).word(Stream::UidAndIp, 0);
    let low = Draws::new(0, pod).word(Stream::UidAndIp, 1);
    let uid = format!(
        "{:08x}-{:04x}-{:04x}-{:04x}-{:012x}",
        high >> 32,
        high >> 16 & 0xffff,
        0x4000 | high & 0xfff,
        0x8000 | low >> 50,
        low & 0xffff_ffff_ffff
    );
    let ip = Ipv4Addr::new(10, 244, (low >> 8) as u8, 2 + (low % 250) as u8);
    (uid, ip)
}
