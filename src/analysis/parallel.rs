//! Work on all cores with the feature `parallel`, and on the calling thread without it.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// The results are in the order of the items.
pub fn map<I: Send, T: Send>(items: Vec<I>, each: impl Fn(I) -> T + Sync) -> Vec<T> {
    map_with(items, || (), |(), item| each(item))
}

/// The same, with something for each thread to work in.
pub fn map_with<I: Send, S, T: Send>(
    items: Vec<I>,
    scratch: impl Fn() -> S + Sync,
    each: impl Fn(&mut S, I) -> T + Sync,
) -> Vec<T> {
    #[cfg(feature = "parallel")]
    {
        items.into_par_iter().map_init(&scratch, &each).collect()
    }
    #[cfg(not(feature = "parallel"))]
    {
        let mut scratch = scratch();
        items
            .into_iter()
            .map(|item| each(&mut scratch, item))
            .collect()
    }
}
