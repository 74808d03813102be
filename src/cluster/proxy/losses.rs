//! Shares of requests, by why they fail.

use crate::spec::{CERTAIN, Word};
use crate::trace::Loss;

/// For each [`Loss`], the share of one pod's requests in parts of [`CERTAIN`], or a weighted sum of such shares.
#[derive(Clone, Copy, Default)]
pub struct Losses([i64; Loss::ALL.len()]);

impl Losses {
    pub fn total(loss: Loss) -> Losses {
        let mut losses = Losses::default();
        losses.add(loss, CERTAIN);
        losses
    }

    pub fn get(&self, loss: Loss) -> i64 {
        self.0[loss as usize]
    }

    pub fn add(&mut self, loss: Loss, share: u32) {
        self.0[loss as usize] += i64::from(share);
    }

    pub fn add_all(&mut self, other: Losses, weight: i64) {
        for (sum, share) in self.0.iter_mut().zip(other.0) {
            *sum += share * weight;
        }
    }
}

/// Whether a client learns of it only by waiting out its timeout.
pub fn is_silent(loss: Loss) -> bool {
    matches!(loss, Loss::Hung | Loss::Unreachable | Loss::TimedOut)
}
