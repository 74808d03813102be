//! Numbers that cannot be taken for one another.

/// Declares a place in a list as a type of its own, which indexes a `Vec` or a slice.
macro_rules! id {
    ($(#[$meta:meta])* $type:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(u32);

        impl $crate::kernel::Id for $type {
            fn new(index: usize) -> $type {
                debug_assert!(u32::try_from(index).is_ok(), "the limits keep every list short");
                $type(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }

        $crate::kernel::id!(@indexes $type, [T]);
        $crate::kernel::id!(@indexes $type, Vec<T>);
    };
    (@indexes $type:ident, $list:ty) => {
        impl<T> std::ops::Index<$type> for $list {
            type Output = T;

            fn index(&self, id: $type) -> &T {
                &self[id.0 as usize]
            }
        }

        impl<T> std::ops::IndexMut<$type> for $list {
            fn index_mut(&mut self, id: $type) -> &mut T {
                &mut self[id.0 as usize]
            }
        }
    };
}
pub(crate) use id;

/// What [`id!`] declares.
pub trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;

    /// Every place in a list of this length.
    fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }

    /// Each item with its place.
    fn enumerate<I: IntoIterator>(items: I) -> impl Iterator<Item = (Self, I::Item)> {
        items
            .into_iter()
            .enumerate()
            .map(|(index, item)| (Self::new(index), item))
    }
}
