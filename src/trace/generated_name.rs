//! The parts of a pod's name that a controller has generated.

/// The letters of apimachinery's `rand.String`, which has no vowels.
const LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";

/// A name such as `web-5fb468f95-g7cks` in its parts.
pub struct GeneratedName<'a> {
    pub workload: &'a str,
    /// Of its ReplicaSet.
    hash: Option<&'a str>,
    /// What tells it from its fellows.
    suffix: Option<&'a str>,
    /// A name that ends in random letters is never used twice.
    pub is_unique: bool,
}

pub fn generated_name(name: &str) -> GeneratedName<'_> {
    let is_random = |part: &str| part.chars().all(|letter| LETTERS.contains(letter));
    let is_ordinal = |part: &str| part.len() < 5 && part.parse::<u32>().is_ok();
    let mut parts = GeneratedName {
        workload: name,
        hash: None,
        suffix: None,
        is_unique: false,
    };
    if let Some((rest, suffix)) = name.rsplit_once('-') {
        parts.is_unique = suffix.len() == 5 && is_random(suffix);
        if parts.is_unique || is_ordinal(suffix) {
            (parts.workload, parts.suffix) = (rest, Some(suffix));
        }
        if let Some((workload, hash)) = rest.rsplit_once('-')
            && parts.is_unique
            && (6..=10).contains(&hash.len())
            && is_random(hash)
        {
            (parts.workload, parts.hash) = (workload, Some(hash));
        }
    }
    parts
}

impl GeneratedName<'_> {
    /// Two letters of the hash stay, which tell the old pods of a rollout from the new.
    pub fn without_hash(&self) -> String {
        match (self.hash, self.suffix) {
            (Some(hash), Some(suffix)) => format!("{}-{}…-{suffix}", self.workload, &hash[..2]),
            (_, Some(suffix)) => format!("{}-{suffix}", self.workload),
            _ => self.workload.to_owned(),
        }
    }
}
